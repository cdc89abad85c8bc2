//! A pull request's commits and files.

use ghsim_core::{
    Error, ErrorKind, Result,
    pulls::{MAX_LISTED_COMMITS, MAX_LISTED_FILES, Pull},
    repos::Repo,
};

use super::named_pull;
use crate::{
    Response,
    rest::{Call, Reply, repos},
    views,
};

const MAX_DIFF_FILES: usize = 300;
const MAX_DIFF_LINES: usize = 20_000;

pub(super) fn list_commits(call: &mut Call) -> Reply {
    let (repo, pull) = named_pull(call)?;
    let commits = pull.commits(call.tx.world.objects(repo.id)?)?;
    call.list(commits.iter().take(MAX_LISTED_COMMITS), |out, (oid, _)| {
        views::commit(out, repo, *oid)
    })
}

pub(super) fn list_files(call: &mut Call) -> Reply {
    let (repo, pull) = named_pull(call)?;
    let files = pull.diff(call.tx.world.objects(repo.id)?)?;
    call.list(files.iter().take(MAX_LISTED_FILES), |out, file| {
        views::diff_entry(out, repo, pull.head.sha, file)
    })
}

/// The diff or the patches, if the media type asks for either.
pub(super) fn as_text(call: &Call, repo: &Repo, pull: &Pull) -> Result<Option<Response>> {
    if !call.accepts("diff") && !call.accepts("patch") {
        return Ok(None);
    }
    let objects = call.tx.world.objects(repo.id)?;
    let files = pull.diff(objects)?;
    if files.len() > MAX_DIFF_FILES {
        return Err(too_large(format!(
            "files ({MAX_DIFF_FILES}). Consider using 'List pull requests files' API or locally \
             cloning the repository instead."
        )));
    }
    if files.iter().map(|file| file.text.lines().count()).sum::<usize>() > MAX_DIFF_LINES {
        return Err(too_large(format!("lines ({MAX_DIFF_LINES})")));
    }
    let commits: Vec<_> = pull.commits(objects)?.into_iter().map(|(oid, _)| oid).collect();
    repos::as_text(call, &files, &commits)
}

fn too_large(limit: String) -> Error {
    Error {
        kind: ErrorKind::TooLarge,
        message: format!("Sorry, the diff exceeded the maximum number of {limit}"),
        ..Error::field("PullRequest", "diff", "too_large")
    }
}
