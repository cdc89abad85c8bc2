#!/bin/sh
# Stands before ssh on PATH: the user's keys would open the real GitHub.
IFS=:
for folder in $PATH; do
  real=$folder/ssh
  # Skips this script, and its copies from other worlds.
  if [ -f "$real" ] && [ -x "$real" ] && [ ! -f "$folder/../preload.cjs" ]; then
    # -G resolves the user's aliases and connects nowhere.
    if "$real" -G "$@" 2>/dev/null </dev/null | grep -Eiq '^hostname (.*\.)?github\.com\.?$'; then
      echo "ghsim: ssh would reach the real GitHub; use https://github.com/OWNER/REPO" >&2
      exit 255
    fi
    exec "$real" "$@"
  fi
done
echo "ssh: command not found" >&2
exit 127
