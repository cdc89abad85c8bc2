//! The repositories that an organization shares a secret or a variable with.

use std::collections::BTreeSet;

use ghsim_core::{
    Error, Id, Result,
    actions::{Holder, Sharing, Shelf},
};
use serde::Deserialize;
use serde_json::Value;

use super::holder;
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (shelf, name) = named(call);
    let selected = call.tx.selection(holder(call)?, shelf, &name)?;
    let repos = selected.iter().filter_map(|id| call.tx.world.repo(*id).ok());
    call.counted_list("repositories", repos, views::minimal_repository)
}

pub(super) fn set(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        selected_repository_ids: BTreeSet<Id>,
    }
    let body: Body = call.body()?;
    edit(call, |repos| *repos = body.selected_repository_ids)
}

pub(super) fn add(call: &mut Call) -> Reply {
    let repo = call.tx.world.repo(call.parsed("repository_id")?)?.id;
    edit(call, |repos| repos.extend([repo]))
}

pub(super) fn remove(call: &mut Call) -> Reply {
    let repo: Id = call.parsed("repository_id")?;
    edit(call, |repos| repos.retain(|other| *other != repo))
}

/// What a body asks for. An id may be a number or text.
pub(super) fn read(
    holder: Holder,
    visibility: Option<String>,
    ids: Option<Vec<Value>>,
) -> Result<Option<Sharing>> {
    let id_of = |id: Value| {
        let parsed = id.as_u64().or_else(|| id.as_str()?.parse().ok());
        parsed.ok_or_else(|| Error::invalid(format!("{id} is not the id of a repository.")))
    };
    Ok(match visibility.filter(|_| holder.org().is_some()).as_deref() {
        None => None,
        Some("all") => Some(Sharing::All),
        Some("private") => Some(Sharing::Private),
        Some(_) => {
            Some(Sharing::Selected(ids.into_iter().flatten().map(id_of).collect::<Result<_>>()?))
        }
    })
}

fn edit(call: &mut Call, change: impl FnOnce(&mut BTreeSet<Id>)) -> Reply {
    let (shelf, name) = named(call);
    call.tx.edit_selection(holder(call)?, shelf, &name, change)?;
    Ok(no_content())
}

fn named(call: &Call) -> (Shelf, String) {
    match call.param("secret_name") {
        "" => (Shelf::Variables, call.param("name").into()),
        name => (Shelf::Secrets, name.into()),
    }
}
