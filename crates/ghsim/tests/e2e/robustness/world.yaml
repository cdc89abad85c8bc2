# One of all that a generated request may name. The hooks' host is not allowed, so nothing is sent.
users: [alice, bob, carol]
orgs:
  acme:
    members: {alice: admin, bob: member}
    public_members: [alice]
    teams: {core: {members: [alice], repos: {acme/app: write}}}
    webhooks: [{url: "https://hooks.test"}]
    rulesets: [{name: kept, conditions: {repository_name: {include: [other]}}, rules: [deletion]}]
    secrets: {KEY: value, BOT: {value: a, app: dependabot}}
    variables: {KEY: value}
apps: {helper: {permissions: {checks: write, issues: write}, installed: [acme/app, acme/other, bob], webhook: "https://hooks.test"}}
tokens:
  visitor: {app: helper, user: alice}
  bot: {app: helper, repos: [acme/app]}
rate_limits: off
lag: {mergeable: 0}
actions: {run: false}
repos:
  acme/app:
    settings: {allow_auto_merge: true, allow_update_branch: true, is_template: true, has_discussions: true}
    collaborators: {bob: write}
    invitations: {carol: write}
    files:
      a.txt: "1\n2\n3\n"
      README.md: "# App\n"
      LICENSE: MIT License
      docs/README.md: Docs
      .github/CODEOWNERS: "*.rs @alice\n"
      .github/workflows/ci.yml: "on: workflow_dispatch\njobs: {a: {runs-on: x, steps: [{run: 'true'}]}}\n"
    branches: {next: {files: {b.txt: b}}, loose: {files: {c.txt: c}}, queue: {}}
    tags: {v0: {message: First}}
    labels: [bug, question]
    milestones: [One]
    protection: {next: {checks: [test], approvals: 1, restrictions: [alice]}}
    rulesets:
      - {name: rules, conditions: {ref_name: {include: [refs/heads/next]}}, rules: [deletion]}
      - name: queue
        conditions: {ref_name: {include: [refs/heads/queue]}}
        rules:
          - merge_queue
          - {type: required_status_checks, parameters: {strict_required_status_checks_policy: false, required_status_checks: [{context: test}]}}
    secrets: {KEY: value, BOT: {value: a, app: dependabot}}
    variables: {KEY: value}
    environments: {live: {secrets: {KEY: value}, variables: {KEY: value}, branches: [main]}}
    webhooks: [{url: "https://hooks.test"}]
    issue_fields: [Notes]
    issues:
      - title: Open
        labels: [bug, {name: question, suggest: true}]
        assignees: [bob]
        pinned: true
        fields: {Notes: Some}
        reactions: {heart: [alice]}
        comments: [{body: Hi, pinned: true, reactions: {heart: [alice]}}]
      - {title: Closed, parent: 1, blocked_by: [1], duplicate_of: 1, locked: true}
      - {number: 10, title: Second part, parent: 1}
      - {number: 11, title: Loose}
    pulls:
      - title: Open
        author: bob
        head: fix
        files: {a.txt: "1\ntwo\n3\n"}
        checks: {test: {conclusion: failure, log: Boom}}
        statuses: {legacy: success}
        reviews: [{author: alice, state: approved, body: Good}]
        threads: [{path: a.txt, line: 2, comments: [Why?]}]
      - {title: Merged, state: merged}
      - {title: Closed, state: closed}
      - {title: Draft, draft: true}
      - {title: Blocked, base: next, auto_merge: squash}
      - {title: Queued, base: queue, queued: true, checks: {test: success}}
      - {title: Lower, base: loose}
      - {title: Ready, base: queue, checks: {test: success}}
    releases: [{tag: v1, assets: {a.bin: a}}]
    runs: [{conclusion: failure, artifacts: {dist: {a: a}}, caches: {key: a}}, {jobs: {a: {status: in_progress}}}]
    stars: [alice]
    pages: workflow
    autolinks: {TICKET-: "https://example.com/<num>"}
    deploy_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINvuTu0cqBbj8pokK2thJKUUFoSUql3+k1czaAHuBYuE]
    discussions:
      - {number: 20, title: How?, category: Q&A, comments: [{body: So, answer: true}, Or so]}
      - {number: 21, title: Which?, state: closed}
      - {number: 22, title: Poll, poll: {options: {This: [bob], That: []}}}
    alerts:
      code_scanning: [js/xss]
      dependabot: [lodash]
      secret_scanning: [acme_key]
  acme/other: {pulls: [{title: Behind, merge_state: behind}], protection: {main: {checks: [test], strict: true}}}
gists: [{files: {a.txt: text}, public: true}]
projects:
  - {title: Roadmap, repos: [acme/app], fields: [{name: Note, type: text}], items: [{issue: "acme/app#1"}, {draft: Write}]}
