use ghsim::FindingKind;

use super::{LABELS, kinds};
use crate::support::{Hub, json};

const NONE: [&str; 0] = [];
const LONG_LIST: &str = "repos: {acme/app: {labels: [{repeat: 130, name: 'l{{n}}'}]}}";

#[test]
fn a_page_is_unread_only_if_the_reader_stops_at_a_usual_size() {
    let hub = Hub::new(LONG_LIST);
    for (queries, is_unread) in [
        (&[""][..], true),
        (&["per_page=100"], true),
        (&["per_page=500"], true),
        (&["", "page=2"], true),
        (&["", "per_page=1"], true),
        (&["per_page=1"], false),
        (&["per_page=50"], false),
        (&["per_page=100", "page=2&per_page=100"], false),
        (&["", "page=5"], false),
        (&["", "page=5", "page=4", "page=3", "page=2", "page=1"], false),
    ] {
        hub.sim.reset();
        for query in queries {
            hub.get(&format!("{LABELS}?{query}")).ok();
        }
        assert_eq!(kinds(&hub), if is_unread { &["unread-page"][..] } else { &[] }, "{queries:?}");
    }
}

#[test]
fn paging_by_link_or_by_gh_is_no_finding() {
    let hub = Hub::new(LONG_LIST);
    hub.sh("gh api --paginate repos/acme/app/labels; gh label list --limit 100; gh label list")
        .ok();
    assert_eq!(kinds(&hub), NONE);
    hub.sh("gh alias set first 'api repos/acme/app/labels'; gh first").ok();
    assert_eq!(
        hub.findings(FindingKind::UnreadPage),
        [
            "issues/list-labels-for-repo has more than was read of /repos/acme/app/labels: page 2 was never asked for; \
          follow the `Link` header, as `gh api --paginate` does"
        ]
    );
}

#[test]
fn a_graphql_connection_is_unread_until_its_cursor_is_used() {
    const QUERY: &str = r#"query($size: Int, $after: String) { repository(owner: "acme", name: "app") {
        labels(first: $size, after: $after) { nodes { name } pageInfo { endCursor } } } }"#;
    let hub = Hub::new(LONG_LIST);
    hub.data(QUERY, json!({"size": 10}));
    hub.data(
        r#"{ repository(owner: "acme", name: "app") { labels(first: 100) { totalCount } } }"#,
        json!({}),
    );
    assert_eq!(kinds(&hub), NONE);

    let first = hub.data(QUERY, json!({"size": 100}));
    assert!(hub.findings(FindingKind::UnreadPage)[0].starts_with("`Repository.labels` has more"));
    hub.data(
        QUERY,
        json!({"size": 100, "after": first["repository"]["labels"]["pageInfo"]["endCursor"]}),
    );
    assert_eq!(kinds(&hub), NONE);
}

#[test]
fn what_sdks_add_by_themselves_is_no_finding() {
    let hub = Hub::new(LONG_LIST);
    let python = "import os, github
repo = github.Github(auth=github.Auth.Token(os.environ['GH_TOKEN']), seconds_between_requests=0, seconds_between_writes=0).get_repo('acme/app')
repo.create_label('py', 'ff0000').edit('py2', '00ff00')
print(repo.get_labels().totalCount, len(list(repo.get_labels())), len(list(repo.get_labels().reversed)))";
    let node = "import('@octokit/rest').then(async ({Octokit}) => {
  const octokit = new Octokit({auth: process.env.GH_TOKEN}), repo = {owner: 'acme', repo: 'app'};
  await octokit.rest.issues.createLabel({...repo, name: 'js'});
  console.log((await octokit.paginate(octokit.rest.issues.listLabelsForRepo, repo)).length);
})";
    hub.folder.write("a.py", python).write("a.js", node);
    assert_eq!(hub.sh("python3 a.py; ln -s $NODE_PATH; node a.js").ok(), "131 131 131\n132");
    assert_eq!(hub.sim.findings().unwrap(), []);
}

