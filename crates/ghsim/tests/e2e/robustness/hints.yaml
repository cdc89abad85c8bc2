# What a schema cannot tell about a request that succeeds in world.yaml. `<a/b>` points into the answers
# to `things`: `*` is any key or index, `**` any depth, and `ID` the id as REST or GraphQL takes it.
x-attestation: &attestation {bundle: {dsseEnvelope: {payload: eyJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiYWIxMiJ9fV0sInByZWRpY2F0ZVR5cGUiOiJhIn0=}}}
x-sarif: &sarif
  commit_sha: <main/sha>
  ref: refs/heads/main
  sarif: H4sIAAAAAAACA6tWKkstKs7Mz1OyUjLSM9QzUNJRKirNK1ayiq5WKsnPz1GyqlZKKcoEqgKx8hJzU4EqE5Vqa4HqUotLc0pASmNrY2sBOAGS00oAAAA=
x-key: &key {key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB}
x-heart: &heart {content: heart}

# Requests that are made first, in order.
things:
  app: GET /apps/helper
  installations: {api: GET /app/installations, as: jwt}
  repo: GET /repos/acme/app
  other: GET /repos/acme/other
  alice: GET /users/alice
  bob: GET /users/bob
  team: GET /orgs/acme/teams/core
  main: GET <repo/url>/commits/main
  fix: GET <repo/url>/commits/fix
  readme: GET <repo/url>/contents/README.md
  tag: GET <repo/url>/git/ref/tags/v0
  loose: GET <repo/url>/git/ref/heads/loose
  issue: GET <repo/url>/issues/1
  closed: GET <repo/url>/issues/2
  part: GET <repo/url>/issues/10
  alone: GET <repo/url>/issues/11
  pull: GET <repo/url>/pulls/3
  pulls: GET <repo/url>/pulls?state=all&direction=asc
  ready: GET <repo/url>/pulls/12
  comments: GET <repo/url>/issues/comments
  remarks: GET <repo/url>/pulls/comments
  reviews: GET <pull/url>/reviews
  labels: GET <repo/url>/labels
  milestones: GET <repo/url>/milestones
  release: GET <repo/url>/releases/tags/v1
  artifacts: GET <repo/url>/actions/artifacts
  checks: GET <repo/url>/commits/fix/check-runs
  fields: GET /orgs/acme/issue-fields
  types: GET /orgs/acme/issue-types
  invitations: GET <repo/url>/invitations
  check: {api: POST <repo/url>/check-runs, as: bot, body: {name: own, head_sha: <main/sha>, conclusion: failure}}
  suite: GET <repo/url>/check-suites/<check/check_suite/id>
  behind: GET <other/url>/pulls/1
  deployment: {api: POST <repo/url>/deployments, body: {ref: main, required_contexts: []}}
  status: {api: POST <deployment/statuses_url>, body: {state: inactive}}
  note: {api: POST <repo/url>/commits/main/comments, body: {body: Hi}}
  note_heart: {api: POST <note/url>/reactions, body: *heart}
  remark_heart: {api: POST <remarks/0/url>/reactions, body: *heart}
  release_heart: {api: POST <release/url>/reactions, body: *heart}
  pending: {api: POST <repo/url>/pulls/9/reviews, body: {body: Soon}}
  mention: {api: POST <alone/url>/comments, as: bob, body: {body: "@alice"}}
  related: {api: POST <issue/url>/relates_to, body: {issue_id: <part/id>}}
  fork: {api: POST <repo/url>/forks, body: {}}
  selected: {api: PATCH /orgs/acme/actions/variables/KEY, body: {visibility: selected}}
  selected_secret: {api: PUT /orgs/acme/actions/secrets/KEY, body: {visibility: selected}}
  selected_bot: {api: PUT /orgs/acme/dependabot/secrets/BOT, body: {visibility: selected}}
  ssh: {api: POST /user/keys, body: {key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC}}
  signing: {api: POST /user/ssh_signing_keys, body: {key: <ssh/key>}}
  attested: {api: POST <repo/url>/attestations, body: *attestation}
  scan: {api: POST <repo/url>/code-scanning/sarifs, body: *sarif}
  site: {api: POST <repo/url>/pages/deployments, body: {artifact_id: <artifacts/artifacts/0/id>, pages_build_version: a, oidc_token: a}}
  merging: {api: PUT <repo/url>/pulls/9/merge-async, body: {}}
  notifications: GET /notifications
  autolinks: GET <repo/url>/autolinks
  deliveries: {api: GET /app/hook/deliveries, as: jwt}
  graph:
    graphql: |
      {repository(owner: "acme", name: "app") {
        discussions(first: 9) {nodes {id}}
        question: discussion(number: 20) {category {id} comments(first: 9) {nodes {id}}}
        poll: discussion(number: 22) {poll {options(first: 9) {nodes {id}}}}
        threads: pullRequest(number: 3) {reviewThreads(first: 9) {nodes {id}}}
        branchProtectionRules(first: 9) {nodes {id}}
        vulnerabilityAlerts(first: 9) {nodes {id}}
        projectV2(number: 1) {
          id items(first: 9) {nodes {id content {... on DraftIssue {draft: id}}}}
          field(name: "Note") {... on ProjectV2Field {id}}
        }
      }}
  linked:
    graphql: |
      mutation {createLinkedBranch(input: {issueId: "<alone/node_id>", oid: "<main/sha>"}) {linkedBranch {id}}}

