//! Deploy keys and autolinks, which only an admin may see.

use ghsim_core::{Error, Id, Result, repos::Repo};
use http::StatusCode;
use serde::Deserialize;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list_keys(call: &mut Call) -> Reply {
    let repo = administered(call)?;
    call.list(repo.deploy_keys.values(), |out, key| views::deploy_key(out, repo, key))
}

pub(super) fn get_key(call: &mut Call) -> Reply {
    show_key(call, StatusCode::OK, call.parsed("key_id")?)
}

pub(super) fn create_key(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        title: Option<String>,
        key: String,
        read_only: Option<bool>,
    }
    let Body { title, key, read_only } = call.body()?;
    let id = call.tx.add_deploy_key(call.repo()?.id, title, &key, read_only == Some(true))?;
    show_key(call, StatusCode::CREATED, id)
}

pub(super) fn delete_key(call: &mut Call) -> Reply {
    call.tx.delete_deploy_key(call.repo()?.id, call.parsed("key_id")?)?;
    Ok(no_content())
}

pub(super) fn list_links(call: &mut Call) -> Reply {
    call.whole_list(administered(call)?.autolinks.values(), views::autolink)
}

pub(super) fn get_link(call: &mut Call) -> Reply {
    show_link(call, StatusCode::OK, call.parsed("autolink_id")?)
}

pub(super) fn create_link(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        key_prefix: String,
        url_template: String,
        is_alphanumeric: Option<bool>,
    }
    let Body { key_prefix, url_template, is_alphanumeric } = call.body()?;
    let id = call.tx.add_autolink(
        call.repo()?.id,
        key_prefix,
        url_template,
        is_alphanumeric != Some(false),
    )?;
    show_link(call, StatusCode::CREATED, id)
}

pub(super) fn delete_link(call: &mut Call) -> Reply {
    call.tx.delete_autolink(call.repo()?.id, call.parsed("autolink_id")?)?;
    Ok(no_content())
}

pub(super) fn administered<'c>(call: &'c Call) -> Result<&'c Repo> {
    Some(call.repo()?).filter(|repo| call.tx.sees_administration(repo)).ok_or_else(Error::not_found)
}

fn show_key(call: &Call, status: StatusCode, id: Id) -> Reply {
    let repo = administered(call)?;
    let key = repo.deploy_keys.get(&id).ok_or_else(Error::not_found)?;
    call.reply(status, |out| views::deploy_key(out, repo, key))
}

fn show_link(call: &Call, status: StatusCode, id: Id) -> Reply {
    let link = administered(call)?.autolinks.get(&id).ok_or_else(Error::not_found)?;
    call.reply(status, |out| views::autolink(out, link))
}
