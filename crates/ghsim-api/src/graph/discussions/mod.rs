mod category;
mod comment;
mod discussion;
mod lists;
mod mutations;
mod poll;

use ghsim_core::{Id, discussions::Discussion, identity::Permission, repos::Repo};
use ghsim_graphql::{Field, Value};

use super::{Area, Failure, Graph, Result};
use crate::node_id::{Kind, NodeId};

/// Labels, locks, reactions and hiding are mutations that discussions share with issues.
pub(super) const AREA: Area = Area {
    repository,
    kinds: &[
        Kind::Discussion,
        Kind::DiscussionCategory,
        Kind::DiscussionComment,
        Kind::DiscussionPoll,
        Kind::DiscussionPollOption,
        Kind::Pin,
    ],
    node,
    mutations: &[
        ("createDiscussion", mutations::create),
        ("updateDiscussion", mutations::update),
        ("closeDiscussion", mutations::set_state),
        ("reopenDiscussion", mutations::set_state),
        ("deleteDiscussion", mutations::delete),
        ("addDiscussionComment", mutations::add_comment),
        ("updateDiscussionComment", mutations::update_comment),
        ("deleteDiscussionComment", mutations::delete_comment),
        ("markDiscussionCommentAsAnswer", mutations::mark_answer),
        ("unmarkDiscussionCommentAsAnswer", mutations::mark_answer),
        ("addUpvote", mutations::upvote),
        ("removeUpvote", mutations::upvote),
        ("addDiscussionPollVote", poll::vote),
    ],
    ..Area::EMPTY
};

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    let is_on = || -> Result<bool> {
        graph.tx.require_read(repo.id, Permission::Discussions)?;
        Ok(repo.settings.has_discussions)
    };
    Ok(Some(match field.name() {
        "discussions" | "discussionCategories" | "pinnedDiscussions" if !is_on()? => {
            field.empty_connection()?
        }
        "discussion" => {
            let (number, is_on): (i64, _) = (field.arg("number")?, is_on()?);
            let found = number.try_into().ok().and_then(|number| repo.discussion(number).ok());
            let missing = || {
                Failure::not_found(format!(
                    "Could not resolve to a Discussion with the number of {number}."
                ))
            };
            graph.discussion(repo, found.filter(|_| is_on).ok_or_else(missing)?)
        }
        "discussions" => graph.discussions_of(repo, field)?,
        "pinnedDiscussions" => {
            let pins = repo.discussions.pinned.iter();
            field
                .connection(pins.filter_map(|pin| graph.pinned_discussion(repo, pin)), |pin| pin)?
        }
        "discussionCategories" => graph.categories(repo, field)?,
        "discussionCategory" => {
            let (slug, is_on): (String, _) = (field.arg("slug")?, is_on()?);
            let mut all = repo.discussions.categories.values();
            all.find(|own| is_on && own.slug() == slug).map(|own| graph.category(repo, own)).into()
        }
        _ => return Ok(None),
    }))
}

fn node<'w>(graph: Graph<'w>, node: &NodeId) -> Option<Value<'w>> {
    let (repo, id) = (graph.forum_of(node)?, node.id()?);
    match node.kind {
        Kind::DiscussionCategory => Some(graph.category(repo, repo.category(id).ok()?)),
        Kind::Discussion | Kind::DiscussionComment => {
            graph.discussion_post(node).and_then(|_| graph.discussion_post_with_id(repo, id).ok())
        }
        Kind::DiscussionPoll | Kind::DiscussionPollOption => graph.poll_part(repo, node.kind, id),
        Kind::Pin => {
            graph.pinned_discussion(repo, repo.discussions.pinned.iter().find(|pin| pin.id == id)?)
        }
        _ => None,
    }
}

impl<'w> Graph<'w> {
    /// Where the discussion or comment that a global id names is, if the caller may read it.
    pub(super) fn discussion_post(self, node: &NodeId) -> Option<(&'w Repo, &'w Discussion, Id)> {
        let (repo, id) = (self.forum_of(node)?, node.id()?);
        let discussion = repo.discussion_holding(id).ok()?;
        let fits = match node.kind {
            Kind::Discussion => discussion.post.id == id,
            Kind::DiscussionComment => repo.discussion_comment(id).is_ok(),
            _ => false,
        };
        fits.then_some((repo, discussion, id))
    }

    /// A `Discussion` or a `DiscussionComment`.
    pub(super) fn discussion_post_with_id(self, repo: &'w Repo, id: Id) -> Result<Value<'w>> {
        let discussion = repo.discussion_holding(id)?;
        Ok(match repo.discussion_comment(id) {
            Ok(comment) => self.discussion_comment(repo, discussion, comment),
            Err(_) => self.discussion(repo, discussion),
        })
    }

    fn forum_of(self, node: &NodeId) -> Option<&'w Repo> {
        self.world().repo(node.within?).ok().filter(|repo| self.tx.can_read_discussions(repo))
    }
}
