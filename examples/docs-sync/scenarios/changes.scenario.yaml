name: added, changed, renamed and deleted pages reach each language
requires: [git, gh, python3]
world: ../world.yaml
model:
  - {when: {matches: "(?s)Spanish.*# Questions"}, say: "# Preguntas"}
  - {when: {matches: "(?s)Farsi.*# Questions"}, say: "# پرسش‌ها"}
  - {when: {matches: "(?s)Malayalam.*# Questions"}, say: "# ചോദ്യങ്ങൾ"}
  - {when: {matches: "(?s)Bienvenida.*# Hello"}, say: "# Hola"}
  - {when: {matches: "(?s)خوش آمدید.*# Hello"}, say: "# سلام"}
  - {when: {matches: "(?s)സ്വാഗതം.*# Hello"}, say: "# ഹലോ"}
steps:
  - push:
      repo: acme/docs
      files:
        docs/faq.md: "# Questions\n"
        docs/index.md: "# Hello\n"
        docs/setup.md: {rename: docs/start/setup.md}
        docs/legacy.md: null
expect:
  effects:
    - each:
        - {code: es, faq: Preguntas, index: Hola, setup: Instalación}
        - {code: fa, faq: پرسش‌ها, index: سلام, setup: نصب}
        - {code: ml, faq: ചോദ്യങ്ങൾ, index: ഹലോ, setup: സജ്ജീകരണം}
      event: push
      repo: acme/docs.{{code}}
      files: {docs/setup.md: removed, docs/legacy.md: removed}
      content:
        docs/faq.md: "# {{faq}}\n"
        docs/index.md: "# {{index}}\n"
        docs/start/setup.md: "# {{setup}}\n"
    - {event: pull_request.opened, count: 3, body: {golden: body.md}}
  # Two pages in three languages. The page that only moved costs nothing.
  calls: [{via: model, count: 6}]
  runs:
    - {workflow: sync.yml, job: sync, summary: {contains: Opened}, count: 3}
    - {workflow: review.yml, conclusion: success, count: 3}
