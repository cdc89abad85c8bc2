use super::*;

#[test]
fn a_new_pull_request_has_no_mergeability_until_it_is_read() {
    let hub = hub("branches: {next: {files: {b.txt: b}}}");
    let created =
        hub.post(PULLS, json!({"title": "Next", "head": "acme:next", "base": "main"})).status(201);
    assert_eq!(created.header("location"), "https://api.github.com/repos/acme/app/pulls/1");
    let unknown =
        json!({"mergeable": null, "merge_commit_sha": null, "mergeable_state": "unknown"});
    created.is(201, unknown.clone());
    hub.get(&url(1, "")).is(200, unknown);
    let pull = hub.get(&url(1, "")).is(
        200,
        json!({"mergeable": true, "rebaseable": true, "mergeable_state": "clean", "merged": false, "body": null,
               "commits": 1, "additions": 1, "changed_files": 1, "head": {"label": "acme:next"}}),
    );
    let test_merge =
        hub.sh("git ls-remote https://github.com/acme/app refs/pull/1/merge | cut -f1").ok();
    assert_eq!(pull["merge_commit_sha"], test_merge);

    let listed = hub.get(PULLS).ok();
    for key in ["mergeable", "merged", "commits", "additions", "changed_files"] {
        assert!(listed[0].get(key).is_none(), "{key}");
    }
    assert_eq!(listed[0].get("merged_at"), Some(&Value::Null));
    let newer = hub.header("x-github-api-version", "2026-03-10").get(&url(1, "")).ok();
    assert!(newer.get("merge_commit_sha").is_none() && newer.get("assignee").is_none());
}

#[test]
fn opening_is_refused_in_githubs_words() {
    let hub = hub(&format!("branches: {{same: {{}}, next: {{files: {{b: b}}}}}}\npulls: [{FIX}]"));
    let open =
        |head: &str, base: &str| hub.post(PULLS, json!({"title": "T", "head": head, "base": base}));
    let custom = |message| json!({"errors": [{"resource": "PullRequest", "code": "custom", "message": message}]});
    open("fix", "main").is(422, custom("A pull request already exists for acme:fix."));
    open("same", "main").is(422, custom("No commits between main and same"));
    open("nope", "main").is(422, json!({"errors": [{"field": "head", "code": "invalid"}]}));
    open("carol:fix", "main").is(422, json!({"errors": [{"field": "head", "code": "invalid"}]}));
    open("fix", "nope").is(422, json!({"errors": [{"field": "base", "code": "invalid"}]}));
    hub.post(PULLS, json!({"head": "next", "base": "main"}))
        .is(422, json!({"errors": [{"field": "title"}]}));
    let input = json!({"repositoryId": repository(&hub, "id")["id"], "title": "T", "headRefName": "nope", "baseRefName": "main"});
    assert_eq!(
        refusal(&hub, "createPullRequest", input),
        "Head sha can't be blank, Base sha can't be blank, No commits between main and nope, Head ref must be a branch"
    );
    assert!(hub.events().is_empty());
}

#[test]
fn a_workflow_opens_and_approves_only_where_the_repository_lets_it() {
    let rest = format!("branches: {{next: {{files: {{b: b}}}}}}\npulls: [{FIX}]");
    let (new, approval) =
        (json!({"title": "T", "head": "next", "base": "main"}), json!({"event": "APPROVE"}));
    let strict = hub(&rest);
    let ci = strict.user("ci");
    ci.post(PULLS, new.clone())
        .refuses(403, "GitHub Actions is not permitted to create or approve pull requests.");
    ci.post(&url(1, "/reviews"), approval.clone())
        .is(422, json!({"errors": ["GitHub Actions is not permitted to approve pull requests."]}));
    strict.user("bot").post(PULLS, new.clone()).status(201);

    let lenient = hub(&format!("{rest}\nsettings: {{actions_can_create_pulls: true}}"));
    lenient.user("ci").post(PULLS, new).is(201, json!({"user": {"login": "github-actions[bot]"}}));
    lenient.user("ci").post(&url(1, "/reviews"), approval).is(200, json!({"state": "APPROVED"}));
}

#[test]
fn an_issue_becomes_a_pull_request() {
    let hub = hub("issues: [{title: Idea}]\nbranches: {next: {files: {b: b}}}");
    hub.post(PULLS, json!({"issue": 1, "head": "next", "base": "main", "draft": true}))
        .is(201, json!({"number": 1, "title": "Idea", "draft": true}));
}

