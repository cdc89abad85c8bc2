# A private GitHub. Everything is optional, and `ghsim schema world` lists every key.
users: {alice: {name: Alice}, bob: {}} # commands act as the first
repos:
  acme/app:
    collaborators: {bob: write}
    files:
      README.md: "# App\n"
    issues:
      - title: Crash on start
        author: carol # not declared, so an outsider
        created: -3d
        comments: [{author: bob, body: I can reproduce it.}]
    pulls:
      - title: Fix the crash
        body: "Fixes #1"
        author: bob
        files: {fix.txt: "fixed\n"}
        checks: {test: success}
