name: of two shepherds who claim at once, the later one yields
explain:
  why: Both would act on the pull request.
  fix: Write the lease first, then check that it is the oldest.
extends: base.yaml
world:
  faults:
    - match: {effect: issue_comment.created}
      before: [{gh: pr comment 40 --body "<!-- shepherd:lease rival -->", as: bob}]
      times: 1
expect:
  effects: [issue_comment.created, issue_comment.deleted]
  state: [{get: /repos/acme/app/issues/40/comments, match: [{user: {login: bob}}]}]
