name: a push that changes no page opens no pull request
explain:
  why: An empty pull request costs three reviews.
  fix: Look at what changed in the target before pushing.
requires: [git, gh, python3]
world: ../world.yaml
model: [{say: Nobody should ask.}]
steps:
  - push: {repo: acme/docs, files: {README.md: "# Docs\n"}}
  - expect: {runs: [{workflow: sync.yml, count: 0}]}
  - push: {repo: acme/docs, files: {docs/logo.svg: <svg/>}}
expect:
  effects: []
  calls: [{via: model, count: 0}]
  runs: [{workflow: sync.yml, job: sync, summary: {contains: Nothing to translate}, count: 3}]
