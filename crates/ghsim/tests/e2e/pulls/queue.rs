//! Merge queues.

use super::*;

/// A queue on main with these parameters, behind the required check `test`, and three green pull
/// requests.
fn queued(parameters: &str, rest: &str) -> Hub {
    hub(&format!(
        "settings: {{allow_auto_merge: true, delete_branch_on_merge: true}}
protection: {{main: {{checks: [test], strict: true}}}}
rulesets: [{{name: queue, bypass_actors: [admin], rules: [{{type: merge_queue, parameters: {{{parameters}}}}}]}}]
pulls: [{{repeat: 3, author: bob, checks: {{test: success}}}}]
{rest}"
    ))
}

#[track_caller]
fn enqueue(client: &Client, numbers: &[u32]) {
    for number in numbers {
        mutate(
            client,
            "enqueuePullRequest",
            json!({"pullRequestId": id_of(client, *number)}),
            "clientMutationId",
        );
    }
}

/// Each entry as its pull request's number and its state.
fn entries(hub: &Hub) -> String {
    let queue = repository(
        hub,
        "mergeQueue { entries(first: 9) { nodes { state pullRequest { number } } } }",
    );
    let nodes = queue["mergeQueue"]["entries"]["nodes"].as_array().unwrap().iter();
    let names = nodes.map(|node| {
        format!("{} {}", node["pullRequest"]["number"], node["state"].as_str().unwrap())
    });
    names.collect::<Vec<_>>().join(", ")
}

fn group_of(hub: &Hub, number: u32) -> String {
    select(hub, number, "mergeQueueEntry { headCommit { oid } }")["mergeQueueEntry"]["headCommit"]["oid"].as_str().unwrap().into()
}

#[track_caller]
fn report(hub: &Hub, number: u32, state: &str) {
    hub.post(
        &format!("/repos/acme/app/statuses/{}", group_of(hub, number)),
        json!({"context": "test", "state": state}),
    )
    .status(201);
}

fn removals(hub: &Hub) -> Vec<String> {
    let removals =
        hub.effects().into_iter().filter(|effect| effect.event == "pull_request.dequeued");
    removals
        .map(|effect| {
            format!("{} {}", effect.facts["number"], effect.facts["reason"].as_str().unwrap())
        })
        .collect()
}

#[test]
fn gh_pr_merge_enqueues_and_the_base_gets_the_commit_that_was_tested() {
    let hub = queued("merge_method: SQUASH", "");
    let base = hub.get(&url(1, "")).ok()["base"]["sha"].take();
    let refusal =
        "Repository rule violations found\n\nChanges must be made through the merge queue\n\n";
    hub.user("bob").put(&url(1, "/merge"), json!({})).refuses(405, refusal);
    hub.sh("export GH_TOKEN=$GH_SIM_TOKEN_BOB; gh pr merge 1 && gh pr merge 2 --rebase && gh pr merge 1").says("is already queued to merge").ok();
    assert_eq!(
        effects_after(&hub, 0)[..4],
        ["pull_request.enqueued", "(push)", "(create)", "(merge_group.checks_requested)"]
    );
    let (first, second) = (group_of(&hub, 1), group_of(&hub, 2));
    let refs = hub.sh("git ls-remote https://github.com/acme/app 'gh-readonly-queue/*'").ok();
    let prefix = "refs/heads/gh-readonly-queue/main";
    assert_eq!(
        refs,
        format!(
            "{first}\t{prefix}/pr-1-{}\n{second}\t{prefix}/pr-2-{first}",
            base.as_str().unwrap()
        )
    );
    in_clone(
        &hub,
        "bob",
        "git checkout -q patch-1 && git commit -q --allow-empty -m More && git push -q",
    )
    .fails_with("queued for merging cannot be updated");

    report(&hub, 2, "success");
    assert_eq!(entries(&hub), "1 AWAITING_CHECKS, 2 MERGEABLE");
    report(&hub, 1, "success");
    for (number, commit) in [(1, &first), (2, &second)] {
        hub.get(&url(number, ""))
            .is(200, json!({"merge_commit_sha": commit, "merged_by": {"login": "bob"}}));
    }
    let push =
        json!([{"before": base, "after": second, "actor": {"login": "github-merge-queue[bot]"}}]);
    hub.get("/repos/acme/app/activity?activity_type=merge_queue_merge").is(200, push);
    assert_eq!(hub.get("/repos/acme/app/branches").each("", "name"), json!(["main", "patch-3"]));
    let timeline = hub.get("/repos/acme/app/issues/1/timeline").each("", "event");
    assert_eq!(
        timeline,
        json!([
            "committed",
            "added_to_merge_queue",
            "referenced",
            "removed_from_merge_queue",
            "merged",
            "closed",
            "head_ref_deleted"
        ])
    );
    // With a queue, even a strict base leaves no pull request behind.
    assert_eq!(merge_state(&hub, 3), "CLEAN");
}

