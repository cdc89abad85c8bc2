//! Coding agents: how each CLI is started, and how its events are read.

mod choice;
mod claude;
mod codex;
mod copilot;
mod gemini;
mod keyless;
mod other;
pub(crate) mod relay;
pub(crate) mod skills;
mod transcript;
pub(crate) mod trouble;

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process::Command,
};

use ghsim_net::{HostPattern, Origin};
use ghsim_yaml::{Diagnostic, Located, Result, suggestion};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub use choice::AgentOptions;
pub(crate) use choice::Casting;
use keyless::WithoutKey;
pub(crate) use transcript::Transcript;
pub use transcript::{AgentRecord, AgentUse};

use crate::{Config, Printed};

const BUILT_IN: [&Cli; 4] = [&claude::CLI, &codex::CLI, &copilot::CLI, &gemini::CLI];

/// For a CLI whose headless mode has no syntax for a skill.
const BY_PATH: &str = "Read {{path}} and follow it.\n\n{{prompt}}";

/// What ghsim knows of one kind of CLI.
#[derive(Debug)]
struct Cli {
    name: &'static str,
    /// On npm.
    package: &'static str,
    login: &'static str,
    /// Where it looks for a project's skills. They are installed in the first.
    skill_folders: &'static [&'static str],
    invoke: &'static str,
    /// The model to name to a script, if it needs one.
    scripted_model: Option<&'static str>,
    hosts: &'static [&'static str],
    /// Variables by which a user leads it to another provider.
    url_variables: &'static [&'static str],
    without_key: Option<WithoutKey>,
    launch: fn(&mut Launch) -> io::Result<()>,
    read: fn(&Run) -> Transcript,
}

/// A command that is being put together.
pub(crate) struct Launch<'a> {
    pub harness: &'a Harness,
    pub command: Command,
    pub stdin: Option<&'a str>,
    pub prompt: &'a str,
    pub model: Option<&'a str>,
    /// The scripted model's URL.
    pub scripted: Option<&'a str>,
    pub workspace: &'a Path,
    /// An empty folder outside the workspace.
    pub scratch: &'a Path,
}

/// What a command left.
struct Run<'a> {
    harness: &'a Harness,
    events: Vec<Value>,
    printed: &'a Printed,
    exit: Option<i32>,
    scratch: &'a Path,
}

/// An entry of `harnesses` in `ghsim.yaml`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HarnessConfig {
    /// The built-in harness whose flags and events this one has.
    like: Option<Located<String>>,
    /// The program and its first arguments. Without `{{prompt}}`, a command of your own reads the
    /// prompt from stdin.
    command: Vec<Located<String>>,
    /// Arguments that come last.
    args: Vec<String>,
    /// The model, unless the step or `--model` names one.
    model: Option<String>,
    /// Arguments with `{{model}}`, which a command of your own gets when a model is named.
    model_args: Vec<String>,
    /// Further environment variables.
    env: IndexMap<String, String>,
    /// The provider's hosts, which are let through unless the model is scripted.
    hosts: Vec<Located<String>>,
    /// Where it looks for a project's skills. By default, `.agents/skills`.
    skills: Option<Located<String>>,
    /// The prompt that calls a skill, with `{{skill}}`, `{{path}}` and `{{prompt}}`.
    invoke: Option<String>,
    /// How to read the JSON Lines that a command of your own prints. Without it, status 0 is
    /// success and the standard output is the final message.
    events: Option<other::Events>,
}

/// An agent's CLI, as a project has set it up.
#[derive(Clone, Debug)]
pub struct Harness {
    pub name: String,
    cli: &'static Cli,
    config: HarnessConfig,
}

impl Harness {
    /// The built-in harnesses, then the project's own.
    pub fn names(config: &Config) -> impl Iterator<Item = &str> {
        let own = config.harnesses.keys().filter(|name| built_in(name).is_none());
        BUILT_IN.into_iter().map(|cli| cli.name).chain(own.map(String::as_str))
    }

    pub fn named(name: &str, config: &Config) -> Result<Self> {
        match (config.harnesses.get(name), built_in(name)) {
            (Some(entry), _) => Self::configured(name, entry),
            (None, Some(cli)) => Ok(Self { name: name.into(), cli, config: Default::default() }),
            (None, None) => Err(Diagnostic::new(format!("there is no harness `{name}`"))
                .with_note("`harnesses` in ghsim.yaml adds one")
                .with_hint(suggestion(name, Self::names(config)))),
        }
    }