#[test]
fn a_retry_is_early_until_the_announced_time_has_passed() {
    for (fault, header) in
        [("secondary_rate_limit", "retry-after"), ("rate_limit", "x-ratelimit-reset")]
    {
        let hub = Hub::new(&format!(
            "faults: [{{match: users/get-authenticated, kind: {fault}, times: 2}}]"
        ));
        hub.get("/user").status(403);
        hub.get("/users/octocat").ok();
        assert_eq!(kinds(&hub), NONE);
        hub.get("/user").status(403);
        hub.advance(60);
        hub.get("/user").ok();
        let message = format!(
            "users/get-authenticated was retried too early; wait for as long as the `{header}` header says"
        );
        assert_eq!(hub.findings(FindingKind::EarlyRetry), [message]);
    }
}

#[test]
fn a_retry_before_a_real_quota_is_reset_is_early() {
    let hub = Hub::new("rate_limits: {graphql: 1}");
    for expected in [&[][..], &[], &["early-retry"]] {
        hub.graphql("{viewer{login}}", json!({}));
        assert_eq!(kinds(&hub), expected);
    }
}

#[test]
fn a_token_leaks_to_a_storage_host_but_not_to_raw_files() {
    let hub = Hub::new("");
    hub.anonymous().get("https://objects.githubusercontent.com/logs/1");
    hub.get("https://raw.githubusercontent.com/acme/app/main/README.md");
    assert_eq!(hub.findings(FindingKind::TokenLeak), NONE);
    hub.get("https://objects.githubusercontent.com/logs/1");
    assert!(
        hub.findings(FindingKind::TokenLeak)[0]
            .starts_with("a token was sent to objects.githubusercontent.com")
    );
    hub.take_unsupported();
}

#[test]
fn gh_refusing_its_arguments_is_an_invalid_request() {
    let hub = Hub::new("");
    hub.sh(
        "gh label list --json nmae || gh label list --bogus || gh label delete none --yes || true",
    )
    .ok();
    assert_eq!(kinds(&hub), ["invalid-request"; 2]);
    assert!(hub.findings(FindingKind::InvalidRequest)[0].contains("nmae"));
}

#[test]
fn ghs_own_requests_raise_only_refused_writes() {
    let hub = Hub::new(
        "tokens: {reader: {user: octocat, permissions: {issues: read}}}\nrepos: {acme/app: {}}",
    );
    hub.sh("gh -R acme/app label edit bug --name defect; gh label list --search x; gh auth status")
        .ok();
    assert_eq!(kinds(&hub), NONE);
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_READER gh label create new || true").ok();
    assert_eq!(kinds(&hub), ["refused-write"]);
}

#[test]
fn a_query_value_that_is_not_listed_is_invalid_although_github_answers() {
    let hub = Hub::new("");
    hub.get("/repos/acme/app/pulls?state=all&direction=DESC&sort=").ok();
    hub.get("/repos/acme/app/pulls?state=merged").ok();
    assert_eq!(
        hub.findings(FindingKind::InvalidRequest),
        ["`state` of pulls/list cannot be `merged`; use one of `open`, `closed`, `all`"]
    );
}

#[test]
fn a_spare_variable_is_a_finding_only_if_it_resembles_one_that_was_not_sent() {
    let hub = Hub::new("");
    let query =
        "query($after: String) {viewer {repositories(first: 1, after: $after) {totalCount}}}";
    hub.data(query, json!({"owner": "acme"}));
    hub.data(query, json!({"after": null, "afer": "x"}));
    hub.data(query, json!({"afer": "x"}));
    assert_eq!(
        hub.findings(FindingKind::IgnoredKey),
        ["the variable `afer` is ignored; did you mean `after`?"]
    );
}

#[test]
fn a_deprecation_gives_its_removal_date() {
    let hub = Hub::new("");
    hub.graphql(
        r#"{ repository(owner: "acme", name: "app") { squashPrTitleUsedAsDefault } }"#,
        json!({}),
    );
    let found = hub.findings(FindingKind::Deprecated);
    assert!(found[0].contains("is removed on 2023-04-01"), "{found:?}");
    hub.take_unsupported();
}

#[test]
fn a_call_that_a_fault_replaces_raises_nothing() {
    let hub = Hub::new(&format!(
        "{LONG_LIST}\nfaults: [{{match: POST /**, status: 403}}, {{match: GET /**, page_size: 2}}]"
    ));
    hub.post(LABELS, json!({"name": "a", "colorr": "1"})).status(403);
    hub.get(LABELS).ok();
    assert_eq!(kinds(&hub), NONE);
}
