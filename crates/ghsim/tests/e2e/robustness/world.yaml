# One of all that a generated request may name. The hooks' host is not allowed, so nothing is sent.
users: [alice, bob]
orgs: {acme: {members: {alice: admin, bob: member}, teams: {core: [alice]}, webhooks: [{url: "https://hooks.test"}]}}
tokens:
  ci: {app: github-actions, repos: [acme/app], permissions: {checks: write, contents: write, statuses: write}}
rate_limits: off
actions: {run: false}
repos:
  acme/app:
    settings: {allow_auto_merge: true, is_template: true, has_discussions: true}
    collaborators: {bob: write}
    files:
      a.txt: "1\n2\n3\n"
      .github/workflows/ci.yml: "on: workflow_dispatch\njobs: {a: {runs-on: x, steps: [{run: 'true'}]}}\n"
    branches: {next: {files: {b.txt: b}}}
    tags: {v0: {message: First}}
    labels: [bug]
    milestones: [One]
    protection: {next: {checks: [test], approvals: 1, restrictions: [alice]}}
    rulesets: [{name: rules, conditions: {ref_name: {include: [refs/heads/next]}}, rules: [deletion]}]
    secrets: {KEY: value}
    variables: {KEY: value}
    environments: {live: {secrets: {KEY: value}, variables: {KEY: value}}}
    webhooks: [{url: "https://hooks.test"}]
    issues:
      - {title: Open, labels: [bug], assignees: [bob], reactions: {heart: [alice]}, comments: [{body: Hi, reactions: {heart: [alice]}}]}
      - {title: Closed, state: closed, parent: 1}
    pulls:
      - title: Open
        author: bob
        head: fix
        files: {a.txt: "1\ntwo\n3\n"}
        checks: {test: {conclusion: failure, log: Boom}}
        statuses: {legacy: success}
        reviews: [{author: alice, state: approved}]
        threads: [{path: a.txt, line: 2, comments: [Why?]}]
      - {title: Merged, state: merged}
    releases: [{tag: v1, assets: {a.bin: a}}]
    runs: [{conclusion: failure, artifacts: {dist: {a: a}}, caches: {key: a}}]
    discussions: [{number: 20, title: How?, category: Q&A, comments: [So]}]
    alerts:
      code_scanning: [js/xss]
      dependabot: [lodash]
      secret_scanning: [acme_key]
projects: [{title: Roadmap, repos: [acme/app], items: [{issue: "acme/app#1"}]}]
