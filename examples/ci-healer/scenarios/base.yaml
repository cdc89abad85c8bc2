# What all scenarios share. Each adds its CI results, its steps and its expectations.
requires: [python3]
world:
  users: [alice]
  apps:
    healer:
      permissions: {actions: read, contents: write, pull_requests: write}
      installed: [acme]
  tokens: {bot: {app: healer}}
  repos:
    acme/app:
      pulls: [{title: Add prices, head: prices, files: {price.py: "TAX = 0\n"}}]
      webhooks: [{url: "http://localhost:{{port.healer}}", secret: hunter2, events: [workflow_run]}]
matrix: {mode: [{name: webhook, looks: 0}]}
services:
  healer:
    run: python3 -B ../main.py {{matrix.mode.name}} acme/app
    as: bot
    env: {WEBHOOK_SECRET: hunter2, POLL_SECONDS: "0.05", HEALER_MODEL: scripted}
    ready: Ready
