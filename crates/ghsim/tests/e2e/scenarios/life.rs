use super::{each, ends, evidence, project};
use crate::support::{Folder, Value, assert_has, json};

const HANG: &str = "./label early; echo started; bash -c 'sleep 600 & echo $! > pid; wait' & wait";

#[track_caller]
fn assert_gone(folder: &Folder) {
    folder.sh("test -s pid; [[ $(ps -o stat= -p $(cat pid) || true) =~ ^\\ *(Z|$) ]]").ok();
}

#[test]
fn a_subject_that_hangs_is_gone_after_its_deadline_and_its_evidence_is_there() {
    let folder = project(&format!(
        "timeout: 3s\nsteps:\n  - run: {HANG}\nexpect: {{effects: [label.created]}}"
    ));
    let result = ends(&folder, "failed", "timed out after 3s in step 1");
    assert_gone(&folder);
    assert_eq!(evidence(&folder, &result, "step-1/stdout.txt"), "started\n");
    assert_eq!(evidence(&folder, &result, "step-1/command.txt").trim(), HANG);
    assert!(evidence(&folder, &result, "calls.jsonl").contains("issues/create-label"));
    assert_eq!(
        serde_json::from_str::<Value>(&evidence(&folder, &result, "result.json")).unwrap(),
        result
    );
    assert!(
        result["versions"]["git"].is_string() && result["hashes"]["a.scenario.yaml"].is_string()
    );
    folder.sh("ghsim exec out/*/world.state -- curl -fsS https://api.github.com/repos/acme/app/labels/early").ok();
}

#[test]
fn a_run_that_is_stopped_counts_nothing_unfinished_as_passed() {
    for (signal, status, second) in [("INT", 130, "blocked"), ("KILL", 137, "not run")] {
        let folder = project("expect: {effects: []}");
        // Nothing can clean up after SIGKILL, so that subject ends when its parent does.
        let hang = if signal == "INT" {
            HANG
        } else {
            "echo $$ > pid; while kill -0 $PPID; do sleep 0.05; done"
        };
        folder.write(
            "b.scenario.yaml",
            format!("steps:\n  - run: {hang}\nexpect: {{allow: [label.created]}}"),
        );
        folder.write("c.scenario.yaml", "expect: {effects: []}");
        let script = format!(
            "set -m; TMPDIR=$HOME ghsim test -j1 --out out & until test -s pid; do kill -0 $!; sleep 0.05; done; kill -{signal} $!; wait $!"
        );
        folder.sh(&script).exits(status);
        if signal == "INT" {
            assert_gone(&folder);
        }
        let summary: Value =
            serde_json::from_str(&folder.sh("ghsim report --json out").exits(3).stdout).unwrap();
        assert_eq!(
            each(summary["results"].as_array().unwrap(), "verdict"),
            ["passed", second, "not run"]
        );
    }
}

#[test]
fn secrets_are_graded_as_they_are_and_never_shown_or_kept() {
    let folder = project(
        "world:
  tokens: {fixed: {user: octocat, value: ghp_fixedsecret}}
  users: {octocat: {}}
workspace: {}
steps: [{run: 'echo $GH_TOKEN $MY_API_KEY | tee leak >&2; echo $GH_TOKEN', as: fixed}]
expect: {output: [{not: {contains: ghp_}}, {stderr: nothing}]}",
    );
    let ran = folder.sh(
        "TMPDIR=$HOME MY_API_KEY=sk-inheritedsecret ghsim test --out out --junit out/junit.xml",
    );
    let screen = ran.exits(1).says("not {contains: ghp_}").says("*** ***").stdout;
    assert!(!screen.contains("fixedsecret") && !screen.contains("inheritedsecret"), "{screen}");
    assert_eq!(
        folder
            .sh("grep -rlE 'fixedsecret|inheritedsecret' out --exclude world.state")
            .exits(1)
            .stdout,
        ""
    );
}

#[test]
fn a_runs_folder_ignores_itself_but_never_the_users_files() {
    let folder = project("expect: {effects: []}");
    let status = folder.sh("git init -q; ghsim test >&2; ghsim test >&2; ls .ghsim/runs | wc -l; git status --porcelain").ok();
    assert_eq!(status.trim(), "2\n?? a.scenario.yaml\n?? label");
    folder.sh("ghsim test --out .; test ! -e .gitignore").ok();
}

#[test]
fn the_control_api_grades_the_time_since_the_last_expect() {
    let script = r#"
coproc ghsim serve --json --until-stdin-closes
read -r ready <&"${COPROC[0]}"
READY=$ready node client.js
kill $COPROC_PID"#;
    let folder = project("");
    folder.write(
        "client.js",
        r#"const {url, control_key, env} = JSON.parse(process.env.READY);
const post = (path, key, body) =>
  fetch(url + path, {method: "POST", headers: {authorization: `Bearer ${key}`}, body: JSON.stringify(body)});
const label = (name) => post("/repos/acme/app/labels", env.GH_TOKEN, {name});
const expect = async (block) => (await post("/_sim/expect", control_key, block)).json();
(async () => {
  const answers = [];
  await label("a");
  answers.push(await expect({effects: [{label: "a"}]}));
  await label("b");
  answers.push(await expect({effects: []}), await expect({efects: []}), await expect({output: "x"}));
  await post("/_sim/reset", control_key);
  await label("c");
  answers.push(await expect({effects: [{label: "c"}]}));
  console.log(JSON.stringify(answers));
})();"#,
    );
    assert_has(
        &folder.sh(script).json(),
        &json!([
            {"verdict": "passed"},
            {"verdict": "failed", "reason": "unexpected effect: label.created on acme/app"},
            {"message": "request:1: unknown key `efects`; did you mean `effects`?"},
            {"message": "request:1: `output` needs a subject that ghsim runs; use it in a scenario, with `ghsim test`"},
            {"verdict": "passed"},
        ]),
    );
}
