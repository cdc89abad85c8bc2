//! Claude Code.

use std::io;

use serde_json::{Value, json};

use super::{
    Cli, Launch, Run, Transcript, WithoutKey, text, total,
    transcript::{Deeds, ToolNames},
};

pub(super) const CLI: Cli = Cli {
    name: "claude",
    package: "@anthropic-ai/claude-code",
    login: "run `claude auth login`, or set ANTHROPIC_API_KEY",
    skill_folders: &[".claude/skills"],
    invoke: "/{{skill}} {{prompt}}",
    scripted_model: None,
    hosts: &["api.anthropic.com", "platform.claude.com"],
    url_variables: &["ANTHROPIC_BASE_URL"],
    without_key: Some(WithoutKey {
        says: "Not logged in",
        strictly: &[],
        settings: Some(settings),
    }),
    launch,
    read,
};

const TOOLS: ToolNames = ToolNames {
    shell: ["Bash", "command"],
    read: ["Read", "file_path"],
    skill: ["Skill", "skill"],
};

/// Those that the provider hosts, such as search and cloud agents, could reach the real GitHub.
const LOCAL_TOOLS: &str =
    "Agent,Bash,Edit,Glob,Grep,Monitor,NotebookEdit,Read,Skill,TaskStop,TodoWrite,WebFetch,Write";

const COUNTS: [&str; 4] =
    ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

/// Its sandbox would cut commands off from the simulator.
fn settings() -> Value {
    json!({"sandbox": {"enabled": false}})
}

fn launch(launch: &mut Launch) -> io::Result<()> {
    launch.stdin = Some(launch.prompt);
    launch.name_model();
    // Its ten retries take three minutes, even for a login that was refused.
    let retries = if launch.scripted.is_some() { "0" } else { "5" };
    if launch.variable("CLAUDE_CODE_MAX_RETRIES").is_none() {
        launch.command.env("CLAUDE_CODE_MAX_RETRIES", retries);
    }
    let command = &mut launch.command;
    command.args(["--print", "--output-format", "stream-json", "--verbose"]);
    command.args([
        "--setting-sources",
        "project",
        "--strict-mcp-config",
        "--no-session-persistence",
    ]);
    command.arg("--settings").arg(settings().to_string());
    command.args(["--tools", LOCAL_TOOLS, "--allowedTools", LOCAL_TOOLS]);
    command.args(["--permission-mode", "dontAsk"]);
    command.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1").env("DISABLE_AUTOUPDATER", "1");
    command.env("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1").env("ENABLE_CLAUDEAI_MCP_SERVERS", "false");
    command.env_remove("CLAUDECODE");
    Ok(())
}

fn read(run: &Run) -> Transcript {
    let (mut transcript, mut deeds) = (Transcript::default(), Deeds::default());
    for event in &run.events {
        match event["type"].as_str() {
            Some("system") if event["subtype"] == "api_retry" => {
                transcript.retrying =
                    Some(format!("{} {}", event["error_status"], text(&event["error"])));
            }
            Some("assistant") if event["error"].is_null() => {
                transcript.retrying = None;
                let blocks = event["message"]["content"].as_array().into_iter().flatten();
                for block in blocks.filter(|block| block["type"] == "tool_use") {
                    deeds.add(&TOOLS, &block["name"], &block["input"]);
                }
            }
            Some("result") => {
                transcript.answer = text(&event["result"]);
                transcript.end = ending(event);
                transcript.usage =
                    json!({"usage": event["usage"], "modelUsage": event["modelUsage"]});
                transcript.tokens = total([&event["usage"]], &COUNTS);
                transcript.cost = event["total_cost_usd"].as_f64();
                let denials = event["permission_denials"].as_array().into_iter().flatten();
                transcript.denied.extend(denials.map(|denial| text(&denial["tool_name"])));
            }
            _ => {}
        }
    }
    Transcript { deeds: Some(deeds), ..transcript }
}

/// After a provider's error the `subtype` is still "success".
fn ending(result: &Value) -> Option<Result<(), String>> {
    let is_error = result["is_error"].as_bool()?;
    Some(match result["result"].as_str() {
        _ if !is_error && result["subtype"] == "success" => Ok(()),
        Some(message) => Err(message.to_owned()),
        None => Err(format!("{} {}", text(&result["subtype"]), text(&result["errors"][0]))),
    })
}
