use super::{app, asked, hub, sha};
use crate::support::{Value, json};

const HISTORY: &str = r#"
    files: {a.txt: "1\n2\n3\n", old.txt: "stays the same\n"}
    commits:
      - {id: edit, message: "Edit\n\nWhy.", author: bob, date: -3d, files: {a.txt: "1\ntwo\n3\n"}}
      - {message: Move, date: -1d, files: {old.txt: {rename: docs/new.txt}}}
    branches:
      side: {from: edit, message: Side, files: {b.txt: "b\n"}}
      clash: {from: edit, commits: [{files: {b.txt: "c\n"}}]}
    tags: {v1.9: edit, v1.10: {message: Ten}, v1.10-rc1: edit}
    protection: {clash: {}}"#;

#[test]
fn commits_are_listed_by_branch_path_author_and_date() {
    let hub = hub(HISTORY);
    let messages = |query: &str| -> Value {
        let commits = hub.get(&app(&format!("commits?{query}"))).each("", "commit");
        commits
            .as_array()
            .unwrap()
            .iter()
            .map(|commit| json!(commit["message"].as_str().unwrap()[..4]))
            .collect()
    };
    assert_eq!(messages(""), json!(["Move", "Edit", "Init"]));
    assert_eq!(messages("sha=side&per_page=1"), json!(["Side"]));
    assert_eq!(messages("path=docs"), json!(["Move"]));
    assert_eq!(messages("author=bob&committer=bob"), json!(["Edit"]));
    assert_eq!(messages("since=2026-10-01T00:00:00Z&until=2026-10-05T00:00:00Z"), json!(["Edit"]));
    hub.get(&app("commits?sha=absent")).status(404);
    hub.get(&app("commits/absent")).refuses(422, "No commit found for SHA: absent");
    hub.get(&app("contributors?anon=1"))
        .is(200, json!([{"login": "alice", "contributions": 2}, {"login": "bob"}]));
}

#[test]
fn a_commit_shows_its_files_as_git_does() {
    let hub = hub(HISTORY);
    let edit = sha(&hub, "tags/v1.9");
    let file =
        json!({"filename": "a.txt", "changes": 2, "patch": "@@ -1,3 +1,3 @@\n 1\n-2\n+two\n 3"});
    hub.get(&app(&format!("commits/{edit:.7}")))
        .is(200, json!({"author": {"login": "bob"}, "stats": {"total": 2}, "files": [file]}));
    hub.get(&app("commits/v1.10"))
        .is(200, json!({"files": [{"status": "renamed", "previous_filename": "old.txt"}]}));
    hub.header("accept", "application/vnd.github.sha")
        .header("if-none-match", &format!("\"{edit}\""))
        .get(&app("commits/v1.9"))
        .status(304);
    let script = "git clone -q https://github.com/acme/app .; ask() { gh api -H \"Accept: application/vnd.github.$1\" repos/acme/app/$2; }
        diff <(ask diff compare/main...side) <(git diff main...origin/side)
        diff <(ask patch commits/v1.9) <(git format-patch -1 --stdout --no-signature v1.9)
        diff <(ask diff commits/main) <(curl -fsS https://github.com/acme/app/commit/main.diff)
        git switch -q --detach main~2; ask patch compare/main~2...main | git am -q; git diff --exit-code main";
    hub.sh(script).ok();
}

#[test]
fn a_comparison_counts_from_the_merge_base() {
    let hub = hub(HISTORY);
    let expected = json!({
        "status": "diverged", "ahead_by": 1, "behind_by": 1,
        "merge_base_commit": {"sha": sha(&hub, "v1.9")}, "files": [{"filename": "b.txt"}],
    });
    hub.get(&app("compare/main...side")).is(200, expected);
    for (range, status) in
        [("v1.9...main", "ahead"), ("main...v1.9", "behind"), ("acme:main...v1.10", "identical")]
    {
        hub.get(&app(&format!("compare/{range}"))).is(200, json!({"status": status}));
    }
    hub.get(&app("compare/main...absent")).status(404);
}

#[test]
fn an_unpaged_comparison_keeps_the_newest_250_commits() {
    let hub = hub("    commits: [Root, {repeat: 260, message: 'C{{n}}'}]");
    let whole = hub.get(&app("compare/main~260...main")).is(200, json!({"total_commits": 260}));
    assert_eq!(
        (&whole["commits"][0]["commit"]["message"], whole["commits"].as_array().unwrap().len()),
        (&json!("C11"), 250)
    );
    let paged = hub.get(&app("compare/main~260...main?per_page=100"));
    assert!(paged.header("link").contains("page=3>; rel=\"last\""));
    assert_eq!(paged.json["commits"][0]["commit"]["message"], "C1");
}

#[test]
fn branches_and_tags_are_listed() {
    let hub = hub(HISTORY);
    assert_eq!(hub.get(&app("branches?protected=false")).each("", "name"), json!(["main", "side"]));
    hub.get(&app("branches/clash")).is(200, json!({"protected": true}));
    hub.get(&app(&format!("commits/{}/branches-where-head", sha(&hub, "side"))))
        .is(200, json!([{"name": "side"}]));
    let newest = json!({"name": "v1.10", "commit": {"sha": sha(&hub, "main")}});
    hub.get(&app("tags")).is(200, json!([newest, {"name": "v1.10-rc1"}, {"name": "v1.9"}]));
}

#[test]
fn a_branch_is_merged_once_and_never_through_a_conflict() {
    let hub = hub(HISTORY);
    let merge = |head: &str| hub.post(&app("merges"), json!({"base": "main", "head": head}));
    merge("side").is(201, json!({"commit": {"message": "Merge side into main"}, "parents": [{}, {"sha": sha(&hub, "side")}]}));
    merge("side").status(204);
    merge("clash").refuses(409, "Merge conflict");
    merge("absent").refuses(404, "Head does not exist");
    assert_eq!(asked(&hub), ["push"]);
}

#[test]
fn a_renamed_branch_takes_its_pull_requests_and_protection_along() {
    let hub = hub(
        "    pulls: [{title: T, head: topic, files: {a: a}}]\n    protection: {main: {approvals: 1}}",
    );
    let body = json!({"new_name": "trunk"});
    hub.user("bob").post(&app("branches/main/rename"), body.clone()).status(403);
    hub.post(&app("branches/main/rename"), body)
        .is(201, json!({"name": "trunk", "protected": true}));
    hub.get(&app("pulls/1")).is(
        200,
        json!({"state": "open", "base": {"ref": "trunk", "repo": {"default_branch": "trunk"}}}),
    );
    assert_eq!(hub.get(&app("branches")).each("", "name"), json!(["topic", "trunk"]));
}