    fn configured(name: &str, entry: &Located<HarnessConfig>) -> Result<Self> {
        let known = match &entry.like {
            Some(like) => Some(built_in(like).ok_or_else(|| {
                let hint = suggestion(like, BUILT_IN.map(|cli| cli.name));
                like.error(format!("there is no built-in harness `{like}`")).with_hint(hint)
            })?),
            None => built_in(name),
        };
        if known.is_none() && entry.command.is_empty() {
            return Err(entry.error(format!("the harness `{name}` needs a `command`, or `like`")));
        } else if known.is_some() && (entry.events.is_some() || !entry.model_args.is_empty()) {
            return Err(entry.error("`events` and `model_args` are for a command of your own"));
        }
        for host in &entry.hosts {
            host.parse::<HostPattern>().map_err(|error| host.error(error.to_string()))?;
        }
        if let Some(folder) = entry.skills.as_ref().filter(|at| !skills::is_inside(at)) {
            return Err(folder.error("`skills` is a folder inside the workspace"));
        }
        entry.events.iter().try_for_each(other::Events::check)?;
        Ok(Self {
            name: name.into(),
            cli: known.unwrap_or(&other::CLI),
            config: entry.value.clone(),
        })
    }

    /// Whether ghsim knows how to lead it to the scripted model.
    pub fn is_built_in(&self) -> bool {
        built_in(self.cli.name).is_some()
    }

    /// The program and its first arguments. A word that starts with `./` or `../` is a path from
    /// `ghsim.yaml`, since the command runs in the workspace.
    pub fn program(&self) -> Vec<OsString> {
        if self.config.command.is_empty() {
            return vec![self.cli.name.into()];
        }
        let words = self.config.command.iter().map(|word| {
            match word.starts_with("./") || word.starts_with("../") {
                true => std::path::absolute(word.place.resolve(word.as_str()))
                    .unwrap_or_default()
                    .into(),
                false => word.as_str().into(),
            }
        });
        words.collect()
    }

    /// Where the program is, if it is installed.
    pub fn locate(&self) -> Option<PathBuf> {
        which::which(&self.program()[0]).ok()
    }

    pub fn how_to_install(&self) -> String {
        match self.config.command.is_empty() {
            true => format!("install it with `npm install --global {}`", self.cli.package),
            false => format!("install it, or mend `harnesses.{}.command` in ghsim.yaml", self.name),
        }
    }

    pub(crate) fn default_model(&self) -> Option<&str> {
        self.config.model.as_deref()
    }

    pub(crate) fn scripted_model(&self) -> Option<&str> {
        self.cli.scripted_model
    }

    pub(crate) fn is_copilot(&self) -> bool {
        self.cli.name == copilot::CLI.name
    }

    pub(crate) fn variables(&self) -> &IndexMap<String, String> {
        &self.config.env
    }

    /// The hosts that it needs to reach a real model.
    pub(crate) fn hosts(&self) -> Vec<HostPattern> {
        let value = |name: &&str| self.config.env.get(*name).cloned().or(std::env::var(name).ok());
        let urls = self.cli.url_variables.iter().filter_map(value);
        let chosen =
            urls.filter_map(|url| Some(Origin::of_url(&url.parse().ok()?).ok()?.authority()));
        let listed = self.cli.hosts.iter().map(|host| (*host).to_owned());
        let added = self.config.hosts.iter().map(|host| host.value.clone());
        listed.chain(added).chain(chosen).filter_map(|host| host.parse().ok()).collect()
    }

    pub(crate) fn skill_folders(&self) -> Vec<&str> {
        let own = self.config.skills.iter().map(|folder| folder.as_str());
        own.chain(self.cli.skill_folders.iter().copied()).collect()
    }

    /// The prompt that calls a skill, and whether the CLI then loads the skill by itself.
    pub(crate) fn invocation(&self, skill: &str, path: &str, prompt: &str) -> (String, bool) {
        let template = self.config.invoke.as_deref().unwrap_or(self.cli.invoke);
        let text = template.replace("{{skill}}", skill).replace("{{path}}", path);
        (text.replace("{{prompt}}", prompt).trim_end().to_owned(), !template.contains("{{path}}"))
    }

    pub(crate) fn read(&self, printed: &Printed, exit: Option<i32>, scratch: &Path) -> Transcript {
        let lines = printed.stdout.lines().filter_map(|line| serde_json::from_str(line).ok());
        let events = lines.filter(Value::is_object).collect();
        (self.cli.read)(&Run { harness: self, events, printed, exit, scratch })
    }

    pub(crate) fn prints_events(&self) -> bool {
        self.is_built_in() || self.config.events.is_some()
    }
}

impl Launch<'_> {
    pub(crate) fn complete(&mut self) -> io::Result<()> {
        (self.harness.cli.launch)(self)?;
        self.command.args(&self.harness.config.args);
        Ok(())
    }

    fn variable(&self, name: &str) -> Option<String> {
        let (_, value) = self.command.get_envs().find(|(key, _)| *key == name)?;
        Some(value?.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
    }

    fn name_model(&mut self) {
        self.command.args(self.model.into_iter().flat_map(|model| ["--model", model]));
    }
}

fn built_in(name: &str) -> Option<&'static Cli> {
    BUILT_IN.into_iter().find(|cli| cli.name == name)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The sum of these counts in these reports, if there is any.
fn total<'a>(reports: impl IntoIterator<Item = &'a Value>, keys: &[&str]) -> Option<u64> {
    let counts =
        reports.into_iter().flat_map(|report| keys.iter().filter_map(|key| report[key].as_u64()));
    counts.reduce(u64::saturating_add)
}
