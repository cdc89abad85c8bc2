name: a crash report is labelled as a bug
world: world.yaml
steps:
  # Put your own script here. gh, git and SDKs work as they are: gh issue edit 1 --add-label bug
  - run: >-
      curl -fsS -H "Authorization: Bearer $GH_TOKEN" -d '{"labels": ["bug"]}'
      https://api.github.com/repos/acme/app/issues/1/labels
expect:
  # Any other change to the world fails the scenario.
  effects: [{event: issues.labeled, number: 1, label: bug}]
  state: [{get: /repos/acme/app/issues/1, match: {state: open}}]
