name: a repeated delivery gets no second fix, and a forged one gets none
covers: [R8]
extends: base.yaml
world:
  repos: {acme/app: {ci: {test: [failure, in_progress]}}}
  faults: [{match: {webhook: workflow_run.completed}, kind: duplicate}]
model: [{say: {path: price.py, content: "TAX = 0.2\n"}}]
steps:
  - push: {pull: 1, files: {price.py: "TAX = 0.0\n"}}
  - run: curl -s -w '%{http_code}' -H 'X-GitHub-Event:workflow_run' -d '{}' localhost:{{port.healer}}
expect:
  effects: [push]
  calls: [{via: webhook, op: workflow_run.completed, status: 204, count: 2}]
  output: "401"