# Values for any key that ends so, in lower case and without `_`. A key `id` follows its mutation's name.
known:
  owner org: [acme]
  repo: [app]
  sha oid commitid parent object: [<main/sha>, <fix/sha>]
  tree treesha: [<main/commit/tree/sha>]
  branch base head refname commitish: [main, next, fix, loose]
  ref: [main, heads/fix, refs/heads/new]
  basehead: [main...fix]
  tag: [v1]
  path: [a.txt]
  dir: [docs]
  line position: [2]
  username user assignee reviewer login: [alice, bob]
  team slug: [core]
  name: [bug, KEY, new]
  secretname: [KEY, BOT]
  environmentname: [live]
  label: [bug]
  license: [mit]
  color: [ff0000]
  content: [YQ==]
  email: [a@example.com]
  url: ["https://hooks.test/new"]
  time: ["2030-01-01T00:00:00Z"]
  event: [push]
  number: [1, 3]
  attemptnumber stepnumber: [1]
  q: [repo:acme/app is:issue Open, a]
  appid: [<app/ID>]
  repositoryid: [<repo/ID>, <other/ID>]
  ownerid: [<repo/owner/ID>]
  userid assigneeid actorid accountid: [<alice/ID>, <bob/ID>]
  teamid: [<team/ID>]
  issueid duplicateid canonicalid afterid beforeid: [<issue/ID>, <closed/ID>, <part/ID>, <alone/ID>]
  subjectid labelableid assignableid lockableid contentid: [<issue/ID>, <closed/ID>, <pull/ID>]
  pullrequestid: [<pulls/*/ID>]
  commentid: [<comments/*/ID>]
  reviewcommentid inreplyto: [<remarks/*/ID>]
  reviewid: [<reviews/*/ID>, <pending/ID>]
  threadid: [<graph/**/reviewThreads/**/id>]
  labelid: [<labels/*/ID>]
  milestoneid: [<milestones/*/ID>]
  issuetypeid: [<types/*/ID>]
  fieldid: [<fields/*/ID>]
  refid: [<loose/node_id>]
  linkedbranchid: [<linked/**/id>]
  protectionruleid: [<graph/**/branchProtectionRules/**/id>]
  deploymentid: [<deployment/ID>]
  assetid: [<release/assets/*/ID>]
  artifactid: [<artifacts/artifacts/*/ID>]
  checkrunid: [<check/ID>]
  checksuiteid: [<suite/ID>]
  jobid: [<checks/check_runs/*/ID>]
  installationid: [<installations/*/id>]
  invitationid: [<invitations/*/ID>]
  sarifid: [<scan/id>]
  alertid: [<graph/**/vulnerabilityAlerts/**/id>]
  discussionid: [<graph/**/discussions/**/id>]
  discussioncommentid answerid: [<graph/**/question/comments/**/id>]
  categoryid: [<graph/**/category/id>]
  polloptionid: [<graph/**/options/**/id>]
  projectid: [<graph/**/projectV2/id>]
  itemid: [<graph/**/items/**/id>]
  draftissueid: [<graph/**/draft>]

