//! Codex.

use std::{collections::HashSet, fs, io, os::unix::fs::symlink, path::PathBuf};

use super::{Cli, Launch, Run, Transcript, WithoutKey, text, total, transcript::Deeds};
use crate::write_atomically;

pub(super) const CLI: Cli = Cli {
    name: "codex",
    package: "@openai/codex",
    login: "run `codex login`, or set CODEX_API_KEY",
    skill_folders: &[".agents/skills", ".codex/skills"],
    invoke: "${{skill}} {{prompt}}",
    scripted_model: None,
    hosts: &["api.openai.com", "auth.openai.com", "chatgpt.com"],
    url_variables: &["OPENAI_BASE_URL"],
    without_key: Some(WithoutKey {
        says: "Not logged in",
        strictly: &["--strict-config"],
        settings: None,
    }),
    launch,
    read,
};

/// A login shell would reset PATH, and lose the `gh` that ghsim watches.
const SETTINGS: &str = "\
allow_login_shell = false
sandbox_workspace_write.network_access = true
web_search = 'disabled'
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
";

/// The login, and the lock under which Codex renews it.
const LOGIN_FILES: [&str; 2] = ["auth.json", "auth.lock"];

const NO_TOOLS: [&str; 3] = ["agent_message", "reasoning", "error"];

fn launch(launch: &mut Launch) -> io::Result<()> {
    let home = make_home(launch)?;
    launch.stdin = Some(launch.prompt);
    launch.command.env("CODEX_HOME", home);
    launch.command.args(["exec", "--json", "--ephemeral", "--ignore-rules"]);
    launch.name_model();
    let command = &mut launch.command;
    // Plugins are fetched from GitHub, and apps are hosted connectors that act on the real one.
    command.args(["--disable", "plugins", "--disable", "apps"]);
    command.args(["--sandbox", "workspace-write", "--add-dir"]).arg(launch.workspace.join(".git"));
    if launch.scripted.is_some() {
        // It refuses to set up its sandbox from a home that lies in the temporary folder.
        command.env("TMPDIR", launch.scratch);
    }
    Ok(())
}

/// Settings can only come from the `config.toml` of its home, so it gets one without the user's.
/// That lies inside the user's own, where no command in the sandbox can write.
fn make_home(launch: &Launch) -> io::Result<PathBuf> {
    let usual = || Some(PathBuf::from(launch.variable("HOME")?).join(".codex"));
    let users = launch.variable("CODEX_HOME").map(PathBuf::from).or_else(usual);
    let home = std::path::absolute(users.as_deref().unwrap_or(launch.scratch).join("ghsim"))?;
    fs::create_dir_all(&home)?;
    let mut settings = SETTINGS.to_owned();
    match launch.scripted {
        Some(url) => {
            settings += &format!(
                "model_provider = 'ghsim'\n\
                 model_providers.ghsim = {{name = 'ghsim', base_url = '{url}/v1', \
                 env_key = 'OPENAI_API_KEY', wire_api = 'responses', request_max_retries = 0, \
                 stream_max_retries = 0}}\n"
            );
        }
        // Links, since a token that was renewed in a copy would log the user out.
        None => {
            for name in LOGIN_FILES {
                match symlink(format!("../{name}"), home.join(name)) {
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                    linked => linked?,
                }
            }
        }
    }
    write_atomically(&home.join("config.toml"), settings.as_bytes()).map_err(io::Error::other)?;
    Ok(home)
}

fn read(run: &Run) -> Transcript {
    let (mut transcript, mut deeds) = (Transcript::default(), Deeds::default());
    let mut begun = HashSet::new();
    for event in &run.events {
        let item = &event["item"];
        // A command that is left running never completes, so an item counts when it is first seen.
        let tool = item["type"].as_str().filter(|kind| !NO_TOOLS.contains(kind));
        if let Some(tool) = tool
            && item["id"].as_str().is_none_or(|id| begun.insert(id))
        {
            deeds.tools.push(tool.to_owned());
            deeds.commands.extend(item["command"].as_str().map(script_in));
        }
        match event["type"].as_str() {
            Some("error") => transcript.retrying = Some(text(&event["message"])),
            // An item that is an error is only a warning.
            Some("item.completed") if item["type"] != "error" => {
                transcript.retrying = None;
                if item["type"] == "agent_message" {
                    transcript.answer = text(&item["text"]);
                }
                if item["status"] == "declined" {
                    transcript.denied.push(text(&item["type"]));
                }
            }
            Some("turn.completed") => {
                (transcript.end, transcript.usage) = (Some(Ok(())), event["usage"].clone());
                transcript.tokens = total([&event["usage"]], &["input_tokens", "output_tokens"]);
            }
            Some("turn.failed") => transcript.end = Some(Err(text(&event["error"]["message"]))),
            _ => {}
        }
    }
    Transcript { deeds: Some(deeds), ..transcript }
}

/// The command as the model wrote it, without the `bash -c` that Codex puts around it.
fn script_in(command: &str) -> String {
    match shlex::split(command).as_deref() {
        Some([_, flag, script]) if flag == "-c" || flag == "-lc" => script.clone(),
        _ => command.to_owned(),
    }
}