#[test]
fn a_failure_leaves_only_at_the_front_and_those_behind_it_are_built_anew() {
    let hub = queued("max_entries_to_build: 2", "");
    enqueue(&hub, &[1, 2, 3]);
    report(&hub, 2, "failure");
    assert_eq!(entries(&hub), "1 AWAITING_CHECKS, 2 UNMERGEABLE, 3 QUEUED");
    report(&hub, 1, "failure");
    assert_eq!(entries(&hub), "2 AWAITING_CHECKS, 3 AWAITING_CHECKS");
    report(&hub, 2, "success");
    hub.advance(3600);
    assert_eq!(removals(&hub), ["1 CI_FAILURE", "2 MERGE", "3 CI_TIMEOUT"]);
    assert_eq!(
        hub.get("/repos/acme/app/contents").each("", "name"),
        json!(["a.txt", "pull-2.txt"])
    );
    let fields = "timelineItems(last: 2, itemTypes: [ADDED_TO_MERGE_QUEUE_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT]) { nodes { ... on AddedToMergeQueueEvent { enqueuer { login } mergeQueue { url } }
        ... on RemovedFromMergeQueueEvent { reason actor { login } enqueuer { login } beforeCommit { oid } mergeQueue { id } } } }";
    let expected = json!([{"mergeQueue": {"url": "https://github.com/acme/app/queue/main"}}, {"reason": "failed_checks", "actor": {"login": "github-merge-queue"}}]);
    assert_has(&select(&hub, 1, fields)["timelineItems"]["nodes"], &expected);
}

#[test]
fn a_group_waits_to_be_large_enough_and_its_head_can_answer_for_all() {
    let hub =
        queued("grouping_strategy: HEADGREEN, min_entries_to_merge: 3, merge_method: REBASE", "");
    enqueue(&hub, &[1, 2]);
    report(&hub, 1, "failure");
    report(&hub, 2, "success");
    assert_eq!(entries(&hub), "1 UNMERGEABLE, 2 MERGEABLE");
    hub.advance(300);
    assert_eq!(removals(&hub), ["1 MERGE", "2 MERGE"]);
}

#[test]
fn the_queue_follows_jumps_removals_and_pushes_to_its_base() {
    let hub = queued("", "");
    let input = |number| json!({"pullRequestId": id_of(&hub, number), "jump": true});
    enqueue(&hub, &[1, 2]);
    assert_eq!(
        refusal(&hub, "enqueuePullRequest", input(1)),
        "Pull request is already in the queue"
    );
    assert_eq!(
        refusal(&hub.user("bob"), "enqueuePullRequest", input(3)),
        "bob does not have the correct permissions to execute `EnqueuePullRequest`"
    );
    let fields = "mergeQueueEntry { id position state jump solo enqueuedAt enqueuer { login } estimatedTimeToMerge baseCommit { oid }
        mergeQueue { id resourcePath nextEntryEstimatedTimeToMerge repository { name } configuration { checkResponseTimeout maximumEntriesToBuild
        maximumEntriesToMerge mergeMethod mergingStrategy minimumEntriesToMerge minimumEntriesToMergeWaitTime } } }";
    let entry = mutate(&hub, "enqueuePullRequest", input(3), fields)["mergeQueueEntry"].take();
    assert_has(
        &entry,
        &json!({"position": 1, "state": "QUEUED", "mergeQueue": {"configuration": {"checkResponseTimeout": 3600}}}),
    );
    let found = hub.data(
        "query($id: ID!) { node(id: $id) { ... on MergeQueueEntry { state } } }",
        json!({"id": entry["id"]}),
    );
    assert_eq!(found["node"]["state"], "AWAITING_CHECKS");
    assert_eq!(entries(&hub), "3 AWAITING_CHECKS, 1 AWAITING_CHECKS, 2 AWAITING_CHECKS");
    let left = mutate(
        &hub.user("bob"),
        "dequeuePullRequest",
        json!({"id": id_of(&hub, 1)}),
        "mergeQueueEntry { position }",
    );
    assert_eq!(left["mergeQueueEntry"]["position"], 2);
    hub.put("/repos/acme/app/contents/pull-3.txt", json!({"message": "Clash", "content": "eAo="}))
        .ok();
    hub.put(&url(2, "/merge"), json!({})).ok();
    assert_eq!(removals(&hub), ["1 MANUAL", "3 MERGE_CONFLICT", "2 ALREADY_MERGED"]);
    assert_eq!(
        hub.get("/repos/acme/app/branches").each("", "name"),
        json!(["main", "patch-1", "patch-3"])
    );
}

