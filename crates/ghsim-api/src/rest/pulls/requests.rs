//! Requested reviewers and code owners.

use ghsim_core::{Error, Result, pulls::Reviewer};
use serde::Deserialize;

use super::{named_pull, pull_key};
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (_, pull) = named_pull(call)?;
    call.ok(|out| views::review_requests(out, pull, ["users", "teams"]))
}

pub(super) fn add(call: &mut Call) -> Reply {
    let (repo, number) = pull_key(call)?;
    for reviewer in named_reviewers(call)? {
        call.tx.request_review(repo, number, reviewer)?;
    }
    let (repo, pull) = named_pull(call)?;
    call.created(|out| views::pull_request_simple(out, repo, pull))
}

pub(super) fn remove(call: &mut Call) -> Reply {
    let (repo, number) = pull_key(call)?;
    for reviewer in named_reviewers(call)? {
        call.tx.remove_review_request(repo, number, reviewer)?;
    }
    let (repo, pull) = named_pull(call)?;
    call.ok(|out| views::pull_request_simple(out, repo, pull))
}

pub(super) fn code_owners_errors(call: &mut Call) -> Reply {
    let (repo, world) = (call.repo()?, &call.tx.world);
    let commit = world.resolve_commit(repo, call.query("ref").unwrap_or("HEAD"));
    let file =
        commit.and_then(|commit| world.code_owners(repo, commit)).ok_or_else(Error::not_found)?;
    call.ok(|out| {
        out.list("errors", &file.errors, |out, error| {
            out.put("line", error.line);
            out.put("column", error.column);
            out.put("kind", error.kind);
            out.put("source", &error.source);
            out.put("suggestion", &error.suggestion);
            out.put("message", error.message());
            out.put("path", file.path);
        });
    })
}

fn named_reviewers(call: &Call) -> Result<Vec<Reviewer>> {
    #[derive(Deserialize)]
    struct Body {
        reviewers: Option<Vec<String>>,
        team_reviewers: Option<Vec<String>>,
    }
    let Body { reviewers, team_reviewers } = call.body()?;
    let (repo, world) = (call.repo()?, &call.tx.world);
    let users = reviewers
        .iter()
        .flatten()
        .map(|login| Some(Reviewer::User(world.account_named(login)?.id)));
    let teams = team_reviewers
        .iter()
        .flatten()
        .map(|slug| Some(Reviewer::Team(world.team_named(repo.owner, slug)?.id)));
    users.chain(teams).map(|found| found.ok_or_else(|| repo.no_such_reviewer())).collect()
}
