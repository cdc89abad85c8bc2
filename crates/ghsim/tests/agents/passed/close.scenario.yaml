name: an agent changes the world with gh, even under Actions
extends: ../base.yaml
model:
  - shell: gh issue close 1
  - {after: {contains: Closed issue}, say: Closed it}
expect:
  calls: [{via: gh, argv: [issue, close, "1"], exit: 0}, {via: model, count: 2}, {via: network, count: 0}]
  files: {changed: []}
  agent: {commands: [gh issue close 1], skills_read: []}
