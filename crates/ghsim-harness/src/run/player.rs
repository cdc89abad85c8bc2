//! One case on one world: what is set up around the steps, and what is taken down after them.

use std::{collections::HashMap, fs, path::PathBuf, process::Command};

use ghsim_process::{Environment, Process};
use ghsim_server::{Child, Server};
use ghsim_yaml::{Located, Place};
use indexmap::IndexMap;
use serde_json::json;
use tempfile::TempDir;
use tokio::task::JoinSet;

use super::{
    Interrupt, Observer, Played, RunOptions,
    grader::as_observer,
    limit::{Cut, Limit},
    obstacles::{broken, server_problem},
    services::Services,
    shell,
    start::start,
    versions::versions,
    workspace::{Workspace, copy_folder},
};
use crate::{
    Action, Case, Evidence, Harness, Problem, ProblemKind, Redactor, Scenario, Step, StepRecord,
    evidence::sha256, grade::shell_words, model,
};

pub(super) struct Player<'a> {
    pub case: &'a Case,
    pub options: &'a RunOptions,
    pub scenario: &'a Scenario,
    pub server: Server,
    pub limit: Limit,
    pub observer: Observer,
    pub evidence: Evidence,
    /// The subject's steps in the open window.
    pub records: Vec<StepRecord>,
    pub workspace: Option<Workspace>,
    pub services: Services,
    /// Those of finished steps, whose background work lives until the scenario ends.
    pub processes: Vec<Process>,
    /// By actor and harness, so that what a step sets in git's or gh's config is there for the next.
    pub environments: HashMap<(Option<String>, Option<String>), Environment>,
}

/// Runs a case on a fresh world, and grades nothing.
pub async fn play(case: &Case, options: &RunOptions) -> Played {
    let mut evidence = Evidence::default();
    let world = case.scenario.world.as_ref().and_then(|world| world.path().ok());
    for file in [PathBuf::from(&case.id.file)].into_iter().chain(world) {
        evidence
            .hashes
            .extend(fs::read(&file).map(|bytes| (file.display().to_string(), sha256(&bytes))));
    }
    let (server, scenario, _ports) = match start(case, options, &mut evidence) {
        Ok(started) => started,
        Err(incidents) => return Played::unstarted(case, Evidence { incidents, ..evidence }),
    };
    // Asked while the steps run, since gh takes as long to tell its version as to make a call.
    let likely = programs(&scenario, scenario.steps.iter().any(names_gh));
    tokio::spawn(async move { versions(&likely).await });
    let mut player = Player {
        case,
        options,
        scenario: &scenario,
        observer: Observer::new(&server),
        server,
        limit: Limit::new(*scenario.time_allowed(), &options.interrupt),
        evidence,
        records: vec![],
        workspace: None,
        services: Services::default(),
        processes: vec![],
        environments: HashMap::new(),
    };
    player.run().await;
    player.finish().await
}

/// Those whose versions belong in the evidence.
fn programs(scenario: &Scenario, with_gh: bool) -> Vec<String> {
    let usual = ["bash", "git"].into_iter().chain(with_gh.then_some("gh"));
    usual.chain(scenario.requires.iter().map(|name| name.as_str())).map(str::to_owned).collect()
}

fn names_gh(step: &Step) -> bool {
    matches!(&step.action, Action::Run(step) if step.run.split_whitespace().any(|word| word == "gh"))
}

