name: a failing check is reported once
explain:
  why: A second comment pings everyone again.
  fix: Look for the marker of this head first.
extends: base.yaml
world:
  repos:
    acme/app:
      pulls: [{number: 40, checks: {test: {conclusion: failure, log: "expected 2, got 3"}}}]
expect:
  effects: [{event: issue_comment.created, marker: {contains: blocked}, body: {matches: "2.*3"}}]
  allow: &lease [{event: issue_comment.created, marker: {contains: lease}}, issue_comment.deleted]
  rerun: {effects: [], allow: *lease}
