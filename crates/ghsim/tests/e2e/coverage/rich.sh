# shellcheck shell=bash
app=repos/acme/app
id_of() { gh api "$app/$1" --jq .node_id; }
mutate() { gh api graphql -f query="mutation {$1(input: {$2}) {clientMutationId}}"; }

gh issue unlock 1
gh issue unpin 1
comment=$(gh api $app/issues/1/comments --jq '.[0].url')
gh api -X DELETE "$comment/pin"
gh api -X PUT "$comment/pin"
gh api -X DELETE "$(GH_TOKEN=$GH_SIM_TOKEN_BOB gh api $app/issues/1/comments -f body=Oops --jq .url)"
gh issue edit 1 --title 'Crash on start' --remove-label bug --remove-assignee bob --remove-milestone
gh issue pin 20
for type in '"Task"' null; do echo "{\"type\": $type}" | gh api -X PATCH $app/issues/1 --input -; done

one=\"$(id_of issues/1)\" two=\"$(id_of issues/2)\"
mutate removeSubIssue "issueId: $one, subIssueId: $two"
mutate removeBlockedBy "issueId: $two, blockingIssueId: $one"
mutate unmarkIssueAsDuplicate "duplicateId: $two, canonicalId: $one"
gh issue reopen 2

priority=$(gh api orgs/acme/issue-fields --jq '.[0].id')
for value in High Low; do
  echo "{\"issue_field_values\": [{\"field_id\": $priority, \"value\": \"$value\"}]}" |
    gh api $app/issues/2/issue-field-values --input -
done
gh api -X DELETE "$app/issues/2/issue-field-values/$priority"
mutate updateIssue "id: \"$(id_of issues/20)\", stateInput: {value: CLOSED, suggest: true}"

gh api $app/commits/main/comments -f body=Nice
gh api "$(gh api $app/deployments -f ref=fix -F auto_merge=false -F 'required_contexts[]' --jq .statuses_url)" -f state=success

gh pr merge 3 --disable-auto
gh pr merge 3 --auto --merge
gh pr edit 3 --remove-reviewer alice
gh pr merge 5 --merge
gh pr edit 6 --base main
mutate dequeuePullRequest "id: \"$(id_of pulls/8)\""

gh issue develop 20 --name kept
gh issue develop 2 --name linked
gh repo clone acme/app . -- --branch linked
git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),lib"
git commit -m 'Add a library for #2'
git push
gh pr create --fill
git commit --amend -m Again
git push --force
