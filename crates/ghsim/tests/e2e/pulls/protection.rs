use super::*;

const MAIN: &str = "/repos/acme/app/branches/main/protection";
const PUSH: &str = "git commit -q --allow-empty -m More && git push -q";

fn nothing() -> Value {
    json!({"required_status_checks": null, "enforce_admins": null, "required_pull_request_reviews": null, "restrictions": null})
}

#[test]
fn required_checks_are_named_with_their_trouble() {
    let hub = hub(
        "protection: {main: {checks: [test, {name: lint, app: helper}]}}
pulls: [{}, {checks: {test: failure, lint: success}}, {statuses: {test: pending}, checks: {lint: {app: helper}}}]",
    );
    let merge = |who: &str, number| hub.user(who).put(&url(number, "/merge"), json!({}));
    merge("bob", 1).refuses(405, "2 of 2 required status checks are expected.");
    merge("bob", 2).refuses(
        405,
        "2 of 2 required status checks have not succeeded: 1 expected and 1 failing.",
    );
    merge("bob", 3).refuses(405, "Required status check \"test\" is pending.");
    merge("ci", 3).status(405);

    hub.post(&format!("{MAIN}/enforce_admins"), json!({})).is(200, json!({"enabled": true}));
    merge("alice", 3).status(405);
    hub.delete(&format!("{MAIN}/enforce_admins")).status(204);
    merge("alice", 3).ok();
}

#[test]
fn a_protected_branch_declines_a_push_as_github_does() {
    let hub = hub(
        "branches: [free]\nprotection: {main: {approvals: 1, checks: [test], bypass_pull_request_allowances: [helper]}}",
    );
    in_clone(&hub, "bob", PUSH)
        .says("remote: error: GH006: Protected branch update failed for refs/heads/main.")
        .says("remote: - Changes must be made through a pull request.")
        .says("remote: - Required status check \"test\" is expected.")
        .fails_with("(protected branch hook declined)");
    assert!(!in_clone(&hub, "bot", PUSH).exits(1).stderr.contains("through a pull request"));
    assert!(hub.events().is_empty());

    in_clone(&hub, "bob", &format!("git checkout -q free && {PUSH}")).ok();
    let free = hub.get("/repos/acme/app/git/ref/heads/free").ok()["object"]["sha"].take();
    hub.user("bob").patch("/repos/acme/app/git/refs/heads/main", json!({"sha": free})).status(422);
    in_clone(&hub, "alice", PUSH).ok();
    in_clone(&hub, "alice", "git push -qf origin HEAD^:main")
        .fails_with("Cannot force-push to this branch");
}

