//! Steps in which the world acts.

use std::time::{Duration, Instant};

use ghsim_api::{Finding, FindingKind};
use ghsim_core::identity::{Actor, GHOST};
use ghsim_core::{Id, Tx};
use ghsim_net::{BoxFuture, Reply};
use ghsim_process::{Io, gh};
use ghsim_world::{ApiStep, StepAction, WorldStep};
use ghsim_yaml::Place;
use jiff::Timestamp;

use crate::children::OneTimeToken;
use crate::faults::{Faults, Plan};
use crate::requests::{api_request, error_in};
use crate::{Child, Error, News, Result, Sim, Via};

const GH_DEADLINE: Duration = Duration::from_secs(60);

impl Sim {
    /// Takes a step, and does not settle. A step that GitHub refuses is an [`Error::Input`].
    pub async fn step(&self, step: &WorldStep) -> Result<()> {
        self.step_in(step, None).await
    }

    /// Takes a fault's `before` steps. One that fails makes the run prove nothing, so it blocks.
    pub(crate) fn run_before(&self, plan: &Plan) -> BoxFuture<Option<Finding>> {
        let (sim, steps, home) = (self.clone(), plan.before.clone(), plan.home);
        Box::pin(async move {
            for step in &steps {
                if let Err(error) = sim.step_in(step, home).await {
                    let message = format!("a fault's `before` step failed: {error}");
                    return Some(Finding::new(FindingKind::Unsupported, message));
                }
            }
            None
        })
    }

    /// `home` is the repository to use where the step names none.
    async fn step_in(&self, step: &WorldStep, home: Option<Id>) -> Result<()> {
        let actor = step.actor.as_ref();
        let token = || {
            let token = self.one_time_token(actor.map(|name| name.as_str()));
            token.map_err(|error| error.at(actor.map_or(&step.place, |name| &name.place)))
        };
        let apply = |act: &dyn Fn(&mut Tx) -> ghsim_yaml::Result<()>| {
            let asked = token()?.token.actor();
            // With nobody named, the step is what a third party or a CI service does, whatever the viewer may.
            let actor = match (actor, asked.account) {
                (None, Some(account)) => {
                    Actor { origin: asked.origin, ..Actor::unchecked(account) }
                }
                _ => asked,
            };
            Ok(self.transact(actor, act)?)
        };
        match &step.action {
            StepAction::Gh(arguments) => self.run_gh(arguments, &token()?, home, &step.place).await,
            StepAction::Api(request) => self.call_api(request, &token()?, &step.place).await,
            StepAction::Push(push) => apply(&|tx| push.apply(tx, home)),
            StepAction::Check(check) => apply(&|tx| check.apply(tx, home)),
            StepAction::Status(status) => apply(&|tx| status.apply(tx, home)),
            StepAction::Advance(length) => {
                self.advance(*length);
                Ok(())
            }
            StepAction::Faults(faults) => {
                let state = &mut *self.lock();
                state.faults = Faults::new(faults).succeeding(&state.faults);
                Ok(())
            }
        }
    }

    /// Moves the clock.
    pub fn advance(&self, length: Duration) {
        self.move_clock(length);
        if self.world().has_queued_pulls() {
            // A queue that cannot go on stays as it is, which its pull requests show.
            let _ = self.transact(Actor::unchecked(GHOST), Tx::run_all_queues);
        }
    }

    fn move_clock(&self, length: Duration) {
        let (state, real_now) = (&mut *self.lock(), Timestamp::now());
        let from = state.world.clock.now(real_now);
        state.world.advance(length.as_secs().try_into().unwrap_or(i64::MAX));
        let to = state.world.clock.now(real_now);
        self.announce(state, &News::Advanced { from, to });
    }

    async fn run_gh(
        &self,
        arguments: &[String],
        token: &OneTimeToken,
        home: Option<Id>,
        place: &Place,
    ) -> Result<()> {
        gh::find_real().map_err(|error| Error::Blocked(place.error(error.to_string())))?;
        let child = Child { all_tokens: false, ..Child::default() };
        let mut environment = self.environment_with(&token.secret, &token.token, child)?;
        if let Some(Ok(repo)) =
            home.map(|id| self.world().repo(id).map(|repo| repo.full_name.clone()))
        {
            environment.set("GH_REPO", repo);
        }
        let mut command = environment.command("gh");
        // A file that the step names is relative to the file that holds the step.
        command.args(arguments).current_dir(
            Some(place.resolve(".")).filter(|folder| folder.is_dir()).unwrap_or(".".into()),
        );

        let before = self.last_seq();
        let (exit, output) =
            ghsim_process::run(command, Io::default(), Some(Instant::now() + GH_DEADLINE)).await?;
        self.check_support(before, place)?;
        if exit.success() {
            return Ok(());
        }
        let said = output.stderr.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        Err(place.error(format!("this step's `gh` {exit}: {said}")).into())
    }

    async fn call_api(&self, step: &ApiStep, token: &OneTimeToken, place: &Place) -> Result<()> {
        let ApiStep { method, path, body } = step;
        let request = method
            .parse()
            .ok()
            .and_then(|method| api_request(method, path, &token.secret, body.as_ref()));
        let request =
            request.ok_or_else(|| place.error(format!("`{method} {path}` is not a request")))?;
        let via = if request.uri.path() == "/graphql" { Via::Graphql } else { Via::Rest };

        let before = self.last_seq();
        let reply = self.answer_as_github(request).await;
        self.check_support(before, place)?;
        let Reply::Whole(response) = reply else {
            return Err(place.error(format!("{method} {path} got no answer")).into());
        };
        match error_in(&response, via) {
            Some(error) => Err(place
                .error(format!("{method} {path} answered {}: {error}", response.status().as_u16()))
                .into()),
            None => Ok(()),
        }
    }

    /// Fails if a call of the world's, since `seq`, met a gap in the simulator.
    fn check_support(&self, seq: u64, place: &Place) -> Result<()> {
        let calls = self.calls_since(seq)?;
        let mut findings = calls.iter().filter(|call| call.world).flat_map(|call| &call.findings);
        findings.next().map_or(Ok(()), |gap| Err(Error::Blocked(place.error(&gap.message))))
    }
}