#[test]
fn lists_filter_and_sort_and_ignore_a_head_without_its_owner() {
    let hub = hub("branches: [dev]
pulls:
  - {head: old, created: -60d, comments: [{body: Still here, at: -1d}]}
  - {head: done, state: merged, created: -9d}
  - {head: dropped, state: closed, created: -8d}
  - {head: side, base: dev, created: -7d, labels: [bug]}
  - {head: side, author: carol, fork: true, created: -6d}");
    let numbers = |query: &str| hub.get(&format!("{PULLS}?{query}")).each("", "number");
    assert_eq!(numbers(""), json!([5, 4, 1]));
    assert_eq!(numbers("state=closed&direction=asc"), json!([2, 3]));
    assert_eq!(numbers("head=side"), json!([5, 4, 1]));
    assert_eq!(numbers("head=carol:side"), json!([5]));
    assert_eq!(numbers("base=dev"), json!([4]));
    assert_eq!(numbers("sort=updated"), json!([4, 5, 1]));
    assert_eq!(numbers("sort=popularity&direction=desc&state=all")[0], 1);
    assert_eq!(numbers("sort=long-running"), json!([1]));

    let nodes = |arguments: &str| {
        repository(&hub, &format!("pullRequests(first: 9, {arguments}) {{ nodes {{ number }} }}"))["pullRequests"]["nodes"].take()
    };
    assert_eq!(nodes("states: [MERGED, CLOSED]"), json!([{"number": 2}, {"number": 3}]));
    assert_eq!(nodes(r#"labels: ["bug"], baseRefName: "dev""#), json!([{"number": 4}]));
    assert_eq!(
        nodes(r#"headRefName: "side", orderBy: {field: CREATED_AT, direction: DESC}"#),
        json!([{"number": 5}, {"number": 4}])
    );
}

#[test]
fn editing_retargets_closes_and_reopens() {
    let hub = hub(&format!("branches: [dev]\npulls: [{FIX}]"));
    let edit = |body| hub.patch(&url(1, ""), body);
    let missing = json!({"field": "base", "code": "invalid", "message": "Proposed base branch 'nope' was not found"});
    edit(json!({"title": "Lost", "base": "nope"})).is(422, json!({"errors": [missing]}));
    hub.user("erin").patch(&url(1, ""), json!({"base": "dev"})).status(404);
    edit(json!({"body": "Text", "base": "dev", "state": "closed"})).is(
        200,
        json!({"title": "Fix", "body": "Text", "state": "closed", "base": {"ref": "dev"}}),
    );
    edit(json!({"state": "open"})).is(200, json!({"state": "open"}));
    assert_eq!(
        hub.events(),
        [
            "pull_request.edited",
            "pull_request.edited",
            "pull_request.closed",
            "pull_request.reopened"
        ]
    );

    edit(json!({"state": "closed"})).ok();
    in_clone(&hub, "bob", "git commit -q --allow-empty -m Other && git push -qf origin HEAD:fix")
        .ok();
    let message = "state cannot be changed. The fix branch was force-pushed or recreated.";
    edit(json!({"state": "open"})).is(422, json!({"errors": [{"message": message}]}));
}

#[test]
fn pushes_move_close_and_merge_pull_requests() {
    let hub = hub("pulls: [{head: a}, {head: b}, {head: c}, {head: d}]");
    let script = "git checkout -q a && git commit -q --amend -m Again && git push -qf origin a
                  git push -q origin :b && git push -qf origin main:c && git push -q origin origin/d:main
                  git push -q origin \"$(git ls-remote origin refs/pull/2/head | cut -f1)\":refs/heads/b";
    in_clone(&hub, "bob", script).ok();
    let happened = |number| {
        let items = select(&hub, number, "timelineItems(first: 9) { nodes { __typename } }");
        let names = items["timelineItems"]["nodes"].as_array().unwrap().iter();
        names
            .map(|item| item["__typename"].as_str().unwrap())
            .filter(|name| name.ends_with("Event"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(happened(1), "HeadRefForcePushedEvent");
    assert_eq!(happened(2), "ClosedEvent HeadRefDeletedEvent HeadRefRestoredEvent");
    assert_eq!(happened(3), "HeadRefForcePushedEvent ClosedEvent");
    assert_eq!(happened(4), "MergedEvent ClosedEvent");
    hub.get(&url(2, "/files?per_page=100&page=31")).is(200, json!([]));
    hub.get(&url(4, ""))
        .is(200, json!({"merged": true, "commits": 1, "merged_by": {"login": "bob"}}));
}

#[test]
fn maintainers_push_to_a_fork_only_while_its_author_lets_them() {
    let hub = hub("pulls: [{title: Outside, author: carol, fork: true, head: idea}]");
    hub.get(&url(1, "")).is(
        200,
        json!({"maintainer_can_modify": true, "head": {"label": "carol:idea", "repo": {"full_name": "carol/app"}}}),
    );
    let push = "gh pr checkout 1 && git commit -q --allow-empty -m Help && git push -q https://github.com/carol/app HEAD:idea";
    in_clone(&hub, "bob", push).ok();
    hub.get(&url(1, "")).is(200, json!({"commits": 2}));
    in_clone(&hub, "erin", push).fails_with("403");

    let carol = hub.user("carol");
    carol
        .patch(&url(1, ""), json!({"maintainer_can_modify": false}))
        .is(200, json!({"maintainer_can_modify": false}));
    in_clone(&hub, "bob", push).fails_with("403");
    hub.patch(&url(1, ""), json!({"maintainer_can_modify": true}))
        .is(422, json!({"errors": [{"field": "fork_collab"}]}));

    carol.patch(&url(1, ""), json!({"state": "closed"})).ok();
    carol
        .post(
            PULLS,
            json!({"title": "Again", "head": "carol:idea", "head_repo": "app", "base": "main"}),
        )
        .status(201);
    let none = "No commits between acme:main and carol:main";
    carol
        .post(PULLS, json!({"title": "T", "head": "carol:main", "base": "main"}))
        .is(422, json!({"errors": [{"message": none}]}));
}

#[test]
fn files_commits_and_diffs_are_real_and_have_githubs_limits() {
    let many: Vec<_> = (0..3001).map(|n| format!("f{n}: x{n}")).collect();
    let hub = hub(&format!(
        "pulls:
  - {FIX}
  - {{files: {{{}}}}}
  - {{files: {{long.txt: \"{}\"}}}}
  - {{commits: [{{repeat: 251, message: Step}}]}}",
        many.join(", "),
        "x\\n".repeat(20_001),
    ));
    let patch = "@@ -1,5 +1,5 @@\n 1\n-2\n+two\n 3\n 4\n 5";
    hub.get(&url(1, "/files"))
        .is(200, json!([{"filename": "a.txt", "status": "modified", "patch": patch}]));
    hub.get(&url(1, "/commits"))
        .is(200, json!([{"commit": {"message": "Fix"}, "author": {"login": "bob"}}]));
    let (diff, mail) = (
        hub.header("accept", "application/vnd.github.diff"),
        hub.header("accept", "application/vnd.github.v3.patch"),
    );
    assert!(diff.get(&url(1, "")).text().starts_with("diff --git a/a.txt b/a.txt\n"));
    assert!(mail.get(&url(1, "")).text().contains("Subject: [PATCH] Fix"));

    let too_large =
        json!({"errors": [{"resource": "PullRequest", "field": "diff", "code": "too_large"}]});
    assert!(
        diff.get(&url(2, "")).is(406, too_large)["message"]
            .as_str()
            .unwrap()
            .contains("files (300)")
    );
    diff.get(&url(3, ""))
        .refuses(406, "Sorry, the diff exceeded the maximum number of lines (20000)");
    assert_eq!(hub.get(&url(4, "/commits?per_page=100&page=3")).ok().as_array().unwrap().len(), 50);
    hub.get(&url(4, "")).is(200, json!({"commits": 251}));
}

#[test]
fn a_commit_leads_to_the_pull_request_that_brought_it() {
    let hub = hub(
        "pulls: [{head: one, merge_method: squash}, {head: two, merge_method: merge}, {head: open}]",
    );
    let pulls = |name: &Value| {
        hub.get(&format!("/repos/acme/app/commits/{}/pulls", name.as_str().unwrap()))
            .each("", "number")
    };
    let [one, two, open] = [1, 2, 3].map(|number| hub.get(&url(number, "")).ok());
    assert_eq!(pulls(&one["merge_commit_sha"]), json!([1]));
    assert_eq!(pulls(&two["head"]["sha"]), json!([2]));
    assert_eq!(pulls(&open["head"]["sha"]), json!([3]));
    assert_eq!(pulls(&one["base"]["sha"]), json!([]));
    assert_eq!(pulls(&json!("open")), json!([3]));
    hub.get("/repos/acme/app/commits/nope/pulls").refuses(422, "No commit found for SHA: nope");

    let associated = "associatedPullRequests(first: 5) { nodes { number } }";
    let found = repository(
        &hub,
        &format!(
            r#"ref(qualifiedName: "open") {{ {associated} }} object(expression: "main") {{ ... on Commit {{ {associated} }} }}"#
        ),
    );
    assert_eq!(found["ref"]["associatedPullRequests"]["nodes"], json!([{"number": 3}]));
    assert_eq!(found["object"]["associatedPullRequests"]["nodes"], json!([{"number": 2}]));
}

#[test]
fn a_token_without_the_permission_reads_no_private_pull_request() {
    let hub = hub(&format!("private: true\npulls: [{FIX}]"));
    let reader = hub.user("reader");
    reader.get(PULLS).status(403);
    hub.user("carol").get(PULLS).status(404);
    let by_number = reader.graphql(
        r#"{ repository(owner: "acme", name: "app") { pullRequest(number: 1) { title } } }"#,
        json!({}),
    );
    by_number.is(200, json!({"errors": [{"type": "FORBIDDEN"}]}));
    let by_id =
        reader.graphql("query($id: ID!) { node(id: $id) { id } }", json!({"id": id_of(&hub, 1)}));
    by_id.is(200, json!({"errors": [{"type": "NOT_FOUND"}]}));
}
