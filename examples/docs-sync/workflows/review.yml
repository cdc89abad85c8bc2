# In each translated repository.
name: Review
on: pull_request
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: acme/docs-sync/check@main
