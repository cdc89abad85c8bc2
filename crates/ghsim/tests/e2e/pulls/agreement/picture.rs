//! The repository as each door shows it.

use serde_json::Map;

use super::REPO;
use crate::support::*;

const QUERY: &str = r#"{ repository(owner: "acme", name: "app") {
    id
    labels(first: 100) { nodes { id name } }
    refs(refPrefix: "refs/heads/", first: 100) { nodes { id name target { oid } } }
    issues(first: 100) { nodes {
        id number title closed labels(first: 10) { nodes { name } } comments { totalCount } } }
    pullRequests(first: 100) { nodes {
        id number title closed labels(first: 10) { nodes { name } } comments { totalCount }
        merged headRefName headRefOid baseRefName mergeable changedFiles reviews { totalCount } } }
} }"#;

pub(super) struct Picture {
    /// `labels` and `branches` by name, and `issues` and `pulls` by number.
    pub facts: Value,
    /// The global ids of those, in the same places, and that of the `repository`.
    pub ids: Value,
}

impl Picture {
    /// Asserts that all doors show the same.
    pub(super) fn agreed(hub: &Hub) -> Self {
        let picture = by_graphql(hub);
        assert_eq!(by_rest(hub), picture.facts, "REST and GraphQL differ");
        let advertised =
            hub.get("https://github.com/acme/app.git/info/refs?service=git-upload-pack").text();
        // Each line starts with its length and a SHA. The second is `HEAD`, with the capabilities.
        let refs: Vec<_> =
            advertised.lines().filter_map(|line| line.get(4..)?.split_once(' ')).collect();
        let under = |prefix, suffix| -> Value {
            let name =
                |full: &str| Some(full.strip_prefix(prefix)?.strip_suffix(suffix)?.to_owned());
            refs.iter().filter_map(|(sha, full)| Some((name(full)?, *sha))).collect()
        };
        assert_eq!(under("refs/heads/", ""), picture.facts["branches"], "git and the APIs differ");
        let (heads, merges) = (under("refs/pull/", "/head"), under("refs/pull/", "/merge"));
        for (number, pull) in picture.facts["pulls"].as_object().unwrap() {
            assert_eq!(heads[number], pull["sha"], "the head of {number}");
            if picture.facts["issues"][number]["closed"] == false {
                assert_eq!(
                    picture.facts["branches"][text(&pull["head"])],
                    pull["sha"],
                    "{number} is behind its branch"
                );
                assert_eq!(
                    merges[number].is_string(),
                    pull["mergeable"],
                    "the test merge of {number}"
                );
            }
        }
        picture
    }

    /// git itself finds the history whole, and agrees about the files and the conflicts.
    pub(super) fn check_against_a_clone(&self, hub: &Hub) {
        hub.sh("git clone -q --mirror https://github.com/acme/app mirror && git -C mirror fsck --no-dangling").ok();
        let files = hub.sh("git -C mirror ls-tree --format='%(objectname)' main").ok();
        assert_eq!(
            hub.get(&format!("{REPO}/contents")).each("", "sha"),
            json!(files.lines().collect::<Vec<_>>())
        );
        for (number, pull) in self.facts["pulls"].as_object().unwrap() {
            if self.facts["issues"][number]["closed"] == false {
                let merge = hub.sh(&format!(
                    "git -C mirror merge-tree {} {}",
                    text(&pull["base"]),
                    text(&pull["sha"])
                ));
                assert_eq!(
                    merge.code == Some(0),
                    pull["mergeable"],
                    "git and {number} differ about conflicts"
                );
            }
        }
    }
}

fn by_graphql(hub: &Hub) -> Picture {
    let repo = hub.data(QUERY, json!({}))["repository"].take();
    let (mut facts, mut ids) = (blank(), blank());
    ids["repository"] = repo["id"].clone();
    let mut put = |group: &str, key: &str, node: &Value, fact| {
        (facts[group][key], ids[group][key]) = (fact, node["id"].clone());
    };
    for label in items(&repo["labels"]["nodes"]) {
        put("labels", text(&label["name"]), label, json!(true));
    }
    for branch in items(&repo["refs"]["nodes"]) {
        put("branches", text(&branch["name"]), branch, branch["target"]["oid"].clone());
    }
    for issue in items(&repo["issues"]["nodes"]).iter().chain(items(&repo["pullRequests"]["nodes"]))
    {
        let fact = json!({
            "title": issue["title"], "closed": issue["closed"],
            "labels": names(&issue["labels"]["nodes"]), "comments": issue["comments"]["totalCount"],
        });
        put("issues", &issue["number"].to_string(), issue, fact);
    }
    for pull in items(&repo["pullRequests"]["nodes"]) {
        let fact = json!({
            "merged": pull["merged"], "head": pull["headRefName"], "sha": pull["headRefOid"], "base": pull["baseRefName"],
            "mergeable": pull["mergeable"] == "MERGEABLE", "files": pull["changedFiles"], "reviews": pull["reviews"]["totalCount"],
        });
        put("pulls", &pull["number"].to_string(), pull, fact);
    }
    Picture { facts, ids }
}

fn by_rest(hub: &Hub) -> Value {
    let get = |path: &str| hub.get(&format!("{REPO}/{path}")).ok();
    let mut facts = blank();
    facts["labels"] = names(&get("labels"));
    for branch in items(&get("branches")) {
        facts["branches"][text(&branch["name"])] = branch["commit"]["sha"].clone();
    }
    for issue in items(&get("issues?state=all&per_page=100")) {
        let number = issue["number"].to_string();
        facts["issues"][&number] = json!({
            "title": issue["title"], "closed": issue["state"] == "closed",
            "labels": names(&issue["labels"]), "comments": issue["comments"],
        });
        if issue.get("pull_request").is_some() {
            let (pull, reviews) =
                (get(&format!("pulls/{number}")), get(&format!("pulls/{number}/reviews")));
            facts["pulls"][&number] = json!({
                "merged": pull["merged"], "head": pull["head"]["ref"], "sha": pull["head"]["sha"], "base": pull["base"]["ref"],
                "mergeable": pull["mergeable"] == true, "files": pull["changed_files"], "reviews": items(&reviews).len(),
            });
        }
    }
    facts
}

fn blank() -> Value {
    json!({"labels": {}, "branches": {}, "issues": {}, "pulls": {}})
}

fn names(labels: &Value) -> Value {
    items(labels)
        .iter()
        .map(|label| (text(&label["name"]).to_owned(), json!(true)))
        .collect::<Map<_, _>>()
        .into()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
