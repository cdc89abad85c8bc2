use ghsim_core::{Id, checks::no_commit};
use http::StatusCode;
use serde::Deserialize;

use super::{commit_of_ref, passes};
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        head_sha: String,
    }
    let Body { head_sha } = call.body()?;
    let sha = head_sha.parse().map_err(|_| no_commit(head_sha))?;
    let (id, is_new) = call.tx.create_suite(call.repo()?.id, sha)?;
    show(call, if is_new { StatusCode::CREATED } else { StatusCode::OK }, id)
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, call.parsed("check_suite_id")?)
}

pub(super) fn list_for_ref(call: &mut Call) -> Reply {
    let (repo, is_app, name) = (call.repo()?, passes(call, "app_id"), call.query("check_name"));
    let suites = repo.suites_on(commit_of_ref(call)?).filter(|suite| {
        is_app(&suite.app)
            && name.is_none_or(|name| repo.runs_of(suite).any(|run| run.name == name))
    });
    call.counted_list("check_suites", suites, |out, suite| views::check_suite(out, repo, suite))
}

pub(super) fn rerequest(call: &mut Call) -> Reply {
    call.tx.rerequest_suite(call.repo()?.id, call.parsed("check_suite_id")?)?;
    call.created(|_| {})
}

pub(super) fn set_preferences(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        #[serde(default)]
        auto_trigger_checks: Vec<Preference>,
    }
    #[derive(Deserialize)]
    struct Preference {
        app_id: Id,
        setting: bool,
    }
    let Body { auto_trigger_checks } = call.body()?;
    let preferences: Vec<_> =
        auto_trigger_checks.iter().map(|it| (it.app_id, it.setting)).collect();
    call.tx.set_suite_preferences(call.repo()?.id, &preferences)?;
    let repo = call.repo()?;
    call.ok(|out| {
        out.object("preferences", |out| {
            out.list("auto_trigger_checks", &repo.checks.auto_trigger, |out, (app, setting)| {
                out.put("app_id", app);
                out.put("setting", setting);
            });
        });
        out.object("repository", |out| views::minimal_repository(out, repo));
    })
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let (repo, suite) = (call.repo()?, call.repo()?.suite(id)?);
    call.reply(status, |out| views::check_suite(out, repo, suite))
}
