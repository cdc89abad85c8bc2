name: Sync translations
description: Translates what a push changed under docs/, and opens a pull request in another repository
inputs:
  target: {description: "The translated repository, as owner/name", required: true}
  language: {description: "Its language, such as Farsi", required: true}
  token: {description: A token that may push to it and open pull requests, required: true}
  api-key: {description: An Anthropic API key, required: true}
  model: {description: The model that translates, required: true}
runs:
  using: composite
  steps:
    - uses: actions/checkout@v5
      with: {path: source, fetch-depth: 0}
    - uses: actions/checkout@v5
      with: {path: target, repository: "${{ inputs.target }}", token: "${{ inputs.token }}"}
    - name: Translate
      run: python3 -B "$GITHUB_ACTION_PATH/sync.py"
      shell: bash
      env:
        BEFORE: ${{ github.event.before }}
        TARGET_LANGUAGE: ${{ inputs.language }}
        GH_TOKEN: ${{ inputs.token }}
        ANTHROPIC_API_KEY: ${{ inputs.api-key }}
        MODEL: ${{ inputs.model }}
