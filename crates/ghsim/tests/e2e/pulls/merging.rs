use super::*;

const TWO_COMMITS: &str =
    "commits: [{message: One, files: {1.txt: a}}, {message: Two, author: dave, files: {2.txt: b}}]";

fn merge(client: &Client, number: u32, body: Value) -> Answer {
    client.put(&url(number, "/merge"), body)
}

#[test]
fn each_method_makes_the_commits_that_github_makes() {
    let log = |method: &str| {
        let hub = hub(&format!("pulls: [{{title: Both, author: bob, head: both, {TWO_COMMITS}}}]"));
        hub.get(&url(1, "/merge")).status(404);
        let merged =
            merge(&hub, 1, json!({"merge_method": method})).is(200, json!({"merged": true}));
        hub.get(&url(1, "/merge")).status(204);
        hub.get(&url(1, ""))
            .is(200, json!({"merge_commit_sha": merged["sha"], "mergeable": null, "commits": 2}));
        assert_eq!(effects_after(&hub, 0), ["pull_request.closed", "(push)"]);
        in_clone(&hub, "bob", "git log --first-parent --format='%an, %cn: %B' HEAD^{/Initial}..")
            .ok()
    };
    assert_eq!(log("merge"), "Alice, GitHub: Merge pull request #1 from acme/both\n\nBoth");
    assert!(
        log("squash")
            .starts_with("bob, GitHub: Both (#1)\n\n* One\n\n* Two\n\nCo-authored-by: dave <")
    );
    assert_eq!(log("rebase"), "dave, Alice: Two\nbob, Alice: One");
}

#[test]
fn merging_is_refused_in_githubs_words() {
    let hub = hub(
        "settings: {allow_squash_merge: false}\npulls: [{}, {merge_state: dirty}, {draft: true}, {state: closed}]",
    );
    merge(&hub, 1, json!({"sha": "0".repeat(40)}))
        .refuses(409, "Head branch was modified. Review and try the merge again.");
    merge(&hub, 1, json!({"merge_method": "squash"}))
        .refuses(405, "Squash merges are not allowed on this repository.");
    merge(&hub.user("erin"), 1, json!({})).status(404);
    merge(&hub, 2, json!({})).refuses(405, "Pull Request is not mergeable");
    merge(&hub, 3, json!({})).refuses(405, "Pull Request is still a draft");
    merge(&hub, 4, json!({})).refuses(405, "Pull Request is not mergeable");
    let input = json!({"pullRequestId": id_of(&hub, 1), "authorEmail": "not@mine.example"});
    assert_eq!(refusal(&hub, "mergePullRequest", input), "Invalid email address");
    assert!(hub.events().is_empty());

    merge(&hub, 1, json!({"commit_title": "Mine", "commit_message": "Why"})).ok();
    assert_eq!(select(&hub, 1, "mergeCommit { message }")["mergeCommit"]["message"], "Mine\n\nWhy");
}

#[test]
fn merging_a_workflow_that_no_branch_has_needs_the_workflow_right() {
    let hub = hub(
        "pulls: [{files: {.github/workflows/a.yml: a}}, {author: carol, fork: true, files: {.github/workflows/b.yml: b}}]",
    );
    merge(&hub.user("ci"), 1, json!({})).ok();
    merge(&hub.user("ci"), 2, json!({})).refuses(
        403,
        "refusing to allow a GitHub App to create or update workflow `.github/workflows/b.yml` without `workflows` permission",
    );
    merge(&hub, 2, json!({})).ok();
}

#[test]
fn a_fault_stages_the_passing_refusal_after_the_base_moved() {
    let hub = hub("pulls: [{}]");
    let message = "Base branch was modified. Review and try the merge again.";
    let race = "before: [{push: {branch: main, files: {x: y}}}]";
    step(
        &hub,
        &format!(
            "faults: [{{match: pulls/merge, {race}, status: 405, message: {message}, times: 1}}]"
        ),
    );
    merge(&hub, 1, json!({})).refuses(405, message);
    merge(&hub, 1, json!({})).ok();
    assert_eq!(in_clone(&hub, "bob", "ls").ok(), "a.txt\npull-1.txt\nx");
}

