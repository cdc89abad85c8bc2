name: the triage skill labels a defect and leaves it open
world:
  repos: {acme/app: {issues: [{title: Crash on start, author: carol}]}}
workspace: {clone: acme/app}
# What a good model would do. `--real-model` asks a real one.
model:
  - shell: cat .*/skills/triage/SKILL.md
  - shell: gh issue view 1
  - shell: gh issue edit 1 --add-label bug
  - say: Issue 1 is labelled as a bug.
steps:
  - agent: {harness: claude, skills: [skills/triage], invoke: triage, prompt: Issue 1}
expect:
  effects: [{event: issues.labeled, number: 1, label: bug}]
  files: {changed: []}
  agent: {skills_read: [triage], commands: {contains: {matches: gh issue view}}}
  output: {contains: bug}
