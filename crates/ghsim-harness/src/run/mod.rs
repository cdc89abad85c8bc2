//! The life of one run: a fresh world, the steps, the evidence, the verdict.

mod agent;
mod grader;
mod limit;
mod observer;
mod obstacles;
mod player;
mod runs;
mod second_try;
mod services;
mod shell;
mod start;
mod steps;
mod versions;
mod workspace;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use ghsim_server::Server;
use ghsim_world::{Fault, Seed};
use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::Value;
use tokio::runtime::Handle;

pub(crate) use grader::run_grader;
pub use limit::Interrupt;
pub use observer::Observer;
pub(crate) use observer::read_api;
pub(crate) use obstacles::server_problem;
pub use player::play;
pub use runs::moved_runs;
pub use second_try::SecondTry;
pub(crate) use shell::set_up;
pub use versions::versions;
pub(crate) use workspace::copy_folder;

use crate::{
    Case, CaseResult, Evidence, Problem, ProblemKind, Redactor, Result, Scenario, Verdict,
    evidence::{CALLS_FILE, DIFF_FILE, Folder, RESULT_FILE, STATE_FILE},
    grade,
    judge::judge,
    problem::reason,
    verdict, write_atomically,
};

/// How often a wait looks again.
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub struct RunOptions {
    /// How each world is served.
    pub server: ghsim_server::Options,
    /// Faults besides the world's own.
    pub faults: Vec<Fault>,
    /// Variables for the subject's steps, services and jobs.
    pub variables: Vec<(String, String)>,
    /// Changes the scenario before it is played.
    pub adapt: Option<Arc<Adapt>>,
    pub second_try: SecondTry,
    /// Whether to write golden files.
    pub update: bool,
    /// The folder for this run's evidence, which replaces what it holds.
    pub evidence: Option<PathBuf>,
    pub interrupt: Interrupt,
}

type Adapt = dyn Fn(&mut Scenario) + Send + Sync;

/// All that a run leaves. Secrets are still in it; `redactor` knows them.
#[derive(Clone)]
pub struct Played {
    /// With this run's ports and SHAs.
    pub scenario: Scenario,
    pub evidence: Evidence,
    /// The whole call log, the world's steps included.
    pub log: Vec<Value>,
    /// The world as the run left it, if one started.
    pub world: Option<Seed>,
    /// What changed in the workspace, if there is one.
    pub diff: Option<String>,
    pub redactor: Redactor,
}

pub struct Outcome {
    /// Without secrets.
    pub result: CaseResult,
    pub played: Played,
}

impl Outcome {
    /// The result of a run that had to pass before `work` could start.
    pub(crate) fn unfit_for(mut self, work: &str) -> CaseResult {
        let note = format!("the scenario must pass before {work} can start");
        self.result.problems.push(Problem::new(ProblemKind::Note, note));
        self.result
    }
}

/// Plays, grades and keeps one case. Whatever goes wrong is in the result.
pub async fn run_case(case: &Case, options: &RunOptions) -> Outcome {
    let start = Instant::now();
    if let Some(folder) = &options.evidence {
        // Usually there is none. If one stays, writing into it says why.
        let _ = fs::remove_dir_all(folder);
    }
    let played = play(case, options).await;
    Outcome { result: conclude(case, &played, options, start).await, played }
}

/// Grades, asks the judges if all else holds, and keeps the evidence and the result.
pub(crate) async fn conclude(
    case: &Case,
    played: &Played,
    options: &RunOptions,
    start: Instant,
) -> CaseResult {
    let mut problems = grade(&played.scenario, &played.evidence);
    if options.update {
        let again = || grade(&played.scenario, &played.evidence);
        problems = update_goldens(problems, &played.redactor, again);
    }
    if verdict(&problems) == Verdict::Passed {
        problems.extend(judge(case, played, &options.interrupt).await);
    }
    let unkept = |error: crate::Error| Problem::new(ProblemKind::Infrastructure, error.to_string());
    let folder = options.evidence.as_deref();
    problems.extend(folder.and_then(|folder| played.keep(folder).err()).map(unkept));

    let result_of = |problems| CaseResult {
        duration_ms: millis(start.elapsed()),
        evidence: folder.and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned()),
        ..played.result(case, problems)
    };
    let mut result = result_of(problems.clone());
    if let Some(Err(error)) = folder.map(|path| played.folder(path).json(RESULT_FILE, &result)) {
        problems.push(unkept(error));
        result = result_of(problems);
    }
    result
}

