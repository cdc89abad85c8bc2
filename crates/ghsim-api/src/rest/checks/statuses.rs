use ghsim_core::{
    Error, ErrorKind, Result,
    checks::{NewStatus, StatusState, no_commit},
};
use ghsim_git::Oid;
use serde::Deserialize;

use super::commit_of_ref;
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        state: StatusState,
        target_url: Option<String>,
        description: Option<String>,
        context: Option<String>,
    }
    let Body { state, target_url, description, context } = call.body()?;
    let context = context.filter(|name| !name.is_empty()).unwrap_or_else(|| "default".into());
    let sha = call.parsed("sha").map_err(|_| no_commit(call.param("sha")))?;
    let new = NewStatus { context, state, description, target_url };
    call.tx.create_status(call.repo()?.id, sha, new)?;
    let repo = call.repo()?;
    let status = repo.statuses_on(sha).last().ok_or_else(Error::not_found)?;
    call.created(|out| views::status(out, repo, sha, status))
}

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, sha) = (call.repo()?, commit(call)?);
    call.list(repo.statuses_on(sha).iter().rev(), |out, status| {
        views::status(out, repo, sha, status)
    })
}

pub(super) fn combined(call: &mut Call) -> Reply {
    let (repo, sha) = (call.repo()?, commit(call)?);
    let page = call.page(repo.latest_statuses(sha));
    let commit_url = format!("{}/repos/{}/commits/{sha}", call.site.api, repo.full_name);
    let response = call.ok(|out| {
        out.put("state", <&str>::from(repo.combined_state(sha)));
        out.list("statuses", &page.items, |out, status| {
            views::simple_commit_status(out, repo, sha, status);
        });
        out.put("sha", sha);
        out.put("total_count", page.total);
        out.object("repository", |out| views::minimal_repository(out, repo));
        out.put("commit_url", &commit_url);
        out.put("url", format_args!("{commit_url}/status"));
    })?;
    Ok(call.linked(&page, response))
}

fn commit(call: &Call) -> Result<Oid> {
    commit_of_ref(call).map_err(|_| Error::new(ErrorKind::NotFound, "Ref not found"))
}
