#!/usr/bin/env bash
# The shepherd's writes:  shepherd.sh claim|merge|update|release NUMBER  |  report NUMBER TEXT
# Its state on GitHub is in hidden comments: a lease, and a report for each head that it refused.
set -euo pipefail

readonly LEASE_SECONDS=3600
command=$1 pull=$2
comments="repos/{owner}/{repo}/issues/$pull/comments"
# Holds the id of our lease, and the head that we looked at.
claim_file=${SHEPHERD_STATE:-$(git rev-parse --git-dir)}/shepherd-$pull

# Prints the ids of the comments for which a jq condition holds, oldest first.
find_comments() {
  gh api --paginate "$comments?per_page=100" --jq ".[] | select($1) | .id"
}

claim() {
  local state holders
  state=$(gh pr view "$pull" --json headRefOid,mergeStateStatus,statusCheckRollup --jq '
    .headRefOid, "State: \(.mergeStateStatus)",
    (.statusCheckRollup[] | "Check \(.name // .context): \(.conclusion // .state) \(.detailsUrl // "")")')
  head=${state%%$'\n'*}
  # Write first and look afterwards. Two who both look first would both find it free.
  lease=$(gh api "$comments" --field body="<!-- shepherd:lease $head -->" --jq .id)
  echo "$lease $head" >"$claim_file"
  holders=$(find_comments "(.body | startswith(\"<!-- shepherd:lease \"))
    and (.created_at | fromdate) > now - $LEASE_SECONDS")
  if [[ ${holders%%$'\n'*} != "$lease" ]]; then
    release
    echo "Another shepherd holds #$pull"
    return
  fi
  echo "${state#*$'\n'}"
}

merge() {
  gh pr merge "$pull" --squash --match-head-commit "$head"
  echo "Merged #$pull"
}

update() {
  gh api --method PUT "repos/{owner}/{repo}/pulls/$pull/update-branch" \
    --field expected_head_sha="$head" --jq .message
}

report() {
  local marker="<!-- shepherd:blocked $head -->" earlier
  earlier=$(find_comments ".body | contains(\"$marker\")")
  if [[ $earlier ]]; then
    echo "Already reported"
    return
  fi
  gh pr comment "$pull" --body "$1"$'\n\n'"$marker"
}

release() {
  gh api --method DELETE "repos/{owner}/{repo}/issues/comments/$lease"
  rm "$claim_file"
}

[[ $command == claim ]] || read -r lease head <"$claim_file"
case $command in
  claim) claim ;;
  merge) merge ;;
  update) update ;;
  report) report "$3" ;;
  release) release && echo "Released #$pull" ;;
  *) echo "shepherd.sh: unknown command $command" >&2 && exit 2 ;;
esac
