//! The mutations of review threads and their comments.

use ghsim_core::{
    Id, Number,
    pulls::{NewThread, ResolutionReason, Side, Target},
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::{At, locate, reviewing::locate_review};
use crate::{
    graph::{Graph, Result, Writer},
    node_id::Kind,
};

pub(super) fn add<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: Option<String>,
        pull_request_review_id: Option<String>,
        path: Option<String>,
        body: String,
        line: Option<i64>,
        side: Option<Side>,
        start_line: Option<i64>,
        start_side: Option<Side>,
        subject_type: Option<String>,
    }
    let input: Input = field.input()?;
    let (repo, number, review) =
        locate_review(writer.graph(), input.pull_request_id, input.pull_request_review_id)?;
    let target = match input.subject_type.as_deref() {
        Some("FILE") => Target::File,
        _ => Target::at(None, (input.start_side, input.start_line), (input.side, input.line)),
    };
    let new = NewThread { path: input.path.unwrap_or_default(), target, body: input.body };
    let comment = writer.tx.draft_thread(repo, number, review, new)?;
    let at = At::new(writer.graph(), repo, number)?;
    let thread =
        comment.and_then(|id| at.pull.comment(id).ok()).map(|(thread, _)| at.thread(thread));
    Ok(Record::new("AddPullRequestReviewThreadPayload").with("thread", thread).into())
}

pub(super) fn reply<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_review_thread_id: String,
        pull_request_review_id: Option<String>,
        body: String,
    }
    let Input { pull_request_review_thread_id, pull_request_review_id, body } = field.input()?;
    let graph = writer.graph();
    let (repo, number, thread) =
        locate(graph, &pull_request_review_thread_id, Kind::PullRequestReviewThread)?;
    let given =
        pull_request_review_id.map(|id| locate(graph, &id, Kind::PullRequestReview)).transpose()?;
    let id = writer.tx.reply_or_draft(repo, number, given.map(|(.., id)| id), thread, body)?;
    comment_payload("AddPullRequestReviewThreadReplyPayload", writer.graph(), (repo, number, id))
}

pub(super) fn add_comment<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: Option<String>,
        pull_request_review_id: Option<String>,
        body: Option<String>,
        path: Option<String>,
        position: Option<i64>,
        in_reply_to: Option<String>,
    }
    const PAYLOAD: &str = "AddPullRequestReviewCommentPayload";
    let Input { pull_request_id, pull_request_review_id, body, path, position, in_reply_to } =
        field.input()?;
    let (graph, body) = (writer.graph(), body.unwrap_or_default());
    let (repo, number, review) = locate_review(graph, pull_request_id, pull_request_review_id)?;
    let id = if let Some(parent) = in_reply_to {
        let (.., parent) = locate(graph, &parent, Kind::PullRequestReviewComment)?;
        let thread = graph.tx.pull(repo, number)?.comment(parent)?.0.id;
        Some(writer.tx.draft_reply(repo, number, review, thread, body)?)
    } else {
        let target = Target::at(position, (None, None), (None, None));
        writer.tx.draft_thread(
            repo,
            number,
            review,
            NewThread { path: path.unwrap_or_default(), target, body },
        )?
    };
    match id {
        Some(id) => comment_payload(PAYLOAD, writer.graph(), (repo, number, id)),
        None => Ok(Record::new(PAYLOAD)
            .with("comment", Value::Null)
            .with("commentEdge", Value::Null)
            .into()),
    }
}

pub(super) fn update_comment<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_review_comment_id: String,
        body: String,
    }
    let Input { pull_request_review_comment_id, body } = field.input()?;
    let (repo, number, id) =
        locate(writer.graph(), &pull_request_review_comment_id, Kind::PullRequestReviewComment)?;
    writer.tx.edit_review_comment(repo, id, body)?;
    comment_payload("UpdatePullRequestReviewCommentPayload", writer.graph(), (repo, number, id))
}

pub(super) fn delete_comment<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    struct Input {
        id: String,
    }
    let (repo, number, id) =
        locate(writer.graph(), &field.input::<Input>()?.id, Kind::PullRequestReviewComment)?;
    writer.tx.delete_review_comment(repo, id)?;
    comment_payload(
        "DeletePullRequestReviewCommentPayload",
        writer.graph_before(),
        (repo, number, id),
    )
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadInput {
    thread_id: String,
    resolution_reason: Option<ResolutionReason>,
}

pub(super) fn resolve<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let ThreadInput { thread_id, resolution_reason } = field.input()?;
    let (repo, number, id) = locate(writer.graph(), &thread_id, Kind::PullRequestReviewThread)?;
    writer.tx.resolve_thread(repo, number, id, resolution_reason)?;
    thread_payload("ResolveReviewThreadPayload", writer.graph(), (repo, number, id))
}

pub(super) fn unresolve<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let ThreadInput { thread_id, .. } = field.input()?;
    let (repo, number, id) = locate(writer.graph(), &thread_id, Kind::PullRequestReviewThread)?;
    writer.tx.unresolve_thread(repo, number, id)?;
    thread_payload("UnresolveReviewThreadPayload", writer.graph(), (repo, number, id))
}

fn thread_payload<'w>(
    name: &'static str,
    graph: Graph<'w>,
    (repo, number, id): (Id, Number, Id),
) -> Result<Value<'w>> {
    let at = At::new(graph, repo, number)?;
    Ok(Record::new(name).with("thread", at.thread(at.pull.thread(id)?)).into())
}

/// The payloads differ only in what they call the comment.
fn comment_payload<'w>(
    name: &'static str,
    graph: Graph<'w>,
    (repo, number, id): (Id, Number, Id),
) -> Result<Value<'w>> {
    let at = At::new(graph, repo, number)?;
    let found = at.pull.comment(id)?;
    let comment = at.comment(found);
    Ok(Record::new(name)
        .with("comment", comment.clone())
        .with(
            "commentEdge",
            Record::new("PullRequestReviewCommentEdge").with("node", comment.clone()),
        )
        .with("pullRequestReviewComment", comment)
        .with("pullRequestReview", at.review(at.pull.review(found.1.review)?))
        .into())
}
