use crate::support::{Hub, Value, assert_has, json};

const WORLD: &str = r#"
now: 2026-10-07T12:00:00Z
rate_limits: off
users: {alice: {name: Alice Ames}, bob: {}}
orgs: {acme: {members: {alice: admin, bob: member}, teams: {core: [alice]}}}
repos:
  acme/app:
    settings: {description: A tidy parser}
    files: {README.md: "A needle here\n", src/lib.rs: "fn needle() {}\n", src/needles.txt: "needles\n"}
    commits: [{message: Sharpen the needle, files: {a.txt: a}}]
    labels: [bug, good first issue]
    milestones: [v1]
    issues:
      - {title: Crash on start, labels: [bug], created: -20d, author: bob, milestone: v1}
      - {title: Crashes sometimes, body: "cc @bob", labels: [bug, good first issue], created: -2d, assignees: [alice]}
      - {title: Old idea, state: closed, created: -30d, comments: [{author: bob, body: it may crash}]}
    pulls:
      - {title: Fix the crash, head: fix-crash, author: bob, created: -1d, files: {b.txt: b}, reviews: [{author: alice, state: approved}], checks: {test: success}}
      - {title: Sketch, head: sketch, draft: true, created: -3d, files: {c.txt: c}, checks: {test: failure}}
  acme/other:
    issues: [{number: 9, title: Another crash, created: -5d}]
"#;

fn numbers(hub: &Hub, query: &str, advanced: bool) -> Value {
    hub.get(&format!("/search/issues?advanced_search={advanced}&q={query}"))
        .each("/items", "number")
}

