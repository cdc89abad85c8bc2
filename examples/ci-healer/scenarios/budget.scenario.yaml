name: a fix takes at most eight requests
covers: [R7]
extends: base.yaml
world: {repos: {acme/app: {ci: {test: [failure, in_progress]}}}}
model: [{say: {path: price.py, content: "TAX = 0.2\n"}}]
steps:
  - push: {pull: 1, files: {price.py: "TAX = 0.0\n"}}
expect:
  effects: [push]
  calls: [{count: {max: 8}}]
