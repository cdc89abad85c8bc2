//! `agent` steps and the scripted model. Small scripts stand in for the agents here;
//! `scripts/test-agents` runs the real CLIs.

use serde_json::json;

use crate::scenarios::{each, ends, evidence, fails, passes, project, results};
use crate::support::Folder;

const SKILL: &str = "---\nname: tidy\ndescription: Tidy up.\n---\nTidy up.\n";

/// A project whose harness `mine` is this script, with these further keys.
fn with_agent(keys: &str, script: &str, scenario: &str) -> Folder {
    let folder = project(scenario);
    let config =
        format!("harness: mine\nharnesses: {{mine: {{command: [bash, ./agent], {keys}}}}}");
    folder.write("ghsim.yaml", config).write("agent", script).write("tidy/SKILL.md", SKILL);
    folder
}

const IDLE: &str = "steps: [{agent: Work}]\nexpect: {effects: []}";

#[test]
fn any_command_is_an_agent_and_its_word_alone_does_not_pass() {
    let scenario =
        "steps: [{agent: Add a label}]\nexpect: {effects: [label.created], output: Done}";
    let work = r#"[ "$(cat)" = "Add a label" ] && [ -z "$GH_SIM_TOKEN_OCTOCAT" ] && "${0%/*}/label" new && echo Done"#;
    let folder = with_agent("", work, scenario);
    let result = ends(&folder, "passed", "");
    assert_eq!(result["harness"], "mine");
    assert_eq!(evidence(&folder, &result, "step-1/prompt.txt"), "Add a label\n");
    ends(folder.write("agent", "echo Done"), "failed", "missing effect");
    ends(folder.write("agent", "echo Done; exit 4"), "blocked", "mine exited with 4");
}

