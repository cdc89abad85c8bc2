use std::collections::HashSet;
use std::fmt;

use crate::error::Problems;
use crate::expression::is_identifier;
use crate::tree::Tree;
use crate::{Condition, Error, Position, Result, Strings, Template};

/// A step of a job or of a composite action.
#[derive(Clone, Debug)]
pub struct Step {
    pub at: Position,
    pub id: Option<String>,
    pub name: Option<Template<String>>,
    pub condition: Condition,
    pub env: Option<Template<Strings>>,
    pub continue_on_error: Option<Template<bool>>,
    pub timeout_minutes: Option<Template<f64>>,
    /// Whether the next step starts without waiting for this one.
    pub background: bool,
    pub kind: StepKind,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Run {
        script: Template<String>,
        shell: Option<Template<String>>,
        working_directory: Option<Template<String>>,
    },
    /// `at` is where `uses` is written.
    Uses {
        action: Uses,
        at: Position,
        with: Option<Template<Strings>>,
    },
    /// Waits for the background steps with these ids.
    Wait(Vec<String>),
    WaitAll,
    Cancel(String),
    Parallel(Vec<Step>),
}

/// What a `uses` names. It prints as it is written in a workflow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Uses {
    /// The path after `./`.
    Local(String),
    /// The image after `docker://`.
    Docker(String),
    /// `path` is empty for the root.
    Repository { owner: String, repo: String, path: String, git_ref: String },
}

impl Uses {
    pub fn parse(text: &str) -> Result<Self> {
        if let Some(image) = text.strip_prefix("docker://").filter(|image| !image.is_empty()) {
            return Ok(Self::Docker(image.to_owned()));
        }
        if let Some(path) = text.strip_prefix("./").or_else(|| text.strip_prefix(".\\")) {
            // Joined to a folder, a path with a root would take that folder's place.
            return Ok(Self::Local(path.trim_start_matches('/').to_owned()));
        }
        let repository = || {
            let (place, git_ref) = text
                .split_once('@')
                .filter(|(_, git_ref)| !git_ref.is_empty() && !git_ref.contains('@'))?;
            let mut segments =
                place.split(['/', '\\']).filter(|segment| !segment.is_empty()).map(str::to_owned);
            let (owner, repo) = (segments.next()?, segments.next()?);
            Some(Self::Repository {
                owner,
                repo,
                path: segments.collect::<Vec<_>>().join("/"),
                git_ref: git_ref.to_owned(),
            })
        };
        repository().ok_or_else(|| {
            Error::new(format!("Expected format {{org}}/{{repo}}[/path]@ref. Actual '{text}'"))
        })
    }
}

impl fmt::Display for Uses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(path) => write!(f, "./{path}"),
            Self::Docker(image) => write!(f, "docker://{image}"),
            Self::Repository { owner, repo, path, git_ref } if path.is_empty() => {
                write!(f, "{owner}/{repo}@{git_ref}")
            }
            Self::Repository { owner, repo, path, git_ref } => {
                write!(f, "{owner}/{repo}/{path}@{git_ref}")
            }
        }
    }
}

impl Step {
    /// What GitHub shows for a step that has no `name`.
    pub fn default_name(&self) -> String {
        match &self.kind {
            StepKind::Run { script, .. } => {
                format!("Run {}", script.source().trim_start().lines().next().unwrap_or_default())
            }
            StepKind::Uses { action, .. } => format!("Run {action}"),
            StepKind::Wait(ids) => format!("Wait for {}", ids.join(", ")),
            StepKind::WaitAll => "Wait for all".to_owned(),
            StepKind::Cancel(id) => format!("Cancel {id}"),
            StepKind::Parallel(_) => "Parallel".to_owned(),
        }
    }
}

pub(crate) fn read_all(steps: &[Tree], problems: &mut Problems) -> Vec<Step> {
    let mut ids = Ids::default();
    steps.iter().filter_map(|step| read(step, &mut ids, problems)).collect()
}

fn read(step: &Tree, ids: &mut Ids, problems: &mut Problems) -> Option<Step> {
    let kind = read_kind(step, ids, problems);
    if let Some(id) = step.get("id") {
        ids.add(id, problems);
    }
    Some(Step {
        at: step.at,
        id: step.string("id"),
        name: step.get("name").map(Template::new),
        condition: Condition::new(step.get("if")),
        env: step.get("env").map(Template::new),
        continue_on_error: step.get("continue-on-error").map(Template::new),
        timeout_minutes: step.get("timeout-minutes").map(Template::new),
        background: step.flag("background"),
        kind: kind?,
    })
}

fn read_kind(step: &Tree, ids: &mut Ids, problems: &mut Problems) -> Option<StepKind> {
    Some(if let Some(script) = step.get("run") {
        let field = |key| step.get(key).map(Template::new);
        StepKind::Run {
            script: Template::new(script),
            shell: field("shell"),
            working_directory: field("working-directory"),
        }
    } else if let Some(uses) = step.get("uses") {
        StepKind::Uses {
            action: problems.keep(uses.at, Uses::parse(uses.text()))?,
            at: uses.at,
            with: step.get("with").map(Template::new),
        }
    } else if let Some(targets) = step.get("wait") {
        StepKind::Wait(targets.items().iter().map(|target| ids.require(target, problems)).collect())
    } else if let Some(target) = step.get("cancel") {
        StepKind::Cancel(ids.require(target, problems))
    } else if let Some(steps) = step.get("parallel") {
        for (key, _) in steps.items().iter().flat_map(Tree::entries) {
            match key.text() {
                "parallel" => problems.add(key.at, "Nested 'parallel' blocks are not allowed."),
                name @ ("wait" | "wait-all" | "cancel") => problems
                    .add(key.at, format!("'{name}' is not allowed inside a parallel block.")),
                _ => {}
            }
        }
        StepKind::Parallel(
            steps.items().iter().filter_map(|step| read(step, ids, problems)).collect(),
        )
    } else {
        StepKind::WaitAll
    })
}

/// The ids of the jobs of a workflow, or of the steps of a job.
#[derive(Default)]
pub(crate) struct Ids(HashSet<String>);

impl Ids {
    pub(crate) fn add(&mut self, id: &Tree, problems: &mut Problems) {
        let name = id.text();
        let fault = if !is_identifier(name) || name.len() >= 100 {
            // The doubled word is GitHub's.
            "is invalid. IDs may only contain alphanumeric characters, '_', and '-'. IDs must start with a letter or '_' and and must be less than 100 characters."
        } else if name.starts_with("__") {
            "is invalid. IDs starting with '__' are reserved."
        } else if !self.0.insert(name.to_ascii_lowercase()) {
            "may not be used more than once within the same scope."
        } else {
            return;
        };
        problems.add(id.at, format!("The identifier '{name}' {fault}"));
    }

    fn require(&self, id: &Tree, problems: &mut Problems) -> String {
        if !self.0.contains(&id.text().to_ascii_lowercase()) {
            problems.add(id.at, format!("Step references unknown step ID '{}'", id.text()));
        }
        id.text().to_owned()
    }
}
