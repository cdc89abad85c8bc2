users: [alice, bob]
markers:
  lease: "<!-- shepherd:lease {{value}} -->"
  blocked: "<!-- shepherd:blocked {{value}} -->"
repos:
  acme/app:
    collaborators: [bob]
    protection: {main: {checks: [test], strict: true, enforce_admins: true}}
    pulls:
      - {number: 40, title: Fix the crash, author: bob, checks: {test: success}}
