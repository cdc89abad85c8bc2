use super::*;

const ROLLUP: &str = r#"query($branch: String!) { repository(owner: "acme", name: "app") {
  object(expression: $branch) { ... on Commit { statusCheckRollup { state } } } } }"#;

#[test]
fn gh_lists_the_checks_of_a_pull_request() {
    let hub = Hub::new(WORLD);
    hub.sh("gh pr checks 1").exits(1).says("test\tfail").says("ci/legacy\tpending");
    let fields = "bucket,completedAt,description,event,link,name,startedAt,state,workflow";
    let required =
        hub.sh(&format!("gh pr checks 1 --required --json {fields} -q 'sort_by(.name)'")).json();
    assert_has(
        &required,
        &json!([{"name": "ci/legacy", "state": "PENDING"}, {"name": "test", "workflow": "CI", "event": "pull_request"}]),
    );
    hub.sh("gh pr checks 2").exits(8);
}

#[test]
fn the_rollup_agrees_with_every_conclusion() {
    let hub = Hub::new(WORLD);
    let state = || {
        let data = hub.data(ROLLUP, json!({"branch": "main"}));
        data["repository"]["object"]["statusCheckRollup"]["state"].clone()
    };
    assert_eq!(state(), Value::Null);
    for (conclusions, expected) in [
        ("success neutral skipped", "SUCCESS"),
        ("failure cancelled timed_out action_required stale startup_failure", "FAILURE"),
    ] {
        for conclusion in conclusions.split(' ') {
            hub.sim.step("check: {name: test, status: queued}").unwrap();
            assert_eq!(state(), "PENDING");
            hub.sim.step(&format!("check: {{name: test, conclusion: {conclusion}}}")).unwrap();
            assert_eq!(state(), expected, "{conclusion}");
            let runs = hub.get(&format!("{REPO}/commits/main/check-runs"));
            assert_eq!(runs.each("/check_runs", "conclusion"), json!([conclusion]));
            let jobs = hub.get(text(&run_on(&hub, "main")["jobs_url"]));
            assert_eq!(jobs.each("/jobs", "conclusion"), json!([conclusion]));
        }
    }
}

#[test]
fn checks_statuses_and_runs_resolve_every_served_field() {
    let hub = Hub::new(WORLD);
    let data = hub.data(
        r#"{ repository(owner: "acme", name: "app") { object(expression: "break") { ... on Commit {
          statusCheckRollup { id state commit { oid } contexts {
            checkRunCount statusContextCount checkRunCountsByState { state count } statusContextCountsByState { state count } } }
          status { id state commit { oid } combinedContexts { totalCount } contexts { context }
            context(name: "ci/legacy") { id state description targetUrl avatarUrl createdAt updatedAt
              creator { login } commit { oid } isRequired(pullRequestNumber: 1) } }
          checkSuites(first: 5, filterBy: {appId: 15368, checkName: "test"}) { nodes {
            id databaseId status conclusion createdAt updatedAt url resourcePath app { slug } creator { login }
            branch { name } commit { oid } repository { name } matchingPullRequests(first: 5) { nodes { number } }
            workflowRun { id databaseId displayTitle event runNumber runAttempt createdAt updatedAt url resourcePath
              checkSuite { id } workflow { id databaseId name state createdAt updatedAt url resourcePath
                runs(first: 5) { nodes { runNumber } } } }
            checkRuns(first: 5, filterBy: {conclusions: [FAILURE], status: COMPLETED, checkType: ALL}) { nodes {
              id databaseId externalId name status conclusion startedAt completedAt title summary text detailsUrl
              url permalink resourcePath repository { name } checkSuite { id } isRequired(pullRequestNumber: 1)
              deployment { id } pendingDeploymentRequest { waitTimer }
              annotations(first: 5) { nodes { databaseId fullDatabaseId annotationLevel blobUrl path title message rawDetails
                location { start { line column } end { line } } } }
              steps(first: 5, number: 2) { nodes { externalId name number status conclusion startedAt completedAt secondsToCompletion } }
            } } } } } } } }"#,
        json!({}),
    );
    let commit = &data["repository"]["object"];
    let run = json!({
        "name": "test", "isRequired": true,
        "annotations": {"nodes": [{"message": "Process completed with exit code 1."}]},
        "steps": {"nodes": [{"name": "Run test", "conclusion": "FAILURE"}]},
    });
    assert_has(
        commit,
        &json!({
            "statusCheckRollup": {"state": "FAILURE", "contexts": {"checkRunCount": 2, "statusContextCount": 1}},
            "status": {"state": "PENDING", "combinedContexts": {"totalCount": 3}, "context": {"isRequired": true}},
            "checkSuites": {"nodes": [{
                "conclusion": "FAILURE", "matchingPullRequests": {"nodes": [{"number": 1}]},
                "workflowRun": {"displayTitle": "Break it", "workflow": {"runs": {"nodes": [{"runNumber": 2}, {"runNumber": 1}]}}},
                "checkRuns": {"nodes": [run]},
            }]},
        }),
    );
    let counts =
        commit["statusCheckRollup"]["contexts"]["checkRunCountsByState"].as_array().unwrap();
    assert!(counts.contains(&json!({"state": "FAILURE", "count": 1})));

    let suite = &commit["checkSuites"]["nodes"][0];
    let nodes = [
        &commit["statusCheckRollup"],
        &commit["status"],
        &commit["status"]["context"],
        suite,
        &suite["workflowRun"],
        &suite["workflowRun"]["workflow"],
        &suite["checkRuns"]["nodes"][0],
    ];
    let ids: Vec<_> = nodes.iter().map(|node| &node["id"]).collect();
    let found = hub.graphql("query($ids: [ID!]!) { nodes(ids: $ids) { id } }", json!({"ids": ids}));
    assert_eq!(found.each("/data/nodes", "id"), json!(ids));
}

