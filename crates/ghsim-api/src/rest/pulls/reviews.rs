use ghsim_core::{
    Id, Number, Result,
    pulls::{NewReview, NewThread, ReviewState, Side, Target},
};
use serde::Deserialize;

use super::{named_pull, pull_key};
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, pull) = named_pull(call)?;
    let reviews = pull.reviews.iter().filter(|review| call.tx.sees_review(review));
    call.list(reviews, |out, review| views::pull_request_review(out, repo, pull, review))
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, call.parsed("review_id")?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        commit_id: Option<String>,
        body: Option<String>,
        event: Option<String>,
        comments: Option<Vec<Comment>>,
    }
    #[derive(Deserialize)]
    struct Comment {
        path: String,
        body: String,
        position: Option<i64>,
        line: Option<i64>,
        side: Option<Side>,
        start_line: Option<i64>,
        start_side: Option<Side>,
    }
    let Body { commit_id: commit, body, event, comments } = call.body()?;
    let threads = comments.into_iter().flatten().map(|comment| {
        let Comment { path, body, position, line, side, start_line, start_side } = comment;
        NewThread {
            path,
            body,
            target: Target::at(position, (start_side, start_line), (side, line)),
        }
    });
    let state = ReviewState::after(event.as_deref());
    let new =
        NewReview { state, body: body.unwrap_or_default(), commit, threads: threads.collect() };
    let (repo, number) = pull_key(call)?;
    let id = call.tx.add_review(repo, number, new)?;
    show(call, id)
}

pub(super) fn submit(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        body: Option<String>,
        event: String,
    }
    let Body { body, event } = call.body()?;
    let ((repo, number), id) = review_key(call)?;
    call.tx.submit_review(repo, number, id, ReviewState::after(Some(&event)), body)?;
    show(call, id)
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        body: String,
    }
    let Body { body } = call.body()?;
    let ((repo, number), id) = review_key(call)?;
    call.tx.edit_review(repo, number, id, body)?;
    show(call, id)
}

pub(super) fn dismiss(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        message: String,
        /// It has one value only.
        #[serde(rename = "event")]
        _event: Option<String>,
    }
    let Body { message, .. } = call.body()?;
    let ((repo, number), id) = review_key(call)?;
    call.tx.dismiss_review(repo, number, id, message)?;
    show(call, id)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let ((repo, number), id) = review_key(call)?;
    let response = show(call, id)?;
    call.tx.discard_review(repo, number, id)?;
    Ok(response)
}

fn review_key(call: &Call) -> Result<((Id, Number), Id)> {
    Ok((pull_key(call)?, call.parsed("review_id")?))
}

fn show(call: &Call, id: Id) -> Reply {
    let (repo, pull) = named_pull(call)?;
    let review = call.tx.visible_review(pull, id)?;
    call.ok(|out| views::pull_request_review(out, repo, pull, review))
}
