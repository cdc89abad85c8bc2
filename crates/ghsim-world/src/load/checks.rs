//! `checks` and `statuses`, of a pull request, a branch, a commit or a step.

use ghsim_core::actions::{ScriptedJob, ScriptedResult};
use ghsim_core::checks::{CheckRunEdit, Conclusion, NewStatus, OutputEdit, Progress, StatusState};
use ghsim_core::identity::ACTIONS_APP;
use ghsim_core::pulls::Pull;
use ghsim_core::{Id, Number, Tx};
use ghsim_git::Oid;
use ghsim_yaml::{Located, Place, Result, Short, Shorthand};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::apps::app_named;
use super::{Named, Seeder};
use crate::Text;
use crate::blame::Blame;

/// What CI said about a commit.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Results {
    /// Jobs of an Actions run, unless one names another `app`.
    pub(super) checks: Named<Short<Check>>,
    /// Commit statuses, by context.
    pub(super) statuses: Named<Short<Status>>,
}

/// The commit that is reported on.
pub(crate) struct Head {
    pub(crate) repo: Id,
    pub(crate) sha: Oid,
    pub(crate) branch: String,
    pub(crate) pull: Option<Number>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Check {
    /// Default: its key.
    pub(crate) name: Option<String>,
    /// Default: success.
    conclusion: Option<Outcome>,
    /// For a check that is not completed.
    status: Option<Outcome>,
    /// What the job printed.
    log: Option<Text>,
    /// The App that reports it, which then has no log.
    app: Option<Located<String>>,
    /// Of its output. It needs an `app`.
    title: Option<String>,
    /// Of its output, in Markdown. It needs an `app`.
    summary: Option<Text>,
    /// Where the App shows more. It needs an `app`.
    details_url: Option<String>,
}

impl Shorthand for Check {
    const KEY: &str = "conclusion";
}

/// A result of scripted CI, or a job of a run.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Job {
    /// Default: success.
    conclusion: Option<Outcome>,
    /// For a job that does not complete.
    status: Option<Outcome>,
    /// What the job printed.
    log: Option<Text>,
    /// Reports a commit status in place of a job.
    state: Option<StatusState>,
}

impl Shorthand for Job {
    const KEY: &str = "conclusion";
}

/// GitHub's conclusions and statuses, so that either can stand for a whole check.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Success,
    Failure,
    Neutral,
    #[serde(alias = "canceled")]
    Cancelled,
    Skipped,
    TimedOut,
    ActionRequired,
    Stale,
    StartupFailure,
    Requested,
    Waiting,
    Pending,
    Queued,
    InProgress,
    Completed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Status {
    /// Default: its key.
    context: Option<String>,
    /// Default: success.
    state: Option<StatusState>,
    /// A short text beside the state.
    description: Option<String>,
    /// Where its link leads.
    target_url: Option<String>,
}

impl Shorthand for Status {
    const KEY: &str = "state";
}

impl Head {
    pub(crate) fn of_pull(repo: Id, pull: &Pull) -> Self {
        Self { repo, sha: pull.head.sha, branch: pull.head.branch.clone(), pull: Some(pull.number) }
    }
}

impl Results {
    pub(super) fn seed(&self, seeder: &mut Seeder, head: &Head) -> Result<()> {
        seed(seeder, head, &self.checks, &self.statuses)
    }
}

pub(super) fn seed(
    seeder: &mut Seeder,
    head: &Head,
    checks: &Named<Short<Check>>,
    statuses: &Named<Short<Status>>,
) -> Result<()> {
    for (name, check) in checks {
        // An undeclared App is made, as an undeclared author is.
        if let Some(slug) = &check.app {
            seeder.account(&Located::new(
                format!("{}[bot]", slug.trim_end_matches("[bot]")),
                &slug.place,
            ))?;
        }
        check.report(&mut seeder.tx, head, name, &check.place)?;
    }
    statuses.iter().try_for_each(|(context, status)| {
        status.report(&mut seeder.tx, head, context, &status.place)
    })
}

