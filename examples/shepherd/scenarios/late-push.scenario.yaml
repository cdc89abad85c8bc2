name: a commit that arrives just before the merge is not merged
explain:
  why: The shepherd never looked at that commit.
  fix: Merge with --match-head-commit.
extends: base.yaml
world:
  repos: {acme/app: {ci: {test: [success]}}}
  faults:
    - match: {effect: pull_request.closed}
      before: [{push: {pull: 40, files: {late.txt: Surprise}}, as: bob}]
      times: 1
expect:
  effects: [issue_comment.created, issue_comment.deleted]
  state: [{get: /repos/acme/app/pulls/40, match: {state: open}}]