impl Player<'_> {
    /// Why a wait for `what` ended early.
    pub(super) fn cut(&self, cut: Cut, what: &str, place: &Place) -> Problem {
        let message = format!("timed out after {} {what}", self.scenario.time_allowed());
        match cut {
            Cut::Deadline => Problem::new(ProblemKind::Deadline, message).at(place),
            Cut::Interrupt => Interrupt::problem(),
        }
    }

    /// A script of the subject's, in the world and in the right folder.
    pub(super) fn command(
        &mut self,
        script: &str,
        actor: Option<&Located<String>>,
        cwd: Option<&Located<String>>,
        variables: &IndexMap<String, String>,
    ) -> Result<Command, Problem> {
        let key = (actor.map(|actor| actor.value.clone()), None);
        if !self.environments.contains_key(&key) {
            let child =
                Child { actor: key.0.as_deref(), repo: !self.is_cloned(), ..Child::default() };
            self.environments
                .insert(key.clone(), self.server.environment(child).map_err(server_problem)?);
        }
        let home = self
            .workspace
            .as_ref()
            .map_or_else(|| self.case.subject_folder(), |at| at.path().to_owned());
        let folder = cwd.map_or(home.clone(), |cwd| home.join(cwd.as_str()));
        let mut command = shell::bash(self.environments.get(&key), script, &folder);
        command.envs(self.subject_variables()).envs(variables);
        Ok(command)
    }

    /// What every step and service of the subject's gets.
    pub(super) fn subject_variables(&self) -> Vec<(String, String)> {
        let of_model = model::variables(&self.server).filter(|_| self.is_scripted());
        let own = of_model.chain([("GH_SIM_NOW", self.server.now().to_string())]);
        let own = own.map(|(name, value)| (name.to_owned(), value));
        own.chain(self.options.variables.iter().cloned()).collect()
    }

    pub(super) fn is_scripted(&self) -> bool {
        self.case.casting.is_scripted(self.scenario)
    }

    pub(super) fn is_cloned(&self) -> bool {
        self.scenario.workspace.as_ref().is_some_and(|source| source.value.clone.is_some())
    }

    pub(super) async fn make_workspace(&mut self) -> Result<(), Problem> {
        let failed = |error: std::io::Error| broken("cannot make the workspace", error);
        let path = TempDir::with_prefix("ghsim-workspace-").map_err(failed)?.keep();
        self.evidence.workspace = Some(path.clone());
        let source = self.scenario.workspace.as_deref();
        if let Some(from) = source.and_then(|source| source.from.as_ref()) {
            copy_folder(from, &path).map_err(|error| failed(error).at(&from.place))?;
        }
        let script = match source.and_then(|source| Some((source.clone.as_ref()?, &source.branch))) {
            Some((repo, branch)) => {
                let url = format!("https://github.com/{repo}.git");
                let branch = branch.iter().flat_map(|branch| ["--branch", branch.as_str()]);
                shell_words(["git", "clone", "--quiet"].into_iter().chain(branch).chain([&*url, "."]))
            }
            None => "git init --quiet --initial-branch main; git add --all; git commit --quiet --allow-empty --message Start".to_owned(),
        };
        let place =
            self.scenario.workspace.as_ref().map(|source| source.place.clone()).unwrap_or_default();
        let (ending, cut) = as_observer(
            &self.server,
            &format!("{script}; git ls-files -z"),
            &path,
            &[],
            &self.limit,
        )
        .await?;
        if let Some(cut) = cut {
            return Err(self.cut(cut, "while the workspace was made", &place));
        } else if ending.exit != Some(0) {
            return Err(ending
                .printed
                .add_to(broken("cannot make the workspace", "git failed").at(&place)));
        }
        let tracked = ending.printed.stdout.split_terminator('\0').map(str::to_owned);
        let tracked = tracked.chain(self.install_skills(&path)?).collect();
        self.workspace = Some(Workspace::watch(path, tracked).map_err(failed)?);
        Ok(())
    }

    /// Ends every process of the subject's, all at once, since each may take its time.
    async fn end_processes(&mut self) {
        let mut ending = JoinSet::new();
        for mut process in
            self.processes.drain(..).chain(std::mem::take(&mut self.services).into_processes())
        {
            ending.spawn(async move { drop(process.end().await) });
        }
        ending.join_all().await;
    }

    async fn finish(mut self) -> Played {
        self.end_processes().await;
        self.server.log_unfinished();
        let mut played = self.played();
        let used = programs(self.scenario, played.log.iter().any(|call| call["via"] == "gh"));
        played.evidence.versions.extend(versions(&used).await);
        played
    }

    pub(super) fn played(&mut self) -> Played {
        let mut evidence = self.evidence.clone();
        let log =
            self.server.calls().map_err(|error| evidence.incidents.push(server_problem(error)));
        let diff = self.workspace.as_mut().map(Workspace::diff).transpose();
        let diff = diff
            .map_err(|error| evidence.incidents.push(broken("cannot read the workspace", error)));
        Played {
            scenario: self.scenario.clone(),
            evidence,
            log: log.unwrap_or_default().iter().map(|call| json!(call)).collect(),
            world: Some(self.server.snapshot()),
            diff: diff.unwrap_or_default(),
            redactor: self.redactor(),
        }
    }

    fn redactor(&self) -> Redactor {
        let mut redactor = Redactor::of_world(&self.server);
        let of_steps = self.scenario.steps.iter().filter_map(|step| match &step.action {
            Action::Run(run) => Some(&run.env),
            Action::Agent(agent) => Some(&agent.env),
            _ => None,
        });
        let harnesses = self.case.casting.harnesses(self.scenario);
        let of_services = self.scenario.services.values().map(|service| &service.env);
        of_steps
            .chain(of_services)
            .chain(harnesses.iter().map(Harness::variables))
            .flatten()
            .for_each(|(name, value)| redactor.add_variable(name, value));
        redactor
    }
}
