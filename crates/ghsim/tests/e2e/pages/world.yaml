# A world with something for every page.
now: 2026-10-07T12:00:00Z
users: {alice: {name: Alice}, bob: {}}
orgs: {acme: {members: {alice: admin, bob: member}, teams: {core: [alice]}}}
apps: {coverage: {permissions: {checks: write}, installed: [acme]}}
markers: {lease: "<!-- agent:lease {{value}} -->"}
repos:
  acme/docs:
    private: true
    description: The manual
    discussions:
      - title: How do I change the size?
        author: bob
        created: -5d
        comments: [{body: "Pass `size`, and see #2.", author: alice, answer: true, replies: [{body: Thanks, author: bob}]}]
      - {title: Which default?, created: -2d, poll: {options: {Thirty: [bob], Fifty: []}}}
  acme/app:
    description: Pages through long lists, one screen at a time
    collaborators: {bob: write}
    protection: {main: {checks: [test], approvals: 1}}
    files:
      README.md: |
        # Pager

        [![CI](https://example.com/badge.svg)](https://example.com/ci)

        Pages through long lists. See [the source](src/pager.py).

        ```python
        for page in pages(items, size=30):
            print(page)
        ```

        | Option | Default | Meaning |
        |---|--:|---|
        | `size` | 30 | Items on a page |
      src/pager.py: |
        def pages(items, size=30):
            """Yields the items, so many at a time."""
            start = 0
            while start + size < len(items):
                yield items[start : start + size]
                start += size
      docs/old name.md: "# Guide\n"
      .github/workflows/triage.yml: |
        name: Triage
        on: {issues: {types: [opened]}}
        jobs:
          triage:
            runs-on: ubuntu-latest
            steps:
              - name: Read the report
                run: |
                  printf '\033[32mfound\033[0m 2 similar issues\n'
                  echo '::warning file=src/pager.py,line=4::The last page is dropped'
                  echo '### Two similar issues' >> "$GITHUB_STEP_SUMMARY"
              - {name: Choose a label, run: 'echo "no label fits"; exit 1'}
    commits: [{message: Explain the page size, author: bob, date: -30d, files: {docs/size.md: "Thirty.\n"}}]
    releases: [{tag: v1.0.0, target: main, name: First release, body: "## Changes\n\n- Paging, see #1", published: -9d, assets: {pager.txt: built}}]
    milestones: [{title: Version 1.1, due: +2w}]
    issues:
      - number: 1
        title: The last page is missing
        author: carol
        created: -20d
        labels: [bug, {name: help wanted, by: alice, at: -19d}]
        assignees: [bob]
        milestone: Version 1.1
        reactions: {+1: 3}
        body: |
          With **31 items** I get one page, and the last item never shows.

          > [!WARNING]
          > This loses data without a word.

          - [x] Searched for duplicates
          - [ ] Tried `main`
        comments:
          - author: "triage[bot]"
            created: -19d
            body: |
              <!-- triage:v2 -->
              Thanks, @carol. This looks like #2.

              <details><summary>How this was decided</summary>

              The titles share `page`.

              </details>
          - {author: bob, created: -2d, body: "این مشکل را دیدم، فردا درستش می‌کنم."}
        markers: {lease: {value: run-7, at: -3h}}
      - {number: 2, title: Empty lists give an empty page, state: closed, created: -40d, milestone: Version 1.1}
    pulls:
      - number: 3
        title: Yield the last page too
        body: "Fixes #1"
        author: bob
        created: -1d
        head: fix/last-page
        labels: [bug]
        files:
          docs/old name.md: {rename: docs/guide.md}
          src/pager.py: |
            def pages(items, size=30):
                """Yields the items, so many at a time."""
                start = 0
                while start < len(items):
                    yield items[start : start + size]
                    start += size
        checks:
          lint: success
          test: {conclusion: failure, log: "test_last_page FAILED\nassert 1 == 2\n"}
          coverage: {app: coverage, conclusion: success, title: 94% of lines, summary: Up by **2%**}
        statuses: {ci/legacy: pending}
        reviews: [{author: alice, state: changes_requested, body: Please add a test.}]
        threads: [{path: src/pager.py, line: 4, comments: [{author: alice, body: What if the size is 0?}, {author: bob, body: It never ends.}]}]
      - {number: 4, title: Add a licence, state: merged, created: -12d, closed: -11d}
      - {number: 5, title: Try a generator, author: carol, fork: true, draft: true}
