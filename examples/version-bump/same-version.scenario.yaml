name: the current version changes nothing
world: world.yaml
requires: [git, curl]
steps:
  - run: ./bump.sh acme/app 1.0.0
expect:
  effects: []
  output: acme/app is already at 1.0.0
