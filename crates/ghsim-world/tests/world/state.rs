use std::fs;

use ghsim_world::Seed;

use crate::support::{file, folder, load, open};

const WORLD: &str = "
users: [alice, bob]
tokens: {pat: {scopes: [repo]}}
network: {allow: [example.com]}
actions: {run: [a.yml], steps: {Deploy: {stub: {outputs: {url: 007}}}}}
faults:
  - match: {effect: pull_request.closed}
    status: 405
    before:
      - push: {files: {a: {from: note.txt}, b: null}}
      - check: {name: test, status: queued, log: {from: note.txt}}
      - status: {pull: 2, state: error}
      - {api: POST /repos/acme/app/issues, body: {title: Hi}, as: bob}
      - {gh: [issue, list]}
      - advance: 90m
      - faults: [{match: gh pr merge -t 'a b', exit: 1}]
repos:
  acme/app:
    secrets: {PAT: {token: pat}, REAL: {env: HOME}}
    issues: [{labels: [bug], comments: [Hello]}]
    pulls: [{checks: {test: failure}, statuses: {legacy: pending}, files: {b.txt: b}}]
";

fn saved() -> (tempfile::TempDir, Vec<u8>) {
    let dir = folder(&[("world.yaml", WORLD), ("note.txt", "A note")]);
    open(&dir, "world.yaml").save(&dir.path().join("state.json")).unwrap();
    let bytes = fs::read(dir.path().join("state.json")).unwrap();
    (dir, bytes)
}

#[test]
fn a_state_file_holds_a_world_whole_and_needs_no_other_file() {
    let (dir, bytes) = saved();
    fs::remove_file(dir.path().join("note.txt")).unwrap();
    let seed = open(&dir, "state.json");
    assert_eq!(String::from_utf8(seed.to_state().unwrap()), String::from_utf8(bytes.clone()));
    assert_eq!(file(&seed, "patch-2", "b.txt").unwrap(), "b");

    let pretty =
        serde_json::to_string_pretty(&serde_json::from_slice::<serde_json::Value>(&bytes).unwrap())
            .unwrap();
    assert_eq!(load(&format!("\u{feff}{pretty}")).to_state().unwrap(), bytes);
}

#[test]
fn a_secret_from_the_environment_is_saved_by_name() {
    let (dir, bytes) = saved();
    assert_eq!(open(&dir, "state.json").env_secrets(), ["HOME"]);
    assert!(String::from_utf8(bytes).unwrap().contains(r#"{"env":"HOME"}"#));
}

#[test]
fn a_cut_foreign_or_newer_file_is_refused_by_name() {
    let (_dir, bytes) = saved();
    let refusal =
        |bytes: &[u8]| Seed::from_bytes("state.json", bytes).map(drop).unwrap_err().to_string();
    for length in (1..40).chain((40..bytes.len() - 1).step_by(97)) {
        let said = refusal(&bytes[..length]);
        assert!(said.starts_with("state.json: the state file is cut short"), "{length}: {said}");
    }
    assert!(refusal(b"").starts_with("state.json: the file is empty"));
    assert!(refusal(br#"{"schema": "ghsim-state/2"}"#).contains("version 2, which is newer"));
    assert!(refusal(br#"{"schema": "ghsim-summary/1"}"#).contains("not a world or a state file"));
    assert!(refusal(br#"{"schema": "ghsim-state/1", "world": 1}"#).contains("damaged"));
    assert!(refusal(b"PK\x03\x04\0\0\xff").starts_with("state.json: the file is not text"));
}

#[test]
fn only_a_state_file_is_overwritten() {
    let (dir, _) = saved();
    let seed = Seed::open(None).unwrap();
    seed.save(&dir.path().join("state.json")).unwrap();
    assert!(
        seed.save(&dir.path().join("world.yaml"))
            .unwrap_err()
            .message()
            .contains("not overwritten")
    );
    assert_eq!(fs::read_to_string(dir.path().join("world.yaml")).unwrap(), WORLD);
    assert_eq!(open(&dir, "state.json").setup.viewer, "octocat");
}

#[test]
fn a_world_does_not_differ_from_its_state_file() {
    let (dir, _) = saved();
    let [world, state] =
        Seed::open_pair([&dir.path().join("world.yaml"), &dir.path().join("state.json")]).unwrap();
    assert_eq!(world.diff(&state), []);
}

#[test]
fn a_diff_names_what_changed_and_misses_no_detail() {
    let world = |issue: &str| {
        load(&format!("{{now: 2026-10-07, repos: {{acme/app: {{issues: [{issue}]}}}}}}"))
    };
    let found = |a, b| serde_json::json!(world(a).diff(&world(b)));
    assert_eq!(
        found("{comments: [a]}", "{comments: [a, a], state: closed}"),
        serde_json::json!([
            {"path": ["repos", "acme/app", "issues", "1", "state"], "before": "open", "after": "closed"},
            {"path": ["repos", "acme/app", "issues", "1", "comments"], "after": "octocat: a"},
        ])
    );
    assert_eq!(
        found("{}", "{reactions: [eyes]}"),
        serde_json::json!([{"path": ["repos", "acme/app", "issues"]}])
    );
}

#[test]
fn pull_requests_are_found_by_their_branches_in_a_state_file_too() {
    let (dir, _) = saved();
    let world = open(&dir, "state.json").world;
    let from_branch = world.pulls_from(world.repo_named("acme/app").unwrap().id, "patch-2");
    assert_eq!(from_branch.map(|(_, pull)| pull.number).collect::<Vec<_>>(), [2]);
}
