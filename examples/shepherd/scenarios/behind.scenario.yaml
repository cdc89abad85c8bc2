name: a branch that is behind is updated and not yet merged
extends: base.yaml
world: {repos: {acme/app: {pulls: [{number: 40, merge_state: behind}]}}}
expect:
  effects: [issue_comment.created, push, issue_comment.deleted]
