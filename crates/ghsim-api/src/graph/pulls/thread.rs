use ghsim_core::pulls::{ReviewComment, Thread};
use ghsim_graphql::{Field, Value};

use super::At;
use crate::{
    graph::{Node, Result},
    node_id::Kind,
};

struct ThreadNode<'w> {
    at: At<'w>,
    thread: &'w Thread,
}

struct CommentNode<'w> {
    at: At<'w>,
    thread: &'w Thread,
    comment: &'w ReviewComment,
}

impl<'w> At<'w> {
    pub(super) fn thread(self, thread: &'w Thread) -> Value<'w> {
        ThreadNode { at: self, thread }.value()
    }

    pub(super) fn comment(self, (thread, comment): (&'w Thread, &'w ReviewComment)) -> Value<'w> {
        CommentNode { at: self, thread, comment }.value()
    }

    /// The fields that a thread shares with its comments.
    fn place_field(self, thread: &'w Thread, field: &Field) -> Option<Value<'w>> {
        let Thread { original, current, .. } = thread;
        Some(match field.name() {
            "path" => thread.path.as_str().into(),
            "line" => current.map(|at| at.line).into(),
            "startLine" => current.and_then(|at| at.start).map(|(_, line)| line).into(),
            "originalLine" => original.line.into(),
            "originalStartLine" => original.start.map(|(_, line)| line).into(),
            "isOutdated" | "outdated" => current.is_none().into(),
            "subjectType" => if thread.is_on_file { "FILE" } else { "LINE" }.into(),
            "pullRequest" => self.value(),
            "repository" => self.graph.repository(self.repo),
            _ => return None,
        })
    }
}

impl<'w> Node<'w> for ThreadNode<'w> {
    fn type_name(&self) -> &'static str {
        "PullRequestReviewThread"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { at, thread } = *self;
        let (At { graph, repo, pull }, is_resolved) = (at, thread.resolved_by.is_some());
        Ok(match field.name() {
            "id" => Kind::PullRequestReviewThread.id_in(repo.id, thread.id).into(),
            "comments" => {
                let skip = field.arg::<Option<usize>>("skip")?.unwrap_or(0);
                let comments =
                    thread.comments.iter().filter(|comment| graph.tx.sees_comment(pull, comment));
                field.connection(comments.skip(skip), |comment| at.comment((thread, comment)))?
            }
            "diffSide" => <&str>::from(thread.original.side).into(),
            "startDiffSide" => thread.original.start.map(|(side, _)| <&str>::from(side)).into(),
            "isResolved" | "isCollapsed" => is_resolved.into(),
            "resolvedBy" => thread.resolved_by.map(|resolver| graph.user(resolver)).into(),
            "resolutionReason" => thread.resolution_reason.map(<&str>::from).into(),
            "viewerCanReply" => graph.tx.may_review(pull).into(),
            "viewerCanResolve" => (!is_resolved && graph.tx.may_change_pull(pull)).into(),
            "viewerCanUnresolve" => (is_resolved && graph.tx.may_change_pull(pull)).into(),
            _ => at.place_field(thread, field).map_or_else(|| field.unsupported(), Ok)?,
        })
    }
}

impl<'w> Node<'w> for CommentNode<'w> {
    fn type_name(&self) -> &'static str {
        "PullRequestReviewComment"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { at, thread, comment } = *self;
        let (At { graph, repo, pull }, post) = (at, &comment.post);
        let review = pull.review(comment.review)?;
        Ok(match field.name() {
            "id" => Kind::PullRequestReviewComment.id_in(repo.id, post.id).into(),
            "databaseId" => post.id.into(),
            "fullDatabaseId" => post.id.to_string().into(),
            "state" => if review.is_pending() { "PENDING" } else { "SUBMITTED" }.into(),
            "draftedAt" => graph.time(post.created),
            "publishedAt" => graph.time(review.submitted),
            "diffHunk" => thread.hunk.as_str().into(),
            "commit" => graph.commit(repo, thread.current.unwrap_or(thread.original).commit),
            "originalCommit" => graph.commit(repo, thread.original.commit),
            "position" => thread.current.map(|at| at.position).into(),
            "originalPosition" => thread.original.position.into(),
            "replyTo" => {
                thread.parent_of(comment).map(|parent| at.comment((thread, parent))).into()
            }
            "pullRequestReview" => at.review(review),
            "isCopilotCodeReview" => false.into(),
            "url" | "resourcePath" => at.page(field, format_args!("#discussion_r{}", post.id)),
            _ => match at.place_field(thread, field) {
                Some(value) => value,
                None => {
                    graph.post_field(repo, post, field)?.map_or_else(|| field.unsupported(), Ok)?
                }
            },
        })
    }
}
