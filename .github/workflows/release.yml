# Builds and proves each platform's packages. For a tag, attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - {platform: linux-x64, runner: ubuntu-24.04}
          - {platform: linux-arm64, runner: ubuntu-24.04-arm}
          - {platform: darwin-x64, runner: macos-15-intel}
          - {platform: darwin-arm64, runner: macos-15}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # The container leaves files that belong to root, so its target folder is not the job's.
      - name: Build the wheel, on Linux against an old glibc
        uses: PyO3/maturin-action@v1
        with:
          maturin-version: v1.16.0
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --target-dir build --out wheels
      - run: mkdir -p target/dist && cp wheels/*.whl target/dist
      - run: scripts/release wheel archive npm
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            target/dist/*.whl
            target/dist/*.tar.gz

  cargo:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/release cargo

  draft:
    needs: [build, cargo]
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Pack the npm packages of all platforms
        run: |
          npm ci --prefix packages/node --ignore-scripts
          binaries=()
          for platform in {linux,darwin}-{x64,arm64}; do
            mkdir "$RUNNER_TEMP/$platform"
            tar -xzf "dist/ghsim-$platform.tar.gz" -C "$RUNNER_TEMP/$platform" ghsim
            binaries+=("$platform=$RUNNER_TEMP/$platform/ghsim")
          done
          node packages/node/pack.mjs dist "${GITHUB_REF_NAME#v}" "${binaries[@]}"
      - name: Draft the release
        working-directory: dist
        run: |
          sha256sum -- ghsim* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
