//! GitHub Copilot CLI.

use std::{fs, io};

use serde_json::{Value, json};

use super::{
    BY_PATH, Cli, Launch, Run, Transcript, WithoutKey, text, total,
    transcript::{Deeds, ToolNames},
};
use crate::model::KEY;

pub(super) const CLI: Cli = Cli {
    name: "copilot",
    package: "@github/copilot",
    login: "set COPILOT_GITHUB_TOKEN, or COPILOT_PROVIDER_BASE_URL for a provider of your own",
    skill_folders: &[".agents/skills", ".github/skills", ".claude/skills"],
    invoke: BY_PATH,
    scripted_model: Some("gpt-4.1"),
    hosts: &[],
    url_variables: &["COPILOT_PROVIDER_BASE_URL"],
    without_key: Some(WithoutKey {
        says: "No authentication information found",
        strictly: &[],
        settings: None,
    }),
    launch,
    read,
};

const TOOLS: ToolNames =
    ToolNames { shell: ["bash", "command"], read: ["view", "path"], skill: ["skill", "skill"] };
const USAGE_FILE: &str = "usage.json";

fn launch(launch: &mut Launch) -> io::Result<()> {
    launch.name_model();
    if let Some(url) = launch.scripted {
        launch.command.env("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1"));
        launch.command.env("COPILOT_PROVIDER_API_KEY", KEY);
    }
    // Or it would take the world's token for its login, and fill the call log with its own requests.
    if launch.variable("COPILOT_PROVIDER_BASE_URL").is_some() {
        launch.command.env("COPILOT_OFFLINE", "true");
    }
    let command = &mut launch.command;
    // Its login comes from variables, so all that its own folder would add is personal settings.
    command.env("COPILOT_HOME", launch.scratch.join("home"));
    command.args(["--output-format", "json", "--allow-all", "--trust-folder", "--no-ask-user"]);
    command.args(["--no-auto-update", "--disable-client-telemetry", "--no-remote-export"]);
    // Its GitHub MCP server is hosted, and would act on the real GitHub.
    command.arg("--disable-builtin-mcps");
    command.arg("--usage-output-file").arg(launch.scratch.join(USAGE_FILE));
    command.arg(format!("--prompt={}", launch.prompt));
    Ok(())
}

fn read(run: &Run) -> Transcript {
    let (mut transcript, mut deeds) = (Transcript::default(), Deeds::default());
    for event in &run.events {
        let data = &event["data"];
        match event["type"].as_str() {
            Some("assistant.message") => {
                (transcript.answer, transcript.retrying) = (text(&data["content"]), None);
            }
            Some("tool.execution_start") => {
                deeds.add(&TOOLS, &data["toolName"], &data["arguments"])
            }
            Some("tool.execution_complete") if data["error"]["code"] == "denied" => {
                transcript.denied.extend(deeds.tools.last().cloned());
            }
            Some("session.error") => transcript.retrying = Some(text(&data["message"])),
            Some("model.call_failure") => {
                transcript.retrying =
                    Some(format!("{} {}", data["statusCode"], text(&data["errorMessage"])));
            }
            Some("result") => {
                transcript.end = event["exitCode"].as_i64().map(|status| match status {
                    0 => Ok(()),
                    _ => Err(transcript.retrying.take().unwrap_or(format!("status {status}"))),
                });
            }
            _ => {}
        }
    }
    let usage = fs::read(run.scratch.join(USAGE_FILE)).unwrap_or_default();
    let usage: Value = serde_json::from_slice(&usage).unwrap_or_default();
    let models = usage["modelMetrics"].as_object().into_iter().flatten();
    let tokens = total(models.map(|(_, model)| &model["usage"]), &["inputTokens", "outputTokens"]);
    let usage = json!({"modelMetrics": usage["modelMetrics"]});
    Transcript { deeds: Some(deeds), usage, tokens, ..transcript }
}
