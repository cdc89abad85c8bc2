use ghsim_core::{Error, Result};
use serde::Deserialize;

use super::objects::full_sha;
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, name) = (call.repo()?, full_name(call)?);
    let target = *repo.refs.get(&name).ok_or_else(Error::not_found)?;
    call.ok(|out| views::git_ref(out, repo, &name, target))
}

/// A name that no ref has is taken as a prefix, so a 200 here proves nothing.
pub(super) fn get_all(call: &mut Call) -> Reply {
    let (repo, name) = (call.repo()?, full_name(call)?);
    let list = call.list(repo.refs_under(&name), |out, (name, target)| {
        views::git_ref(out, repo, name, target)
    });
    let is_prefix = repo.refs_under(&name).next().is_some_and(|(first, _)| first != name);
    if is_prefix { list } else { get(call) }
}

pub(super) fn matching(call: &mut Call) -> Reply {
    let (repo, name) = (call.repo()?, full_name(call)?);
    call.whole_list(repo.refs_under(&name), |out, (name, target)| {
        views::git_ref(out, repo, name, target)
    })
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        r#ref: String,
        sha: String,
    }
    let Body { r#ref: name, sha } = call.body()?;
    let target = full_sha("sha", &sha)?;
    call.tx.create_ref(call.repo()?.id, &name, target)?;
    let repo = call.repo()?;
    call.created(|out| views::git_ref(out, repo, &name, target))
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        sha: String,
        force: Option<bool>,
    }
    let (Body { sha, force }, name) = (call.body()?, full_name(call)?);
    call.tx.move_existing_ref(
        call.repo()?.id,
        &name,
        full_sha("sha", &sha)?,
        force.unwrap_or(false),
    )?;
    get(call)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.update_ref(call.repo()?.id, &full_name(call)?, None, false)?;
    Ok(no_content())
}

fn full_name(call: &Call) -> Result<String> {
    call.repo()?.require_content()?;
    Ok(format!("refs/{}", call.param("ref")))
}
