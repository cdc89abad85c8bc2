name: a review names the defect and changes no file
requires: [python3]
workspace: {from: start}
# The reference solution. `--set subject=COMMAND` tries another.
matrix:
  subject:
    - >-
      echo '{"function": "is_valid", "defect": "The comparison is the wrong way round."}'
steps:
  - run: "{{matrix.subject}}"
expect:
  files: {changed: []}
  output:
    schema: {type: object, required: [function, defect]}
  grader: python3 -B grade.py
