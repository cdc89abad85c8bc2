//! The links on `github.com` that lead to files. Its pages are not served.

use ghsim_core::{
    Error, Id, Result, Tx,
    repos::{Comparison, Repo},
};
use http::StatusCode;

use super::{archive, decoded, files, found, pass};
use crate::{
    Request, Response, Site,
    api::Visit,
    exchange::{response, set_header},
    site::escaped,
};

pub(super) fn answer(tx: &mut Tx, visit: &Visit<'_>) -> Result<Response> {
    let page = || Error::unsupported(format_args!("the web page github.com{}", visit.path));
    let (Visit { site, request, .. }, path) = (visit, decoded(visit.path));
    if let Some(uuid) = path.strip_prefix("/user-attachments/assets/") {
        return attachment(tx, uuid);
    }
    let [_, _, _, section, rest] = path.splitn(5, '/').collect::<Vec<_>>()[..] else {
        return Err(page());
    };
    let repo = || pass::admit(tx, visit).map(|(repo, _)| repo);
    let suffix = |suffixes: [&'static str; 2]| {
        suffixes.into_iter().find_map(|suffix| Some((rest.strip_suffix(suffix)?, &suffix[1..])))
    };
    match (section, suffix([".diff", ".patch"])) {
        ("raw", _) => {
            let repo = repo()?;
            let path = format!("/{}/{}", repo.full_name, escaped(rest));
            Ok(found(request, &pass::with_pass(Some(tx), repo, &site.raw, &path)))
        }
        ("archive", _) => {
            let (revision, format) = suffix([".tar.gz", ".zip"]).ok_or_else(Error::not_found)?;
            Ok(archive::redirect(site, request, tx, repo()?, format, revision))
        }
        ("releases", _) if rest.contains("download/") => {
            let repo = repo()?;
            if let Some(name) = rest.strip_prefix("latest/download/") {
                let tag = escaped(&repo.releases.latest().ok_or_else(Error::not_found)?.tag);
                let (home, name) = (&repo.full_name, escaped(name));
                let url = format!("{}/{home}/releases/download/{tag}/{name}", site.web);
                return Ok(found(request, &url));
            }
            let (repo, asset) = (repo.id, public_asset(repo, rest).ok_or_else(Error::not_found)?);
            asset_redirect(site, request, tx, repo, asset)
        }
        ("commit" | "compare" | "pull", Some((what, format))) => Ok(response(
            StatusCode::OK,
            "text/plain; charset=utf-8",
            changes(tx, repo()?, section, what, format)?,
        )),
        _ => Err(page()),
    }
}

pub(crate) fn asset_redirect(
    site: &Site,
    request: &Request,
    tx: &mut Tx,
    repo: Id,
    asset: Id,
) -> Result<Response> {
    tx.count_download(repo, asset)?;
    Ok(files::redirect(site, request, tx, &format!("/assets/{repo}/{asset}"), pass::SECONDS))
}

fn attachment(tx: &Tx, uuid: &str) -> Result<Response> {
    let found = tx.world.attachment(uuid).filter(|(repo, _)| tx.can_see(repo));
    let (_, attachment) = found.ok_or_else(Error::not_found)?;
    let mut response = Response::new(attachment.content.0.clone());
    set_header(&mut response, "content-type", &attachment.content_type);
    Ok(response)
}

/// These links take no token, so an asset of a private repository must be asked of the API.
fn public_asset(repo: &Repo, path: &str) -> Option<Id> {
    let (tag, name) =
        path.strip_prefix("download/")?.rsplit_once('/').filter(|_| !repo.settings.private)?;
    Some(repo.releases.tagged(tag)?.assets.iter().find(|asset| asset.name == name)?.id)
}

fn changes(tx: &Tx, repo: &Repo, section: &str, what: &str, format: &str) -> Result<String> {
    let objects = tx.world.objects(repo.id)?;
    let resolve =
        |name| tx.resolve_visible(repo, name).map(|(_, oid)| oid).ok_or_else(Error::not_found);
    let (start, end, commits) = match section {
        "pull" => {
            let pull = repo.pull(what.parse().map_err(|_| Error::not_found())?)?;
            (
                Some(pull.merge_base),
                pull.head.sha,
                pull.commits(objects)?.into_iter().map(|(oid, _)| oid).collect(),
            )
        }
        "compare" => {
            let (base, head) = what.split_once("...").unwrap_or(("HEAD", what));
            let Comparison { merge_base, head, ahead, .. } =
                Comparison::new(objects, resolve(base)?, resolve(head)?)?;
            (merge_base, head, ahead)
        }
        _ => {
            let oid = resolve(what)?;
            (objects.commit(oid)?.parents.first().copied(), oid, vec![oid])
        }
    };
    Ok(match format {
        "diff" => objects.diff(start, end)?.into_iter().map(|file| file.text).collect(),
        _ => objects.format_patch(&commits)?,
    })
}
