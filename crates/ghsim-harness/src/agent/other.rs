//! Any command that a project's `ghsim.yaml` describes.

use std::io;

use ghsim_yaml::{Located, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{BY_PATH, Cli, Harness, Launch, Run, Transcript, text, transcript::Deeds};
use crate::jq;

pub(super) const CLI: Cli = Cli {
    name: "",
    package: "",
    login: "log it in, and list its provider under `hosts` in ghsim.yaml",
    skill_folders: &[".agents/skills"],
    invoke: BY_PATH,
    scripted_model: None,
    hosts: &[],
    url_variables: &[],
    without_key: None,
    launch,
    read,
};

/// jq programs, each of which is run on every event.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Events {
    /// Gives `true` for the terminal event of a run that went well.
    success: Located<String>,
    /// Gives the final message. The last text counts.
    answer: Option<Located<String>>,
    /// Gives the message of an error.
    error: Option<Located<String>>,
    /// Gives each command that was run.
    command: Option<Located<String>>,
    /// Gives the path of each file that was read.
    read: Option<Located<String>>,
    /// Gives the usage, of which `ghsim rate` reads `tokens` and `cost`. The last counts.
    usage: Option<Located<String>>,
}

impl Events {
    pub(super) fn check(&self) -> Result<()> {
        let others = [&self.answer, &self.error, &self.command, &self.read, &self.usage];
        others.into_iter().flatten().chain([&self.success]).try_for_each(jq::check)
    }
}

impl Harness {
    pub(super) fn takes_model(&self) -> bool {
        self.is_built_in() || !self.config.model_args.is_empty()
    }

    /// [`Harness::program`], with the prompt in its place.
    pub(crate) fn words(&self, prompt: &str) -> Vec<std::ffi::OsString> {
        let words = self.program().into_iter();
        words
            .map(|word| word.to_str().map_or(word.clone(), |at| at.replace(PROMPT, prompt).into()))
            .collect()
    }
}

const PROMPT: &str = "{{prompt}}";

fn launch(launch: &mut Launch) -> io::Result<()> {
    let config = &launch.harness.config;
    if !config.command.iter().any(|word| word.contains(PROMPT)) {
        launch.stdin = Some(launch.prompt);
    }
    if let Some(model) = launch.model {
        launch.command.args(config.model_args.iter().map(|word| word.replace("{{model}}", model)));
    }
    Ok(())
}

fn read(run: &Run) -> Transcript {
    let Some(events) = &run.harness.config.events else {
        let end = (run.exit == Some(0)).then_some(Ok(()));
        return Transcript { end, answer: run.printed.stdout.clone(), ..Transcript::default() };
    };
    let all = Value::from(run.events.clone());
    let found = |program: Option<&Located<String>>| -> Vec<Value> {
        // An event of another shape is no error, and gives nothing.
        let each = program.map(|program| format!(".[] | try ({program}\n) | values"));
        each.and_then(|each| jq::run(&each, &all).ok()).unwrap_or_default()
    };
    let texts = |program: &Option<Located<String>>| -> Vec<String> {
        found(program.as_ref()).iter().filter(|value| value.is_string()).map(text).collect()
    };
    let succeeded = found(Some(&events.success)).contains(&true.into());
    let error = texts(&events.error).pop();
    let usage = found(events.usage.as_ref()).pop().unwrap_or_default();
    let deeds =
        Deeds { commands: texts(&events.command), files: texts(&events.read), ..Deeds::default() };
    Transcript {
        end: if succeeded { Some(Ok(())) } else { error.clone().map(Err) },
        answer: texts(&events.answer).pop().unwrap_or_default(),
        deeds: events.command.is_some().then_some(deeds),
        retrying: error,
        tokens: usage["tokens"].as_u64(),
        cost: usage["cost"].as_f64(),
        usage,
        ..Transcript::default()
    }
}