# Keys for the requests of these operations and mutations. `as` names the caller, and `body!` is a whole body.
given:
  checks/* createCheck* updateCheck* rerequestCheckSuite: {as: bot}
  apps/*: {as: jwt}
  apps/list-repos-accessible-to-installation apps/revoke-installation-access-token: {as: bot}
  apps/get-by-slug: {as: ~, app_slug: helper}
  repos/accept-invitation* repos/decline-invitation*: {as: carol}
  repos/create-attestation: *attestation
  repos/list-attestations: {subject_digest: "sha256:ab12"}
  code-scanning/upload-sarif: *sarif
  users/create-public-ssh-key* users/create-ssh-signing-key* repos/create-deploy-key: *key
  pulls/get-merge-async*: {pull_number: 9, uuid: <merging/**/uuid>}
  git/get-blob: {file_sha: <readme/sha>}
  git/get-tag: {tag_sha: <tag/object/sha>}
  repos/delete-file repos/create-or-update-file-contents: {path: README.md, sha: <readme/sha>}
  issues/add-sub-issue: {sub_issue_id: <alone/id>}
  issues/remove-sub-issue issues/reprioritize-sub-issue: {issue_number: 1, sub_issue_id: <part/id>}
  issues/reprioritize-sub-issue: {before_id: <closed/id>}
  reprioritizeSubIssue: {issueId: <issue/ID>, subIssueId: <part/ID>, beforeId: <closed/ID>}
  addSubIssue: {issueId: <issue/ID>, subIssueId: <alone/ID>}
  addUpvote removeUpvote: {subjectId: <graph/**/discussions/**/id>}
  minimizeComment unminimizeComment: {subjectId: <comments/0/ID>}
  updateDiscussionComment: {commentId: <graph/**/question/comments/**/id>}
  clearProjectV2Item* deleteProjectV2Field updateProjectV2Field updateProjectV2ItemField*: {fieldId: <graph/**/field/id>}
  updateProjectV2ItemFieldValue: {value: {text: a}}
  createCommitOnBranch:
    branch: {repositoryNameWithOwner: acme/app, branchName: main}
    expectedHeadOid: <main/sha>
    fileChanges: {additions: [{path: new.txt, contents: YQ==}], deletions: [{path: a.txt}]}
  createRef: {name: refs/heads/new}
  updateRefs: {refUpdates: [{name: refs/heads/loose, afterOid: <fix/sha>, force: true}]}
  enqueuePullRequest: {pullRequestId: <ready/ID>}
  submitPullRequestReview: {pullRequestReviewId: <pending/ID>, event: COMMENT}
  updatePullRequestBranch: {pullRequestId: <behind/ID>}
  pulls/update-branch: {repo: other, pull_number: 1}
  pulls/check-if-merged: {pull_number: 4}
  actions/delete-actions-cache-by-key: {key: key}
  actions/download-artifact: {archive_format: zip}
  activity/mark-thread-as-read: {thread_id: <notifications/0/id>}
  apps/list-installations-for* apps/list-installation-repos-for*: {as: visitor}
  apps/list-installation-repos-for*: {installation_id: <installations/0/id>}
  gists/create: {files: {a.txt: {content: a}}}
  git/create-tree: {tree: [{path: a/b, mode: "100644", type: blob, content: a}]}
  gitignore/get-template: {name: Rust}
  issues/add-issue-field-values issues/set-issue-field-values: {issue_field_values: [{field_id: <fields/0/id>, value: a}]}
  issues/remove-dependency-blocked-by: {issue_number: 2, issue_id: <issue/id>}
  orgs/create-webhook repos/create-webhook: {name: web, config: {url: "https://hooks.test/new"}}
  repos/create-autolink: {url_template: <autolinks/0/url_template>}
  repos/create-deployment: {required_contexts: []}
  repos/create-pages-site: {repo: other}
  repos/get-pages-deployment: {pages_deployment_id: <site/id>}
  repos/merge-upstream: {owner: alice, branch: main}
  repos/transfer: {new_owner: alice, repo: other}
  repos/upload-release-asset: {name: new.bin, body!: a}
  search/labels: {q: bug, repository_id: <repo/id>}
  apps/get-webhook-delivery apps/redeliver-webhook-delivery: {delivery_id: <deliveries/0/id>}
  repos/upload-attachment: {name: a.png, content_type: image/png, repository_id: <repo/id>, body!: a}
  pulls/delete-pending-review pulls/submit-review: {pull_number: 9, review_id: <pending/id>}
