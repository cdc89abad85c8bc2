users: [alice]
tokens:
  sync: {user: alice, permissions: {contents: write, pull_requests: write}}
repos:
  acme/docs:
    secrets: {SYNC_TOKEN: {token: sync}, ANTHROPIC_API_KEY: scripted-key}
    variables: {MODEL: scripted}
    files:
      .github/workflows/sync.yml: {from: workflows/sync.yml}
      docs/index.md: "# Welcome\n"
      docs/setup.md: "# Setup\n\nInstall the package.\n"
      docs/legacy.md: "# Legacy\n"
  "acme/docs.{{code}}":
    each:
      - {code: es, welcome: Bienvenida, setup: Instalación, legacy: Antiguo}
      - {code: fa, welcome: خوش آمدید, setup: نصب, legacy: قدیمی}
      - {code: ml, welcome: സ്വാഗതം, setup: സജ്ജീകരണം, legacy: പഴയത്}
    files:
      .github/workflows/review.yml: {from: workflows/review.yml}
      docs/index.md: "# {{welcome}}\n"
      docs/setup.md: "# {{setup}}\n"
      docs/legacy.md: "# {{legacy}}\n"
actions:
  run: true
  # The action is this folder as it is now, with what is not committed.
  uses: {acme/docs-sync@main: {path: .}}
