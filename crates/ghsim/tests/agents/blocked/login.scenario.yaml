name: the provider refuses the key
extends: ../base.yaml
model:
  - status: 401