#[test]
fn an_app_writes_checks_by_graphql() {
    let hub = Hub::new(WORLD);
    let (repo, sha) = (hub.get(REPO).ok()["node_id"].take(), sha_of(&hub, "main"));
    let mutate = |name: &str, mut input: Value, selection: &str| {
        input["repositoryId"] = repo.clone();
        let kind = name[..1].to_uppercase() + &name[1..];
        let query =
            format!("mutation($input: {kind}Input!) {{ {name}(input: $input) {{ {selection} }} }}");
        hub.user("lint").data(&query, json!({"input": input}))[name].take()
    };
    let suite = mutate("createCheckSuite", json!({"headSha": sha}), "checkSuite { id app { id } }")
        ["checkSuite"]
        .take();
    let run = mutate(
        "createCheckRun",
        json!({"headSha": sha, "name": "style", "status": "IN_PROGRESS"}),
        "checkRun { id }",
    );
    let note = json!({"path": "a", "annotationLevel": "NOTICE", "message": "m", "location": {"startLine": 2, "endLine": 3}});
    let edit = json!({
        "checkRunId": run["checkRun"]["id"], "conclusion": "ACTION_REQUIRED",
        "output": {"title": "T", "summary": "S", "annotations": [note], "images": [{"alt": "a", "imageUrl": "https://x.test/a"}]},
    });
    let updated = mutate("updateCheckRun", edit, "checkRun { checkSuite { id conclusion } }");
    assert_eq!(
        updated["checkRun"]["checkSuite"],
        json!({"id": suite["id"], "conclusion": "ACTION_REQUIRED"})
    );
    hub.get(&format!("{REPO}/commits/main/check-runs"))
        .is(200, json!({"check_runs": [{"output": {"title": "T", "annotations_count": 1}}]}));
    let again = mutate(
        "rerequestCheckSuite",
        json!({"checkSuiteId": suite["id"]}),
        "checkSuite { status }",
    );
    assert_eq!(again["checkSuite"]["status"], "QUEUED");
    let preferences =
        json!({"autoTriggerPreferences": [{"appId": suite["app"]["id"], "setting": false}]});
    mutate("updateCheckSuitePreferences", preferences, "repository { name }");
    assert_eq!(hub.events().last().unwrap(), "check_suite_preferences.edited");
}

#[test]
fn the_checks_of_a_private_repository_take_their_own_permission() {
    let hub = Hub::new(
        "tokens: {narrow: {user: octocat, permissions: {contents: read, pull_requests: read}}}
repos: {acme/app: {private: true, pulls: [{title: A, files: {a: a}, checks: {test: success}}]}}",
    );
    hub.user("narrow").get(&format!("{REPO}/commits/main/check-runs")).status(403);
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_NARROW gh pr checks 1")
        .fails_with("Resource not accessible by personal access token");
}

#[test]
fn a_status_is_required_in_whatever_case_it_is_written() {
    let hub = Hub::new(&WORLD.replace("{ci/legacy: pending}", "{CI/Legacy: pending}"));
    let required = hub.sh("gh pr checks 1 --required --json name -q 'map(.name) | sort'").json();
    assert_eq!(required, json!(["CI/Legacy", "test"]));
}

#[test]
fn graphql_too_takes_at_most_three_short_actions() {
    let hub = Hub::new(WORLD);
    let with = |label: &str, count| {
        let actions =
            vec![json!({"label": label, "description": "Fix it", "identifier": "fix"}); count];
        json!({"repositoryId": hub.get(REPO).ok()["node_id"], "headSha": sha_of(&hub, "main"), "name": "lint", "actions": actions})
    };
    let app = hub.user("lint");
    app.mutate("createCheckRun", with("Fix", 3), "clientMutationId");
    for input in [with("Fix", 4), with(&"x".repeat(21), 1)] {
        assert_eq!(app.refusal("createCheckRun", input), "UNPROCESSABLE: Actions is invalid");
    }
}
