use ghsim_core::{
    Error, Result,
    issues::{Label, LabelEdit},
};
use serde::Deserialize;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let mut labels: Vec<_> = repo.issues.labels.values().collect();
    labels.sort_by_cached_key(|label| label.name.to_lowercase());
    call.list(labels, |out, label| views::label(out, repo, label))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, label) = (call.repo()?, named_label(call)?);
    call.ok(|out| views::label(out, repo, label))
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        name: Option<String>,
        color: Option<String>,
        description: Option<String>,
    }
    let Body { name, color, description } = call.body()?;
    let id = call.tx.create_label(call.repo()?.id, LabelEdit { name, color, description })?;
    let (repo, label) = (call.repo()?, call.repo()?.label(id)?);
    call.created(|out| views::label(out, repo, label))
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        new_name: Option<String>,
        color: Option<String>,
        description: Option<String>,
    }
    let Body { new_name: name, color, description } = call.body()?;
    let id = named_label(call)?.id;
    call.tx.edit_label(call.repo()?.id, id, LabelEdit { name, color, description })?;
    let (repo, label) = (call.repo()?, call.repo()?.label(id)?);
    call.ok(|out| views::label(out, repo, label))
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_label(call.repo()?.id, named_label(call)?.id)?;
    Ok(no_content())
}

fn named_label<'c>(call: &'c Call) -> Result<&'c Label> {
    call.repo()?.label_named(call.param("name")).ok_or_else(Error::not_found)
}
