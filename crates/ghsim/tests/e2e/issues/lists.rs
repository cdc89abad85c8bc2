use super::{APP, issue, tracker};
use crate::support::{Hub, Value, json};

const ISSUES: &str = "milestones: [v1]
    issues:
      - {labels: [bug, question], assignees: [bob], created: -3d, comments: [{body: Ask @tina, at: -1h}]}
      - {labels: [bug], milestone: v1, type: Bug, author: carol, created: -9d}
      - {state: closed, created: -2d}
    pulls: [{created: -1d}]";

#[test]
fn rest_filters_and_sorts_issues_with_pull_requests_among_them() {
    let hub = tracker(ISSUES);
    let cases: [(&str, &[u32]); 15] = [
        ("", &[4, 1, 2]),
        ("state=closed", &[3]),
        ("state=all&direction=asc", &[2, 1, 3, 4]),
        ("labels=BUG,question", &[1]),
        ("labels=unknown", &[]),
        ("assignee=*", &[1]),
        ("assignee=none", &[4, 2]),
        ("creator=carol", &[2]),
        ("mentioned=tina", &[1]),
        ("milestone=1", &[2]),
        ("milestone=none", &[4, 1]),
        ("type=bug", &[2]),
        ("since=2026-10-07", &[1]),
        ("sort=updated", &[1, 4, 2]),
        ("sort=comments&per_page=1", &[1]),
    ];
    for (query, numbers) in cases {
        assert_eq!(
            hub.get(&format!("{APP}/issues?{query}")).each("", "number"),
            json!(numbers),
            "{query}"
        );
    }
    for query in ["state=ajar", "milestone=v1", "assignee=nobody", "since=yesterday"] {
        hub.get(&format!("{APP}/issues?{query}")).status(422);
    }
    let (as_issue, pull) = (hub.get(&issue(4)).ok(), hub.get(&format!("{APP}/pulls/4")).ok());
    assert_eq!(
        (&as_issue["pull_request"]["url"], &as_issue["node_id"]),
        (&pull["url"], &pull["node_id"])
    );
    assert_ne!(as_issue["id"], pull["id"]);
    hub.header("x-github-api-version", "2026-03-10").get(&issue(4)).ok();

    hub.user("bob").get("/issues").is(200, json!([{"number": 1, "repository": {"name": "app"}}]));
    assert_eq!(
        hub.user("tina").get("/user/issues?filter=subscribed").each("", "number"),
        json!([1])
    );
    assert_eq!(hub.get("/orgs/acme/issues?filter=all&type=Bug").each("", "number"), json!([2]));
}

