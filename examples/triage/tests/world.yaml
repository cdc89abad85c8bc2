viewer: bot
users: [alice]
tokens:
  bot: {app: github-actions, repos: [acme/app], permissions: {issues: write}}
  reader: {user: alice, permissions: {issues: read}}
markers:
  triage: "<!-- triage:{{value}} -->"
repos:
  acme/app:
    labels: [needs-info]
    # REST lists it among the issues, and the bot must leave it alone.
    pulls: [{number: 50, title: Tidy up}]
