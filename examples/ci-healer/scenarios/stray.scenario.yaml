name: a fix outside the pull request's files goes to a person
covers: [R5, R9]
extends: base.yaml
world: {repos: {acme/app: {ci: {test: [failure]}}}}
model: [{say: {path: test_price.py, content: ""}}]
steps:
  - push: {pull: 1, files: {price.py: "TAX = 0.0\n"}}
expect:
  effects: [pull_request.labeled, {event: issue_comment.created, body: {contains: no fix}}]
