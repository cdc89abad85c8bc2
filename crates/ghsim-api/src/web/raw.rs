//! `raw.githubusercontent.com`: files as they are.

use bytes::Bytes;
use ghsim_core::{Error, Result, Tx};
use ghsim_git::is_binary;
use http::StatusCode;

use super::{decoded, pass};
use crate::{
    Response,
    api::Visit,
    exchange::{response, set_header},
};

/// The path is `/owner/repo/revision/file`, and both of the last may hold slashes.
pub(super) fn file(tx: &Tx, visit: &Visit<'_>) -> Result<Response> {
    let (repo, rest) = pass::admit(tx, visit)?;
    let (objects, rest) = (tx.world.objects(repo.id)?, decoded(rest));
    let mut splits = rest.match_indices('/').map(|(slash, _)| rest.split_at(slash));
    let content = splits.find_map(|(revision, path)| {
        objects.file_at(tx.world.resolve_commit(repo, revision)?, path)
    });
    plain_file(content)
}

/// The path is `/owner/gist/raw/revision/file`. The revision is a commit or a blob, or is left out.
pub(super) fn gist_file(tx: &Tx, path: &str) -> Result<Response> {
    let path = decoded(path);
    let parts: Vec<_> = path.split('/').collect();
    let ["", _, name, "raw", ref rest @ ..] = parts[..] else { return Err(Error::not_found()) };
    let gist = tx.world.gist_named(name)?;
    plain_file(match *rest {
        [] => gist.files().next().and_then(|file| gist.objects.blob(file.blob).ok()),
        [file] => gist.objects.file_at(gist.head, file),
        [revision, file] => revision.parse().ok().and_then(|oid| {
            gist.objects.blob(oid).ok().or_else(|| gist.objects.file_at(oid, file))
        }),
        _ => None,
    })
}

fn plain_file(content: Option<&Bytes>) -> Result<Response> {
    let content = content.ok_or_else(Error::not_found)?;
    let content_type =
        if is_binary(content) { "application/octet-stream" } else { "text/plain; charset=utf-8" };
    let mut response = response(StatusCode::OK, content_type, content.clone());
    set_header(&mut response, "cache-control", "max-age=300");
    Ok(response)
}
