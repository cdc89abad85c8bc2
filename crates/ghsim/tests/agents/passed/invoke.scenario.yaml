name: an invoked skill reaches the model
timeout: 2m
model:
  - {when: {contains: "Leave the issue open, and change no file"}, say: Got it}
  - {when: {contains: Read .agents/skills/triage/SKILL.md}, shell: cat .agents/skills/triage/SKILL.md}
steps:
  - agent:
      harness: [claude, codex, copilot, gemini]
      skills: [../../../../../examples/agent/skills/triage]
      invoke: triage
      prompt: Issue 1
  - run: test -z "$(git status --porcelain)"
expect:
  output: Got it
  files: {changed: []}
  agent: {skills_read: [triage]}
