use std::cmp::Reverse;

use ghsim_core::{
    Error, Id, Result,
    actions::{Attempt, Cancel, Rerun, Run},
    search::{MAX_RESULTS, time_range},
};
use http::StatusCode;
use serde::Deserialize;

use super::{download, workflows::named_workflow};
use crate::{
    exchange::no_content,
    rest::{Call, Reply, checks::passes},
    views::{self, RunView},
};

const FILTERS: [&str; 7] =
    ["actor", "branch", "check_suite_id", "created", "event", "head_sha", "status"];

pub(super) fn list_for_repo(call: &mut Call) -> Reply {
    list(call, None)
}

pub(super) fn list_for_workflow(call: &mut Call) -> Reply {
    list(call, Some(named_workflow(call)?.id))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, run) = (call.repo()?, run_of(call)?);
    let view = RunView { attempt: asked_attempt(call)?, ..view_of(call)(run) };
    call.ok(|out| views::workflow_run(out, repo, view))
}

pub(super) fn usage(call: &mut Call) -> Reply {
    let (repo, run) = (call.repo()?, run_of(call)?);
    call.ok(|out| {
        views::billable(out, repo, vec![run], true);
        if run.progress().is_completed() {
            out.put(
                "run_duration_ms",
                run.attempt.updated.seconds_since(run.attempt.started) * 1000,
            );
        }
    })
}

pub(super) fn download_logs(call: &mut Call) -> Reply {
    let (repo, run) = (call.repo()?, run_of(call)?);
    let attempt = asked_attempt(call)?.unwrap_or(&run.attempt);
    run.check_logs(attempt.progress, call.tx.now)?;
    download(call, &format!("/run-logs/{}/{}/{}", repo.id, run.id, attempt.number))
}

pub(super) fn delete_logs(call: &mut Call) -> Reply {
    call.tx.delete_run_logs(call.repo()?.id, run_of(call)?.id)?;
    Ok(no_content())
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_run(call.repo()?.id, run_of(call)?.id)?;
    Ok(no_content())
}

pub(super) fn cancel(call: &mut Call) -> Reply {
    stop(call, Cancel::Normal)
}

pub(super) fn force_cancel(call: &mut Call) -> Reply {
    stop(call, Cancel::Forced)
}

pub(super) fn approve(call: &mut Call) -> Reply {
    call.tx.approve_run(call.repo()?.id, run_of(call)?.id)?;
    call.created(|_| {})
}

pub(super) fn rerun(call: &mut Call) -> Reply {
    repeat(call, run_of(call)?.id, Rerun::All)
}

pub(super) fn rerun_failed(call: &mut Call) -> Reply {
    repeat(call, run_of(call)?.id, Rerun::Failed)
}

pub(super) fn rerun_job(call: &mut Call) -> Reply {
    let job = call.repo()?.job(call.parsed("job_id")?)?;
    let (run, which) = (job.run, Rerun::Job(job.id));
    repeat(call, run, which)
}

pub(super) fn run_of<'c>(call: &'c Call) -> Result<&'c Run> {
    call.repo()?.run(call.parsed("run_id")?)
}

/// The attempt that the path names, if it names one.
pub(super) fn asked_attempt<'c>(call: &'c Call) -> Result<Option<&'c Attempt>> {
    if call.param("attempt_number").is_empty() {
        return Ok(None);
    }
    run_of(call)?.attempt_numbered(call.parsed("attempt_number")?).map(Some)
}

fn list(call: &Call, workflow: Option<Id>) -> Reply {
    let (repo, world, view) = (call.repo()?, &call.tx.world, view_of(call));
    let [on_branch, for_event, in_suite, on_commit, has_status] =
        ["branch", "event", "check_suite_id", "head_sha", "status"].map(|name| passes(call, name));
    let (actor, created) = (call.query("actor"), call.query("created").map(time_range));
    let is_wanted = |run: &&Run| {
        let (progress, second) = (run.progress(), world.clock.report(run.created).as_second());
        workflow.is_none_or(|id| id == run.workflow)
            && on_branch(&run.branch)
            && for_event(&run.event)
            && in_suite(&run.suite)
            && on_commit(&run.sha)
            && (has_status(&progress.status())
                || progress.conclusion().is_some_and(|it| has_status(&<&str>::from(it))))
            && actor.is_none_or(|login| world.account(run.actor).login.eq_ignore_ascii_case(login))
            && created.as_ref().is_none_or(|span| span.as_ref().is_ok_and(|s| s.contains(&second)))
    };
    let mut runs: Vec<_> = repo.actions.runs.values().filter(is_wanted).collect();
    runs.sort_by_key(|run| Reverse((run.created, run.id)));
    if FILTERS.iter().any(|filter| call.query(filter).is_some()) {
        runs.truncate(MAX_RESULTS);
    }
    call.counted_list("workflow_runs", runs, |out, run| views::workflow_run(out, repo, view(run)))
}

fn view_of(call: &Call) -> impl for<'r> Fn(&'r Run) -> RunView<'r> + use<> {
    let with_pulls = call.query("exclude_pull_requests") != Some("true");
    move |run| RunView { with_pulls, ..RunView::of(run) }
}

fn stop(call: &mut Call, cancel: Cancel) -> Reply {
    call.tx.cancel_run(call.repo()?.id, run_of(call)?.id, cancel)?;
    call.reply(StatusCode::ACCEPTED, |_| {})
}

fn repeat(call: &mut Call, run: Id, which: Rerun) -> Reply {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Body {
        enable_debug_logging: bool,
        enable_debugger: bool,
    }
    let Body { enable_debug_logging, enable_debugger } = call.body()?;
    if enable_debugger {
        return Err(Error::unsupported("a re-run with `enable_debugger`"));
    }
    call.tx.rerun(call.repo()?.id, run, which, enable_debug_logging)?;
    call.created(|_| {})
}
