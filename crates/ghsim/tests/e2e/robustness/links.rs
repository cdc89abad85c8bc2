//! A repository's links and odd trees lead none of ghsim's own file work out of a job's folders.

use crate::support::{Folder, Hub, Value, json};

/// Runs the steps after a checkout whose `out` is a link to the folder.
fn run_beside(outside: &Folder, steps: &str) -> (Hub, Value) {
    let workflow = format!(
        "on: issues\njobs: {{a: {{runs-on: x, steps: [{{uses: actions/checkout@v4}}, {steps}]}}}}"
    );
    let files = json!({".github/workflows/a.yml": workflow, "file": "x", "out": {"symlink": outside.path()}});
    run(json!({"acme/app": {"files": files}}))
}

/// Gives the conclusion of the one run that an issue starts.
fn run(repos: Value) -> (Hub, Value) {
    let hub = Hub::new(&json!({"repos": repos}).to_string());
    hub.sim.step("{api: POST /repos/acme/app/issues, body: {title: a}}").unwrap();
    let mut runs = hub.get("/repos/acme/app/actions/runs").ok();
    (hub, runs["workflow_runs"][0]["conclusion"].take())
}

#[test]
fn a_checkout_empties_no_folder_behind_a_link() {
    let outside = Folder::new();
    outside.write("docs/mine", "kept");
    let (hub, _) = run_beside(&outside, "{uses: actions/checkout@v4, with: {path: out/docs}}");
    assert!(hub.take_unsupported()[0].contains("checking out to out/docs"));
    assert_eq!(outside.read("docs/mine"), "kept");
}

#[test]
fn an_upload_takes_no_folder_behind_a_link() {
    let outside = Folder::new();
    outside.write("mine", "private");
    let steps = r#"{uses: actions/upload-artifact@v4, with: {name: a, path: ".\n!out"}},
        {uses: actions/upload-artifact@v4, with: {name: b, path: .}}"#;
    let (hub, _) = run_beside(&outside, steps);
    assert!(hub.take_unsupported()[0].contains("following the link out "));
    assert_eq!(hub.sh("gh run download -R acme/app && find . -type f").ok(), "./a/file");
}

#[test]
fn an_artifact_that_is_named_as_a_link_does_not_land_behind_it() {
    let outside = Folder::new();
    let steps = "{uses: actions/upload-artifact@v4, with: {name: out, path: file}},
        {uses: actions/download-artifact@v4}";
    let (hub, conclusion) = run_beside(&outside, steps);
    hub.get("/repos/acme/app/actions/artifacts").is(200, json!({"total_count": 1}));
    assert_eq!((conclusion, outside.sh("ls").ok()), (json!("failure"), String::new()));
}

#[test]
fn a_local_action_is_in_the_workspace_whatever_its_slashes() {
    let outside = Folder::new();
    outside.write("action.yml", "runs: {using: composite, steps: [{run: 'true', shell: sh}]}");
    let step = json!({"uses": format!("./{}", outside.path().display())});
    assert_eq!(run_beside(&outside, &step.to_string()).1, "failure");
}

#[test]
fn an_actions_tree_writes_nothing_through_its_own_link() {
    let folder = Folder::new();
    // No push can bring a name with a slash in it, but a history on disk can hold one.
    let script = r#"mkdir outside; git init -q -b main action; cd action
        link=$(printf %s "$PWD/../outside" | git hash-object -w --stdin)
        file=$(echo x | git hash-object -w --stdin)
        raw() { printf "$(sed 's/../\\x&/g' <<<$1)"; }
        tree=$({ printf '120000 a\0'; raw $link; printf '100644 a/planted\0'; raw $file; } |
            git hash-object -w -t tree --literally --stdin)
        git update-ref HEAD $(git -c user.name=a -c user.email=a@example.com commit-tree -m a $tree)"#;
    folder.sh(script).ok();
    let workflow = "on: issues\njobs: {a: {runs-on: x, steps: [{uses: acme/action@main}]}}";
    let (_, conclusion) = run(json!({
        "acme/app": {"files": {".github/workflows/a.yml": workflow}},
        "acme/action": {"files": {"git": folder.path().join("action")}},
    }));
    assert_eq!((conclusion, folder.sh("ls outside").ok()), (json!("failure"), String::new()));
}