#[test]
fn patterns_locks_restrictions_and_linear_history_bind_pushes_and_merges() {
    let hub = hub("branches: [release/1, release/old/1, frozen, closed, line]
protection:
  release/*: {}
  frozen: {lock_branch: true}
  closed: {restrictions: [acme/core]}
  line: {required_linear_history: true}
pulls: [{base: closed}, {base: line, head: side}]");
    in_clone(&hub, "bob", "git push -q origin :release/1").fails_with("Cannot delete this branch");
    in_clone(&hub, "bob", "git push -q origin :release/old/1").ok();
    in_clone(&hub, "bob", &format!("{PUSH} origin HEAD:frozen"))
        .fails_with("Cannot change this locked branch");
    in_clone(&hub, "bob", &format!("{PUSH} origin HEAD:closed"))
        .fails_with("You're not authorized to push to this branch.");
    in_clone(
        &hub,
        "bob",
        "git merge -q --no-ff origin/side -m Merge && git push -q origin HEAD:line",
    )
    .fails_with("This branch must not contain merge commits.");

    let merge = |who: &str, number, method: &str| {
        hub.user(who).put(&url(number, "/merge"), json!({"merge_method": method}))
    };
    merge("bob", 1, "merge").status(405);
    merge("dave", 1, "merge").ok();
    merge("bob", 2, "merge").refuses(405, "Merge commits are not allowed on this repository.");
    merge("bob", 2, "squash").ok();
}

#[test]
fn rest_sets_reads_and_removes_protection() {
    let hub = hub("");
    let (checks, reviews) =
        (format!("{MAIN}/required_status_checks"), format!("{MAIN}/required_pull_request_reviews"));
    hub.get(MAIN).refuses(404, "Branch not protected");
    hub.get("/repos/acme/app/branches/nope/protection").refuses(404, "Branch not found");
    hub.user("bob").put(MAIN, nothing()).refuses(404, "Not Found");

    let body = json!({
        "required_status_checks": {"strict": true, "contexts": ["test"]},
        "required_pull_request_reviews": {"dismissal_restrictions": {"teams": ["core"]}, "bypass_pull_request_allowances": {"apps": ["helper"]}},
        "restrictions": {"users": ["bob"], "teams": []},
        "enforce_admins": true,
        "allow_deletions": true,
    });
    let expected = json!({
        "required_status_checks": {"strict": true, "checks": [{"context": "test", "app_id": null}]},
        "required_pull_request_reviews": {"required_approving_review_count": 1, "dismissal_restrictions": {"teams": [{"slug": "core"}]}},
        "restrictions": {"users": [{"login": "bob"}]},
        "allow_deletions": {"enabled": true},
    });
    hub.put(MAIN, body).is(200, expected.clone());
    hub.get(MAIN).is(200, expected);
    hub.get(&format!("{MAIN}/enforce_admins")).is(200, json!({"enabled": true}));
    hub.user("ci").get(MAIN).refuses(403, "Resource not accessible by integration");

    hub.patch(&checks, json!({"checks": [{"context": "lint", "app_id": 15368}]})).ok();
    hub.get(&checks).is(200, json!({"strict": true, "contexts": ["lint"]}));
    hub.delete(&checks).status(204);
    hub.get(&checks).refuses(404, "Required status checks not enabled");
    hub.patch(&reviews, json!({"required_approving_review_count": 9}))
        .refuses(422, "Invalid request.\n\n9 must be less than or equal to 6.");
    hub.patch(&reviews, json!({"dismiss_stale_reviews": true})).ok();
    hub.get(&reviews)
        .is(200, json!({"dismiss_stale_reviews": true, "required_approving_review_count": 1}));
    hub.delete(&reviews).status(204);
    hub.delete(MAIN).status(204);
    let actions: Vec<_> =
        hub.events().iter().map(|event| event.replace("branch_protection_rule.", "")).collect();
    assert_eq!(actions, ["created", "edited", "edited", "edited", "edited", "deleted"]);
}

#[test]
fn a_users_repository_has_no_restrictions() {
    let hub =
        Hub::new("{users: [alice], repos: {alice/app: {protection: {main: {approvals: 1}}}}}");
    let (main, mut body) = ("/repos/alice/app/branches/main/protection", nothing());
    body["restrictions"] = json!({"users": [], "teams": []});
    hub.put(main, body).is(
        422,
        json!({"errors": ["Only organization repositories can have users and team restrictions"]}),
    );
    hub.patch(
        &format!("{main}/required_pull_request_reviews"),
        json!({"dismissal_restrictions": {"users": ["alice"]}}),
    )
    .refuses(
        422,
        "Dismissal restrictions are supported only for repositories owned by an organization.",
    );
}

#[test]
fn graphql_sets_reads_and_removes_protection() {
    let hub = hub("branches: [release/1]");
    let bob = hub.get("/users/bob").ok()["node_id"].take();
    let input = json!({
        "repositoryId": repository(&hub, "id")["id"], "pattern": "release/*", "restrictsPushes": true, "pushActorIds": [bob],
        "requiresApprovingReviews": true, "requiredApprovingReviewCount": 2,
        "requiresStatusChecks": true, "requiredStatusChecks": [{"context": "test", "appId": "any"}],
    });
    let id = mutate(
        &hub,
        "createBranchProtectionRule",
        input.clone(),
        "branchProtectionRule { id }",
    )["branchProtectionRule"]["id"]
        .take();
    assert_eq!(
        refusal(&hub, "createBranchProtectionRule", input),
        "Name already protected: release/*"
    );
    mutate(
        &hub,
        "updateBranchProtectionRule",
        json!({"branchProtectionRuleId": id, "lockBranch": true}),
        "clientMutationId",
    );

    let shared = "pattern allowsDeletions allowsForcePushes blocksCreations requiredApprovingReviewCount requiredStatusCheckContexts
        requiresCodeOwnerReviews requiresConversationResolution requiresLinearHistory";
    let rules = repository(&hub, &format!(
        "branchProtectionRules(first: 5) {{ nodes {{ {shared} databaseId creator {{ login }} repository {{ name }} isAdminEnforced lockBranch
            lockAllowsFetchAndMerge requiresApprovingReviews dismissesStaleReviews requireLastPushApproval requiresStatusChecks
            requiresStrictStatusChecks requiredStatusChecks {{ context app {{ slug }} }} requiresCommitSignatures requiresDeployments
            requiredDeploymentEnvironments restrictsPushes restrictsReviewDismissals matchingRefs(first: 5) {{ nodes {{ name }} }}
            pushAllowances(first: 5) {{ nodes {{ actor {{ ... on User {{ login }} }} }} }} reviewDismissalAllowances {{ totalCount }}
            bypassPullRequestAllowances {{ totalCount }} bypassForcePushAllowances {{ totalCount }} }} }}"
    ));
    let expected = json!([{
        "lockBranch": true, "requiredApprovingReviewCount": 2, "requiredStatusCheckContexts": ["test"],
        "matchingRefs": {"nodes": [{"name": "release/1"}]}, "pushAllowances": {"nodes": [{"actor": {"login": "bob"}}]},
    }]);
    assert_has(&rules["branchProtectionRules"]["nodes"], &expected);
    let seen = repository(
        &hub.user("dave"),
        &format!(
            r#"ref(qualifiedName: "release/1") {{ branchProtectionRule {{ id }}
            refUpdateRule {{ {shared} requiresSignatures viewerAllowedToDismissReviews viewerCanPush }} }}"#
        ),
    );
    assert_has(
        &seen["ref"],
        &json!({"branchProtectionRule": null, "refUpdateRule": {"pattern": "release/*", "viewerCanPush": false}}),
    );

    mutate(
        &hub,
        "deleteBranchProtectionRule",
        json!({"branchProtectionRuleId": id}),
        "clientMutationId",
    );
    hub.get("/repos/acme/app/branches/release/1/protection").status(404);
}
