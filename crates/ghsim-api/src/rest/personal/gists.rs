use std::{cmp::Reverse, collections::BTreeMap};

use ghsim_core::{
    Error, Id, Result,
    personal::{Gist, GistFileEdit},
};
use http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

/// Whoever is not logged in gets all that are public.
pub(super) fn list(call: &mut Call) -> Reply {
    if call.tx.actor.account.is_none() {
        return listed(call, call.tx.world.personal.gists.values().filter(|gist| gist.public));
    }
    listed(call, call.tx.gists_of(call.tx.require_user()?))
}

pub(super) fn list_for_user(call: &mut Call) -> Reply {
    listed(call, call.tx.gists_of(call.user()?.id))
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, named(call)?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        description: Option<String>,
        files: BTreeMap<String, GistFileEdit>,
        /// A boolean, or one in quotes.
        #[serde(default)]
        public: Value,
    }
    let Body { description, files, public } = call.body()?;
    let files = files.into_iter().map(|(name, file)| (name, file.content.unwrap_or_default()));
    let public = public == true || public == "true";
    let id = call.tx.create_gist(description.unwrap_or_default(), public, files.collect())?;
    show(call, StatusCode::CREATED, id)
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        description: Option<String>,
        #[serde(default)]
        files: BTreeMap<String, Option<GistFileEdit>>,
    }
    let (Body { description, files }, id) = (call.body()?, named(call)?);
    let files = files.into_iter().map(|(name, edit)| (name, edit.unwrap_or_default()));
    call.tx.edit_gist(id, description, files.collect())?;
    show(call, StatusCode::OK, id)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_gist(named(call)?)?;
    Ok(no_content())
}

fn named(call: &Call) -> Result<Id> {
    Ok(call.tx.world.gist_named(call.param("gist_id"))?.id)
}

fn listed<'w>(call: &'w Call, gists: impl Iterator<Item = &'w Gist>) -> Reply {
    let since = call.query_time("since")?;
    let mut gists: Vec<_> = gists.filter(|gist| Some(gist.updated) >= since).collect();
    gists.sort_by_key(|gist| Reverse((gist.updated, gist.id)));
    call.list(gists, views::base_gist)
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let gist = call.tx.world.personal.gists.get(&id).ok_or_else(Error::not_found)?;
    call.reply(status, |out| views::gist_simple(out, gist))
}
