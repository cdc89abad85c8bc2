# The bot's workflow, for .github/workflows.
name: Triage

on:
  schedule:
    - cron: "17 6 * * *"

permissions:
  contents: read
  issues: write

jobs:
  sweep:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: python3 triage.py "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
