use ghsim_core::{discussions::Discussion, identity::Role, posts::Post, repos::Repo};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Graph, Node, Result, issues::constant},
    node_id::Kind,
};

struct DiscussionNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    discussion: &'w Discussion,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn discussion(
        self,
        repo: &'w Repo,
        discussion: &'w Discussion,
    ) -> Value<'w> {
        DiscussionNode { graph: self, repo, discussion }.value()
    }

    /// What a discussion and its comments share.
    pub(super) fn forum_post_field(
        self,
        repo: &'w Repo,
        discussion: &Discussion,
        post: &'w Post,
        field: &Field,
    ) -> Result<Value<'w>> {
        let (tx, voters) = (self.tx, repo.upvoters(post.id));
        let moderates = || tx.require_on_discussion_post(repo.id, post.id, Role::Triage).is_ok();
        Ok(match field.name() {
            "upvoteCount" => voters.len().into(),
            "viewerHasUpvoted" => tx.actor.account.is_some_and(|me| voters.contains(&me)).into(),
            "viewerCanUpvote" => tx.require_to_upvote(repo.id, post.id).is_ok().into(),
            "viewerCanReact" => {
                tx.require_to_join_discussion(repo.id, discussion.number).is_ok().into()
            }
            "viewerCanUpdate"
            | "viewerCanDelete"
            | "viewerCanClose"
            | "viewerCanReopen"
            | "viewerCanMinimize"
            | "viewerCanUnminimize" => moderates().into(),
            "viewerCannotUpdateReasons" => {
                let reason =
                    if repo.settings.archived { "ARCHIVED" } else { "INSUFFICIENT_ACCESS" };
                Value::list((!moderates()).then_some(reason))
            }
            _ => self.post_field(repo, post, field)?.map_or_else(|| field.unsupported(), Ok)?,
        })
    }
}

impl<'w> Node<'w> for DiscussionNode<'w> {
    fn type_name(&self) -> &'static str {
        "Discussion"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, discussion } = *self;
        let answer = discussion.answer;
        Ok(match field.name() {
            "id" => Kind::Discussion.id_in(repo.id, discussion.post.id).into(),
            "number" => discussion.number.into(),
            "title" => discussion.title.as_str().into(),
            "resourcePath" => discussion.web_path(repo).into(),
            "url" => format!("{}{}", graph.site.web, discussion.web_path(repo)).into(),
            "category" => graph.category(repo, repo.category(discussion.category)?),
            "closed" => discussion.closed.is_some().into(),
            "closedAt" => graph.time(discussion.closed),
            "stateReason" => constant(discussion.reason),
            "locked" => discussion.lock.is_some().into(),
            "activeLockReason" => constant(discussion.lock.and_then(|lock| lock.reason)),
            "labels" => graph.labels(repo, repo.discussion_labels(discussion), field)?,
            "comments" => {
                graph.discussion_comments(repo, discussion, &discussion.comments, field)?
            }
            "isAnswered" => repo.is_answered(discussion).into(),
            "answer" => answer
                .map(|answer| graph.discussion_post_with_id(repo, answer.comment))
                .transpose()?
                .into(),
            "answerChosenAt" => graph.time(answer.map(|answer| answer.at)),
            "answerChosenBy" => answer.map(|answer| graph.account(answer.by)).into(),
            "poll" => {
                discussion.poll.as_ref().map(|poll| graph.poll(repo, discussion, poll)).into()
            }
            "viewerCanLabel" => {
                graph.tx.require_on_discussions(repo.id, Role::Triage).is_ok().into()
            }
            "viewerCanSubscribe" => graph.tx.actor.app().is_none().into(),
            "viewerSubscription" => {
                let posts = repo.thread_of(discussion).map(|comment| &comment.post);
                let takes_part = posts
                    .chain([&discussion.post])
                    .any(|post| graph.tx.actor.account == Some(post.author));
                if takes_part { "SUBSCRIBED" } else { "UNSUBSCRIBED" }.into()
            }
            _ => graph.forum_post_field(repo, discussion, &discussion.post, field)?,
        })
    }
}
