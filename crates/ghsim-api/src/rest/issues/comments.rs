use ghsim_core::{Id, Result, issues::IssueRef};
use http::StatusCode;
use serde::Deserialize;

use super::{address, addressed};
use crate::{
    exchange::{no_content, set_header},
    rest::{Call, Reply},
    views,
};

#[derive(Deserialize)]
struct Body {
    body: String,
}

pub(super) fn list(call: &mut Call) -> Reply {
    let ((repo, issue), since) = (addressed(call)?, call.query_time("since")?);
    let comments = repo.comments_on(issue).filter(|comment| Some(comment.post.updated) >= since);
    call.list(comments, |out, comment| views::issue_comment(out, repo, comment))
}

pub(super) fn list_for_repo(call: &mut Call) -> Reply {
    let (repo, since) = (call.repo()?, call.query_time("since")?);
    let (sort, direction) = (call.query("sort"), call.query("direction"));
    let comments = repo.issues.comments.values().filter(|comment| {
        Some(comment.post.updated) >= since
            && repo.issue(comment.issue).is_ok_and(|issue| call.tx.can_read_issue(repo, issue))
    });
    let mut comments: Vec<_> = comments.collect();
    if let Some(sort) = sort {
        comments.sort_by_key(|comment| {
            if sort == "updated" { comment.post.updated } else { comment.post.created }
        });
        if direction == Some("desc") {
            comments.reverse();
        }
    }
    call.list(comments, |out, comment| views::issue_comment(out, repo, comment))
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, comment_of(call)?.1)
}

pub(super) fn create(call: &mut Call) -> Reply {
    let (IssueRef { repo, number }, Body { body }) = (address(call)?, call.body()?);
    let id = call.tx.add_comment(repo, number, body)?;
    let mut response = show(call, StatusCode::CREATED, id)?;
    let url = format!("{}/repos/{}/issues/comments/{id}", call.site.api, call.repo()?.full_name);
    set_header(&mut response, "location", url);
    Ok(response)
}

pub(super) fn update(call: &mut Call) -> Reply {
    let ((repo, id), Body { body }) = (comment_of(call)?, call.body()?);
    call.tx.edit_comment(repo, id, body)?;
    show(call, StatusCode::OK, id)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let (repo, id) = comment_of(call)?;
    call.tx.delete_comment(repo, id)?;
    Ok(no_content())
}

pub(super) fn pin(call: &mut Call) -> Reply {
    let (repo, id) = comment_of(call)?;
    call.tx.pin_comment(repo, id, true)?;
    show(call, StatusCode::OK, id)
}

pub(super) fn unpin(call: &mut Call) -> Reply {
    let (repo, id) = comment_of(call)?;
    call.tx.pin_comment(repo, id, false)?;
    Ok(no_content())
}

/// The ids of the path's repository and comment.
fn comment_of(call: &Call) -> Result<(Id, Id)> {
    let (repo, id) = (call.repo()?, call.parsed("comment_id")?);
    call.tx.require_readable(repo, repo.issue(repo.comment(id)?.issue)?)?;
    Ok((repo.id, id))
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let (repo, comment) = (call.repo()?, call.repo()?.comment(id)?);
    call.reply(status, |out| views::issue_comment(out, repo, comment))
}
