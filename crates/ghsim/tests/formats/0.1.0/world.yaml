version: 1
now: 2026-10-07T12:00:00Z
users: {alice: {name: Alice}, bob: {}}
orgs: {acme: {members: {alice: admin, bob: member}, teams: {core: [alice]}}}
apps: {helper: {permissions: {issues: write}, installed: [acme]}}
tokens:
  reader: {user: alice, permissions: {contents: read}}
  ci: {app: github-actions, repos: [acme/app], permissions: {issues: write}}
markers: {lease: "<!-- lease {{value}} -->"}
lag: {mergeable: 1}
rate_limits: {core: 100}
network: {allow: [models.test]}
actions: {uses: {acme/notify@*: {stub: {outputs: {sent: "true"}}}}}
faults: [{match: {effect: pull_request.closed}, status: 502, applied: true, times: 1}]
repos:
  acme/app:
    settings: {allow_auto_merge: true}
    collaborators: {bob: write}
    files:
      a.txt: "1\n2\n3\n"
      .github/workflows/ci.yml: |
        on: workflow_dispatch
        jobs: {build: {runs-on: ubuntu-latest, steps: [{uses: acme/tools@v1}]}}
    commits: [{id: second, message: Add b, files: {b.txt: b}}]
    branches: {next: {files: {c.txt: c}}}
    tags: {v0: {message: First}}
    labels: [bug, {name: docs, color: 0075ca}]
    milestones: [{title: One, due: 2027-01-01}]
    protection: {main: {checks: [test], strict: true, approvals: 1}}
    rulesets: [{name: keep, rules: [deletion]}]
    secrets: {KEY: not-a-secret, PAT: {token: reader}}
    variables: {MODE: test}
    environments: {live: {variables: {MODE: live}}}
    webhooks: [{url: "https://hooks.test/app", secret: not-a-secret, events: [release]}]
    ci: {test: [failure, success]}
    issues:
      - title: Crash on start
        author: carol
        created: -20d
        labels: [{name: bug, by: bob, at: -19d}]
        assignees: [bob]
        milestone: One
        reactions: {heart: [bob]}
        markers: {lease: run-7}
        comments: [{repeat: 2, body: "Comment {{n}}"}]
      - {title: Old idea, state: closed, reason: not_planned, parent: 1}
    pulls:
      - title: Fix the crash
        body: "Fixes #1"
        author: bob
        files: {a.txt: "1\ntwo\n3\n"}
        checks: {test: {conclusion: failure, log: "1 != 2"}}
        statuses: {legacy: pending}
        reviews: [{author: alice, state: approved}]
        threads: [{path: a.txt, line: 2, comments: [Why?]}]
      - {title: From outside, author: carol, fork: true, draft: true}
      - {title: Done, state: merged}
    releases: [{tag: v1, assets: {app.txt: The asset}}]
    runs: [{conclusion: success, artifacts: {dist: {a.txt: a}}, caches: {key: a}}]
    discussions: [{number: 20, title: How?, category: Q&A, comments: [So]}]
    alerts:
      code_scanning: [js/xss]
      dependabot: [lodash]
      secret_scanning: [acme_key]
projects: [{title: Roadmap, repos: [acme/app], items: [{issue: "acme/app#1"}]}]
