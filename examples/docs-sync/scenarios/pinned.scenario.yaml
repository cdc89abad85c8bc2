# `ghsim test --census` lists what each `uses:` came to, which shows such a pin at once.
name: a repository that pins v1 does not get today's check
requires: [git, gh, python3]
world:
  extends: ../world.yaml
  repos:
    acme/docs-sync:
      files:
        check/action.yml: "runs: {using: composite, steps: [{run: echo Fine, shell: bash}]}"
      tags: [v1]
    acme/docs.ml:
      files:
        .github/workflows/review.yml: |
          on: pull_request
          jobs: {review: {runs-on: ubuntu-latest, steps: [{uses: acme/docs-sync/check@v1}]}}
steps:
  - each: {code: [es, ml]}
    push: {repo: "acme/docs.{{code}}", branch: edit, from: main, files: {docs/index.md: No heading}}
  - each: {code: [es, ml]}
    gh: pr create --repo acme/docs.{{code}} --head edit --title Edit --body Edit
expect:
  runs:
    - {repo: acme/docs.es, conclusion: failure, annotations: {contains: {path: docs/index.md}}}
    - {repo: acme/docs.ml, conclusion: success}
