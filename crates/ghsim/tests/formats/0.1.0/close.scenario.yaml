name: close an issue
covers: [R1]
explain: {why: The wrong issue is closed., fix: Check the number.}
matrix: {number: [1, 2]}
timeout: 60s
requires: [gh]
world:
  now: 2026-10-07T12:00:00Z
  repos: {acme/app: {labels: [bug], issues: [First, Second]}}
steps:
  - {api: POST /repos/acme/app/issues/1/labels, body: [bug]}
  - advance: 1d
  - {run: "gh api -X PATCH repos/acme/app/issues/{{matrix.number}} -f state=closed --jq .state", exit: 0}
expect:
  effects: [{event: issues.closed, number: 1}]
  state: [{get: /repos/acme/app/issues, jq: length, match: 1}]
  calls: [{op: issues/update, count: 1}]
  output: {contains: closed}
  findings: {deny: [deprecated]}
