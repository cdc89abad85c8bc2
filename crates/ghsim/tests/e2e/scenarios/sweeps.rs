use super::{each, project};
use crate::support::{Folder, Value};

const WORLD: &str =
    "world: {repos: {acme/app: {issues: [{title: Crash, comments: [First, Second]}]}}}";
const API: &str = r#"api() { curl -fsS -H "Authorization: Bearer $GH_TOKEN" https://api.github.com/repos/acme/app/issues/1/comments"$@"; }
post() { api '' -d '{"body": "Thanks"}'; }
"#;

fn bot(script: &str) -> Folder {
    let folder = project(&format!(
        "{WORLD}\nsteps: [{{run: bash -e bot.sh}}]\nexpect: {{effects: [{{body: Thanks}}], calls: [{{count: {{max: 2}}}}]}}"
    ));
    folder.write("bot.sh", format!("{API}{script}"));
    folder
}

#[track_caller]
fn sweep(folder: &Folder, status: i32) -> Vec<Value> {
    let summary: Value =
        serde_json::from_str(&folder.sh("ghsim sweep --json").exits(status).stdout).unwrap();
    summary["results"][0]["problems"].as_array().unwrap().clone()
}

#[test]
fn a_blind_retry_is_caught_with_the_line_that_repeats_it() {
    let folder = bot("post || post");
    let problems = sweep(&folder, 1);
    assert_eq!(
        each(&problems, "message"),
        [
            "after a landed write with a lost answer at issues/create-comment, issue_comment.created on acme/app#1 happened 2 times, expected 1",
            "4 faults tried, 1 caught the subject",
        ]
    );
    let line = problems[0]["details"]
        .as_array()
        .unwrap()
        .iter()
        .find_map(|detail| detail["text"].as_str()?.split_once("\nfaults"));
    let world = format!("world: {{faults{}, repos", line.unwrap().1);
    folder
        .write("a.scenario.yaml", folder.read("a.scenario.yaml").replace("world: {repos", &world));
    folder.sh("ghsim test").exits(1).says("happened 2 times");
}

#[test]
fn a_bot_that_looks_first_is_cleared_unless_it_reads_one_page() {
    let every_page = r#"for page in 1 2 3 4; do seen+=$(api "?page=$page"); done"#;
    let folder = bot(&format!("{every_page}\n[[ $seen == *Thanks* ]] || post"));
    folder.write("a.scenario.yaml", folder.read("a.scenario.yaml").replace("max: 2", "max: 5"));
    assert_eq!(each(&sweep(&folder, 0), "message"), ["17 faults tried, 0 caught the subject"]);

    let one_page = sweep(
        &bot("seen=$(api ''); [[ $seen == *Thanks* ]] || [[ $seen != *Second* ]] || post"),
        1,
    );
    assert!(each(&one_page, "message")[0].starts_with("after a page size of one"), "{one_page:#?}");
}

#[test]
fn a_swallowed_error_and_a_hang_are_caught() {
    let swallowed = sweep(&bot("post || true"), 1);
    assert_eq!(
        each(&swallowed, "message")[0],
        "after a 500 at issues/create-comment, the subject succeeds with the work undone"
    );

    let folder = bot("post || { [[ $? != 22 ]] || sleep 600; exit 1; }");
    folder.write("a.scenario.yaml", format!("timeout: 2s\n{}", folder.read("a.scenario.yaml")));
    assert!(each(&sweep(&folder, 1), "message")[0].ends_with("the subject hangs"));
}

#[test]
fn a_fault_outlives_the_scenarios_own_faults_step() {
    let folder = bot("post || true");
    folder.write(
        "a.scenario.yaml",
        folder.read("a.scenario.yaml").replace("steps: [", "steps: [{faults: []}, "),
    );
    folder.sh("ghsim sweep").exits(1).says("3 caught").says("add to step 1");
}

#[test]
fn only_a_passing_scenario_with_an_outcome_is_swept() {
    assert_eq!(each(&sweep(&bot("true"), 1), "kind"), ["unmet", "note"]);
    project("steps: [{run: ./label x}]\nexpect: {calls: [{count: 1}]}")
        .sh("ghsim sweep")
        .exits(3)
        .says("has none");
}