#[test]
fn graphql_lists_no_pull_requests_and_takes_any_of_the_labels() {
    let hub = tracker(ISSUES);
    let cases: [(&str, &[u32]); 7] = [
        ("", &[2, 1, 3]),
        ("states: OPEN, orderBy: {field: UPDATED_AT, direction: DESC}", &[1, 2]),
        (r#"labels: ["question", "bug"]"#, &[2, 1]),
        (r#"filterBy: {assignee: "bob", mentioned: "tina", since: "2026-10-07T00:00:00Z"}"#, &[1]),
        (r#"filterBy: {createdBy: "carol", milestoneNumber: "1", type: "Bug"}"#, &[2]),
        (r#"filterBy: {milestone: "*"}"#, &[2]),
        ("filterBy: {states: [CLOSED], viewerSubscribed: true}", &[3]),
    ];
    for (arguments, numbers) in cases {
        let query = format!(
            r#"{{repository(owner: "acme", name: "app") {{issues(first: 9, {arguments}) {{totalCount nodes {{number}}}}}}}}"#
        );
        let nodes: Value = numbers.iter().map(|number| json!({"number": number})).collect();
        assert_eq!(
            hub.data(&query, json!({}))["repository"]["issues"],
            json!({"totalCount": numbers.len(), "nodes": nodes}),
            "{arguments}"
        );
    }
}

#[test]
fn readers_that_page_reach_the_last_of_150_and_others_get_30() {
    let hub = Hub::new(
        "repos:
  acme/app:
    labels: [{repeat: 150, name: 'label {{n}}'}]
    milestones: [{repeat: 150, title: 'v{{n}}'}]
    issues:
      - comments: [{repeat: 150, body: 'Comment {{n}}'}]
        reactions: [{repeat: 150, content: heart, by: 'fan{{n}}'}]
      - {repeat: 149}",
    );
    for n in 0..150 {
        hub.patch(&issue(2), json!({"title": format!("Title {n}")})).ok();
    }
    for path in [
        "issues",
        "labels",
        "milestones",
        "issues/1/comments",
        "issues/1/reactions",
        "issues/2/events",
        "issues/2/timeline",
    ] {
        let (mut next, mut ids) = (Some(format!("{APP}/{path}")), Vec::new());
        while let Some(url) = next {
            let page = hub.get(&url);
            next = next_link(page.header("link"));
            let page = page.each("", "id");
            assert_eq!(page.as_array().unwrap().len(), 30, "{path}");
            ids.extend(page.as_array().unwrap().clone());
        }
        ids.dedup();
        assert_eq!(ids.len(), 150, "{path}");
    }
    let connections = [
        (0, "issues"),
        (0, "labels"),
        (0, "milestones"),
        (1, "comments"),
        (1, "reactions"),
        (2, "timelineItems"),
    ];
    for (number, name) in connections {
        let list = format!(
            "list: {name}(first: 100, after: $after) {{totalCount nodes {{__typename}} pageInfo {{endCursor hasNextPage}}}}"
        );
        let (inside, pointer) = match number {
            0 => (list, "/repository/list"),
            _ => (format!("issue(number: {number}) {{{list}}}"), "/repository/issue/list"),
        };
        let query = format!(
            r#"query($after: String) {{repository(owner: "acme", name: "app") {{{inside}}}}}"#
        );
        let mut after = Value::Null;
        for (size, has_more) in [(100, true), (50, false)] {
            let page = hub.data(&query, json!({"after": after})).pointer(pointer).unwrap().clone();
            let found = (
                page["nodes"].as_array().unwrap().len(),
                &page["pageInfo"]["hasNextPage"],
                &page["totalCount"],
            );
            assert_eq!(found, (size, &json!(has_more), &json!(150)), "{name}");
            after = page["pageInfo"]["endCursor"].clone();
        }
    }
    assert_eq!(
        hub.sh("gh issue list -L 200 --json number -q '[length, .[-1].number] | @csv'").ok(),
        "150,1"
    );
}

#[test]
fn a_deep_page_needs_the_cursor_that_link_gives() {
    let hub = tracker("issues: [{repeat: 9901}]");
    let refusal = "Pagination with the page parameter is not supported for large datasets, please use cursor based pagination (after/before)";
    hub.get(&format!("{APP}/issues?per_page=100&page=100")).refuses(422, refusal);
    let next = next_link(hub.get(&format!("{APP}/issues?per_page=100&page=99")).header("link"));
    hub.get(&next.unwrap()).is(200, json!([{"number": 1}]));
}

fn next_link(header: &str) -> Option<String> {
    let link = header.split(", ").find_map(|link| link.strip_suffix(r#">; rel="next""#));
    link.map(|link| link[1..].to_owned())
}

#[test]
fn labels_are_ordered_by_how_many_issues_bear_them() {
    let query = r#"{repository(owner: "acme", name: "app") {
        labels(first: 2, orderBy: {field: ISSUE_COUNT, direction: DESC}) {nodes {name}}}}"#;
    assert_eq!(
        tracker(ISSUES).data(query, json!({}))["repository"]["labels"]["nodes"],
        json!([{"name": "bug"}, {"name": "question"}])
    );
}
