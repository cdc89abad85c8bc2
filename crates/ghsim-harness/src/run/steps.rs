//! The steps of a scenario, and the windows between its `expect`s.

use std::time::Instant;

use ghsim_process::Io;
use ghsim_yaml::Place;

use super::{
    Observer, POLL,
    limit::Cut,
    obstacles::{broken, server_problem},
    player::Player,
    run_grader, shell,
};
use crate::{
    Action, Checkpoint, Expect, Problem, ProblemKind, Step, StepRecord, Verdict, Window,
    grade::awaited,
    scenario::{PlannedStep, RunStep},
};

/// Why the later steps are skipped.
pub(super) enum Stop {
    /// The step's record tells it.
    Recorded,
    Incidents(Vec<Problem>),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Incidents(vec![problem])
    }
}

impl Player<'_> {
    pub(super) async fn run(&mut self) {
        self.evidence.steps = self.scenario.steps.iter().map(PlannedStep::of).collect();
        let mut open = self.next_checkpoint(0);
        if let Err(stop) = self.run_steps(&mut open).await {
            self.evidence.was_stopped = true;
            if let Stop::Incidents(problems) = stop {
                self.evidence.incidents.extend(problems);
            }
            if let Err(problem) = self.close_window(open).await {
                self.evidence.incidents.push(problem);
            }
        }
        if !self.is_blocked() {
            let unfired = self.server.unfired_faults();
            self.evidence.incidents.extend(
                unfired
                    .iter()
                    .map(|fault| Problem::from_diagnostic(ProblemKind::UnfiredFault, fault)),
            );
        }
    }

    /// `open` is kept at the checkpoint that the open window leads to.
    async fn run_steps(&mut self, open: &mut Checkpoint) -> Result<(), Stop> {
        let scenario = self.scenario;
        if scenario.needs_workspace() {
            self.make_workspace().await?;
        }
        for name in scenario.services.keys() {
            self.start_service(name).await?;
        }
        for (index, step) in scenario.steps.iter().enumerate() {
            self.evidence.step_starts.push(self.server.last_seq());
            self.step_with_second_try(index, step).await?;
            *open = self.next_checkpoint(index + 1);
        }
        self.close_window(Checkpoint::End).await?;
        if scenario.expect.rerun.is_some() {
            *open = Checkpoint::Rerun;
            for (index, step) in
                scenario.steps.iter().enumerate().filter(|(_, step)| step.is_subjects())
            {
                self.step(index, step).await?;
            }
            self.close_window(Checkpoint::Rerun).await?;
        }
        Ok(())
    }

    fn next_checkpoint(&self, from: usize) -> Checkpoint {
        let mut later = self.scenario.steps.iter().enumerate().skip(from);
        let next = later.find(|(_, step)| matches!(step.action, Action::Expect(_)));
        next.map_or(Checkpoint::End, |(index, _)| Checkpoint::Step(index))
    }

    pub(super) async fn step(&mut self, index: usize, step: &Step) -> Result<(), Stop> {
        let goes_on = match &step.action {
            Action::Run(run) => self.run_command(index, run).await?,
            Action::Agent(agent) => self.run_agent(index, agent).await?,
            Action::World(world) => {
                let done = self.limit.within(self.server.step(world)).await;
                let done = done
                    .map_err(|cut| self.cut(cut, &format!("in step {}", index + 1), &step.place))?;
                done.map(|_| true).map_err(server_problem)?
            }
            Action::Restart(name) => self.start_service(name).await.map(|()| true)?,
            Action::Until(expect) => self.wait_until(expect, &step.place).await.map(|()| true)?,
            Action::Expect(_) => return Ok(self.close_window(Checkpoint::Step(index)).await?),
        };
        self.settle(&step.place).await?;
        if goes_on { Ok(()) } else { Err(Stop::Recorded) }
    }

    pub(super) async fn settle(&mut self, place: &Place) -> Result<(), Problem> {
        let what = "while requests, deliveries or workflow runs went on";
        self.limit.within(self.server.settle()).await.map_err(|cut| self.cut(cut, what, place))?;
        self.services.check()
    }

    /// Whether the command ended as the scenario wants.
    async fn run_command(&mut self, index: usize, run: &RunStep) -> Result<bool, Problem> {
        let command = self.command(&run.run, run.actor.as_ref(), run.cwd.as_ref(), &run.env)?;
        let place = run.cwd.as_ref().map_or(&run.run.place, |cwd| &cwd.place);
        let first_call = self.server.last_seq() + 1;
        let mut process =
            shell::spawn(command, Io::default()).map_err(|problem| problem.at(place))?;
        let (ending, cut) = shell::finish(&mut process, &self.limit).await;
        self.processes.push(process);

        let outcome = match (cut, ending.exit) {
            (None, Some(status)) => Ok(run.accepts(status)),
            (None, None) => Err(broken("lost track of the command", &run.run)),
            (Some(cut), _) => Err(ending.printed.add_to(self.cut(
                cut,
                &format!("in step {}", index + 1),
                &run.run.place,
            ))),
        };
        let calls = first_call..self.server.last_seq() + 1;
        self.records.push(StepRecord {
            index,
            command: run.run.value.clone(),
            ending,
            calls,
            ..StepRecord::default()
        });
        outcome
    }

    pub(super) async fn start_service(&mut self, name: &str) -> Result<(), Problem> {
        let service = &self.scenario.services[name];
        let mut command =
            self.command(&service.run, service.actor.as_ref(), service.cwd.as_ref(), &service.env)?;
        if !service.env.contains_key("PORT") {
            command.envs(
                self.evidence.placeholders.get(&format!("port.{name}")).map(|port| ("PORT", port)),
            );
        }
        self.services.start(name, service, command).await?;
        let isolation = self.server.routing().isolation.as_deref();
        match self.limit.within(self.services.ready(name, isolation)).await {
            Ok(ready) => ready?,
            Err(cut) => {
                let place = service.ready.as_ref().map_or(&service.place, |ready| &ready.place);
                let problem =
                    self.cut(cut, &format!("before the service `{name}` was ready"), place);
                return Err(self
                    .services
                    .printed()
                    .swap_remove(name)
                    .unwrap_or_default()
                    .add_to(problem));
            }
        }
        self.settle(&service.place).await
    }

    async fn wait_until(&mut self, expect: &Expect, place: &Place) -> Result<(), Stop> {
        loop {
            let start = Instant::now();
            let mut unmet = awaited(expect, &self.observe(expect).await?.0);
            if unmet.is_empty() {
                return Ok(());
            } else if unmet.iter().any(|problem| problem.kind == ProblemKind::Unsupported) {
                return Err(Stop::Incidents(unmet));
            }
            self.services.check()?;
            // A long log takes long to look at, and the subject needs the machine too.
            let pause = tokio::time::sleep(POLL.max(start.elapsed() * 4));
            if let Err(cut) = self.limit.within(pause).await {
                unmet.retain(|_| cut == Cut::Deadline);
                unmet.iter_mut().for_each(|problem| problem.kind = ProblemKind::Unmet);
                unmet.insert(0, self.cut(cut, "while waiting `until`", place));
                return Err(Stop::Incidents(unmet));
            }
        }
    }

    /// The open window as it is now.
    async fn observe(&mut self, expect: &Expect) -> Result<(Window, Observer), Problem> {
        let (mut window, next) =
            self.observer.observe(&self.server, expect).await.map_err(server_problem)?;
        window.steps.clone_from(&self.records);
        window.services = self.services.printed();
        if let (Some(workspace), Some(files)) = (&mut self.workspace, &expect.files) {
            let seen = workspace.observe(files.content.keys());
            window.files = Some(seen.map_err(|error| broken("cannot read the workspace", error))?);
        }
        Ok((window, next))
    }

    async fn close_window(&mut self, checkpoint: Checkpoint) -> Result<(), Problem> {
        let is_closed =
            self.evidence.windows.last().is_some_and(|last| last.checkpoint == checkpoint);
        let Some(expect) = self.scenario.expect_at(checkpoint).filter(|_| !is_closed) else {
            return Ok(());
        };
        let (window, next) = self.observe(&expect).await?;
        let is_cut_short = self.is_blocked();
        self.services.close_window(&window.services);
        self.records.clear();
        self.evidence.windows.push(Window { checkpoint, is_cut_short, ..window });
        self.observer = next;

        if let Some(grader) = expect.grader.as_ref().filter(|_| !is_cut_short) {
            let played = self.played();
            let ending =
                run_grader(self.case, &self.server, &played, grader, &self.options.interrupt)
                    .await?;
            if let Some(window) = self.evidence.windows.last_mut() {
                window.grader = Some(ending);
            }
        }
        // After the grader, whose leavings are not the subject's.
        self.workspace
            .iter_mut()
            .try_for_each(|workspace| workspace.open_window())
            .map_err(|error| broken("cannot read the workspace", error))
    }

    fn is_blocked(&self) -> bool {
        let of_steps = self.records.iter().filter_map(|record| record.blocked.as_ref());
        self.evidence
            .incidents
            .iter()
            .chain(of_steps)
            .any(|problem| problem.kind.verdict() == Verdict::Blocked)
    }
}
