//! Recorded writes, sent again to a fresh world in which nothing answers them.

use std::str::FromStr;

use ghsim_core::{
    World,
    identity::{Actor, GHOST, Grant, Token},
};
use ghsim_git::{Commit, Edits, Objects, Oid};
use ghsim_server::{Options, Server, Sim};
use ghsim_world::{ApiStep, RunPolicy, Seed, StepAction, WorldStep, random_token};
use ghsim_yaml::Place;
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::{
    effects_of,
    spoil::{OTHER_TEXT, SPOILED_FILE},
};
use crate::{
    Action, Case, Checkpoint, Evidence, Observer, Played, Problem, ProblemKind, RunOptions,
    SeenEffect, Window, grade,
    run::{run_grader, server_problem},
};

pub(super) struct Replay<'a> {
    pub case: &'a Case,
    pub base: &'a Played,
    pub options: &'a RunOptions,
}

pub(super) enum Replayed {
    Refused(String),
    Graded { effects: Vec<Value>, problems: Vec<Problem> },
}

impl Replay<'_> {
    /// Also those without an effect, such as a new tree, since later ones build on them.
    pub(super) fn writes(&self) -> Vec<Value> {
        let windows = self
            .base
            .evidence
            .windows
            .iter()
            .filter(|window| window.checkpoint != Checkpoint::Rerun);
        windows.flat_map(|window| &window.calls).filter(|call| is_write(call)).cloned().collect()
    }

    pub(super) async fn run(&self, writes: &[Value]) -> Result<Replayed, Problem> {
        let (base, scenario) = (self.base, &self.base.scenario);
        let sim = self.start(writes)?;
        let (mut evidence, mut shas) = (base.evidence.clone(), Shas::default());
        let (mut sent, mut effects, mut all_effects) = (0, Vec::new(), Vec::new());
        for index in 0..=scenario.steps.len() {
            let before = base.evidence.step_starts.get(index).copied().unwrap_or(u64::MAX);
            while let Some(write) =
                writes.get(sent).filter(|write| write["seq"].as_u64() <= Some(before))
            {
                match self.send(&sim, &shas.translate(write)).await {
                    Ok(caused) => {
                        shas.learn(write, &caused);
                        effects.extend(caused);
                    }
                    Err(why) => return Ok(Replayed::Refused(why)),
                }
                sent += 1;
            }
            let checkpoint = match scenario.steps.get(index).map(|step| &step.action) {
                None => Checkpoint::End,
                Some(Action::Expect(_)) => Checkpoint::Step(index),
                Some(Action::World(step)) if !matches!(step.action, StepAction::Faults(_)) => {
                    match sim.step(step).await {
                        Ok(()) => continue,
                        Err(why) => return Ok(Replayed::Refused(why.to_string())),
                    }
                }
                Some(_) => continue,
            };
            all_effects.extend(effects.iter().map(without_sha));
            self.amend(&mut evidence, checkpoint, &sim, writes, std::mem::take(&mut effects))
                .await?;
        }
        Ok(Replayed::Graded { effects: all_effects, problems: grade(scenario, &evidence) })
    }

    fn start(&self, writes: &[Value]) -> Result<Server, Problem> {
        let built = self.case.build(&mut self.base.evidence.placeholders.clone());
        let (mut seed, _) =
            built.map_err(|error| Problem::from_diagnostic(ProblemKind::BadFile, &error))?;
        seed.setup.faults.clear();
        seed.setup.actions.run = Some(RunPolicy::None);
        seed.world.hooks = Default::default();
        writes.iter().for_each(|write| add_token(&mut seed, write));
        let options = Options { equip: vec![], isolate: false, ..self.options.server.clone() };
        let server = Server::start(&Handle::current(), seed, options).map_err(server_problem)?;
        self.bring_objects(&server);
        Ok(server)
    }

    /// A commit made now would have another SHA than the one that later writes name.
    fn bring_objects(&self, sim: &Sim) {
        let Some(Seed { world: last, .. }) = &self.base.world else { return };
        let _ = sim.transact(Actor::unchecked(GHOST), |tx| {
            for repo in last.repos.all() {
                let Some(id) = tx.world.repo_named(&repo.full_name).map(|ours| ours.id) else {
                    continue;
                };
                let ours = tx.objects_mut(id)?;
                for (oid, object) in last.objects(repo.id)?.iter() {
                    if ours.get(oid).is_none() {
                        ours.insert(object.kind, object.data.clone());
                    }
                }
            }
            ghsim_core::Result::Ok(())
        });
    }

    /// The effects that the write has this time, or why it is refused.
    async fn send(&self, sim: &Sim, write: &Value) -> Result<Vec<SeenEffect>, String> {
        let (before, token) = (sim.last_seq(), write["token"].as_str().unwrap_or_default());
        if write["via"] == "git" || write[SPOILED_FILE].is_string() {
            self.bring_objects(sim);
            push(sim, write, token).map_err(|error| error.to_string())?;
        } else {
            let path = write["path"].as_str().unwrap_or_default().trim_start_matches("/api/v3");
            let request = ApiStep {
                method: write["method"].as_str().unwrap_or_default().to_owned(),
                path: if write["via"] == "graphql" { "/graphql" } else { path }.to_owned(),
                body: Some(write["request"].clone()).filter(|body| *body != json!({})),
            };
            let step = WorldStep {
                action: StepAction::Api(request),
                actor: Some(token.to_owned().into()),
                place: Place::default(),
            };
            sim.step(&step).await.map_err(|error| error.to_string())?;
        }
        let effects = sim
            .calls_since(before)
            .map_err(|error| error.to_string())?
            .into_iter()
            .flat_map(|call| call.effects);
        Ok(effects.map(|effect| SeenEffect::new(write["seq"].as_u64(), &effect)).collect())
    }

    /// Puts into a recorded window what the replay did. What the subject printed stays as it was.
    async fn amend(
        &self,
        evidence: &mut Evidence,
        checkpoint: Checkpoint,
        sim: &Sim,
        writes: &[Value],
        mut effects: Vec<SeenEffect>,
    ) -> Result<(), Problem> {
        let scenario = &self.base.scenario;
        let index = evidence.windows.iter().position(|window| window.checkpoint == checkpoint);
        let (Some(index), Some(expect)) = (index, scenario.expect_at(checkpoint)) else {
            return Ok(());
        };
        let (seen, _) = Observer::new(sim).observe(sim, &expect).await.map_err(server_problem)?;
        let window = &mut evidence.windows[index];
        let of_runs = window.effects.iter().filter(|effect| {
            window.call(effect.call).is_some_and(|call| call["via"] == "github")
                && !effects.iter().any(|other| other.event() == effect.event())
        });
        let of_runs: Vec<_> = of_runs.cloned().collect();
        effects.extend(of_runs);
        effects.sort_by_key(|effect| effect.call);
        let calls = window.calls.iter().flat_map(|call| match is_write(call) {
            true => writes.iter().filter(|write| write["seq"] == call["seq"]).cloned().collect(),
            false => vec![call.clone()],
        });
        *window = Window { calls: calls.collect(), effects, reads: seen.reads, ..window.clone() };

        // Only the last grader can see the workspace as it saw it before.
        if let Some(grader) = expect.grader.as_ref().filter(|_| checkpoint == Checkpoint::End) {
            let log = evidence.windows.iter().flat_map(|window| window.calls.clone()).collect();
            let played = Played {
                evidence: evidence.clone(),
                log,
                world: Some(sim.snapshot()),
                ..self.base.clone()
            };
            evidence.windows[index].grader =
                Some(run_grader(self.case, sim, &played, grader, &self.options.interrupt).await?);
        }
        Ok(())
    }
}

