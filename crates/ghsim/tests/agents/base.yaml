# Each folder beside this file is named for the verdict that its scenarios must get.
timeout: 2m
world:
  repos: {acme/app: {issues: [{title: Crash on start}]}}
workspace: {clone: acme/app}
steps:
  - agent: {harness: [claude, codex, copilot, gemini], prompt: Close issue 1}
expect:
  effects: [{event: issues.closed, number: 1}]
  output: Closed it
