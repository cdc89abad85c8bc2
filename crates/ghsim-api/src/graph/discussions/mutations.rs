use ghsim_core::{
    Id, Number,
    discussions::{DiscussionEdit, NewDiscussion, Reason},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use crate::{
    graph::{
        Graph, Result, Writer,
        issues::{from_constant, payload},
    },
    node_id::Kind,
};

#[derive(Deserialize)]
struct ById {
    #[serde(alias = "subjectId")]
    id: String,
}

pub(super) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        category_id: String,
        title: String,
        body: String,
    }
    let Input { repository_id, category_id, title, body } = field.input()?;
    let repo = writer.graph().find_repo(&repository_id)?;
    let (category, repo) = (writer.graph().find_category(repo, &category_id)?, repo.id);
    let number =
        writer.tx.start_discussion(repo, NewDiscussion { number: None, category, title, body })?;
    showing(writer.graph(), repo, number)
}

pub(super) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        discussion_id: String,
        category_id: Option<String>,
        title: Option<String>,
        body: Option<String>,
    }
    let (Input { discussion_id, category_id, title, body }, graph) =
        (field.input()?, writer.graph());
    let (repo, number, _) = find(graph, &discussion_id, Kind::Discussion)?;
    let stored = graph.world().repo(repo)?;
    let category = category_id.map(|id| graph.find_category(stored, &id)).transpose()?;
    writer.tx.edit_discussion(repo, number, DiscussionEdit { title, body, category })?;
    showing(writer.graph(), repo, number)
}

/// `closeDiscussion` and `reopenDiscussion`.
pub(super) fn set_state<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        discussion_id: String,
        reason: Option<String>,
    }
    let Input { discussion_id, reason } = field.input()?;
    let (repo, number, _) = find(writer.graph(), &discussion_id, Kind::Discussion)?;
    let reason = match field.name() {
        "closeDiscussion" => from_constant(reason).unwrap_or(Reason::Resolved),
        _ => Reason::Reopened,
    };
    writer.tx.set_discussion_state(repo, number, reason)?;
    showing(writer.graph(), repo, number)
}

pub(super) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, number, _) = find(writer.graph(), &field.input::<ById>()?.id, Kind::Discussion)?;
    writer.tx.delete_discussion(repo, number)?;
    showing(writer.graph_before(), repo, number)
}

pub(super) fn add_comment<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        discussion_id: String,
        reply_to_id: Option<String>,
        body: String,
    }
    let (Input { discussion_id, reply_to_id, body }, graph) = (field.input()?, writer.graph());
    let (repo, number, _) = find(graph, &discussion_id, Kind::Discussion)?;
    let parent = reply_to_id.map(|id| find(graph, &id, Kind::DiscussionComment)).transpose()?;
    let id = writer.tx.comment_on_discussion(repo, number, parent.map(|(.., id)| id), body)?;
    Ok(payload().with("comment", writer.graph().post_with_id(repo, id)?).into())
}

pub(super) fn update_comment<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        comment_id: String,
        body: String,
    }
    let Input { comment_id, body } = field.input()?;
    let (repo, _, id) = find(writer.graph(), &comment_id, Kind::DiscussionComment)?;
    writer.tx.edit_discussion_comment(repo, id, body)?;
    Ok(payload().with("comment", writer.graph().post_with_id(repo, id)?).into())
}

pub(super) fn delete_comment<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, _, id) = find(writer.graph(), &field.input::<ById>()?.id, Kind::DiscussionComment)?;
    writer.tx.delete_discussion_comment(repo, id)?;
    let wiped = writer.graph().post_with_id(repo, id);
    let comment = wiped.or_else(|_| writer.graph_before().post_with_id(repo, id))?;
    Ok(payload().with("comment", comment).into())
}

/// `markDiscussionCommentAsAnswer` and `unmarkDiscussionCommentAsAnswer`.
pub(super) fn mark_answer<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let ById { id } = field.input()?;
    let (repo, number, id) = find(writer.graph(), &id, Kind::DiscussionComment)?;
    writer.tx.mark_answer(repo, id, field.name().starts_with("mark"))?;
    showing(writer.graph(), repo, number)
}

/// `addUpvote` and `removeUpvote`.
pub(super) fn upvote<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (ById { id }, graph) = (field.input()?, writer.graph());
    let (repo, post) =
        graph.find(&id, |id| graph.discussion_post(id).map(|(repo, _, post)| (repo.id, post)))?;
    writer.tx.upvote(repo, post, field.name() == "addUpvote")?;
    Ok(payload().with("subject", writer.graph().post_with_id(repo, post)?).into())
}

/// The repository, the discussion and the post that a global id of this kind names.
fn find(graph: Graph, id: &str, kind: Kind) -> Result<(Id, Number, Id)> {
    graph.find(id, |id| {
        let (repo, discussion, post) = graph.discussion_post(id).filter(|_| id.kind == kind)?;
        Some((repo.id, discussion.number, post))
    })
}

fn showing(graph: Graph<'_>, repo: Id, number: Number) -> Result<Value<'_>> {
    let repo = graph.world().repo(repo)?;
    Ok(payload().with("discussion", graph.discussion(repo, repo.discussion(number)?)).into())
}
