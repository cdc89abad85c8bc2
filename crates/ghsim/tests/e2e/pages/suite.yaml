# The files of a suite with something for every part of a report.
ghsim.yaml: |
  harnesses:
    quick: {command: [bash, -c, 'gh issue edit 1 --add-label bug >&2; echo Labelled']}
    idle: {command: [bash, -c, 'echo All done']}
spec.md: |
  - R1 A report is thanked for once
  - R2 Crashes are labelled
  - R3 Stale reports are closed
label.scenario.yaml: |
  name: a crash is labelled as a bug
  covers: [R2]
  world: {repos: {acme/app: {issues: [{title: Crash on start}]}}}
  steps:
    - agent: {harness: [quick, idle], prompt: Triage issue 1}
  expect:
    effects: [{event: issues.labeled, label: bug}]
missing.scenario.yaml: |
  name: a release is signed
  requires: [no-such-signer]
  expect: {effects: []}
thanks.scenario.yaml: |
  name: a report is thanked for once
  covers: [R1]
  explain: {why: A second comment pings everyone again., fix: Look for the marker first.}
  world:
    repos:
      acme/app:
        webhooks: [{url: "http://localhost:{{port.bot}}/hook", events: [issues]}]
        files:
          .github/workflows/count.yml: |
            name: Count
            on: {issues: {types: [opened]}}
            jobs: {count: {runs-on: ubuntu-latest, steps: [{run: 'echo "$((1 + 1)) reports"'}]}}
    faults: [{match: issues/create-comment, status: 502, applied: true, times: 1}]
  services:
    bot: {run: node bot.cjs, ready: "{{port.bot}}"}
  steps:
    - api: POST /repos/acme/app/issues
      body: {title: Crash on start}

    # The first answer is lost.
    - run: bash thank.sh || bash thank.sh
    - expect: {output: Thanked}
    - {run: exit 3}
    - advance: 1d
  expect:
    effects: [{event: issue_comment.created, body: Thanks!}]
bot.cjs: |
  require("node:http").createServer((request, response) => request.resume().on("end", () => response.end())).listen(process.env.PORT);
thank.sh: |
  gh api repos/acme/app/issues/1/comments -f body=Thanks! --silent && echo Thanks were sent
