use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::{CheckChange, Conclusion, Progress};
use crate::{
    Error, ErrorKind, Id, Result, Time, Tx,
    identity::{ACTIONS_APP, Permission, Role},
    repos::Repo,
};

const MAX_ACTIONS: usize = 3;
const MAX_ANNOTATIONS: usize = 50;
const MAX_TEXT: usize = 65_535;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckRun {
    pub id: Id,
    pub suite: Id,
    pub app: Id,
    pub sha: Oid,
    pub name: String,
    pub progress: Progress,
    pub started: Time,
    pub completed: Option<Time>,
    pub details_url: Option<String>,
    pub external_id: Option<String>,
    pub output: Output,
    pub actions: Vec<CheckAction>,
    /// A later run of its suite has taken its place.
    pub superseded: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Output {
    pub title: Option<String>,
    pub summary: Option<String>,
    pub text: Option<String>,
    /// Each with its id.
    pub annotations: imbl::Vector<(Id, Annotation)>,
    pub images: Vec<Image>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Annotation {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub start_column: Option<u32>,
    pub end_column: Option<u32>,
    #[serde(rename = "annotation_level")]
    pub level: AnnotationLevel,
    pub message: String,
    pub title: Option<String>,
    pub raw_details: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum AnnotationLevel {
    Notice,
    Warning,
    Failure,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Image {
    pub alt: String,
    pub image_url: String,
    pub caption: Option<String>,
}

/// A button on the run's page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckAction {
    pub label: String,
    pub description: String,
    pub identifier: String,
}

/// What is to be set in a check run, new or old.
#[derive(Clone, Debug, Default)]
pub struct CheckRunEdit {
    pub name: Option<String>,
    pub progress: Option<Progress>,
    pub started: Option<Time>,
    pub completed: Option<Time>,
    pub details_url: Option<String>,
    pub external_id: Option<String>,
    pub output: OutputEdit,
    pub actions: Option<Vec<CheckAction>>,
}

/// Annotations and images are added to those that the run has.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct OutputEdit {
    pub title: Option<String>,
    pub summary: Option<String>,
    pub text: Option<String>,
    pub annotations: Vec<Annotation>,
    pub images: Vec<Image>,
}

impl Annotation {
    /// One that points at no line of the code, as those of a job's own troubles do.
    pub fn general(level: AnnotationLevel, message: impl Into<String>) -> Self {
        Self {
            path: ".github".into(),
            start_line: 1,
            end_line: 1,
            start_column: None,
            end_column: None,
            level,
            message: message.into(),
            title: None,
            raw_details: None,
        }
    }

    fn check(&self) -> Result<()> {
        let has_columns = self.start_column.is_some() || self.end_column.is_some();
        let is_sound = self.start_line <= self.end_line
            && !(has_columns && self.start_line != self.end_line)
            && self.title.as_ref().is_none_or(|title| title.chars().count() <= 255)
            && self.message.len().max(self.raw_details.as_ref().map_or(0, String::len)) <= 65_536;
        if is_sound { Ok(()) } else { Err(Error::field("CheckRun", "annotations", "invalid")) }
    }
}

impl CheckAction {
    fn fits(&self) -> bool {
        let limits = [(&self.label, 20), (&self.description, 40), (&self.identifier, 20)];
        limits.iter().all(|(text, most)| text.chars().count() <= *most)
    }
}

impl CheckRunEdit {
    /// Reads a request's `status` and `conclusion`, in either case. A conclusion implies `completed`.
    pub fn with_progress(mut self, status: Option<&str>, conclusion: Option<&str>) -> Result<Self> {
        let invalid = |field| Error::field("CheckRun", field, "invalid");
        self.progress = match (conclusion, status.map(Progress::unfinished)) {
            (Some(name), _) => match name.parse().map_err(|_| invalid("conclusion"))? {
                Conclusion::Stale | Conclusion::StartupFailure => {
                    return Err(invalid("conclusion"));
                }
                conclusion => Some(Progress::Completed(conclusion)),
            },
            (None, unfinished) if self.completed.is_some() || unfinished == Some(None) => {
                return Err(Error::field("CheckRun", "conclusion", "missing_field"));
            }
            (None, unfinished) => unfinished.flatten(),
        };
        Ok(self)
    }

    fn check(&self, may_hold: bool) -> Result<()> {
        let OutputEdit { summary, text, annotations, .. } = &self.output;
        for (field, text) in [("summary", summary), ("text", text)] {
            if text.as_ref().is_some_and(|text| text.len() > MAX_TEXT) {
                let message = format!("{field} exceeds a maximum bytesize of {MAX_TEXT}");
                return Err(Error::field("CheckRun", field, "custom").saying(message));
            }
        }
        if annotations.len() > MAX_ANNOTATIONS {
            return Err(Error::field("CheckRun", "annotations", "invalid"));
        }
        let actions = self.actions.as_deref().unwrap_or_default();
        if actions.len() > MAX_ACTIONS || !actions.iter().all(CheckAction::fits) {
            return Err(Error::field("CheckRun", "actions", "invalid"));
        }
        if self.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(Error::field("CheckRun", "name", "missing_field"));
        }
        let is_held = matches!(
            self.progress,
            Some(Progress::Requested | Progress::Waiting | Progress::Pending)
        );
        if is_held && !may_hold {
            return Err(Error::field("CheckRun", "status", "invalid"));
        }
        annotations.iter().try_for_each(Annotation::check)
    }
}

impl Repo {
    pub fn unfinished_check(&self, sha: Oid, name: &str) -> Option<&CheckRun> {
        let mut runs = self.rollup(sha).runs.into_iter();
        runs.rfind(|run| run.name == name && !run.progress.is_completed())
    }

    pub fn check_run(&self, id: Id) -> Result<&CheckRun> {
        self.checks.runs.get(&id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// A check run of `app`, which a request takes from [`checking_app`](Self::checking_app).
    pub fn create_check_run(
        &mut self,
        repo: Id,
        app: Id,
        sha: Oid,
        edit: CheckRunEdit,
    ) -> Result<Id> {
        self.require_write(repo, Permission::Checks, Role::Write)?;
        edit.check(app == ACTIONS_APP || self.actor.is_unchecked())?;
        let suite = self.suite_for(repo, app, sha)?;
        let stored = self.world.repo(repo)?;
        let namesakes = stored.latest_runs_of(stored.suite(suite)?).filter(|run| {
            Some(&run.name) == edit.name.as_ref() && stored.actions.jobs.get(&run.id).is_none()
        });
        self.supersede(repo, &namesakes.map(|run| run.id).collect::<Vec<_>>())?;
        let id = self.add_check_run(repo, suite, edit)?;
        self.announce_check_run(repo, id, None)?;
        Ok(id)
    }

    pub fn update_check_run(&mut self, repo: Id, id: Id, edit: CheckRunEdit) -> Result<()> {
        let owner = self.world.repo(repo)?.check_run(id)?.app;
        let app = if self.actor.is_unchecked() { owner } else { self.checking_app()? };
        self.require_write(repo, Permission::Checks, Role::Write)?;
        if app != owner {
            let message = format!(
                "Invalid app_id `{app}` - check run can only be modified by the GitHub App that created it."
            );
            return Err(Error::new(ErrorKind::Denied, message));
        }
        if edit.progress.is_some() && self.world.repo(repo)?.actions.jobs.get(&id).is_some() {
            let message = "Check run status and conclusions can only be updated internally by GitHub Actions.";
            return Err(Error::new(ErrorKind::Forbidden, message));
        }
        edit.check(app == ACTIONS_APP || self.actor.is_unchecked())?;
        let before = self.edit_check_run(repo, id, edit)?;
        self.announce_check_run(repo, id, Some(before))
    }

    pub fn rerequest_check_run(&mut self, repo: Id, id: Id) -> Result<()> {
        let run = self.world.repo(repo)?.check_run(id)?.clone();
        self.requeue_suite(repo, run.suite, "check run")?;
        self.emit(repo, CheckChange::RunRerequested(run))
    }

    /// Stores a run. The caller announces it.
    pub(crate) fn add_check_run(&mut self, repo: Id, suite: Id, edit: CheckRunEdit) -> Result<Id> {
        let (id, started) = (self.world.new_id(), self.now);
        let home = self.suite_mut(repo, suite)?;
        home.runs.push(id);
        let run = CheckRun {
            id,
            suite,
            app: home.app,
            sha: home.sha,
            name: String::new(),
            progress: Progress::Queued,
            started,
            completed: None,
            details_url: None,
            external_id: None,
            output: Output::default(),
            actions: Vec::new(),
            superseded: false,
        };
        self.repo_mut(repo)?.checks.runs.insert(id, run);
        self.edit_check_run(repo, id, edit)?;
        Ok(id)
    }

    /// Changes a run and gives the progress that it had. The caller announces it.
    pub(crate) fn edit_check_run(
        &mut self,
        repo: Id,
        id: Id,
        edit: CheckRunEdit,
    ) -> Result<Progress> {
        let OutputEdit { title, summary, text, annotations, images } = edit.output;
        let annotations: Vec<_> =
            annotations.into_iter().map(|a| (self.world.new_id(), a)).collect();
        let now = self.now;
        let run = self.repo_mut(repo)?.checks.runs.get_mut(&id).ok_or_else(Error::not_found)?;
        let before = run.progress;
        run.progress = edit.progress.unwrap_or(before);
        run.started = edit.started.unwrap_or(run.started);
        let completed = edit.completed.or(run.completed).unwrap_or(now);
        run.completed = run.progress.is_completed().then_some(completed);
        for (field, value) in [
            (&mut run.details_url, edit.details_url),
            (&mut run.external_id, edit.external_id),
            (&mut run.output.title, title),
            (&mut run.output.summary, summary),
            (&mut run.output.text, text),
        ] {
            *field = value.or(field.take());
        }
        run.output.annotations.extend(annotations);
        run.output.images.extend(images);
        if let Some(name) = edit.name {
            run.name = name;
        }
        if let Some(actions) = edit.actions {
            run.actions = actions;
        }
        Ok(before)
    }

    pub(crate) fn supersede(&mut self, repo: Id, runs: &[Id]) -> Result<()> {
        for id in runs {
            if let Some(run) = self.repo_mut(repo)?.checks.runs.get_mut(id) {
                run.superseded = true;
            }
        }
        Ok(())
    }

    /// Announces a run that is new, or that had the progress `before`.
    pub(crate) fn announce_check_run(
        &mut self,
        repo: Id,
        id: Id,
        before: Option<Progress>,
    ) -> Result<()> {
        let run = self.world.repo(repo)?.check_run(id)?.clone();
        let (suite, completes) =
            (run.suite, run.progress.is_completed() && Some(run.progress) != before);
        let completes_suite = self.refresh_suite(repo, suite)?;
        match (before, completes) {
            (None, false) => self.emit(repo, CheckChange::RunCreated(run))?,
            (None, true) => {
                self.emit(repo, CheckChange::RunCreated(run.clone()))?;
                self.emit_derived(repo, CheckChange::RunCompleted(run))?;
            }
            (Some(_), false) => self.emit(repo, CheckChange::RunUpdated(run))?,
            (Some(_), true) => self.emit(repo, CheckChange::RunCompleted(run))?,
        }
        if completes_suite { self.announce_suite_completed(repo, suite) } else { Ok(()) }
    }
}
