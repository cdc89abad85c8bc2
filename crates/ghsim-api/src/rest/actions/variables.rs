use ghsim_core::{
    Error,
    actions::{Holder, Sharing, Shelf, Variable, VariableEdit, reaches},
};
use serde::Deserialize;
use serde_json::Value;

use super::{holder, sharing};
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

/// Pages of variables are smaller than all others.
const DEFAULT_PAGE: usize = 10;
const MAX_PAGE: usize = 30;

#[derive(Deserialize)]
struct Body {
    name: Option<String>,
    value: Option<String>,
    visibility: Option<String>,
    selected_repository_ids: Option<Vec<Value>>,
}

pub(super) fn list(call: &mut Call) -> Reply {
    let holder = holder(call)?;
    page(call, holder, call.tx.readable_vault(holder, Shelf::Variables)?.variables.iter())
}

/// Those that a repository has from its organization.
pub(super) fn list_shared(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    call.tx.readable_vault(Holder::Repo(repo.id), Shelf::Variables)?;
    let variables = call.tx.world.vault(Holder::Org(repo.owner))?.variables.iter();
    page(call, Holder::Repo(repo.id), variables.filter(|(_, it)| reaches(&it.sharing, repo)))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (holder, name) = (holder(call)?, call.param("name").to_ascii_uppercase());
    let variable = call.tx.readable_vault(holder, Shelf::Variables)?.variables.get(&name);
    let variable = variable.ok_or_else(Error::not_found)?;
    call.ok(|out| views::actions_variable(out, holder, &name, variable))
}

pub(super) fn create(call: &mut Call) -> Reply {
    let (body, holder): (Body, _) = (call.body()?, holder(call)?);
    let sharing = sharing::read(holder, body.visibility, body.selected_repository_ids)?;
    let (name, value) = (body.name.unwrap_or_default(), body.value.unwrap_or_default());
    call.tx.set_variable(holder, &name, value, sharing)?;
    call.created(|_| {})
}

pub(super) fn update(call: &mut Call) -> Reply {
    let (body, holder): (Body, _) = (call.body()?, holder(call)?);
    let (name, ids) = (call.param("name").to_ascii_uppercase(), body.selected_repository_ids);
    let known = call.tx.world.vault(holder)?.variables.get(&name);
    let is_selected = known.is_some_and(|it| matches!(it.sharing, Some(Sharing::Selected(_))));
    // A selection stays unless ids come, and they need no `visibility` beside them.
    let visibility = match body.visibility.as_deref() {
        None | Some("selected") if is_selected => ids.is_some().then(|| "selected".into()),
        _ => body.visibility,
    };
    let sharing = sharing::read(holder, visibility, ids)?;
    let edit = VariableEdit { name: body.name, value: body.value, sharing };
    call.tx.edit_variable(holder, &name, edit)?;
    Ok(no_content())
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let name = call.param("name").to_owned();
    call.tx.delete_variable(holder(call)?, &name)?;
    Ok(no_content())
}

fn page<'w>(
    call: &Call,
    holder: Holder,
    variables: impl Iterator<Item = (&'w String, &'w Variable)>,
) -> Reply {
    let page = call.page_within(variables, DEFAULT_PAGE, MAX_PAGE);
    let response = call.ok(|out| {
        out.list("variables", &page.items, |out, (name, it)| {
            views::actions_variable(out, holder, name, it)
        });
        out.put("total_count", page.total);
    })?;
    Ok(call.linked(&page, response))
}
