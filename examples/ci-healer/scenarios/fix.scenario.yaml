name: a failure gets one fix, made from the failing job's log
covers: [R1, R2]
explain:
  why: The log is on another host, which must never see the token.
  fix: Keep the Authorization header off the redirect.
extends: both-modes.yaml
world:
  repos:
    acme/app:
      ci:
        lint: [{conclusion: success, log: All tidy}]
        test: [{conclusion: failure, log: "AssertionError: 100 != 120"}, success]
model: [{say: {path: price.py, content: "TAX = 0.2\n"}}]
steps:
  - push: {pull: 1, files: {price.py: "TAX = 0.0\n"}}
  - until: {effects: [push]}
expect:
  effects: [{event: push, actor: "healer[bot]", content: {price.py: "TAX = 0.2\n"}}]
  calls:
    - {via: model, count: 1, prompt: {contains: "100 != 120", not: {contains: All tidy}}}
  state: [{get: /repos/acme/app/commits/prices/check-runs, jq: ".check_runs[].conclusion", match: [success, success]}]
