//! Gemini CLI.

use std::{fs, io, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{
    BY_PATH, Cli, Launch, Run, Transcript, WithoutKey, text, total,
    transcript::{Deeds, ToolNames},
};

pub(super) const CLI: Cli = Cli {
    name: "gemini",
    package: "@google/gemini-cli",
    login: "run `gemini` and sign in, or set GEMINI_API_KEY",
    skill_folders: &[".agents/skills", ".gemini/skills"],
    invoke: BY_PATH,
    // Without one it first asks another model, which to choose.
    scripted_model: Some("gemini-2.5-pro"),
    hosts: &[
        "generativelanguage.googleapis.com",
        "cloudcode-pa.googleapis.com",
        "oauth2.googleapis.com",
        "www.googleapis.com",
    ],
    url_variables: &["GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"],
    without_key: Some(WithoutKey {
        says: "Please set an Auth method",
        strictly: &[],
        settings: Some(settings),
    }),
    launch,
    read,
};

const TOOLS: ToolNames = ToolNames {
    shell: ["run_shell_command", "command"],
    read: ["read_file", "file_path"],
    skill: ["activate_skill", "name"],
};

/// The provider would run both tools, and reach the real GitHub.
const POLICY: &str = r#"[[rule]]
toolName = ["google_web_search", "web_fetch"]
decision = "deny"
priority = 999
"#;

fn settings() -> Value {
    json!({
        "general": {"enableAutoUpdate": false, "maxAttempts": 1},
        "privacy": {"usageStatisticsEnabled": false},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    })
}

fn launch(launch: &mut Launch) -> io::Result<()> {
    log_git_in(launch);
    if let Some(home) = launch.variable("HOME").filter(|_| launch.scripted.is_some()) {
        write_new(&Path::new(&home).join(".gemini/settings.json"), &settings().to_string())?;
    }
    let policy = launch.scratch.join("policy.toml");
    fs::write(&policy, POLICY)?;
    launch.name_model();
    let command = &mut launch.command;
    // These tell it that it runs under Actions, where it keeps tokens and routes from commands.
    command.env_remove("GITHUB_SHA").env_remove("SURFACE").env("GEMINI_TELEMETRY_ENABLED", "false");
    command.arg("--policy").arg(policy).arg("--sandbox=false");
    command.args(["--output-format", "stream-json", "--skip-trust", "--approval-mode", "yolo"]);
    command.args(["--extensions", "none", "--allowed-mcp-server-names", "none"]);
    command.arg(format!("--prompt={}", launch.prompt));
    Ok(())
}

/// The home is fresh, unless the step has set one whose settings are not ours to replace.
fn write_new(file: &Path, text: &str) -> io::Result<()> {
    file.parent().into_iter().try_for_each(fs::create_dir_all)?;
    if file.exists() { Ok(()) } else { fs::write(file, text) }
}

/// It blanks git's credential helpers for commands, so the token goes in a header.
fn log_git_in(launch: &mut Launch) {
    let Some(token) = launch.variable("GH_TOKEN") else { return };
    let login = BASE64_STANDARD.encode(format!("x-access-token:{token}"));
    let count =
        launch.variable("GIT_CONFIG_COUNT").and_then(|count| count.parse().ok()).unwrap_or(0u32);
    launch.command.envs([
        (format!("GIT_CONFIG_KEY_{count}"), "http.https://github.com/.extraHeader".to_owned()),
        (format!("GIT_CONFIG_VALUE_{count}"), format!("Authorization: Basic {login}")),
        ("GIT_CONFIG_COUNT".to_owned(), (count + 1).to_string()),
    ]);
}

fn read(run: &Run) -> Transcript {
    let (mut transcript, mut deeds) = (Transcript::default(), Deeds::default());
    for event in &run.events {
        match event["type"].as_str() {
            Some("message") if event["role"] == "assistant" => {
                transcript.answer += &text(&event["content"]);
            }
            Some("tool_use") => {
                transcript.answer.clear();
                deeds.add(&TOOLS, &event["tool_name"], &event["parameters"]);
            }
            Some("tool_result") if event["error"]["type"] == "policy_violation" => {
                transcript.denied.extend(deeds.tools.last().cloned());
            }
            Some("result") => {
                transcript.usage = event["stats"].clone();
                transcript.tokens = total([&event["stats"]], &["total_tokens"]);
                transcript.end = event["status"].as_str().map(|status| match status {
                    "success" => Ok(()),
                    _ => Err(text(&event["error"]["message"])),
                });
            }
            _ => {}
        }
    }
    // It prints no event while it retries.
    let mut complaints = run.printed.stderr.lines().rev();
    let retry = complaints.find(|line| line.starts_with("Attempt ") && line.contains(" failed"));
    let is_in_tool = run.events.last().is_some_and(|event| event["type"] == "tool_use");
    Transcript {
        deeds: Some(deeds),
        retrying: retry.filter(|_| !is_in_tool).map(str::to_owned),
        ..transcript
    }
}
