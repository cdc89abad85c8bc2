#!/usr/bin/env bash
# Tries the skill's script through the gh shim, as a runner would that can only change PATH.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
shepherd=$here/skills/shepherd/shepherd.sh
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

ghsim shim bin
ghsim world build "$here/world.yaml" -o world.json
export PATH=$PWD/bin:$PATH GH_SIM_WORLD=$PWD/world.json GH_SIM_LOG=$PWD/calls.jsonl GH_REPO=acme/app

# Two shepherds claim at the same moment, and exactly one must get it.
mkdir one two
SHEPHERD_STATE=one "$shepherd" claim 40 >one/said &
SHEPHERD_STATE=two "$shepherd" claim 40 >two/said
wait $!
winner=$(grep --files-with-matches CLEAN one/said two/said)
[[ $winner == one/said || $winner == two/said ]]

export SHEPHERD_STATE=${winner%/said}
"$shepherd" merge 40
"$shepherd" release 40
[[ $(gh pr view 40 --json state,comments --jq '"\(.state) \(.comments)"') == "MERGED []" ]]
echo "One shepherd merged it, in $(grep --count '"via":"gh"' calls.jsonl) gh commands"
