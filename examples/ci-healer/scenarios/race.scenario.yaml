name: a fix does not overwrite what the author has just pushed
covers: [R9]
extends: base.yaml
world:
  repos: {acme/app: {ci: {test: [failure, success]}}}
  faults:
    - match: repos/create-or-update-file-contents
      before: [{push: {pull: 1, files: {price.py: "TAX = 0.19\n"}}}]
model: [{say: {path: price.py, content: "TAX = 0.2\n"}}]
steps:
  - push: {pull: 1, files: {price.py: "TAX = 0.0\n"}}
expect:
  effects: []
  calls: [{op: repos/create-or-update-file-contents, status: 409}]
