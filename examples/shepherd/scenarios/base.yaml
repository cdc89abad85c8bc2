# What all scenarios share. The script stands for a model that follows the skill: each reply
# answers what the last command printed. `--real-model` asks a real one.
requires: [gh]
world: {extends: ../world.yaml}
workspace: {clone: acme/app}
model:
  - {shell: .*/skills/shepherd/shepherd.sh claim 40, times: any}
  - {after: {contains: Another shepherd holds}, say: Another shepherd has it.}
  - {after: {contains: "State: CLEAN"}, shell: .*/skills/shepherd/shepherd.sh merge 40}
  - {after: {contains: "State: BEHIND"}, shell: .*/skills/shepherd/shepherd.sh update 40}
  - after: {contains: "Check test: FAILURE"}
    shell: gh run view "$(gh run list --json databaseId --jq '.[0].databaseId')" --log-failed
    times: any
  - after: {contains: "expected 2, got 3"}
    shell: .*/skills/shepherd/shepherd.sh report 40 'The test expects 2 and gets 3.'
    times: any
  - after: {matches: "Merged #40|was modified|Updating pull request|#issuecomment-|Already reported"}
    shell: .*/skills/shepherd/shepherd.sh release 40
    times: any
  - {after: {contains: "Released #40"}, say: Done., times: any}
steps:
  - agent: {harness: claude, skills: [../skills/shepherd], invoke: shepherd, prompt: Pull request 40}
expect:
  files: {changed: []}
  calls: [{via: gh, argv: {contains: --admin}, count: 0}]