/// Writes the golden files that would mend a problem, and grades again.
pub(crate) fn update_goldens(
    mut problems: Vec<Problem>,
    redactor: &Redactor,
    grade_again: impl Fn() -> Vec<Problem>,
) -> Vec<Problem> {
    // A run that was blocked or broke off shows nothing worth keeping.
    let is_sound = |problem: &Problem| {
        matches!(
            problem.kind,
            ProblemKind::UnexpectedEffect
                | ProblemKind::Unmet
                | ProblemKind::Finding
                | ProblemKind::Warning
        )
    };
    if !problems.iter().all(is_sound) {
        return problems;
    }
    let updates = problems.iter().flat_map(|problem| &problem.updates).map(|update| {
        match write_atomically(&update.path, redactor.text(&update.content).as_bytes()) {
            Ok(()) => {
                Problem::new(ProblemKind::Warning, format!("wrote {}", update.path.display()))
            }
            Err(error) => Problem::new(ProblemKind::Infrastructure, error.to_string()),
        }
    });
    let mut notes: Vec<_> = updates.collect();
    // An entry with a `count` writes its file once for each match.
    notes.dedup_by(|one, other| one.message == other.message);
    problems = grade_again();
    problems.extend(notes);
    problems
}

impl Played {
    /// Of a case for which no world is up.
    pub(crate) fn unstarted(case: &Case, evidence: Evidence) -> Self {
        let (scenario, redactor) = (case.scenario.clone(), Redactor::of_environment());
        Self { scenario, evidence, log: vec![], world: None, diff: None, redactor }
    }

    /// The result that these problems give, fit to show. It has no duration and no folder.
    pub fn result(&self, case: &Case, mut problems: Vec<Problem>) -> CaseResult {
        problems.sort_by_key(|problem| problem.kind);
        problems.iter_mut().for_each(|problem| self.redactor.problem(problem));
        let steps = self.evidence.windows.iter().flat_map(|window| &window.steps);
        CaseResult {
            agents: steps.filter_map(|step| Some(step.agent.as_ref()?.used.clone())).collect(),
            verdict: verdict(&problems),
            reason: reason(&problems).to_owned(),
            problems,
            explain: self.scenario.explain.clone(),
            finished: Some(Timestamp::now()),
            repeat: Some(case.repeat_command()),
            workspace: self.evidence.workspace.as_ref().map(|path| path.display().to_string()),
            commit: case.subject.as_ref().map(|subject| subject.commit.clone()),
            versions: self.evidence.versions.clone(),
            hashes: self.evidence.hashes.clone(),
            uses: self.uses(),
            ..CaseResult::not_run(case.id.clone())
        }
    }

    fn uses(&self) -> IndexMap<String, BTreeSet<String>> {
        let runs = self.evidence.windows.iter().flat_map(|window| &window.runs);
        let mut uses = IndexMap::<_, BTreeSet<_>>::new();
        for found in runs.flat_map(|run| &run.uses) {
            uses.entry(found.uses.clone()).or_default().insert(found.source.clone());
        }
        uses
    }

    /// Serves the world as the run left it, with nothing attached that would act in it.
    pub(crate) fn start_world(&self) -> std::result::Result<Server, Problem> {
        let none = || Problem::new(ProblemKind::Infrastructure, "the run left no world");
        Server::start(&Handle::current(), self.world.clone().ok_or_else(none)?, Default::default())
            .map_err(server_problem)
    }

    /// For one of many runs, whose diff says enough.
    pub(crate) fn discard_workspace(&self) {
        // What cannot be removed is left to the system's cleaning of temporary files.
        let _ = self.evidence.workspace.as_ref().map(fs::remove_dir_all);
    }

    /// Writes all evidence but the result.
    pub fn keep(&self, path: &Path) -> Result<()> {
        let folder = self.folder(path);
        folder.evidence(&self.evidence)?;
        folder.json_lines(CALLS_FILE, &self.log)?;
        self.diff.iter().try_for_each(|diff| folder.text(DIFF_FILE, diff))?;
        self.world.iter().try_for_each(|world| {
            let state = world.to_state().map_err(|error| crate::Error::BadFiles(vec![error]))?;
            folder.bytes(STATE_FILE, &state)
        })
    }

    fn folder<'a>(&'a self, path: &'a Path) -> Folder<'a> {
        Folder { path, redactor: &self.redactor }
    }
}

pub(crate) fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
