use ghsim_core::{
    Id,
    identity::Role,
    issues::{Comment, Issue, IssueRef, PostKind},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::payload;
use crate::{
    graph::{Graph, Node, Order, Result, Writer},
    node_id::Kind,
};

struct CommentNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    issue: &'w Issue,
    comment: &'w Comment,
}

impl<'w> Graph<'w> {
    pub(super) fn comment(
        self,
        repo: &'w Repo,
        issue: &'w Issue,
        comment: &'w Comment,
    ) -> Value<'w> {
        CommentNode { graph: self, repo, issue, comment }.value()
    }

    pub(super) fn comments(
        self,
        repo: &'w Repo,
        issue: &'w Issue,
        field: &Field,
    ) -> Result<Value<'w>> {
        let order = Order::of(field)?;
        let key = |comment: &&Comment| {
            let updated = comment.post.updated.seconds_since(Default::default());
            (if order.field == "UPDATED_AT" { updated } else { 0 }, comment.post.id)
        };
        let mut comments: Vec<_> = repo.comments_on(issue).collect();
        comments.sort_by_key(key);
        let node = |comment| self.comment(repo, issue, comment);
        Ok(field.keyed_connection(order.directed(comments), key, order.is_descending(), node)?)
    }

    /// The ids of the comment's repository and of the comment.
    fn find_comment(self, id: &str) -> Result<(Id, Id)> {
        let (repo, place) = self
            .find(id, |id| self.place(id).filter(|(_, place)| place.kind == PostKind::Comment))?;
        Ok((repo.id, place.post.id))
    }
}

impl<'w> Node<'w> for CommentNode<'w> {
    fn type_name(&self) -> &'static str {
        "IssueComment"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, issue, comment } = *self;
        let (id, pin) = (comment.post.id, issue.pin_of(comment.post.id));
        let path = || format!("{}#issuecomment-{id}", issue.web_path(repo));
        Ok(match field.name() {
            "id" => Kind::IssueComment.id_in(repo.id, id).into(),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            "issue" => graph.issue_half(repo, issue),
            "pullRequest" => issue.is_pull.then(|| graph.issue(repo, issue)).into(),
            "isPinned" => pin.is_some().into(),
            "pinnedAt" => graph.time(pin.map(|pin| pin.at)),
            "pinnedBy" => pin.map(|pin| graph.user(pin.by)).into(),
            "viewerCanPin" | "viewerCanUnpin" => (!issue.is_pull
                && graph.tx.may_on_issue(repo.id, issue.number, Role::Triage))
            .into(),
            _ => graph
                .post_field(repo, &comment.post, field)?
                .map_or_else(|| field.unsupported(), Ok)?,
        })
    }
}

pub(super) fn add<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        subject_id: String,
        body: String,
    }
    let Input { subject_id, body } = field.input()?;
    let at @ IssueRef { repo, number } = writer.graph().find_issue_ref(&subject_id)?;
    let id = writer.tx.add_comment(repo, number, body)?;
    let graph = writer.graph();
    let comment = graph.post_with_id(repo, id)?;
    let edge = |name| {
        Record::new(name)
            .with("node", comment.clone())
            .with("cursor", ghsim_graphql::cursor_of((0, id)))
    };
    Ok(payload()
        .with("commentEdge", edge("IssueCommentEdge"))
        .with("timelineEdge", edge("IssueTimelineItemEdge"))
        .with("subject", graph.issue_at(at))
        .into())
}

pub(super) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    struct Input {
        id: String,
        body: String,
    }
    let Input { id, body } = field.input()?;
    let (repo, id) = writer.graph().find_comment(&id)?;
    writer.tx.edit_comment(repo, id, body)?;
    Ok(payload().with("issueComment", writer.graph().post_with_id(repo, id)?).into())
}

pub(super) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    struct Input {
        id: String,
    }
    let (repo, id) = writer.graph().find_comment(&field.input::<Input>()?.id)?;
    writer.tx.delete_comment(repo, id)?;
    Ok(payload().into())
}

/// `pinIssueComment` and `unpinIssueComment`.
pub(super) fn pin<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_comment_id: String,
    }
    let (repo, id) = writer.graph().find_comment(&field.input::<Input>()?.issue_comment_id)?;
    writer.tx.pin_comment(repo, id, field.name() == "pinIssueComment")?;
    Ok(payload().with("issueComment", writer.graph().post_with_id(repo, id)?).into())
}
