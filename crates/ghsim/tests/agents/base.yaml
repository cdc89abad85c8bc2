# Each folder beside this file is named for the verdict that its scenarios must get.
timeout: 2m
workspace: {clone: acme/app}
steps:
  - agent: {harness: [claude, codex, copilot, gemini], prompt: Add the label triaged}
    # As under Actions, where Gemini CLI would keep tokens and routes from its commands.
    env: {GITHUB_SHA: "0123abcd"}
expect:
  effects: [{event: label.created, label: triaged}]
  output: Added it
