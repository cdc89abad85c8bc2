name: three fixes fail, the author is called once, and a pass resets the count
covers: [R4, R5, R6]
explain:
  why: Each commit starts a run, so a healer that never gives up never stops.
  fix: Count the attempts since the last pass, and label before commenting.
extends: both-modes.yaml
world:
  repos:
    acme/app:
      ci: {test: [failure, failure, failure, failure, failure, success, failure, success]}
model: [{repeat: 4, say: {path: price.py, content: "TAX = {{n}}\n"}}]
steps:
  - push: {pull: 1, files: {price.py: "TAX = None\n"}}
  - until: {effects: [issue_comment.created]}
  - expect:
      ordered: true
      effects:
        - {event: push, count: 3}
        - {event: pull_request.labeled, label: needs-human}
        - {event: issue_comment.created, body: {matches: "^@alice .* 3 fixes did not help"}}

  # Alice fails once more, which is no news, and then succeeds.
  - push: {pull: 1, files: {price.py: "TAX = 20\n"}}
  - push: {pull: 1, files: {price.py: "TAX = 0.2\n"}}
  - until: {effects: [pull_request.unlabeled]}
  - expect: {effects: [{event: pull_request.unlabeled, label: needs-human}]}

  - push: {pull: 1, files: {price.py: "TAX = -1\n"}}
  - until: {effects: [push]}
expect:
  effects: [{event: push, content: {price.py: "TAX = 4\n"}}]
  state: [{get: /repos/acme/app/commits/prices, match: {commit: {message: "Heal CI, attempt 1 of 3"}}}]