#[test]
fn the_second_try_has_whole_pages_again() {
    let folder = bot("seen=$(api ''); [[ $seen == *Second* ]]; [[ $seen == *Thanks* ]] || post");
    assert_eq!(each(&sweep(&folder, 0), "message"), ["8 faults tried, 0 caught the subject"]);
}

#[test]
fn a_subject_that_is_expected_to_fail_gets_its_second_try_too() {
    let folder = bot("post; exit 22");
    let scenario = folder.read("a.scenario.yaml").replace("bot.sh}", "bot.sh, exit: {min: 1}}");
    let problems = sweep(folder.write("a.scenario.yaml", scenario), 0);
    assert_eq!(each(&problems, "message"), ["4 faults tried, 0 caught the subject"]);
}

#[test]
fn a_failed_job_is_run_again() {
    let folder = project(
        r#"world:
  repos:
    acme/app:
      files:
        .github/workflows/a.yml: |
          on: issues
          permissions: {issues: write}
          jobs:
            a:
              runs-on: ubuntu-latest
              steps:
                - run: |
                    curl -fsS -H "Authorization: Bearer ${{ github.token }}" -d '{"body": "Thanks"}' "$GITHUB_API_URL/repos/acme/app/issues/1/comments"
steps: [{api: POST /repos/acme/app/issues, body: {title: Hi}}]
expect: {effects: [issue_comment.created]}"#,
    );
    let problems = sweep(&folder, 1);
    let messages = each(&problems, "message");
    assert!(messages[0].contains("lost answer") && messages[0].contains("2 times"), "{messages:?}");
    assert_eq!(messages[1], "4 faults tried, 1 caught the subject");
}

#[test]
fn a_service_gets_a_repeated_delivery_and_one_that_it_refused_or_died_of_again() {
    let folder = project(
        r#"matrix: {trouble: ["response.writeHead(500).end()", "process.exit(1)"]}
world: {repos: {acme/app: {webhooks: [{url: "http://127.0.0.1:{{port.bot}}", events: [issues]}]}}}
services: {bot: {run: exec node bot.js, ready: "{{port.bot}}", env: {TROUBLE: "{{matrix.trouble}}"}}}
steps: [{api: POST /repos/acme/app/issues, body: {title: Hi}}]
expect: {effects: [issue_comment.created]}"#,
    );
    folder.write(
        "bot.js",
        r#"const {GH_SIM_URL, GH_TOKEN, PORT, TROUBLE} = process.env;
require("http").createServer(async (request, response) => {
  const post = {method: "POST", headers: {authorization: `Bearer ${GH_TOKEN}`}, body: '{"body": "Thanks"}'};
  const answer = await fetch(`${GH_SIM_URL}/repos/acme/app/issues/1/comments`, post).catch(() => ({}));
  if (answer.ok) response.end(); else eval(TROUBLE);
}).listen(PORT, "127.0.0.1");"#,
    );
    let summary: Value =
        serde_json::from_str(&folder.sh("ghsim sweep --json").exits(1).stdout).unwrap();
    for result in summary["results"].as_array().unwrap() {
        let mut messages = each(result["problems"].as_array().unwrap(), "message");
        assert_eq!(messages.pop(), Some("5 faults tried, 2 caught the subject"), "{result:#}");
        assert!(messages.iter().all(|message| message.contains("2 times")), "{messages:?}");
        assert!(messages.iter().any(|message| message.contains("repeated delivery")));
    }
}

#[test]
fn a_subject_that_cannot_recover_is_shown_with_its_second_failure() {
    let folder = bot("mkdir ~/lock-$GH_TOKEN || exit 9; post");
    let caught = folder.sh("ghsim sweep").exits(1).says("never reaches the expected end");
    assert!(!caught.says("exited with 9").stdout.contains("exited with 22"));
}

#[test]
fn a_query_of_the_subjects_own_gets_small_pages_after_one_of_ghs_that_does_not() {
    let folder = project(
        r#"world: {repos: {acme/app: {issues: [{title: A}, {title: B}]}}}
steps:
  - run: |
      ghs=$(gh issue list --json number -q length)
      own=$(gh api graphql -q '[..|.number?|values]|length' -f query='{repository(owner: "acme", name: "app") {issues(first: 9) {nodes {number}}}}')
      test $ghs$own = 22 || ./label saw-$ghs$own
expect: {effects: []}"#,
    );
    folder.sh("ghsim sweep").exits(1).says("7 faults tried, 1 caught").says("saw-21");
}
