name: Check a translation
description: Fails if a page does not start with a heading, as when a model chats before it answers
runs:
  using: composite
  steps:
    - uses: actions/checkout@v5
    - shell: bash
      run: |
        git ls-files 'docs/*.md' | while read -r page; do
          [[ $(head -c 2 "$page") == "# " ]] || { echo "::error file=$page::No heading"; exit 1; }
        done
