use ghsim_core::{
    Id,
    discussions::{Discussion, DiscussionComment},
    repos::Repo,
};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

struct CommentNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    discussion: &'w Discussion,
    comment: &'w DiscussionComment,
}

impl<'w> Graph<'w> {
    pub(super) fn discussion_comment(
        self,
        repo: &'w Repo,
        discussion: &'w Discussion,
        comment: &'w DiscussionComment,
    ) -> Value<'w> {
        CommentNode { graph: self, repo, discussion, comment }.value()
    }

    pub(super) fn discussion_comments(
        self,
        repo: &'w Repo,
        discussion: &'w Discussion,
        ids: impl IntoIterator<Item = &'w Id>,
        field: &Field,
    ) -> Result<Value<'w>> {
        let comments = ids.into_iter().filter_map(|id| repo.discussion_comment(*id).ok());
        let node = |comment| self.discussion_comment(repo, discussion, comment);
        Ok(field.keyed_connection(comments, |comment| (0, comment.post.id), false, node)?)
    }
}

impl<'w> Node<'w> for CommentNode<'w> {
    fn type_name(&self) -> &'static str {
        "DiscussionComment"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, discussion, comment } = *self;
        let id = comment.post.id;
        let is_answer = discussion.is_answered_by(id);
        let may_choose =
            || comment.deleted.is_none() && graph.tx.require_to_choose_answer(repo.id, id).is_ok();
        Ok(match field.name() {
            "id" => Kind::DiscussionComment.id_in(repo.id, id).into(),
            "resourcePath" => discussion.comment_path(repo, id).into(),
            "url" => format!("{}{}", graph.site.web, discussion.comment_path(repo, id)).into(),
            "discussion" => graph.discussion(repo, discussion),
            "replies" => graph.discussion_comments(repo, discussion, &comment.replies, field)?,
            "replyTo" => comment
                .parent
                .map(|parent| graph.discussion_post_with_id(repo, parent))
                .transpose()?
                .into(),
            "deletedAt" => graph.time(comment.deleted),
            "author" if comment.deleted.is_some() => Value::Null,
            "isAnswer" => is_answer.into(),
            "viewerCanMarkAsAnswer" => (!is_answer && may_choose()).into(),
            "viewerCanUnmarkAsAnswer" => (is_answer && may_choose()).into(),
            _ => graph.forum_post_field(repo, discussion, &comment.post, field)?,
        })
    }
}