#[test]
fn a_merge_in_the_background_reports_later() {
    let hub = hub("protection: {main: {approvals: 1}}\npulls: [{author: bob}, {draft: true}]");
    let outcome = |body| {
        let accepted = hub.put(&url(1, "/merge-async"), body).is(202, json!({"status": "pending"}));
        url(1, &format!("/merge-async/{}", accepted["details"]["uuid"].as_str().unwrap()))
    };
    let message = "At least 1 approving review is required by reviewers with write access.";
    hub.get(&outcome(json!({})))
        .is(200, json!({"status": "failed", "details": {"message": message}}));
    let result = outcome(json!({"bypass_rules": true, "merge_method": "squash"}));
    hub.get(&result).is(200, json!({"status": "merged"}));
    hub.put(&url(1, "/merge-async"), json!({})).is(200, json!({"status": "merged"}));
    hub.put(&url(2, "/merge-async"), json!({})).is(400, json!({"status": "failed"}));
    hub.advance(25 * 60 * 60);
    hub.get(&result).status(404);
}

#[test]
fn automatic_deletion_retargets_a_stack_and_deletion_by_hand_closes_it() {
    const STACK: &str = "pulls: [{head: lower}, {head: upper, base: lower}]";
    let tidy = hub(&format!("settings: {{delete_branch_on_merge: true}}\n{STACK}"));
    merge(&tidy, 1, json!({})).ok();
    assert_eq!(
        effects_after(&tidy, 0),
        ["pull_request.closed", "(push)", "(pull_request.edited)", "(push)", "(delete)"]
    );
    tidy.get(&url(2, ""))
        .is(200, json!({"state": "open", "base": {"ref": "main"}, "changed_files": 1}));
    let moved = select(
        &tidy,
        2,
        "timelineItems(last: 1) { nodes { ... on AutomaticBaseChangeSucceededEvent { oldBase newBase } } }",
    );
    assert_eq!(moved["timelineItems"]["nodes"], json!([{"oldBase": "lower", "newBase": "main"}]));

    let by_hand = hub(STACK);
    by_hand.sh("gh pr merge 1 --merge --delete-branch").ok();
    by_hand.get(&url(2, "")).is(200, json!({"state": "closed", "merged": false}));

    let protected = hub(&format!(
        "settings: {{delete_branch_on_merge: true}}\nprotection: {{lower: {{}}}}\n{STACK}"
    ));
    merge(&protected, 1, json!({})).ok();
    assert_eq!(protected.events(), ["pull_request.closed", "push"]);
}

#[test]
fn updating_a_branch_merges_or_rebases_the_base_into_it() {
    let hub = hub("pulls: [{head: a}, {head: b}, {head: c, files: {x: mine}}]");
    let update = |number, body| hub.put(&url(number, "/update-branch"), body);
    update(1, json!({})).refuses(422, "There are no new commits on the base branch.");
    step(&hub, "push: {branch: main, files: {x: theirs}}");
    let before = hub.effects().len();
    update(1, json!({"expected_head_sha": "0".repeat(40)}))
        .refuses(422, "expected head sha didn’t match current head ref.");
    update(3, json!({})).refuses(422, "merge conflict between base and head");
    hub.user("erin").put(&url(1, "/update-branch"), json!({})).status(403);
    update(1, json!({})).refuses(202, "Updating pull request branch.");
    assert_eq!(effects_after(&hub, before), ["push", "(pull_request.synchronize)"]);
    assert_eq!(
        hub.get(&url(1, "/commits")).ok()[1]["commit"]["message"],
        "Merge branch 'main' into a"
    );

    hub.sh("gh pr update-branch 2 --rebase").ok();
    let rebased = hub.get(&url(2, "")).is(200, json!({"commits": 1, "changed_files": 1}));
    assert_eq!(hub.get(&url(2, "/commits")).ok()[0]["parents"][0]["sha"], rebased["base"]["sha"]);
}

#[test]
fn auto_merge_fires_when_the_last_rule_is_met() {
    let hub = hub(&format!(
        "settings: {{allow_auto_merge: true}}\nprotection: {{main: {{checks: [test], approvals: 1}}}}\npulls: [{FIX}]"
    ));
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_BOB gh pr merge 1 --auto --squash --subject Squashed").ok();
    let waiting = json!({"auto_merge": {"merge_method": "squash", "commit_title": "Squashed", "enabled_by": {"login": "bob"}}});
    hub.get(&url(1, "")).is(200, waiting);
    step(&hub, "check: {pull: 1, name: test, conclusion: failure}");
    review(&hub, 1, "APPROVE");
    hub.get(&url(1, "")).is(200, json!({"state": "open"}));
    step(&hub, "check: {pull: 1, name: test, conclusion: success}");
    hub.get(&url(1, "")).is(200, json!({"merged": true, "merged_by": {"login": "bob"}}));
    assert_eq!(
        select(&hub, 1, "mergeCommit { messageHeadline }")["mergeCommit"]["messageHeadline"],
        "Squashed"
    );
}

