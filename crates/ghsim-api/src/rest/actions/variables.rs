use ghsim_core::Error;
use serde::Deserialize;

use super::holder;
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
}

pub(super) fn list(call: &mut Call) -> Reply {
    let variables = call.tx.readable_vault(holder(call)?)?.variables.iter();
    let page = call.page_within(variables, DEFAULT_PAGE, MAX_PAGE);
    let response = call.ok(|out| {
        out.list("variables", &page.items, |out, (name, it)| {
            views::actions_variable(out, name, it)
        });
        out.put("total_count", page.total);
    })?;
    Ok(call.linked(&page, response))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let name = call.param("name").to_uppercase();
    let variable = call.tx.readable_vault(holder(call)?)?.variables.get(&name);
    let variable = variable.ok_or_else(Error::not_found)?;
    call.ok(|out| views::actions_variable(out, &name, variable))
}

pub(super) fn create(call: &mut Call) -> Reply {
    let Body { name, value } = call.body()?;
    call.tx.set_variable(holder(call)?, &name.unwrap_or_default(), value.unwrap_or_default())?;
    call.created(|_| {})
}

pub(super) fn update(call: &mut Call) -> Reply {
    let (Body { name: new_name, value }, name) = (call.body()?, call.param("name").to_owned());
    call.tx.edit_variable(holder(call)?, &name, new_name.as_deref(), value)?;
    Ok(no_content())
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let name = call.param("name").to_owned();
    call.tx.delete_variable(holder(call)?, &name)?;
    Ok(no_content())
}