#[test]
fn a_pull_request_that_is_not_ready_joins_once_it_is() {
    let hub = queued("", "ci: {test: [success]}");
    step(&hub, "check: {pull: 1, name: test, status: in_progress}");
    let refused = refusal(&hub, "enqueuePullRequest", json!({"pullRequestId": id_of(&hub, 1)}));
    assert_eq!(refused, "Pull request Required status check \"test\" is in progress.");
    hub.sh("gh pr merge 1").ok();
    assert_has(
        &select(&hub, 1, "isInMergeQueue autoMergeRequest { mergeMethod }"),
        &json!({"isInMergeQueue": false, "autoMergeRequest": {}}),
    );
    step(&hub, "check: {pull: 1, name: test, conclusion: success}");
    let uuid =
        hub.put(&url(2, "/merge-async"), json!({})).status(202).json["details"]["uuid"].take();
    hub.get(&url(2, &format!("/merge-async/{}", uuid.as_str().unwrap())))
        .is(200, json!({"status": "enqueued"}));
    for number in [1, 2] {
        hub.get(&url(number, "/merge")).status(204);
    }
    hub.get("/repos/acme/app/actions/runs?event=merge_group").is(200, json!({"total_count": 2}));
}

#[test]
fn a_workflow_on_merge_group_decides_unless_github_token_enqueued() {
    let workflow = "on: {merge_group: {branches: [main]}}
jobs: {test: {runs-on: ubuntu-latest, steps: [{run: '[[ $GITHUB_SHA = ${{ github.event.merge_group.head_sha }} && $GITHUB_REF = */main/pr-1-* ]]'}]}}";
    let hub = queued(
        "",
        &format!("commits: [{{files: {{.github/workflows/queue.yml: {}}}}}]", json!(workflow)),
    );
    for (who, number) in [("bob", 1), ("bob", 2), ("ci", 3)] {
        enqueue(&hub.user(who), &[number]);
        hub.sim.settle();
    }
    assert_eq!(removals(&hub), ["1 MERGE", "2 CI_FAILURE"]);
    assert_eq!(entries(&hub), "3 AWAITING_CHECKS");
}

#[test]
fn a_world_can_start_with_a_queue_which_goes_with_its_rule() {
    let hub = hub("protection: {main: {checks: [test]}}
rulesets: [{name: queue, rules: [merge_queue]}]
pulls: [{queued: true, checks: {test: success}}]");
    assert_eq!(entries(&hub), "1 AWAITING_CHECKS");
    let rules = repository(&hub, "rulesets(first: 1) { nodes { databaseId rules(first: 1) { nodes { parameters { ... on MergeQueueParameters {
        checkResponseTimeoutMinutes groupingStrategy maxEntriesToBuild maxEntriesToMerge mergeMethod minEntriesToMerge minEntriesToMergeWaitMinutes } } } } } }");
    let ruleset =
        format!("/repos/acme/app/rulesets/{}", rules["rulesets"]["nodes"][0]["databaseId"]);
    hub.get(&ruleset).is(
        200,
        json!({"rules": [{"type": "merge_queue", "parameters": {"merge_method": "MERGE"}}]}),
    );
    hub.put(&ruleset, json!({"conditions": {"ref_name": {"include": ["~ALL"]}}})).status(422);
    hub.delete(&ruleset).status(204);
    assert_eq!(removals(&hub), ["1 QUEUE_CLEARED"]);
}