#[test]
fn an_approval_fires_auto_merge_as_a_derived_effect() {
    let hub = hub(
        "settings: {allow_auto_merge: true}\nprotection: {main: {approvals: 1}}\npulls: [{author: bob, auto_merge: merge}]",
    );
    review(&hub, 1, "APPROVE");
    assert_eq!(
        effects_after(&hub, 0),
        ["pull_request_review.submitted", "(pull_request.closed)", "(push)"]
    );
}

#[test]
fn auto_merge_needs_the_setting_and_something_to_wait_for() {
    let enable = |hub: &Hub, number| {
        refusal(hub, "enablePullRequestAutoMerge", json!({"pullRequestId": id_of(hub, number)}))
    };
    assert_eq!(
        enable(&hub("pulls: [{}]"), 1),
        "Pull request Auto merge is not allowed for this repository"
    );
    let hub = hub(
        "settings: {allow_auto_merge: true}\npulls: [{}, {checks: {lint: failure}}, {draft: true}]",
    );
    assert_eq!(enable(&hub, 1), "Pull request Pull request is in clean status");
    assert_eq!(enable(&hub, 2), "Pull request Pull request is in unstable status");
    assert_eq!(enable(&hub, 3), "Pull request Pull request is a draft");
}

#[test]
fn auto_merge_ends_by_hand_with_a_draft_and_with_an_outsiders_push() {
    let hub = hub(
        "settings: {allow_auto_merge: true}
protection: {main: {approvals: 1}}
pulls: [{auto_merge: merge}, {auto_merge: rebase}, {auto_merge: squash, author: carol, fork: true, head: idea}]",
    );
    hub.sh("gh pr merge 1 --disable-auto && gh pr ready 2 --undo").ok();
    in_clone(&hub, "carol", "gh pr checkout 3 && git commit -q --allow-empty -m More && git push -q https://github.com/carol/app idea").ok();
    let reason = |number| {
        let items = "timelineItems(last: 1, itemTypes: AUTO_MERGE_DISABLED_EVENT) { nodes { ... on AutoMergeDisabledEvent { reason } } }";
        let mut pull = select(&hub, number, &format!("autoMergeRequest {{ mergeMethod }} {items}"));
        assert_eq!(pull["autoMergeRequest"], Value::Null);
        pull["timelineItems"]["nodes"][0]["reason"].take()
    };
    assert_eq!(reason(1), "Manually disabled by user");
    assert_eq!(reason(2), "Pull request was converted to draft");
    assert_eq!(reason(3), "Head branch was pushed to by a user without write access");
}

#[test]
fn a_revert_undoes_what_the_merge_did() {
    let hub =
        hub(&format!("pulls: [{{title: Both, head: both, merge_method: rebase, {TWO_COMMITS}}}]"));
    assert_eq!(hub.sh("gh pr revert 1").ok(), "https://github.com/acme/app/pull/2");
    hub.get(&url(2, "")).is(200, json!({"title": "Revert \"Both\"", "body": "Reverts acme/app#1", "head": {"ref": "revert-1-both"}}));
    assert_eq!(hub.get(&url(2, "/files")).each("", "status"), json!(["removed", "removed"]));
}

#[test]
fn an_auto_merge_fires_when_the_base_gives_up_its_conflict() {
    let hub = hub("settings: {allow_auto_merge: true}
protection: {main: {checks: [test]}}
pulls: [{author: bob, head: fix, files: {b.txt: ours}, auto_merge: merge}]");
    let file = "/repos/acme/app/contents/b.txt";
    let clash = hub.put(file, json!({"message": "Clash", "content": "eAo="})).ok();
    let head = hub.get(&url(1, "")).ok()["head"]["sha"].take();
    let statuses = format!("/repos/acme/app/statuses/{}", head.as_str().unwrap());
    hub.post(&statuses, json!({"context": "test", "state": "success"})).ok();
    assert_eq!(merge_state(&hub, 1), "DIRTY");

    let undo = json!({"message": "Undo", "sha": clash["content"]["sha"]});
    hub.send("DELETE", file, undo.to_string()).ok();
    hub.get(&url(1, "")).is(200, json!({"merged": true}));
}
