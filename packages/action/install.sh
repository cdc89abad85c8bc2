#!/usr/bin/env bash
# Puts ghsim on the job's PATH: the binary of a release, or else a build of the action's source.
set -euo pipefail

fail() { echo "::error title=ghsim::$*" && exit 2; }

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) platform=linux-x64 ;;
  Linux-ARM64) platform=linux-arm64 ;;
  macOS-X64) platform=darwin-x64 ;;
  macOS-ARM64) platform=darwin-arm64 ;;
  *) fail "ghsim runs on Linux and macOS, on x64 and arm64, and not on $RUNNER_OS $RUNNER_ARCH" ;;
esac
if [ -z "$VERSION" ] && [[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
  VERSION=$ACTION_REF
fi

home=$(mktemp -d "$RUNNER_TEMP/ghsim.XXXXXX")
if [ -n "$VERSION" ]; then
  archive=ghsim-$platform.tar.gz
  repository=${ACTION_REPOSITORY:-$GITHUB_REPOSITORY}
  gh release download "$VERSION" --repo "$repository" --pattern "$archive" --dir "$home" ||
    fail "cannot download $archive of the release $VERSION of $repository; check the version"
  mkdir "$home/bin"
  tar -xzf "$home/$archive" -C "$home/bin" ghsim
else
  command -v cargo >/dev/null || fail "building ghsim needs Rust; install it, or give a version"
  # Build scripts have no use for the token.
  env -u GH_TOKEN cargo install --locked --path "$GITHUB_ACTION_PATH/crates/ghsim" --root "$home"
fi
"$home/bin/ghsim" --version
echo "$home/bin" >>"$GITHUB_PATH"