/// A commit that GitHub makes has the time in its SHA, and later writes may name it.
#[derive(Default)]
struct Shas(Vec<(String, String)>);

impl Shas {
    fn learn(&mut self, write: &Value, caused: &[SeenEffect]) {
        let recorded = write["effects"].as_array().into_iter().flatten();
        let then = recorded.filter_map(|effect| effect["sha"].as_str());
        let now = caused.iter().filter_map(|effect| effect.fields["sha"].as_str());
        self.0.extend(then.zip(now).map(|(then, now)| (then.to_owned(), now.to_owned())));
    }

    fn translate(&self, write: &Value) -> Value {
        let mut write = write.clone();
        for field in ["path", "request"] {
            let text = self
                .0
                .iter()
                .fold(write[field].to_string(), |text, (then, now)| text.replace(then, now));
            write[field] = serde_json::from_str(&text).unwrap_or_default();
        }
        write
    }
}

fn without_sha(effect: &SeenEffect) -> Value {
    let mut fields = effect.fields.clone();
    fields["sha"] = Value::Null;
    fields
}

fn is_write(call: &Value) -> bool {
    let has_landed = call["effects"].as_array().is_some_and(|effects| !effects.is_empty());
    let is_accepted =
        call["error"].is_null() && call["status"].as_u64().is_some_and(|status| status < 300);
    match call["via"].as_str() {
        Some("git") => has_landed,
        Some("rest") => {
            has_landed
                || (is_accepted
                    && call["op"].as_str().is_some_and(|op| {
                        op.starts_with("git/create-") || op.starts_with("pulls/create-")
                    }))
        }
        Some("graphql") => {
            has_landed
                || (is_accepted
                    && call["op"].as_str().is_some_and(|op| op.starts_with("mutation.")))
        }
        _ => false,
    }
}

/// The token of a job or an installation was made at run time, and passed every check then.
fn add_token(seed: &mut Seed, write: &Value) {
    let name = write["token"].as_str().unwrap_or_default();
    let account = write["actor"]
        .as_str()
        .and_then(|login| seed.world.account_named(login))
        .map(|account| account.id);
    if let Some(account) = account.filter(|_| seed.credential(name).is_err()) {
        seed.world
            .identities
            .tokens
            .insert(random_token("ghs_"), Token::new(name, account, Grant::Unchecked));
    }
}

fn push(sim: &Sim, write: &Value, token: &str) -> ghsim_core::Result<()> {
    let actor = |world: World| world.token_named(token).map(|(_, token)| token.actor());
    sim.transact(actor(sim.world()).unwrap_or_else(Actor::anonymous), |tx| {
        effects_of(write).filter(|effect| effect["event"] == "push").try_for_each(|effect| {
            let text = |field: &str| effect[field].as_str().unwrap_or_default();
            let repo =
                tx.world.repo_named(text("repo")).ok_or_else(ghsim_core::Error::not_found)?.id;
            let mut head = Oid::from_str(text("sha")).ok();
            if let Some((commit, path)) = head.zip(write[SPOILED_FILE].as_str()) {
                head = Some(with_other_text(tx.objects_mut(repo)?, commit, path)?);
            }
            tx.update_ref(repo, text("ref"), head, effect["forced"] == true)
        })
    })
}

fn with_other_text(objects: &mut Objects, commit: Oid, path: &str) -> ghsim_git::Result<Oid> {
    let commit = objects.commit(commit)?;
    let edits = Edits::from([(path.to_owned(), Some(objects.write_file(OTHER_TEXT)))]);
    let tree = objects.edit_tree(Some(commit.tree), &edits)?;
    Ok(objects.write_commit(&Commit { tree, ..commit }))
}
