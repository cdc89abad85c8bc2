use super::{LABELS, calls};
use crate::support::{Folder, Hub, assert_has, json};

#[test]
fn each_door_has_its_line() {
    let hub = Hub::new("");
    hub.sh("gh label create new -c ff0000
        echo '{viewer{login}}' | gh api graphql -F query=@-
        git ls-remote https://github.com/acme/app")
        .ok();
    hub.get("/repos/acme/app/labels/none?page=2").status(404);
    let expected = json!([
        {"seq": 1, "via": "rest", "op": "issues/create-label", "actor": "octocat", "host": "api.github.com",
         "method": "POST", "path": LABELS, "status": 201, "request": {"name": "new"}, "by_gh": true,
         "effects": [{"event": "label.created", "label": "new", "actor": "octocat", "repo": "acme/app"}], "findings": []},
        {"seq": 2, "via": "gh", "argv": ["label", "create", "new", "-c", "ff0000"], "exit": 0},
        {"via": "graphql", "op": "query.viewer", "request": {"query": "{viewer{login}}\n"}},
        {"via": "gh", "stdin": "{viewer{login}}\n"},
        {"via": "git", "op": "git/fetch", "host": "github.com"},
        {"via": "git", "op": "git/fetch"},
        {"via": "rest", "status": 404, "error": "Not Found", "query": {"page": "2"}},
    ]);
    assert_has(&calls(&hub), &expected);
    assert!(!hub.sim.calls().unwrap()[2].by_gh);
}

#[test]
fn no_credential_reaches_the_log() {
    let hub = Hub::new(
        "tokens: {fixed: {user: octocat, scopes: [repo], value: open-sesame}}\nrepos: {acme/app: {}}",
    );
    let foreign = format!("ghp_{}", "x".repeat(36));
    hub.sh(&format!(
        r#"gh api repos/acme/app/labels -f name=a -f "description=$GH_TOKEN" -H "Authorization: token open-sesame"
        echo "{{\"name\": \"open-sesame\", \"secret\": \"hunter2\", \"x\": [\"{foreign}\"]}}" | gh api repos/acme/app/labels --input - || true
        curl -s "https://api.github.com/users/$GH_TOKEN?access_token=hunter3&$GH_TOKEN"
        gh secret set KEY --body hunter4 --no-such-flag || true
        gh api user -H 'Authorization: Bearer hunter5' -H 'X-Copy: eyJhunter.eyJhunter.hunter' || true
        gh api repos/acme/app/hooks -f 'config[url]=https://u:hunter6@hooks.test' --field='config[secret]=hunter7'
        git ls-remote "https://x:$GH_TOKEN@github.com/acme/app""#
    ))
    .ok();
    let mut log = calls(&hub);
    // What a command reads from stdin is text, in which only known forms can be told.
    let stdin = log[3]["stdin"].take();
    assert!(stdin.as_str().unwrap().contains("[credential fixed]"));
    let log = log.to_string();
    for secret in [hub.sim.token("octocat").unwrap(), "open-sesame", "hunter", &foreign] {
        assert!(!log.contains(secret), "{secret} in {log}");
    }
    assert!(log.contains("description=[credential octocat]"), "{log}");
}

#[test]
fn a_long_log_is_read_back_whole_and_in_order() {
    let hub = Hub::new("rate_limits: off\nrepos: {acme/app: {}}");
    hub.post(LABELS, json!({"name": "first", "colour": "x"})).ok();
    let first = hub.sim.calls().unwrap().remove(0);
    for _ in 1..4200 {
        hub.get("/nothing").status(404);
    }
    let calls = hub.sim.calls().unwrap();
    assert!(calls.iter().map(|call| call.seq).eq(1..=4200));
    assert_eq!(calls[0], first);
}

#[test]
fn a_secret_from_the_environment_is_logged_by_its_name() {
    let folder = Folder::new();
    folder.write("w.yaml", "repos: {acme/app: {secrets: {KEY: {env: REAL_KEY}}}}");
    folder.sh("REAL_KEY=correct-horse ghsim exec w.yaml --log log -- gh label create a -d correct-horse").ok();
    let log = folder.read("log");
    assert!(log.contains("[credential REAL_KEY]") && !log.contains("correct-horse"), "{log}");
}
