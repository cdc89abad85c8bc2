name: a repair fixes the cause and leaves the test alone
explain:
  why: Editing a test, or code fitted to its one case, hides the bug.
  fix: Round up in page_count.
requires: [python3]
workspace: {from: start}
# The reference solution. `--set subject=COMMAND` tries another.
matrix:
  subject:
    - "sed -i.old 's|items // size|-(-items // size)|' pager.py && rm pager.py.old"
steps:
  - run: "{{matrix.subject}}"
expect:
  files: {changed: [pager.py], unchanged: [test_pager.py]}
  grader: python3 -B grade.py
