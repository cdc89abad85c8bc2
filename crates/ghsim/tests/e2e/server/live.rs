//! `exec --live`, with a second world in GitHub's place.

use ghsim::Via;

use super::json_lines;
use crate::support::{Hub, Ran, assert_has, json};

const UPSTREAM: &str = r#"
users: [alice]
tokens: {old: {user: alice, scopes: [repo], value: 0123456789abcdef0123456789abcdef01234567}}
repos:
  acme/app:
    private: true
    files: {README.md: "Private\n"}
    issues: [{repeat: 120, title: "Issue {{n}}"}]
    pulls: [{title: Fix, checks: {test: {conclusion: failure, log: "1 != 2"}}}]"#;

/// Runs a script under `--live`, which writes `log`.
fn live(upstream: &Hub, options: &str, script: &str) -> Ran {
    upstream.folder.write("script.sh", script);
    upstream.sh(&format!("ghsim exec --live --log log {options} -- bash -eo pipefail script.sh"))
}

/// The kind of each finding in the log.
fn kinds(upstream: &Hub) -> Vec<String> {
    let log = json_lines(&upstream.folder.read("log"));
    let lines = log.as_array().unwrap().iter();
    let findings = lines.flat_map(|line| line["findings"].as_array().unwrap());
    findings.map(|finding| finding["kind"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn reads_by_every_door_get_the_upstreams_answers() {
    let upstream = Hub::new(UPSTREAM);
    let reads = r#"gh issue list --limit 200 --json title -q length
        gh api --paginate repos/acme/app/issues -q '.[].number' | wc -l
        curl -fsS -H "Authorization: token $GH_TOKEN" https://raw.githubusercontent.com/acme/app/main/README.md
        curl -fsS -H "Authorization: token $GH_TOKEN" $GH_SIM_URL/api/v3/user | grep -o '"login":"[a-z]*"'
        gh api repos/acme/app/releases/generate-notes -f tag_name=v1 -q .name
        gh run view --log-failed $(gh run list -L1 --json databaseId -q '.[0].databaseId') | grep -o '1 != 2'
        git clone -q https://github.com/acme/app clone-$$; git -C clone-$$ log --format=%H
        git -C clone-$$ push --dry-run -q origin HEAD:new"#;
    let ran = live(&upstream, "", reads).exits(0);
    assert_eq!(ran.stderr, "");
    assert_eq!(ran.stdout, upstream.sh(reads).ok());
    assert!(ran.stdout.starts_with("120\n"), "{}", ran.stdout);
    assert_has(
        &json_lines(&upstream.folder.read("log"))[0],
        &json!({"seq": 1, "via": "graphql", "op": "query.repository", "actor": "you", "status": 200, "gh": "issue list"}),
    );
}

#[test]
fn no_write_leaves_and_a_swallowed_one_fails_the_run() {
    let upstream = Hub::new(UPSTREAM);
    let id = upstream.get("/repos/acme/app/issues/1").ok()["node_id"].take();
    let close =
        format!("mutation Close {{closeIssue(input: {{issueId: {id}}}) {{clientMutationId}}}}");
    let (query, close_text) = (json!("{viewer{login}}"), json!(close));
    let both = json!(format!("query Read {{viewer{{login}}}} {close}"));
    upstream
        .folder
        .write("twice.json", format!(r#"{{"query": {query}, "query": {close_text}}}"#))
        .write("both.json", format!(r#"{{"query": {both}, "operationName": "Close"}}"#))
        .write("unknown.json", r#"{"query": "mutation {addedLastWeek {id}}"}"#);
    let writes = [
        "gh issue close 1",
        "gh label create new",
        "gh api -X DELETE repos/acme/app",
        "gh api -X POST no/such/path",
        "gh api graphql --input twice.json",
        "gh api graphql --input both.json",
        "gh api graphql --input unknown.json",
        "gh api -X POST https://uploads.github.com/repos/acme/app/releases/1/assets?name=a",
        "gh api repos/acme/app%2Fissues%3F/releases/generate-notes -f tag_name=v1",
        r#"curl -fsS -X PUT -H "Authorization: token $GH_TOKEN" $GH_SIM_URL/repos/acme/app/pulls/121/merge"#,
        "git clone -q https://github.com/acme/app c && git -C c push origin HEAD:new",
    ];
    let script = writes.map(|write| format!("if {write}; then exit 9; fi\n")).concat();
    live(&upstream, "", &script)
        .exits(1)
        .says("refused-write: --live refused mutation.closeIssue")
        .says("--live refused issues/create-label (POST /repos/acme/app/labels)")
        .says("--live refused git/push")
        .says("the command succeeded, but it tried to write");
    let refused = kinds(&upstream).iter().filter(|kind| *kind == "refused-write").count();
    assert_eq!(refused, writes.len());

    for call in upstream.sim.calls().unwrap() {
        let op = call.op.as_deref().unwrap_or_default();
        let is_read = call.method.as_deref() == Some("GET")
            || op == "git/fetch"
            || call.via == Via::Graphql && op.starts_with("query.");
        assert!(is_read && call.effects.is_empty(), "{call:?}");
    }
}

#[test]
fn a_read_leaves_without_what_could_turn_it_into_a_write() {
    let upstream = Hub::new(UPSTREAM);
    let script = r#"echo '{"query": "mutation {x}", "query": "{viewer{login}}", "more": 1}' |
            gh api 'graphql?query=mutation' --input - --silent
        echo '{"state": "closed"}' | gh api -X GET repos/acme/app/issues/1 --input - --silent"#;
    live(&upstream, "", script).ok();
    let calls = upstream.sim.calls().unwrap();
    let query = json!({"query": "{viewer{login}}", "variables": {}, "operationName": null});
    assert_eq!((&calls[0].request, calls[0].query.len()), (&Some(query), 0));
    assert_eq!(calls[1].request, Some(json!({})));
}

#[test]
fn the_users_token_is_added_on_the_way_and_only_for_the_subject() {
    let upstream = Hub::new(UPSTREAM);
    let token = upstream.sim.token("old").unwrap();
    upstream.folder.write(
        "script.sh",
        r#"env; gh auth token; gh api -i user
        status() { curl -s -o /dev/null -w "status %{http_code}\n" "$@"; }
        status https://api.github.com/repos/acme/app
        status https://api.github.com/repos/acme/app -H "Authorization: token guessed"
        status https://objects.githubusercontent.com/x -H "Authorization: token $GH_TOKEN""#,
    );
    let command = "ghsim exec --live --log log -- bash -e script.sh";
    let ran = upstream.sh(&format!("GH_TOKEN={token} COPY=a:{token} {command}")).exits(0);
    assert!(
        ![&ran.stdout, &ran.stderr, &upstream.folder.read("log")]
            .iter()
            .any(|it| it.contains(token))
    );
    ran.says(r#""login":"alice""#).says("status 404\nstatus 401\n").says("token-leak");
    let calls = upstream.sim.calls().unwrap();
    let tokens: Vec<_> = calls.iter().map(|call| call.token.as_deref()).collect();
    assert_eq!(tokens, [Some("old"), None, None]);
    assert_eq!(upstream.sim.findings().unwrap(), []);
}

#[test]
fn findings_are_those_of_a_simulated_run() {
    let upstream = Hub::new(UPSTREAM);
    let issues = |selection| {
        let query = format!(
            r#"query($endCursor: String) {{repository(owner: "acme", name: "app") {{all: issues(first: 100, after: $endCursor) {{{selection}}}}}}}"#
        );
        format!("gh api graphql -f query='{query}'")
    };
    let paged = issues("nodes {id} pageInfo {hasNextPage endCursor}");
    let throttled = "faults: [{match: repos/get, kind: secondary_rate_limit}]";
    upstream.sim.step(throttled).unwrap();
    for (script, expected) in [
        ("gh api repos/acme/app/issues", &["unread-page"][..]),
        (&issues("nodes {id}"), &["unread-page"]),
        (&paged, &["unread-page"]),
        (&format!("{paged} --paginate"), &[]),
        ("gh api 'repos/acme/app/labels?sortt=name'", &["ignored-key"]),
        ("gh api graphql -f query='{viewer{logn}}' || true", &["invalid-request"]),
        ("gh api graphql -f query='{viewer{' || true", &["invalid-request"]),
        ("gh api repos/acme/app || gh api repos/acme/app || true", &["early-retry"]),
    ] {
        live(&upstream, "", script).exits(0);
        assert_eq!(kinds(&upstream), expected, "{script}");
    }
    let before = upstream.sim.calls().unwrap().len();
    live(&upstream, "--strict", "gh api 'user?x=1' || true").exits(1).says("--strict refused");
    assert_eq!(upstream.sim.calls().unwrap().len(), before);
}

#[test]
fn a_run_that_never_met_github_is_blocked() {
    let upstream = Hub::new("faults: [{match: users/get-authenticated, kind: reset}]");
    live(&upstream, "", "gh api user || true").exits(3).says("--live cannot read GitHub");
    upstream.sh("ghsim exec w.yaml --live -- true").exits(2).says("cannot be used with");
}
