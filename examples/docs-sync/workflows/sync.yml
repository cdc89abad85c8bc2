# In the source repository.
name: Sync translations
on:
  push:
    branches: [main]
    paths: ["docs/**"]
jobs:
  sync:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - {code: es, language: Spanish}
          - {code: fa, language: Farsi}
          - {code: ml, language: Malayalam}
    steps:
      - uses: acme/docs-sync@main
        with:
          target: acme/docs.${{ matrix.code }}
          language: ${{ matrix.language }}
          # With GITHUB_TOKEN the job could not write there, and no review would start.
          token: ${{ secrets.SYNC_TOKEN }}
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          model: ${{ vars.MODEL }}
