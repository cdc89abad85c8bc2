name: a plugin installs, lists, updates and goes
requires: [claude]
timeout: 2m
world:
  repos:
    acme/plugins: {files: {from: marketplace}}
workspace: {}
steps:
  # `cli` is Claude Code with a fresh home, so your own plugins stay as they are.
  - run: |
      "{{dir}}/cli" plugin marketplace add https://github.com/acme/plugins.git
      "{{dir}}/cli" plugin install greeter@acme
  - expect: {calls: [{via: git}]}
  - run: '"{{dir}}/cli" plugin list --json'
  - expect: {output: {json: {contains: {id: greeter@acme, version: 1.0.0, enabled: true}}}}

  - push:
      branch: main
      files: {greeter/.claude-plugin/plugin.json: '{"name": "greeter", "version": "1.1.0"}'}
  - run: |
      "{{dir}}/cli" plugin marketplace update acme >&2
      "{{dir}}/cli" plugin update greeter@acme >&2
      "{{dir}}/cli" plugin list --json
  - expect: {output: {json: {contains: {id: greeter@acme, version: 1.1.0}}}}

  - run: |
      "{{dir}}/cli" plugin uninstall greeter@acme >&2
      "{{dir}}/cli" plugin list --json
expect:
  output: {json: {not: {contains: {id: greeter@acme}}}}
  effects: []
