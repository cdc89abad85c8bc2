use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::error::Problems;
use crate::matrix::{self, Strategy};
use crate::tree::Tree;
use crate::{
    Condition, Error, Permissions, Position, Reference, Result, Step, Strings, Template, Uses,
    permissions, step,
};

#[derive(Clone, Debug)]
pub struct Job {
    pub id: String,
    pub at: Position,
    /// Each is the id of a job, in any case, and they form no cycle.
    pub needs: Vec<String>,
    /// Decided once, before the matrix is expanded.
    pub condition: Condition,
    /// The job's own, or else the workflow's. `None` leaves it to the repository's setting.
    pub permissions: Option<Permissions>,
    pub concurrency: Option<Template<Concurrency>>,
    pub kind: JobKind,
    /// All that the job's expressions read.
    pub references: Vec<Reference>,
    pub(crate) name: Option<Template<String>>,
    pub(crate) strategy: Option<Template<Strategy>>,
}

#[derive(Clone, Debug)]
pub enum JobKind {
    Steps(Box<StepsJob>),
    Call(Box<Call>),
}

/// A job that runs steps on a runner.
#[derive(Clone, Debug)]
pub struct StepsJob {
    pub runs_on: Template<RunsOn>,
    pub environment: Option<Template<Environment>>,
    /// Apart from `environment`, because it is evaluated after the steps.
    pub environment_url: Option<Template<String>>,
    pub env: Option<Template<Strings>>,
    pub defaults: Option<Template<RunDefaults>>,
    pub timeout_minutes: Option<Template<f64>>,
    pub continue_on_error: Option<Template<bool>>,
    /// Gives a map. An empty `image` in it means no container.
    pub container: Option<Template<Json>>,
    /// Gives a map of such maps.
    pub services: Option<Template<Json>>,
    pub outputs: Option<Template<Strings>>,
    pub steps: Vec<Step>,
}

/// A job that calls a reusable workflow.
#[derive(Clone, Debug)]
pub struct Call {
    /// Where `uses` is written.
    pub at: Position,
    pub uses: Uses,
    pub with: Option<Template<Map<String, Json>>>,
    pub secrets: CallSecrets,
}

#[derive(Clone, Debug)]
pub enum CallSecrets {
    None,
    Inherit,
    Named(Template<Strings>),
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(default)]
pub struct RunsOn {
    pub group: Option<String>,
    pub labels: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Eq)]
pub struct Environment {
    /// Empty means no environment.
    pub name: String,
    /// `Some(false)` uses the environment without creating a deployment.
    pub deployment: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(default, rename_all = "kebab-case")]
pub struct Concurrency {
    /// Empty means no group.
    pub group: String,
    pub cancel_in_progress: bool,
    pub queue: Queue,
}

/// How many runs may wait in a concurrency group.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Queue {
    #[default]
    Single,
    Max,
}

/// `defaults.run`
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub struct RunDefaults {
    pub shell: Option<String>,
    pub working_directory: Option<String>,
}

impl RunDefaults {
    pub(crate) fn of(owner: &Tree) -> Option<Template<Self>> {
        owner.get("defaults")?.get("run").map(Template::new)
    }
}

impl Job {
    pub(crate) fn read(
        id: &Tree,
        job: &Tree,
        inherited: Option<&Permissions>,
        problems: &mut Problems,
    ) -> Option<Self> {
        let kind = match job.get("uses") {
            Some(uses) => JobKind::Call(Box::new(Call {
                at: uses.at,
                uses: problems.keep(uses.at, workflow_reference(uses.text()))?,
                with: job.get("with").map(Template::new),
                secrets: match job.get("secrets") {
                    None => CallSecrets::None,
                    Some(secrets) if secrets.text() == "inherit" => CallSecrets::Inherit,
                    Some(secrets) => CallSecrets::Named(Template::new(secrets)),
                },
            })),
            None => JobKind::Steps(Box::new(StepsJob::read(job, problems)?)),
        };
        matrix::check_written(job, problems);
        Some(Self {
            id: id.text().to_owned(),
            at: id.at,
            needs: job.strings("needs"),
            condition: Condition::new(job.get("if")),
            permissions: job
                .get("permissions")
                .map(permissions::read)
                .or_else(|| inherited.cloned()),
            concurrency: job.get("concurrency").map(Template::new),
            kind,
            references: job.references(),
            name: job.get("name").map(Template::new),
            strategy: job.get("strategy").map(Template::new),
        })
    }
}

impl StepsJob {
    fn read(job: &Tree, problems: &mut Problems) -> Option<Self> {
        if job.items_of("steps").is_empty() {
            problems.add(job.at, "No steps defined in `steps` and no workflow called in `uses`");
        }
        let environment = job.get("environment");
        Some(Self {
            runs_on: Template::new(job.get("runs-on")?),
            environment: environment.map(|environment| Template::new(&environment.without("url"))),
            environment_url: environment
                .and_then(|environment| environment.get("url"))
                .map(Template::new),
            env: job.get("env").map(Template::new),
            defaults: RunDefaults::of(job),
            timeout_minutes: job.get("timeout-minutes").map(Template::new),
            continue_on_error: job.get("continue-on-error").map(Template::new),
            container: job.get("container").map(Template::new),
            services: job.get("services").map(Template::new),
            outputs: job.get("outputs").map(Template::new),
            steps: step::read_all(job.items_of("steps"), problems),
        })
    }
}

fn workflow_reference(text: &str) -> Result<Uses> {
    let invalid = |reason: &str| Error::new(format!("invalid value workflow reference: {reason}"));
    let uses = Uses::parse(text).ok();
    let path = match &uses {
        Some(Uses::Local(path)) if path.contains('@') => {
            return Err(invalid("cannot specify version when calling local workflows"));
        }
        Some(Uses::Local(path) | Uses::Repository { path, .. }) => path.as_str(),
        _ if !text.contains('@') => return Err(invalid("no version specified")),
        _ => "",
    };
    let file = path
        .strip_prefix(".github/workflows/")
        .ok_or_else(|| invalid("references to workflows must be rooted in '.github/workflows'"))?;
    if file.contains('/') {
        return Err(invalid(
            "workflows must be defined at the top level of the .github/workflows/ directory",
        ));
    }
    let is_yaml = file.ends_with(".yml") || file.ends_with(".yaml");
    uses.filter(|_| is_yaml).ok_or_else(|| {
        invalid("workflow file should have either a '.yml' or '.yaml' file extension")
    })
}
