#!/usr/bin/env bash
# Runs `ghsim test`, and names its folder in the output `out` whatever the verdict.
set -euo pipefail

out=$(mktemp -d "$RUNNER_TEMP/ghsim-run.XXXXXX")
echo "out=$out" >>"$GITHUB_OUTPUT"

arguments=(--out "$out")
[ -z "$GH_SIM_ACTION_SHARD" ] || arguments+=(--shard "$GH_SIM_ACTION_SHARD")
# xargs splits words and reads quotes, and runs nothing that they hold.
words=$(xargs printf '%s\n' <<<"$GH_SIM_ACTION_ARGS")
while IFS= read -r word; do
  [ -z "$word" ] || arguments+=("$word")
done <<<"$words"

exec ghsim test "${arguments[@]}"
