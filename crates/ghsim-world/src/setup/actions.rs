//! The `actions` section: which workflows run, and what their `uses:` come to.

use std::path::PathBuf;

use ghsim_yaml::{FilePath, Located, Node, Result};
use globset::Glob;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ActionsSetup {
    /// As written. [`ActionsSetup::may_run`] applies the default.
    pub run: Option<RunPolicy>,
    /// Whether a folder or git history brought workflows in.
    pub imported_workflows: bool,
    pub sudo: bool,
    /// By a pattern such as `acme/translate@*`, in the order written.
    pub uses: IndexMap<String, ActionSource>,
    /// By the name of a step.
    pub steps: IndexMap<String, Stub>,
    /// The absolute folder of the world file, if it is a file.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunPolicy {
    All,
    None,
    /// Names, paths or patterns of workflow files.
    Only(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionSource {
    /// An absolute folder.
    Path(PathBuf),
    Stub(Stub),
}

/// What stands in for an action or a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Stub {
    /// What later steps read as its outputs.
    pub outputs: IndexMap<String, String>,
    /// Any status but 0 fails the step.
    pub exit: u8,
    /// A shell command to run in its place.
    pub run: Option<String>,
}

impl ActionsSetup {
    /// Whether the workflow at this path of a repository may run on the user's machine.
    pub fn may_run(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let matches = |pattern: &String| {
            let glob = Glob::new(pattern).map(|glob| glob.compile_matcher());
            pattern == name || glob.is_ok_and(|glob| glob.is_match(name) || glob.is_match(path))
        };
        match &self.run {
            None => !self.imported_workflows,
            Some(RunPolicy::All) => true,
            Some(RunPolicy::None) => false,
            Some(RunPolicy::Only(patterns)) => patterns.iter().any(matches),
        }
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Actions")]
pub(crate) struct ActionsSection {
    /// The workflow files that may run on this machine, or true or false for all.
    #[schemars(with = "Option<Vec<String>>")]
    run: Option<Node>,
    /// Whether a job's `sudo` works.
    sudo: bool,
    /// What a `uses:` comes to, by a pattern such as `acme/translate@*`.
    uses: IndexMap<Located<String>, Located<Source>>,
    /// Steps to replace, by name.
    steps: IndexMap<String, StubbedStep>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Source {
    /// A local folder, uncommitted changes included.
    path: Option<FilePath>,
    /// Stands in for the action. `{}` does nothing, and succeeds.
    stub: Option<Stub>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StubbedStep {
    stub: Stub,
}

impl ActionsSection {
    pub(crate) fn into_setup(self) -> Result<ActionsSetup> {
        let policy = |node: Node| match node.to() {
            Ok(all) => Ok(if all { RunPolicy::All } else { RunPolicy::None }),
            Err(_) => {
                let patterns = node.to::<Vec<Located<String>>>()?.into_iter().map(checked_pattern);
                patterns.collect::<Result<_>>().map(RunPolicy::Only)
            }
        };
        let uses = self
            .uses
            .into_iter()
            .map(|(pattern, source)| Ok((checked_pattern(pattern)?, resolve(source)?)));
        Ok(ActionsSetup {
            run: self.run.map(policy).transpose()?,
            sudo: self.sudo,
            uses: uses.collect::<Result<_>>()?,
            steps: self.steps.into_iter().map(|(name, step)| (name, step.stub)).collect(),
            ..ActionsSetup::default()
        })
    }
}

/// One that cannot be read would match nothing, and say nothing.
fn checked_pattern(pattern: Located<String>) -> Result<String> {
    Glob::new(&pattern).map_err(|error| {
        let error = pattern.error(format!("`{pattern}` is not a pattern: {}", error.kind()));
        error.with_hint("write one with `*`, `?`, `[ab]` or `{a,b}`")
    })?;
    Ok(pattern.value)
}

fn resolve(source: Located<Source>) -> Result<ActionSource> {
    match source.value {
        Source { path: Some(folder), stub: None } if folder.is_dir() => {
            Ok(ActionSource::Path(folder.absolute()))
        }
        Source { path: Some(folder), stub: None } => {
            Err(folder.place.error(format!("there is no folder {}", folder.display())))
        }
        Source { path: None, stub: Some(stub) } => Ok(ActionSource::Stub(stub)),
        _ => Err(source.place.error("give one of `path: FOLDER` and `stub: {}`")),
    }
}