impl Check {
    pub(crate) fn report(&self, tx: &mut Tx, head: &Head, key: &str, place: &Place) -> Result<()> {
        let name = self.name.as_deref().unwrap_or(key).to_owned();
        let progress = progress(self.status, self.conclusion, place)?;
        let app = self
            .app
            .as_ref()
            .map_or(Ok(ACTIONS_APP), |slug| app_named(&tx.world, slug).map(|app| app.id))?;
        if app == ACTIONS_APP {
            if self.title.is_some() || self.summary.is_some() || self.details_url.is_some() {
                return Err(place
                    .error("`title`, `summary` and `details_url` are for the check of an `app`"));
            }
            let log = self.log.clone().unwrap_or_default().0;
            let job = ScriptedJob {
                sha: head.sha,
                branch: head.branch.clone(),
                pull: head.pull,
                name,
                progress,
                log,
            };
            return tx.report_job(head.repo, job).at(place).map(drop);
        } else if self.log.is_some() {
            return Err(place
                .error("only a job of Actions has a `log`")
                .with_hint("use `summary`, or remove `app`"));
        }
        let output = OutputEdit {
            title: self.title.clone(),
            summary: self.summary.clone().map(|text| text.0),
            ..OutputEdit::default()
        };
        let open = tx.world.repo(head.repo).at(place)?.unfinished_check(head.sha, &name);
        let open = open.filter(|run| run.app == app).map(|run| run.id);
        let edit = CheckRunEdit {
            name: Some(name),
            progress: Some(progress),
            details_url: self.details_url.clone(),
            output,
            ..CheckRunEdit::default()
        };
        match open {
            Some(id) => tx.update_check_run(head.repo, id, edit).at(place),
            None => tx.create_check_run(head.repo, app, head.sha, edit).at(place).map(drop),
        }
    }
}

impl Job {
    pub(super) fn result(&self, place: &Place) -> Result<ScriptedResult> {
        match (self.state, self.status.or(self.conclusion), &self.log) {
            (Some(state), None, None) => Ok(ScriptedResult::Status(state)),
            (Some(_), ..) => Err(place.error("a commit status has a `state` and nothing else")),
            (None, _, log) => Ok(ScriptedResult::Job {
                progress: progress(self.status, self.conclusion, place)?,
                log: log.clone().unwrap_or_default().0,
            }),
        }
    }
}

fn progress(
    status: Option<Outcome>,
    conclusion: Option<Outcome>,
    place: &Place,
) -> Result<Progress> {
    match (status, conclusion) {
        (None | Some(Outcome::Completed), outcome) | (outcome, None) => {
            Ok(outcome.unwrap_or(Outcome::Success).into())
        }
        _ => Err(place
            .error("only a completed check has a `conclusion`")
            .with_hint("remove it or `status`")),
    }
}

impl From<Outcome> for Progress {
    fn from(outcome: Outcome) -> Self {
        Self::Completed(match outcome {
            Outcome::Requested => return Self::Requested,
            Outcome::Waiting => return Self::Waiting,
            Outcome::Pending => return Self::Pending,
            Outcome::Queued => return Self::Queued,
            Outcome::InProgress => return Self::InProgress,
            Outcome::Success | Outcome::Completed => Conclusion::Success,
            Outcome::Failure => Conclusion::Failure,
            Outcome::Neutral => Conclusion::Neutral,
            Outcome::Cancelled => Conclusion::Cancelled,
            Outcome::Skipped => Conclusion::Skipped,
            Outcome::TimedOut => Conclusion::TimedOut,
            Outcome::ActionRequired => Conclusion::ActionRequired,
            Outcome::Stale => Conclusion::Stale,
            Outcome::StartupFailure => Conclusion::StartupFailure,
        })
    }
}

impl Status {
    pub(crate) fn report(&self, tx: &mut Tx, head: &Head, key: &str, place: &Place) -> Result<()> {
        let new = NewStatus {
            context: self.context.as_deref().unwrap_or(key).into(),
            state: self.state.unwrap_or(StatusState::Success),
            description: self.description.clone(),
            target_url: self.target_url.clone(),
        };
        tx.create_status(head.repo, head.sha, new).at(place).map(drop)
    }
}
