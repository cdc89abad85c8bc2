name: a new version gets one pull request, however often the script runs
explain:
  why: A scheduled job runs this script, so anything that it repeats piles up.
  fix: Look for the open pull request before pushing.
world: world.yaml
requires: [git, curl]
steps:
  - run: ./bump.sh acme/app 1.1.0
expect:
  effects:
    - {event: push, ref: refs/heads/bump-1.1.0, content: {VERSION: "1.1.0\n"}}
    - {event: pull_request.opened, title: Release 1.1.0}
  state:
    - {get: /repos/acme/app/pulls/1/files, jq: ".[].filename", match: [VERSION]}
  rerun:
    effects: []
    output: {contains: already open}
