name: an agent changes the world with gh
extends: ../base.yaml
model:
  - shell: gh label create triaged && gh label list
  - {after: {contains: good first issue}, say: Added it}
expect:
  calls:
    - {via: gh, argv: [label, create, triaged], exit: 0}
    - {via: model, count: 2}
    - {via: network, count: 0}
  files: {changed: []}
  agent: {commands: [gh label create triaged && gh label list], skills_read: []}
