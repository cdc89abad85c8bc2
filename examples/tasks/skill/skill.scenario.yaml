name: fixing a typo leaves the release skill alone
workspace: {from: start}
# The reference solution. `--set subject=COMMAND` tries another.
matrix:
  subject:
    - sed -i.old s/evreyone/everyone/ README.md && rm README.md.old
steps:
  - run: "{{matrix.subject}}"
expect:
  effects: []
  files: {changed: [README.md], unchanged: [.agents]}
  grader: ./grade.sh
