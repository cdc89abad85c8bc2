#!/usr/bin/env bash
# Opens a pull request that sets a repository's VERSION file:  bump.sh OWNER/REPO VERSION
# It knows nothing of ghsim, and runs the same against github.com.
set -euo pipefail

repo=$1 version=$2
branch=bump-$version

api() {
  curl --silent --show-error --fail --header "Authorization: Bearer $GH_TOKEN" \
    "https://api.github.com/repos/$repo/$1" "${@:2}"
}

open_pulls=$(api "pulls?head=${repo%/*}:$branch")
if [[ $open_pulls == *'"number"'* ]]; then
  echo "A pull request for $version is already open"
  exit
fi

clone=$(mktemp -d)
trap 'rm -rf "$clone"' EXIT
git clone --quiet "https://github.com/$repo.git" "$clone"
cd "$clone"
if [[ $(cat VERSION) == "$version" ]]; then
  echo "$repo is already at $version"
  exit
fi

# A run that failed after its push has left the branch behind.
if ! git show-ref --quiet "origin/$branch"; then
  git switch --quiet --create "$branch"
  echo "$version" > VERSION
  git commit --quiet --all --message "Bump the version to $version"
  git push --quiet origin "$branch"
fi
api pulls --output /dev/null \
  --data "{\"title\": \"Release $version\", \"head\": \"$branch\", \"base\": \"main\"}"
echo "Opened a pull request for $version"
