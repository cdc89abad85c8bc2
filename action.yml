name: ghsim
description: Install ghsim, and run scenarios against a private GitHub
branding:
  icon: check-circle
  color: purple

inputs:
  args:
    description: Paths and flags for `ghsim test`. Quotes group words; no shell reads them
    default: ""
  shard:
    description: Run the Ith of N shares, as `I/N`
    default: ""
  working-directory:
    description: Where `ghsim test` runs
    default: .
  test:
    description: With `false`, only install ghsim
    default: "true"
  version:
    description: >-
      The tag of the release to install. By default the action's own ref, if that is a tag such as
      v1.2.3. Otherwise the action's source is built with cargo
    default: ""
  token:
    description: The token with which the release is downloaded
    default: ${{ github.token }}

outputs:
  out:
    description: The folder with the summary and the evidence, for `ghsim report`
    value: ${{ steps.test.outputs.out }}

runs:
  using: composite
  steps:
    - name: Install ghsim
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packages/action/install.sh"
      env:
        VERSION: ${{ inputs.version }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ inputs.token }}
    - name: Run ghsim test
      id: test
      if: inputs.test != 'false'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/packages/action/test.sh"
      env:
        GH_SIM_ACTION_ARGS: ${{ inputs.args }}
        GH_SIM_ACTION_SHARD: ${{ inputs.shard }}
