//! `--regrade`: today's expectations, held against the evidence of an earlier run.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use ghsim_world::Seed;
use ghsim_yaml::{Node, Place};

use crate::{
    Action, Case, CaseId, CaseResult, Checkpoint, Error, Evidence, Observer, Played, Problem,
    ProblemKind, Result, RunOptions, Selection, Suite, Summary,
    evidence::{DIFF_FILE, STATE_FILE},
    read_calls,
    run::{conclude, run_grader, server_problem},
    scenario::{label, real_path},
};

/// The results of a run that have evidence.
pub struct Kept(Vec<CaseResult>);

impl Kept {
    pub fn read(run: &Path) -> Result<Self> {
        let mut results = Summary::read(run)?.results;
        results.retain(|result| result.evidence.is_some() && result.finished.is_some());
        if results.is_empty() {
            return Err(Error::Usage(format!(
                "{} holds no evidence to grade; run the scenarios again",
                run.display()
            )));
        }
        Ok(Self(results))
    }

    /// The run's cases as their files read today, narrowed by the paths and filters of `selection`.
    pub fn suite(&self, selection: &Selection) -> Result<Suite> {
        let is_chosen = |id: &CaseId| {
            selection.paths.is_empty()
                || selection
                    .paths
                    .iter()
                    .any(|path| real_path(Path::new(&id.file)).starts_with(real_path(path)))
        };
        let mut cases = Vec::new();
        for id in self.0.iter().map(|result| &result.id).filter(|id| is_chosen(id)) {
            let settings = id.matrix.iter().map(|(key, value)| {
                (key.clone(), label(&Node::from_json(value, &Place::default())))
            });
            let mut own = Selection {
                paths: vec![PathBuf::from(&id.file)],
                settings: settings.collect(),
                ..Selection::default()
            };
            own.agents.real_model = selection.agents.real_model;
            own.agents.harnesses.extend(id.harness.clone());
            let mut found = Suite::load(&own)?.cases;
            match (found.pop().and_then(Arc::into_inner), found.is_empty()) {
                (Some(case), true) => cases.push(case),
                _ => {
                    return Err(Error::Usage(format!(
                        "{} no longer has the case `{}`; run the scenario again",
                        id.file,
                        id.title()
                    )));
                }
            }
        }
        if cases.is_empty() {
            return Err(Error::Usage(
                "the run has no case under those paths; leave them out to grade all".to_owned(),
            ));
        }
        Ok(Suite { is_kept: true, ..Suite::narrow(cases, selection)? })
    }

    pub fn regrade(
        &self,
        case: Arc<Case>,
        options: RunOptions,
    ) -> impl Future<Output = CaseResult> + use<> {
        let is_same = |id: &CaseId| {
            (&id.file, &id.matrix, &id.harness)
                == (&case.id.file, &case.id.matrix, &case.id.harness)
        };
        let earlier = self.0.iter().find(|result| is_same(&result.id)).cloned();
        async move {
            let earlier = earlier.unwrap_or_else(|| CaseResult::not_run(case.id.clone()));
            let mut played = Played::unstarted(&case, Evidence::default());
            let folder = PathBuf::from(earlier.evidence.unwrap_or_default());
            if let Err(problem) = revive(&mut played, &folder, &case, &options).await {
                played.evidence.windows.clear();
                played.evidence.incidents.push(problem);
            }
            let result = conclude(&case, &played, &options, std::time::Instant::now()).await;
            CaseResult { duration_ms: earlier.duration_ms, commit: earlier.commit, ..result }
        }
    }
}

async fn revive(
    played: &mut Played,
    folder: &Path,
    case: &Case,
    options: &RunOptions,
) -> std::result::Result<(), Problem> {
    let stale = |message: String| {
        Problem::new(ProblemKind::Infrastructure, message).help("run the scenario again")
    };
    played.evidence = Evidence::read(folder).map_err(|error| stale(error.to_string()))?;
    played.diff = fs::read_to_string(folder.join(DIFF_FILE)).ok();
    played.log = read_calls(folder).map_err(|error| stale(error.to_string()))?;
    let state = folder.join(STATE_FILE);
    if !state.exists() {
        // No world ever started, and the incidents say why.
        return Ok(());
    }
    played.world = Some(Seed::open(Some(&state)).map_err(|error| stale(error.to_string()))?);
    played.scenario =
        case.read(&played.evidence.placeholders).map_err(|error| stale(error.to_string()))?;
    if !has_same_steps(played) {
        return Err(stale("the scenario's steps are not those that gave this evidence".to_owned()));
    }

    // The last window ends on the kept world, so its reads and its grader can be done anew.
    let Some(last) = played.evidence.windows.last().filter(|last| !last.is_cut_short) else {
        return Ok(());
    };
    let (index, sim) = (played.evidence.windows.len() - 1, played.start_world()?);
    let Some(expect) = played.scenario.expect_at(last.checkpoint) else { return Ok(()) };
    let (seen, _) = Observer::new(&sim).observe(&sim, &expect).await.map_err(server_problem)?;
    let grader = match &expect.grader {
        Some(_) if played.evidence.workspace.as_ref().is_some_and(|path| !path.is_dir()) => {
            return Err(stale("the grader needs the run's workspace, which is gone".to_owned()));
        }
        Some(grader) => Some(run_grader(case, &sim, played, grader, &options.interrupt).await?),
        None => None,
    };
    let window = &mut played.evidence.windows[index];
    window.reads = seen.reads.into_iter().chain(window.reads.clone()).collect();
    window.grader = grader;
    Ok(())
}

/// Or an expectation that was added would go ungraded, and a changed command untested.
fn has_same_steps(played: &Played) -> bool {
    let (scenario, evidence) = (&played.scenario, &played.evidence);
    let mut records = evidence.windows.iter().flat_map(|window| &window.steps);
    let commands_agree =
        records.all(|record| match scenario.steps.get(record.index).map(|step| &step.action) {
            Some(Action::Run(step)) => {
                record.command.contains("***") || step.run.value == record.command
            }
            _ => scenario.steps.get(record.index).is_some_and(|step| step.is_subjects()),
        });
    let in_steps = scenario
        .steps
        .iter()
        .enumerate()
        .filter(|(_, step)| matches!(step.action, Action::Expect(_)));
    let planned = in_steps
        .map(|(index, _)| Checkpoint::Step(index))
        .chain([Checkpoint::End])
        .chain(scenario.expect.rerun.as_ref().map(|_| Checkpoint::Rerun));
    let is_whole = evidence.step_starts.len() == scenario.steps.len()
        && planned.eq(evidence.windows.iter().map(|window| window.checkpoint));
    commands_agree && (evidence.was_stopped || is_whole)
}
