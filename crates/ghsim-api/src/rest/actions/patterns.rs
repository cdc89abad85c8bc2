//! Deployment branch policies.

use ghsim_core::{Id, Result, actions::RefKind};
use http::StatusCode;
use serde::Deserialize;

use super::environments::named_environment;
use crate::{
    exchange::{no_content, redirect},
    rest::{Call, Reply},
    views,
};

#[derive(Deserialize)]
struct Body {
    name: String,
    #[serde(default)]
    r#type: RefKind,
}

pub(super) fn list(call: &mut Call) -> Reply {
    let patterns = named_environment(call)?.custom_patterns()?;
    call.counted_list("branch_policies", patterns, views::ref_pattern)
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, call.parsed("branch_policy_id")?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    let (body, (repo, environment)): (Body, _) = (call.body()?, place(call)?);
    let (id, is_new) = call.tx.add_ref_pattern(repo, environment, &body.name, body.r#type)?;
    if is_new {
        return show(call, id);
    }
    Ok(redirect(StatusCode::SEE_OTHER, format!("{}{}/{id}", call.site.api, call.path)))
}

pub(super) fn update(call: &mut Call) -> Reply {
    let (body, (repo, environment)): (Body, _) = (call.body()?, place(call)?);
    call.tx.rename_ref_pattern(repo, environment, call.parsed("branch_policy_id")?, &body.name)?;
    get(call)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let (repo, environment) = place(call)?;
    call.tx.delete_ref_pattern(repo, environment, call.parsed("branch_policy_id")?)?;
    Ok(no_content())
}

fn show(call: &Call, id: Id) -> Reply {
    let pattern = named_environment(call)?.pattern(id)?;
    call.ok(|out| views::ref_pattern(out, pattern))
}

fn place(call: &Call) -> Result<(Id, Id)> {
    Ok((call.repo()?.id, named_environment(call)?.id))
}
