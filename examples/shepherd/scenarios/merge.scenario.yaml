name: a ready pull request is merged, though a shepherd once died on it
extends: base.yaml
world:
  repos:
    acme/app:
      pulls: [{number: 40, created: -1d, markers: {lease: {value: "{{head}}", by: bob, at: -2h}}}]
expect:
  ordered: true
  effects:
    - {event: issue_comment.created, marker: {lease: {matches: "^[0-9a-f]{40}$"}}}
    - {event: pull_request.closed, merged: true}
    - issue_comment.deleted
