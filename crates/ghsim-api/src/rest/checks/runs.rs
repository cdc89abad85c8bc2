use std::cmp::Reverse;

use ghsim_core::{
    Error, Id, Result,
    checks::{CheckAction, CheckRun, CheckRunEdit, OutputEdit, no_commit},
};
use http::StatusCode;
use serde::Deserialize;

use super::{commit_of_ref, passes};
use crate::{
    rest::{Call, Reply},
    views,
};

#[derive(Deserialize)]
struct Body {
    name: Option<String>,
    head_sha: Option<String>,
    details_url: Option<String>,
    external_id: Option<String>,
    status: Option<String>,
    conclusion: Option<String>,
    started_at: Option<String>,
    completed_at: Option<String>,
    output: Option<OutputEdit>,
    actions: Option<Vec<CheckAction>>,
}

pub(super) fn create(call: &mut Call) -> Reply {
    let app = call.tx.checking_app()?;
    let mut body: Body = call.body()?;
    let sha = body.head_sha.take().unwrap_or_default();
    let sha = sha.parse().map_err(|_| no_commit(sha))?;
    let id = call.tx.create_check_run(call.repo()?.id, app, sha, body.edit(call)?)?;
    show(call, StatusCode::CREATED, id)
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, call.parsed("check_run_id")?)
}

pub(super) fn update(call: &mut Call) -> Reply {
    let (id, edit) = (call.parsed("check_run_id")?, call.body::<Body>()?.edit(call)?);
    call.tx.update_check_run(call.repo()?.id, id, edit)?;
    show(call, StatusCode::OK, id)
}

pub(super) fn rerequest(call: &mut Call) -> Reply {
    call.tx.rerequest_check_run(call.repo()?.id, call.parsed("check_run_id")?)?;
    call.created(|_| {})
}

pub(super) fn list_annotations(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let run = repo.check_run(call.parsed("check_run_id")?)?;
    call.list(&run.output.annotations, |out, (_, note)| {
        views::check_annotation(out, repo, run.sha, note);
    })
}

pub(super) fn list_for_ref(call: &mut Call) -> Reply {
    let (repo, is_app) = (call.repo()?, passes(call, "app_id"));
    let suites = repo.suites_on(commit_of_ref(call)?).filter(|suite| is_app(&suite.app));
    list(call, suites.flat_map(|suite| repo.runs_of(suite)).collect())
}

pub(super) fn list_for_suite(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    list(call, repo.runs_of(repo.suite(call.parsed("check_suite_id")?)?).collect())
}

fn list(call: &Call, mut runs: Vec<&CheckRun>) -> Reply {
    let (is_named, has_status) = (passes(call, "check_name"), passes(call, "status"));
    let (repo, all) = (call.repo()?, call.query("filter") == Some("all"));
    runs.retain(|run| {
        (all || !run.superseded) && is_named(&run.name) && has_status(&run.progress.status())
    });
    runs.sort_by_key(|run| Reverse(run.id));
    call.counted_list("check_runs", runs, |out, run| views::check_run(out, repo, run))
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let (repo, run) = (call.repo()?, call.repo()?.check_run(id)?);
    call.reply(status, |out| views::check_run(out, repo, run))
}

impl Body {
    fn edit(self, call: &Call) -> Result<CheckRunEdit> {
        let time = |field, text: Option<String>| {
            let read = |text: String| {
                call.time(&text).ok_or_else(|| Error::field("CheckRun", field, "invalid"))
            };
            text.map(read).transpose()
        };
        let edit = CheckRunEdit {
            name: self.name,
            progress: None,
            started: time("started_at", self.started_at)?,
            completed: time("completed_at", self.completed_at)?,
            details_url: self.details_url,
            external_id: self.external_id,
            output: self.output.unwrap_or_default(),
            actions: self.actions,
        };
        edit.with_progress(self.status.as_deref(), self.conclusion.as_deref())
    }
}