#[test]
fn events_of_a_command_tell_its_commands_skills_and_success() {
    let events =
        "events: {success: .done, answer: .said, command: .ran, error: .error, usage: .usage}";
    let scenario = "
steps: [{agent: {prompt: Work, skills: [tidy]}}]
expect:
  output: Bye
  agent: {skills_read: [tidy], commands: {contains: {matches: ^cat}}}";
    let ran =
        r#"echo '{"ran": "cat .agents/skills/*/SKILL.md"}'; echo '{"said": "Bye", "usage": 7}'"#;
    let folder = with_agent(events, &format!(r#"{ran}; echo '{{"done": true}}'"#), scenario);
    assert_eq!(ends(&folder, "passed", "")["agents"][0]["usage"], 7);
    ends(folder.write("agent", r#"echo '{"done": true, "said": "Bye"}'"#), "failed", "`commands`");
    ends(folder.write("agent", ran), "blocked", "without a terminal event");
    ends(folder.write("agent", r#"echo '{"error": "HTTP 401"}'"#), "blocked", "could not log in");
    ends(&with_agent("", "echo Bye", scenario), "blocked", "does not tell its `commands`");
}

#[test]
fn a_cli_that_did_not_work_blocks_though_it_exits_with_0() {
    let claude = |rest: &str| format!(r#"{{"type": "result", "subtype": "success", {rest}}}"#);
    for (like, event, reason) in [
        ("claude", claude(r#""is_error": true, "result": "Not logged in""#), "could not log in"),
        (
            "claude",
            claude(r#""is_error": false, "permission_denials": [{"tool_name": "Bash"}]"#),
            "denied the tool `Bash`",
        ),
        ("codex", r#"{"type": "turn.failed", "error": {"message": "status: 429"}}"#.into(), "429"),
        (
            "gemini",
            r#"{"type": "result", "status": "error", "error": {"message": "Busy"}}"#.into(),
            "Busy",
        ),
        ("copilot", r#"{"type": "finished"}"#.into(), "without a terminal event"),
    ] {
        ends(
            &with_agent(&format!("like: {like}"), &format!("echo '{event}'"), IDLE),
            "blocked",
            reason,
        );
    }
}

#[test]
fn a_deadline_blocks_only_if_the_provider_was_failing() {
    let retry = r#"{"type": "error", "message": "Reconnecting: 529"}"#;
    let item = r#"{"type": "item.completed", "item": {"type": "agent_message", "text": "Hm"}}"#;
    for (events, verdict, reason) in [
        (retry.to_owned(), "blocked", "provider's errors"),
        (format!("{retry}\n{item}"), "failed", "timed out"),
    ] {
        let script = format!("[ $1 = --version ] && exit; echo '{events}'; sleep 60");
        let folder = with_agent("like: codex", &script, &format!("timeout: 3s\n{IDLE}"));
        let result = ends(&folder, verdict, reason);
        assert!(evidence(&folder, &result, "step-1/events.jsonl").contains("529"));
    }
}

#[test]
fn a_missing_cli_blocks_with_the_cure() {
    let folder = project(IDLE);
    folder.write("ghsim.yaml", "harness: codex\nharnesses: {codex: {command: no-such-codex}}");
    ends(&folder, "blocked", "`no-such-codex` is not installed");
    let doctor = folder.sh("ghsim doctor --harness codex").exits(3).stdout;
    assert!(doctor.contains("missing  codex") && doctor.contains("ok       git"), "{doctor}");
}

#[test]
fn flags_choose_harnesses_and_models() {
    let folder = project(
        "steps: [{agent: {harness: claude, prompt: Hi}}]\nexpect: {output: {contains: Hi}}",
    );
    let echo = r#"{command: [echo, "{{prompt}}"], model_args: ["{{model}}"]}"#;
    folder.write("ghsim.yaml", format!("harnesses: {{one: {echo}, two: {echo}}}"));
    let both = results(&folder, "--harness one,two --model two=big --model small", 0);
    assert_eq!(each(&both, "harness"), ["one", "two"]);
    assert_eq!(each(both.iter().map(|result| &result["agents"][0]), "model"), ["small", "big"]);
    assert_eq!(evidence(&folder, &both[1], "output.txt"), "Hi big\n");
    assert!(both[1]["repeat"].as_str().unwrap().contains("--harness two --model two=big"));
    folder.sh("ghsim test --harness cladue").exits(2).says("did you mean `claude`?");
}

#[test]
fn skills_join_those_of_the_workspace_and_replace_none() {
    let scenario = "
workspace: {from: start}
steps: [{agent: {skills: [tidy], invoke: tidy, prompt: Now}}]
expect: {files: {changed: []}, output: \"/tidy Now old tidy\"}";
    let script = "echo $(cat) $(ls .my/skills) $(git status --porcelain)";
    let folder =
        with_agent(r#"skills: .my/skills, invoke: "/{{skill}} {{prompt}}""#, script, scenario);
    let result = ends(folder.write("start/.my/skills/old/SKILL.md", "Old"), "passed", "");
    assert_eq!(result["hashes"]["skill tidy"].as_str().unwrap().len(), 64);
    folder.write("start/.my/skills/tidy/SKILL.md", "Mine").sh("ghsim test").exits(2);
    assert_eq!(folder.read("start/.my/skills/tidy/SKILL.md"), "Mine");
}

#[test]
fn only_a_real_model_gets_the_users_home_and_the_providers_hosts() {
    let script = r#"[ $1 = --version ] && exit
curl -s https://api.anthropic.com/v1/models -o /dev/null; curl -s https://elsewhere.invalid
echo "{\"type\": \"result\", \"subtype\": \"success\", \"is_error\": false, \"result\": \"$ANTHROPIC_API_KEY $(cat ~/login)\"}""#;
    let inner = |said: &str, call: &str| {
        let calls = format!("[{call}, {{via: network, host: elsewhere.invalid, allowed: false}}]");
        format!("model: []\nsteps: [{{agent: Hi}}]\nexpect: {{output: '{said}', calls: {calls}}}")
    };
    // An outer world stands in for the network.
    let outer = "
steps:
  - run: echo session > ~/login; ghsim test scripted.yaml >&2
    env: {ANTHROPIC_API_KEY: own}
  - run: ghsim test real.yaml --real-model >&2
    env: {ANTHROPIC_API_KEY: own}
expect: {calls: [{via: network, host: api.anthropic.com, count: 1}]}";
    let folder = with_agent("like: claude", script, outer);
    folder.write("scripted.yaml", inner("scripted", "{via: model, status: 404}"));
    folder.write(
        "real.yaml",
        inner("own session", "{via: network, host: api.anthropic.com, allowed: true}"),
    );
    ends(&folder, "passed", "");
}

#[test]
fn copilots_real_token_goes_only_where_inference_needs_it() {
    let script = r#"[ $1 = --version ] && exit
[ -z "$COPILOT_GITHUB_TOKEN" ] || exit 9
for url in api.github.com/{copilot_internal/user,user} api.githubcopilot.com/{chat/completions,mcp}; do
  curl -s -o /dev/null -H "Authorization: Bearer $GH_TOKEN" "https://$url"
done
echo '{"type": "result", "exitCode": 0}'"#;
    // An outer world stands in for GitHub.
    let outer = "
world: {users: {alice: {}}}
steps: [{run: COPILOT_GITHUB_TOKEN=$GH_TOKEN ghsim test inner.yaml >&2}]
expect:
  calls:
    - {path: /copilot_internal/user, actor: alice}
    - {count: 1}
    - {via: network, host: api.githubcopilot.com, count: 1}";
    let inner =
        "steps: [{agent: Hi}]\nexpect: {calls: [{path: /user, actor: octocat, status: 200}]}";
    ends(with_agent("like: copilot", script, outer).write("inner.yaml", inner), "passed", "");
}

/// Defines `ask TEXT`, which prints the model's answer or its error.
const ASK: &str = r#"ask() { curl -s "${URL:-$OPENAI_BASE_URL}/chat/completions" -d "{\"model\": \"m\", \"messages\": [{\"role\": \"user\", \"content\": \"$1\"}]}" | python3 -c 'import json, sys; r = json.load(sys.stdin); print(r["error"]["message"] if "error" in r else r["choices"][0]["message"]["content"])'; }"#;

fn asking(model: &str, script: &str, expect: &str) -> String {
    format!(
        "model: {model}\nsteps: [{{run: {}}}]\nexpect: {expect}",
        json!(format!("{ASK}; {script}"))
    )
}

#[test]
fn replies_come_in_order_and_one_whose_condition_holds_comes_first() {
    passes(&asking(
        "[{say: one, times: 2}, {status: 429, message: Slow}, {say: {a: 1}}, {when: {contains: Farsi}, say: Salam, times: any}]",
        "for text in Farsi a b Farsi c d; do ask $text; done",
        r#"{output: "Salam\none\none\nSalam\nSlow\n{\"a\":1}", calls: [{via: model, op: chat, model: m, count: 6}, {via: model, status: 429, prompt: c}, {count: 0}]}"#,
    ));
}

#[test]
fn the_model_answers_at_a_providers_own_host() {
    let expect = "{output: Hello, calls: [{via: model, host: api.openai.com}]}";
    passes(&asking("[{say: Hello}]", "URL=https://api.openai.com/v1 ask Hi", expect));
}

#[test]
fn a_final_error_repeats_and_a_request_beyond_the_script_fails() {
    passes(&asking("[{status: 500, message: Down}]", "ask a; ask b", r#"{output: "Down\nDown"}"#));
    fails(&asking("[{say: Hi}]", "ask a; ask b", "{effects: []}"), "no reply left");
    fails(&asking("[{shell: ls}]", "ask a", "{effects: []}"), "needs a shell");
}

#[test]
fn a_bad_agent_step_script_or_config_is_named_with_its_line() {
    let claude = "steps: [{agent: {harness: claude, prompt: Hi";
    for (line, said) in [
        ("steps: [{agent: Hi}]", "names no harness"),
        ("steps: [{agent: {harness: codx, prompt: Hi}}]", "did you mean `codex`?"),
        ("steps: [{agent: {harness: claude}}]", "needs a `prompt`"),
        (&format!("{claude}, skills: [.]}}}}]"), "no SKILL.md"),
        (
            &format!(
                "{claude}}}}}, {{expect: {{agent: {{commands: {{not: {{matches: rm}}}}}}}}}}]"
            ),
            "against a list",
        ),
        ("steps: [{expect: {agent: {skills_read: []}}}]", "no `agent` step"),
        ("model: [{times: 2}]", "a reply needs"),
        ("model: [{say: Hi, times: all}]", "or `any`"),
        ("model: [{status: 200}]", "from 400 to 599"),
    ] {
        let folder = project(&format!("expect: {{effects: []}}\n{line}"));
        folder.sh("ghsim test").exits(2).says("a.scenario.yaml:2").says(said);
    }
    for (entry, said) in [
        ("{}", "needs a `command`"),
        ("{like: cladue}", "`claude`?"),
        ("{comand: x}", "`command`?"),
    ] {
        let folder = project(IDLE);
        folder.write("ghsim.yaml", format!("harness: mine\nharnesses: {{mine: {entry}}}"));
        folder.sh("ghsim test").exits(2).says("ghsim.yaml:2").says(said);
    }
    assert!(Folder::new().sh("ghsim schema config").json()["properties"]["harnesses"].is_object());
}

#[test]
fn a_command_counts_once_even_if_codex_leaves_it_running() {
    let event = |stage: &str, id: &str| {
        let item =
            json!({"id": id, "type": "command_execution", "command": format!("bash -c {id}")});
        format!("echo '{}'\n", json!({"type": format!("item.{stage}"), "item": item}))
    };
    let script = [event("started", "a"), event("completed", "a"), event("started", "b")].concat()
        + r#"echo '{"type": "turn.completed"}'"#;
    let scenario = "steps: [{agent: Work}]\nexpect: {agent: {commands: [a, b]}}";
    ends(&with_agent("like: codex", &script, scenario), "passed", "");
}

#[test]
fn the_cost_that_claude_reports_is_kept_only_for_a_real_model() {
    let script = r#"echo '{"type": "result", "subtype": "success", "is_error": false, "total_cost_usd": 0.5}'"#;
    for (model, cost) in [("", json!(0.5)), ("model: []\n", json!(null))] {
        let folder = with_agent("like: claude", script, &format!("{model}{IDLE}"));
        assert_eq!(ends(&folder, "passed", "")["agents"][0]["cost"], cost);
    }
}

#[test]
fn codex_gets_its_settings_in_a_home_of_its_own_which_shares_the_login() {
    let script = r#"[ $1 = --version ] && exit; set -e
[[ $* != *--config* && $(cat $CODEX_HOME/auth.json) = dummy ]]
grep -q allow_login_shell $CODEX_HOME/config.toml
echo '{"type": "turn.completed"}'"#;
    let folder = with_agent("like: codex", script, IDLE);
    let prepare = "mkdir own; echo dummy > own/auth.json; echo mine > own/config.toml";
    folder.sh(&format!("{prepare}; CODEX_HOME=$PWD/own TMPDIR=$HOME ghsim test")).exits(0);
    assert_eq!(folder.read("own/config.toml"), "mine\n");
}
