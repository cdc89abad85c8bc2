name: an agent claims success and does nothing
extends: ../base.yaml
model:
  - say: Added it
