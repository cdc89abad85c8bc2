use ghsim_core::{Error, ErrorKind, Id, releases::NewAsset};
use http::StatusCode;
use serde::Deserialize;

use super::releases::named_release;
use crate::{
    Host, Site,
    exchange::no_content,
    rest::{Call, Reply},
    views, web,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, release) = (call.repo()?, named_release(call)?);
    call.list(&release.assets, |out, asset| views::release_asset(out, repo, release, asset))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, id) = (call.repo()?.id, call.parsed("asset_id")?);
    if call
        .request
        .header("accept")
        .is_some_and(|accept| accept.trim().starts_with("application/octet-stream"))
    {
        return web::asset_redirect(call.site, call.request, &mut call.tx, repo, id);
    }
    show(call, StatusCode::OK, id)
}

pub(super) fn upload(call: &mut Call) -> Reply {
    require_uploads_host(call)?;
    let name = call
        .query("name")
        .ok_or_else(|| Error::new(ErrorKind::Malformed, "Invalid name for request"))?;
    let content_type = call.request.header("content-type").filter(|text| !text.is_empty());
    let missing = || {
        Error::field("ReleaseAsset", "content_type", "custom").saying("content_type can't be blank")
    };
    let asset = NewAsset {
        name: name.into(),
        label: call.query("label").unwrap_or_default().into(),
        content_type: content_type.ok_or_else(missing)?.into(),
        content: call.request.body.clone(),
    };
    let id = call.tx.upload_asset(call.repo()?.id, call.parsed("release_id")?, asset)?;
    show(call, StatusCode::CREATED, id)
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        name: Option<String>,
        label: Option<String>,
        state: Option<String>,
    }
    let (Body { name, label, state }, id) = (call.body()?, call.parsed("asset_id")?);
    if state.is_some_and(|state| state != "uploaded") {
        return Err(Error::unsupported("an asset whose `state` is not `uploaded`"));
    }
    call.tx.edit_asset(call.repo()?.id, id, name.as_deref(), label)?;
    show(call, StatusCode::OK, id)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_asset(call.repo()?.id, call.parsed("asset_id")?)?;
    Ok(no_content())
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let repo = call.repo()?;
    let (release, asset) = call.tx.asset(repo.id, id)?;
    call.reply(status, |out| views::release_asset(out, repo, release, asset))
}

pub(super) fn attach(call: &mut Call) -> Reply {
    require_uploads_host(call)?;
    let [repo, name, content_type] = ["repository_id", "name", "content_type"]
        .map(|key| call.query(key).unwrap_or_default().to_owned());
    let repo = repo.parse().map_err(|_| Error::not_found())?;
    let uuid = call.tx.attach(repo, &name, &content_type, call.request.body.clone())?;
    call.created(|out| {
        out.put("url", format_args!("{}/user-attachments/assets/{uuid}", call.site.web))
    })
}

/// The API's own host has no such routes, which those who ignore `upload_url` find out.
fn require_uploads_host(call: &Call) -> ghsim_core::Result<()> {
    let (_, host, _) = Site::locate(&call.request.origin, &call.request.path);
    if host == Host::Uploads { Ok(()) } else { Err(Error::not_found()) }
}
