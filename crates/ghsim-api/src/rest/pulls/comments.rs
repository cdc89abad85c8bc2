//! Review comments.

use ghsim_core::{
    Error, Id, Result,
    pulls::{NewThread, Pull, ReviewComment, Side, Target, Thread},
};
use http::StatusCode;
use serde::Deserialize;

use super::{named_pull, pull_key};
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

#[derive(Deserialize)]
struct Text {
    body: String,
}

pub(super) fn list(call: &mut Call) -> Reply {
    list_sorted(call, vec![named_pull(call)?.1])
}

pub(super) fn list_for_repo(call: &mut Call) -> Reply {
    list_sorted(call, call.repo()?.pulls.by_number.values().collect())
}

pub(super) fn list_for_review(call: &mut Call) -> Reply {
    let (repo, pull) = named_pull(call)?;
    let review = call.tx.visible_review(pull, call.parsed("review_id")?)?;
    call.list(pull.comments_of(review.post.id), |out, (thread, comment)| {
        views::pull_request_review_comment(out, repo, pull, thread, comment);
    })
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, call.parsed("comment_id")?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        body: String,
        commit_id: Option<String>,
        path: Option<String>,
        position: Option<i64>,
        line: Option<i64>,
        side: Option<Side>,
        start_line: Option<i64>,
        start_side: Option<Side>,
        in_reply_to: Option<Id>,
        subject_type: Option<String>,
    }
    let Body {
        body,
        commit_id,
        path,
        position,
        line,
        side,
        start_line,
        start_side,
        in_reply_to,
        subject_type,
    } = call.body()?;
    let (repo, number) = pull_key(call)?;
    let id = if let Some(parent) = in_reply_to {
        let unknown = |_| Error::field("PullRequestReviewComment", "in_reply_to", "invalid");
        call.tx.reply_to_thread(repo, number, thread_of(call, parent).map_err(unknown)?, body)?
    } else {
        let target = match subject_type.as_deref() {
            Some("file") => Target::File,
            _ => Target::at(position, (start_side, start_line), (side, line)),
        };
        // Only a reply can do without these.
        let supplied = |key: &str, value: Option<String>| {
            value.ok_or_else(|| {
                Error::invalid(format!("Invalid request.\n\n\"{key}\" wasn't supplied."))
            })
        };
        let (commit, path) = (supplied("commit_id", commit_id)?, supplied("path", path)?);
        call.tx.comment_on_diff(repo, number, Some(&commit), NewThread { path, target, body })?
    };
    show(call, StatusCode::CREATED, id)
}

pub(super) fn reply(call: &mut Call) -> Reply {
    let Text { body } = call.body()?;
    let ((repo, number), thread) = (pull_key(call)?, thread_of(call, call.parsed("comment_id")?)?);
    let id = call.tx.reply_to_thread(repo, number, thread, body)?;
    show(call, StatusCode::CREATED, id)
}

pub(super) fn update(call: &mut Call) -> Reply {
    let (Text { body }, id) = (call.body()?, call.parsed("comment_id")?);
    call.tx.edit_review_comment(call.repo()?.id, id, body)?;
    show(call, StatusCode::OK, id)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_review_comment(call.repo()?.id, call.parsed("comment_id")?)?;
    Ok(no_content())
}

fn list_sorted(call: &Call, pulls: Vec<&Pull>) -> Reply {
    let (repo, since) = (call.repo()?, call.query_time("since")?);
    let mut comments: Vec<(&Pull, &Thread, &ReviewComment)> = Vec::new();
    for pull in pulls {
        let recent =
            pull.published_comments().filter(|(_, comment)| Some(comment.post.updated) >= since);
        comments.extend(recent.map(|(thread, comment)| (pull, thread, comment)));
    }
    let (sort, direction) = (call.query("sort"), call.query("direction"));
    comments.sort_by_key(|(.., ReviewComment { post, .. })| {
        (sort.map(|sort| if sort == "updated" { post.updated } else { post.created }), post.id)
    });
    if sort.is_some() && direction == Some("desc") {
        comments.reverse();
    }
    call.list(comments, |out, (pull, thread, comment)| {
        views::pull_request_review_comment(out, repo, pull, thread, comment);
    })
}

fn thread_of(call: &Call, comment: Id) -> Result<Id> {
    Ok(call.tx.visible_review_comment(named_pull(call)?.1, comment)?.0.id)
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let repo = call.repo()?;
    let pull = repo.pull_holding(id)?;
    let (thread, comment) = call.tx.visible_review_comment(pull, id)?;
    call.reply(status, |out| views::pull_request_review_comment(out, repo, pull, thread, comment))
}
