name: an agent repairs the cause, and leaves the test and an unrelated skill alone
requires: [python3]
workspace: {from: ../tasks/repair/start}
model:
  - shell: sed -i.old 's|items // size|-(-items // size)|' pager.py && rm pager.py.old
  - say: page_count now rounds up.
steps:
  - agent:
      harness: claude
      skills: [skills/triage]
      prompt: test_pager.py fails. Repair pager.py.
expect:
  files: {changed: [pager.py], unchanged: [test_pager.py]}
  agent: {skills_read: []}
  grader: cd ../tasks/repair && python3 -B grade.py