#[test]
fn words_match_whole_and_qualifiers_narrow() {
    let hub = Hub::new(WORLD);
    let cases = [
        ("crash", json!([4, 9, 1, 3])),
        ("cras", json!([])),
        ("crash in:title is:issue repo:acme/app", json!([1])),
        (r#""on start""#, json!([1])),
        ("crash NOT start is:open", json!([4, 9])),
        ("idea OR sketch", json!([5, 3])),
        (r#"label:bug -label:"good first issue""#, json!([1])),
        (r#"label:nothing,"good first issue""#, json!([2])),
        ("no:label no:milestone is:issue state:open", json!([9])),
        ("milestone:v1", json!([1])),
        ("author:bob", json!([4, 1])),
        ("assignee:@me", json!([2])),
        ("assignee:*", json!([2])),
        ("involves:bob is:issue sort:created-asc", json!([3, 1, 2])),
        ("created:2026-10-02..2026-10-05", json!([2, 5, 9])),
        ("comments:>0", json!([3])),
        ("draft:true", json!([5])),
        ("head:fix reviewed-by:alice base:main", json!([4])),
        ("review:approved", json!([4])),
        ("status:failure", json!([5])),
        ("repo:acme/other repo:acme/app crash is:issue is:open", json!([9, 1])),
        ("flavour:vanilla", json!([])),
    ];
    for (query, expected) in cases {
        assert_eq!(numbers(&hub, query, false), expected, "{query}");
    }
}

#[test]
fn the_advanced_syntax_joins_qualifiers() {
    let hub = Hub::new(WORLD);
    assert_eq!(numbers(&hub, "repo:acme/other repo:acme/app", true), json!([]));
    assert_eq!(numbers(&hub, "(author:bob OR assignee:alice) AND is:issue", true), json!([2, 1]));
    assert_eq!(hub.sh("gh issue list -R acme/app --label bug --search 'start in:title' --json number -q '.[].number'").ok(), "1");
    assert_eq!(
        hub.sh("gh search prs --owner acme --draft --json title -q '.[].title'").ok(),
        "Sketch"
    );
}

#[test]
fn a_query_is_refused_as_on_github() {
    let hub = Hub::new(WORLD);
    let refusal = |query: &str| {
        hub.get(&format!("/search/issues?q={query}")).status(422).json["errors"][0]["message"]
            .to_string()
    };
    assert!(refusal(&"x".repeat(257)).contains("longer than 256"));
    assert!(refusal("a OR b OR c OR d OR e OR f OR g").contains("More than five"));
    assert!(refusal("repo:acme/none").contains("cannot be searched"));
    assert!(refusal("created:yesterday").contains("not a recognized date"));
    hub.get("/search/issues").is(422, json!({"errors": [{"field": "q", "code": "missing"}]}));
    hub.get("/search/issues?q=linked:branch")
        .refuses(501, "unsupported: the search qualifier `linked:branch`");
    assert_eq!(hub.take_unsupported().len(), 1);
}

#[test]
fn results_stop_at_a_thousand_and_lag_behind_writes() {
    let hub =
        Hub::new("lag: {search: 1}\nrepos: {acme/app: {issues: [{repeat: 1001, title: Same}]}}");
    let last = hub.get("/search/issues?q=same&per_page=100&page=10");
    assert!(!last.header("link").contains("next"));
    last.is(200, json!({"total_count": 1001}));
    hub.get("/search/issues?q=same&per_page=100&page=11")
        .refuses(422, "Only the first 1000 search results are available");

    hub.post("/repos/acme/app/issues", json!({"title": "Fresh"})).status(201);
    assert_eq!([(); 2].map(|()| numbers(&hub, "fresh", false)), [json!([]), json!([1002])]);
}

#[test]
fn repositories_commits_code_users_and_labels_are_searched() {
    let hub = Hub::new(WORLD);
    assert_eq!(
        hub.get("/search/repositories?q=parser user:acme").each("/items", "name"),
        json!(["app"])
    );
    assert_eq!(
        hub.get("/search/repositories?q=needle in:readme good-first-issues:1")
            .each("/items", "name"),
        json!(["app"])
    );
    hub.get("/search/commits?q=needle author:alice merge:false")
        .is(200, json!({"items": [{"repository": {"name": "app"}}]}));
    assert_eq!(
        hub.get("/search/code?q=needle repo:acme/app").each("/items", "path"),
        json!(["README.md", "src/lib.rs"])
    );
    let marked = hub
        .header("accept", "application/vnd.github.text-match+json")
        .get("/search/code?q=needle path:src extension:rs");
    marked.is(200, json!({"items": [{"text_matches": [{"fragment": "fn needle() {}", "matches": [{"indices": [3, 9]}]}]}]}));
    hub.anonymous().get("/search/code?q=needle").status(401);
    assert_eq!(hub.get("/search/users?q=ames type:user").each("/items", "login"), json!(["alice"]));
    let repo = hub.get("/repos/acme/app").ok();
    assert_eq!(
        hub.get(&format!("/search/labels?q=first&repository_id={}", repo["id"]))
            .each("/items", "name"),
        json!(["good first issue"])
    );

    let query = r#"{
        repos: search(query: "tidy", type: REPOSITORY, first: 5) { repositoryCount issueCount }
        users: search(query: "bob", type: USER, first: 5) { nodes { ... on User { login } } }
        pulls: search(query: "is:pr crash", type: ISSUE, first: 5) { nodes { __typename } }
    }"#;
    assert_has(
        &hub.data(query, json!({})),
        &json!({
            "repos": {"repositoryCount": 1, "issueCount": 0},
            "users": {"nodes": [{"login": "bob"}]},
            "pulls": {"nodes": [{"__typename": "PullRequest"}]},
        }),
    );
}

#[test]
fn a_pull_request_in_a_merge_queue_is_queued() {
    let hub = Hub::new(
        "repos:
  acme/app:
    protection: {main: {checks: [test]}}
    rulesets: [{name: queue, rules: [{type: merge_queue, parameters: {}}]}]
    pulls: [{repeat: 2, checks: {test: success}}]",
    );
    let id = hub.get("/repos/acme/app/pulls/2").ok()["node_id"].take();
    hub.mutate("enqueuePullRequest", json!({"pullRequestId": id}), "clientMutationId");
    assert_eq!(numbers(&hub, "is:queued", false), json!([2]));
    assert_eq!(numbers(&hub, "is:pr -is:queued", false), json!([1]));
}

#[test]
fn a_repository_is_found_by_any_readme_and_counts_only_issues_as_first_ones() {
    let hub = Hub::new(
        "repos:
  acme/app:
    files: {.github/README.rst: needle}
    issues: [{labels: [good first issue]}]
    pulls: [{labels: [good first issue]}]",
    );
    for query in ["needle in:readme", "good-first-issues:1"] {
        let found = hub.get(&format!("/search/repositories?q={query}"));
        assert_eq!(found.each("/items", "name"), json!(["app"]), "{query}");
    }
}
