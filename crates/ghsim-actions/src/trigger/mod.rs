//! From what happens in the world to the runs that it starts.

mod chain;
mod occasion;

use std::{cell::LazyCell, collections::BTreeSet, sync::Arc};

use ghsim_api::webhooks;
use ghsim_core::{
    Event, Id, Time, World,
    actions::NewRun,
    checks::Conclusion,
    identity::{ACTIONS_BOT, GHOST},
    repos::{Repo, branch_ref},
};
use ghsim_workflow::Workflow;
use serde_json::{Value, json};

pub(crate) use self::chain::Chains;
use self::{chain::Chain, occasion::Occasion};
use crate::runner::Runner;

/// A workflow file in a commit.
struct File {
    path: String,
    text: String,
}

fn enabled_files(world: &World, repo: &Repo, commit: ghsim_git::Oid) -> Vec<File> {
    let files = world.workflow_files(repo.id, commit).unwrap_or_default().into_iter();
    let read = |(path, blob)| {
        Some(File {
            path,
            text: String::from_utf8_lossy(world.objects(repo.id).ok()?.blob(blob).ok()?).into(),
        })
    };
    files.filter(|(path, _)| repo.is_workflow_enabled(path)).filter_map(read).collect()
}

pub(crate) fn event(runner: &Arc<Runner>, event: &Event) {
    let Some(repo) = event.world.repo(event.repo).ok().filter(|repo| repo.settings.actions_enabled)
    else {
        return;
    };
    let payload = LazyCell::new(|| Arc::new(webhooks::payload_for_workflows(event)));
    for occasion in Occasion::all_of(event, repo, &|| payload.clone()) {
        // What `GITHUB_TOKEN` does starts nothing, which is what keeps workflows from looping.
        let is_by_job = event.actor == ACTIONS_BOT
            && !matches!(&*occasion.name, "repository_dispatch" | "workflow_run");
        if is_by_job && !(occasion.is_new_code() && repo.settings.actions_pulls_start_runs) {
            continue;
        }
        let needs_approval = is_by_job || occasion.is_strangers(event, repo);
        // Most events concern no workflow, so a file is parsed only if it has the event's name at all.
        let files = enabled_files(&event.world, repo, occasion.run.git_sha).into_iter();
        for file in
            files.filter(|file| occasion.name == "push" || file.text.contains(&occasion.name))
        {
            let workflow = Workflow::parse(&file.text).ok();
            if !workflow.as_ref().is_none_or(|workflow| occasion.fires(workflow, event)) {
                continue;
            }
            // What GitHub has no webhook for is no trigger either, whatever its name.
            if payload.is_null() {
                return;
            }
            let chain = runner.chains.lock().after(event);
            if chain.allows(&occasion.name, workflow.is_some()) && runner.may_run(&file.path) {
                let name = workflow.and_then(|workflow| workflow.name);
                let new = NewRun {
                    path: file.path,
                    name,
                    payload: payload.clone(),
                    ..occasion.run.clone()
                };
                start(runner, repo, event.actor, new, chain, needs_approval);
            }
        }
    }
}

/// The request has made the run, which lacks only its payload.
pub(crate) fn dispatched(runner: &Arc<Runner>, event: &Event, id: Id) {
    let Ok((repo, run)) = event.world.repo(event.repo).and_then(|repo| Ok((repo, repo.run(id)?)))
    else {
        return;
    };
    let path = repo.workflow(run.workflow).map_or("", |workflow| &workflow.path);
    let payload = Arc::new(webhooks::payload_for_workflows(event));
    if runner.may_run(path)
        && runner.act(event.actor, |tx| tx.describe_run(repo.id, id, payload, None)).is_ok()
    {
        let chain = runner.chains.lock().after(event);
        follow_on(runner, repo, id, chain.then(repo, path, &run.event));
    }
}

/// Each schedule that fell due fires once, however often it did.
pub(crate) fn schedules(runner: &Arc<Runner>, from: Time, to: Time) {
    // A cron can fire each minute, and a year of those is more than is worth listing.
    const MAX_DUE: usize = 600_000;
    let world = runner.sim.world();
    let is_scheduled = |repo: &&Repo| {
        repo.parent.is_none() && repo.settings.actions_enabled && !repo.settings.archived
    };
    for repo in world.repos.all().filter(is_scheduled) {
        let Some(head) = repo.head() else { continue };
        let last_author = world.objects(repo.id).ok().and_then(|objects| objects.commit(head).ok());
        let actor = last_author
            .and_then(|commit| world.account_with_email(&commit.author.email))
            .map_or(GHOST, |account| account.id);
        for file in enabled_files(&world, repo, head) {
            let Ok(workflow) = Workflow::parse(&file.text) else { continue };
            let due = workflow
                .due_between(world.clock.report(from), world.clock.report(to))
                .take(MAX_DUE);
            for cron in due
                .map(|due| due.cron)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .filter(|_| runner.may_run(&file.path))
            {
                let mut payload = webhooks::surroundings(&world, repo);
                if let Value::Object(payload) = &mut payload {
                    payload.extend([
                        ("schedule".into(), json!(cron)),
                        ("workflow".into(), json!(file.path)),
                    ]);
                }
                let on_default = NewRun::on_ref(
                    &file.path,
                    "schedule",
                    &branch_ref(&repo.settings.default_branch),
                    head,
                );
                let new =
                    NewRun { name: workflow.name.clone(), payload: payload.into(), ..on_default };
                start(runner, repo, actor, new, Chain::default(), false);
            }
        }
    }
}

fn start(
    runner: &Arc<Runner>,
    repo: &Repo,
    actor: Id,
    new: NewRun,
    chain: Chain,
    needs_approval: bool,
) {
    let chain = chain.then(repo, &new.path, &new.event);
    // The repository may be gone by now, and then there is nothing to run.
    let Ok(id) = runner.act(actor, |tx| tx.start_run(repo.id, new)) else { return };
    if needs_approval {
        let _ = runner.act(actor, |tx| tx.finish_run(repo.id, id, Conclusion::ActionRequired));
    } else {
        follow_on(runner, repo, id, chain);
    }
}

fn follow_on(runner: &Arc<Runner>, repo: &Repo, id: Id, chain: Chain) {
    let runaway = chain.runaway();
    runner.chains.lock().begin(id, chain);
    match runaway {
        Some(message) => drop(runner.act(ACTIONS_BOT, |tx| tx.fail_startup(repo.id, id, message))),
        None => runner.launch(repo.id, id),
    }
}
