name: a passed or unfinished run is left alone
covers: [R3]
extends: both-modes.yaml
matrix: {result: [success, in_progress, cancelled]}
world: {repos: {acme/app: {ci: {test: ["{{matrix.result}}"]}}}}
model: [{say: Nobody should ask.}]
steps:
  - push: {pull: 1, files: {price.py: "TAX = 0.2\n"}}
  - expect: {effects: [], calls: [{via: model, count: 0}]}
  - until: {calls: [{op: actions/list-workflow-runs, count: {min: "{{matrix.mode.looks}}"}}]}
expect:
  effects: []
  calls: [{via: model, count: 0}]
