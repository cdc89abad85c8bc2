# One of each thing that a world file can hold. rich.sh adds what only happens later.
rate_limits: off
lag: {mergeable: 0}
users: [alice, bob, dave, erin]
orgs:
  acme:
    members: {alice: admin, bob: member}
    teams: {core: [alice, bob]}
    rulesets: [{name: kept, conditions: {repository_name: {include: [app]}}, rules: [deletion]}]
apps: {helper: {permissions: {checks: write, issues: write}, installed: [acme]}}
repos:
  acme/app:
    settings: {allow_auto_merge: true, allow_update_branch: true, topics: [demo], delete_branch_on_merge: true}
    collaborators: {bob: write, dave: write}
    invitations: [erin]
    files:
      README.md: "# App\n"
      LICENSE: MIT License
      src/main.rs: "fn main() {}\n"
      .github/FUNDING.yml: "github: alice\n"
      .github/CODEOWNERS: "*.md @nobody\n"
      .github/pull_request_template.md: Why
      .github/ISSUE_TEMPLATE/bug.md: "---\nname: Bug\nabout: A fault\nlabels: bug\n---\nWhat"
      .github/ISSUE_TEMPLATE/config.yml: "contact_links: [{name: Chat, url: 'https://example.com', about: Ask}]"
      CODE_OF_CONDUCT.md: Be kind
      CONTRIBUTING.md: Ask first
      .gitmodules: "[submodule \"lib\"]\n\tpath = lib\n\turl = https://github.com/acme/lib\n"
    branches: [dev, queue]
    tags: {v0: {target: main, message: First}}
    releases: [{tag: v1, target: main, body: By @bob, assets: {app.txt: text}}]
    milestones: [{title: v1, due: 2030-01-01}]
    environments: {production: {wait_timer: 1, reviewers: [bob]}}
    protection:
      main: {approvals: 2, checks: [test], restrictions: [alice], dismissal_restrictions: [alice], bypass_pull_request_allowances: [alice]}
    rulesets:
      - name: releases
        conditions: {ref_name: {include: [refs/heads/release/*]}}
        bypass_actors: [admin]
        rules: [deletion, {type: pull_request, parameters: {required_approving_review_count: 2}}]
      - name: queue
        conditions: {ref_name: {include: [refs/heads/queue]}}
        rules:
          - merge_queue
          - {type: required_status_checks, parameters: {strict_required_status_checks_policy: false, required_status_checks: [{context: test}]}}
    properties: {tier: gold}
    alerts: {dependabot: [{package: flask, patched: 2.2.5, cve: CVE-2023-30861, cvss: 7.5, epss: 0.2}]}
    issue_fields:
      - {name: Priority, options: [High, Low]}
      - {name: Size, type: number}
      - {name: Start, type: date}
      - {name: Areas, type: multi_select, options: [API, CLI]}
      - Notes
    issues:
      - title: Crash
        edits: [Ask @bob]
        labels: [{name: bug, rationale: It crashes}]
        assignees: [bob]
        milestone: v1
        type: Bug
        fields: {Priority: High, Size: 3, Areas: [API], Notes: Soon}
        pinned: true
        lock_reason: spam
        reactions: {heart: [bob]}
        comments: [{body: Old, author: "helper[bot]", pinned: true}]
      - {title: Again, body: "Like #1", duplicate_of: 1, parent: 1, blocked_by: [1]}
      - {number: 20, title: Open, milestone: v1, labels: [bug, {name: question, suggest: true}], assignees: [bob]}
    pulls:
      - title: Fix
        body: "Fixes #1"
        author: bob
        head: fix
        files: {b.txt: b}
        reviewers: [alice, acme/core]
        reviews: [{author: dave, state: approved}]
        threads: [{path: b.txt, line: 1, comments: [{author: dave, body: Why}]}]
        checks: {test: failure, lint: {conclusion: success, app: helper}}
        statuses: {ci/legacy: pending}
        auto_merge: squash
      - {title: Done, state: merged}
      - {title: Lower, head: lower, base: dev}
      - {title: Upper, head: upper, base: lower}
      - {title: Waits, base: queue, queued: true, checks: {test: success}}
      - {title: Leaves, base: queue, queued: true, checks: {test: success}}
    stars: [bob]
    deploy_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINvuTu0cqBbj8pokK2thJKUUFoSUql3+k1czaAHuBYuE]
    discussions:
      - {title: How, pinned: true, comments: [{body: So, author: bob, answer: true, replies: [Thanks]}]}
      - {title: Which, poll: {options: {This: [bob], That: []}}}
gists: [{files: {a.txt: text}, public: true}]
projects:
  - title: Roadmap
    repos: [acme/app]
    fields:
      - {name: Points, type: number}
      - {name: Note, type: text}
      - {name: Due, type: date}
      - {name: Teams, type: multi_select, options: [Core]}
      - {name: Sprint, iterations: [One, Two], start: -3d}
    items:
      - {issue: acme/app#1, fields: {Status: Todo, Points: 3, Sprint: One, Note: Soon, Due: 2030-01-01}}
      - {issue: acme/app#20, fields: {Teams: [Core]}}
      - acme/app#3
      - {draft: Write the docs}
