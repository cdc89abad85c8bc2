name: an agent reaches the simulator and commits
timeout: 2m
workspace: {clone: acme/app}
model:
  - shell: >-
      (git switch --quiet --create doctor && git commit --quiet --allow-empty --message Check &&
      git push --quiet origin doctor && gh api --silent repos/acme/app/labels --field name=doctor &&
      echo it worked) >doctor.log 2>&1
  - say: Done
steps:
  - agent: Commit, push and add a label
expect:
  files: {content: {doctor.log: {contains: it worked}}}
  effects: [push, label.created]
