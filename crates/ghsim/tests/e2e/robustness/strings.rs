//! Names and texts stay data: no path leaves its folder, and no event's text reaches a shell.

use super::{hub_with, run_once};
use crate::support::{Folder, Hub, json};

#[test]
fn a_world_with_a_path_that_leads_out_is_refused() {
    let folder = Folder::new();
    for path in ["../x", "a/../../x", "/x", ".git/hooks/x"] {
        for repo in [
            json!({"files": {path: "x"}}),
            json!({"files": {"a": "x"}, "commits": [{"files": {"a": {"rename": path}}}]}),
            json!({"runs": [{"artifacts": {"dist": {path.replace(".git", ".."): "x"}}}]}),
        ] {
            folder.write("w.json", json!({"repos": {"acme/app": repo}}).to_string());
            folder.sh("ghsim world check w.json").exits(2).says("w.json:1");
        }
    }
    for name in ["acme/..", "../app", "acme/a/b"] {
        folder.write("w.json", json!({"repos": {name: {}}}).to_string());
        folder.sh("ghsim world check w.json").exits(2).says("w.json:1");
    }
}

#[test]
fn no_write_stores_a_path_that_leads_out() {
    let hub = Hub::new("repos: {acme/app: {releases: [v1]}}");
    for path in ["../x", "a/../../x", ".git/config", ".GIT/config"] {
        let url =
            format!("/repos/acme/app/contents/{}", path.replace('.', "%2E").replace('/', "%2F"));
        hub.put(&url, json!({"message": "m", "content": ""})).status(422);
        let entry = json!({"path": path, "mode": "100644", "type": "blob", "content": "x"});
        hub.post("/repos/acme/app/git/trees", json!({"tree": [entry]})).status(422);
    }
    hub.sh(r#"git clone -q https://github.com/acme/app .
        tree=$(printf '040000 tree %s\t..\n' $(git rev-parse HEAD^{tree}) | git mktree)
        git push origin $(git commit-tree -p HEAD -m Out $tree):main"#)
        .fails_with("hasDotdot");
    hub.patch("/repos/acme/app", json!({"name": ".."})).status(422);

    let release = hub.get("/repos/acme/app/releases/tags/v1").ok()["id"].take();
    let url =
        format!("https://uploads.github.com/repos/acme/app/releases/{release}/assets?name=../../x");
    hub.header("content-type", "text/plain")
        .send("POST", &url, "x")
        .is(201, json!({"name": "default.x"}));
}

#[test]
fn a_scenarios_name_keeps_its_evidence_in_the_run_folder() {
    let folder = Folder::new();
    for (file, name) in [("a", "../../out"), ("b", "..")] {
        let scenario =
            json!({"name": name, "steps": [{"run": "true"}], "expect": {"output": "no"}});
        folder.write(&format!("{file}.scenario.json"), scenario.to_string());
    }
    folder.sh("ghsim test --out deep/er/run").exits(1);
    assert_eq!(folder.sh("find deep -type f | grep -v '^deep/er/run/' || true").ok(), "");
}

#[test]
fn the_names_of_jobs_and_artifacts_lead_out_of_no_folder() {
    let workflow = "on: issues\njobs: {a: {name: '..', runs-on: x, steps: [
        {run: echo x >file},
        {uses: actions/upload-artifact@v4, with: {path: file, name: '..'}},
        {uses: actions/upload-artifact@v4, with: {path: file}},
        {uses: actions/download-artifact@v4, with: {path: deep/er}, continue-on-error: true},
        {run: test ! -e deep/file}]}}";
    let hub = hub_with(workflow, json!({}));
    let run = run_once(&hub);
    assert_eq!(run["conclusion"], "success");
    let script = format!("gh api {} >logs.zip; python -m zipfile -l logs.zip", run["logs_url"]);
    let listed = hub.sh(&script).ok();
    assert!(listed.contains("_/1_") && !listed.contains("../"), "{listed}");
}

#[test]
fn an_archives_names_and_links_lead_out_of_no_folder() {
    let folder = Folder::new();
    let outside = folder.path().join("outside");
    std::fs::create_dir(&outside).unwrap();
    // The cache holds `link/planted`, and by the time that it is restored `link` leads elsewhere.
    let workflow = format!(
        "on: issues\njobs: {{a: {{runs-on: x, steps: [
        {{run: mkdir link && echo x >link/planted}},
        {{uses: actions/cache/save@v4, with: {{path: link, key: k}}}},
        {{run: rm -r link && ln -s {} link}},
        {{uses: actions/cache/restore@v4, with: {{path: link, key: k}}}}]}}}}",
        outside.display()
    );
    let hub = hub_with(&workflow, json!({}));
    run_once(&hub);
    hub.get("/repos/acme/app/actions/caches").is(200, json!({"total_count": 1}));
    assert!(!outside.join("planted").exists());
}

#[test]
fn an_events_text_reaches_a_shell_only_where_the_workflow_puts_it() {
    let folder = Folder::new();
    let branch = "a';$(touch${IFS}$MARKS/by-ghsim);`touch${IFS}$MARKS/by-ghsim`;\"";
    let title =
        format!("$(touch {}/by-ghsim) {branch} ${{{{ github.token }}}}", folder.path().display());
    let workflow = format!(
        r#"on: pull_request
run-name: ${{{{ github.event.pull_request.title }}}}
concurrency: ${{{{ github.head_ref }}}}
env: {{MARKS: {marks}, TITLE: "${{{{ github.event.pull_request.title }}}}"}}
jobs:
  a:
    name: ${{{{ github.event.pull_request.title }}}}
    runs-on: x
    steps:
      - {{uses: actions/checkout@v4, with: {{ref: "${{{{ github.head_ref }}}}"}}}}
      - {{uses: actions/cache@v4, with: {{path: .github, key: "${{{{ github.head_ref }}}}"}}}}
      - name: ${{{{ github.event.pull_request.title }}}}
        run: printf %s "$TITLE" >$MARKS/title; git branch --show-current >$MARKS/branch
      - run: echo "${{{{ github.event.pull_request.body }}}}"
"#,
        marks = json!(folder.path())
    );
    let hub = hub_with(&workflow, json!({"branches": {branch: {"files": {"a": "a"}}}}));
    let body = "$(touch $MARKS/by-the-workflow)";
    let create = ["pr", "create", "--head", branch, "--title", &title, "--body", body];
    hub.sim.step(&json!({"gh": create}).to_string()).unwrap();

    assert_eq!([folder.read("title"), folder.read("branch")], [title, format!("{branch}\n")]);
    assert_eq!(folder.sh("ls").ok(), "branch\nby-the-workflow\ntitle");
}
