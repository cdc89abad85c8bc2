//! The `?token=` that opens one file or archive of a private repository for a while.

use ghsim_core::{Error, Result, Tx, identity::Permission, repos::Repo};

use super::files::{is_signed, sign};
use crate::api::Visit;

pub(super) const SECONDS: i64 = 300;

/// The URL of `path` on a host, with a pass if the repository is private.
pub(crate) fn with_pass(viewer: Option<&Tx>, repo: &Repo, host: &str, path: &str) -> String {
    match viewer.filter(|_| repo.settings.private) {
        Some(tx) => signed(tx, host, path),
        None => format!("{host}{path}"),
    }
}

/// The repository with which the path starts, if the caller may read it, and the rest of the path.
pub(super) fn admit<'w, 'v>(tx: &'w Tx, visit: &Visit<'v>) -> Result<(&'w Repo, &'v str)> {
    let (slash, _) = visit.path.match_indices('/').nth(2).ok_or_else(Error::not_found)?;
    let repo = tx
        .world
        .repo_named(visit.path[..slash].trim_start_matches('/'))
        .ok_or_else(Error::not_found)?;
    if has_pass(tx, visit) || tx.require_read(repo.id, Permission::Contents).is_ok() {
        Ok((repo, &visit.path[slash + 1..]))
    } else {
        Err(Error::not_found())
    }
}

fn claim(path: &str, expires: i64) -> String {
    format!("{expires} {path}")
}

fn has_pass(tx: &Tx, visit: &Visit<'_>) -> bool {
    let is_valid = |shown: &str| {
        let Some((expires, signature)) = shown.split_once('-') else { return false };
        expires.parse().is_ok_and(|expires| {
            tx.world.lapsed(tx.real_now) < expires
                && is_signed(&claim(visit.path, expires), signature)
        })
    };
    visit.request.query.split('&').filter_map(|pair| pair.strip_prefix("token=")).any(is_valid)
}

fn signed(tx: &Tx, host: &str, path: &str) -> String {
    let expires = tx.world.lapsed(tx.real_now) + SECONDS;
    format!("{host}{path}?token={expires}-{}", sign(&claim(path, expires)))
}
