use ghsim_core::{
    Error, Id,
    posts::{Emoji, Post, Reaction},
    repos::Repo,
};
use ghsim_graphql::{Edge, Field, Value};
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::{inputs::Subject, payload};
use crate::{
    graph::{Graph, Node, Order, Result, Writer},
    node_id::Kind,
};

struct ReactionNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    post: Id,
    reaction: Reaction,
}

struct GroupNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    post: &'w Post,
    content: Emoji,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn reaction(
        self,
        repo: &'w Repo,
        post: Id,
        reaction: Reaction,
    ) -> Value<'w> {
        ReactionNode { graph: self, repo, post, reaction }.value()
    }

    /// All eight, also those that nobody gave.
    pub(super) fn reaction_groups(self, repo: &'w Repo, post: &'w Post) -> Value<'w> {
        Value::list(
            Emoji::iter().map(|content| GroupNode { graph: self, repo, post, content }.value()),
        )
    }

    pub(super) fn reactions(
        self,
        repo: &'w Repo,
        post: &'w Post,
        field: &Field,
    ) -> Result<Value<'w>> {
        let content: Option<String> = field.arg("content")?;
        let given = post
            .reactions
            .iter()
            .filter(|given| content.as_ref().is_none_or(|only| only == name(given.content)));
        let given: Vec<_> = Order::of(field)?.directed(given.collect());
        let has_reacted = given.iter().any(|given| self.tx.actor.account == Some(given.user));
        let page = field.page(given, |given| self.reaction(repo, post.id, given.clone()))?;
        Ok(page.with("viewerHasReacted", has_reacted).into())
    }
}

impl<'w> Node<'w> for ReactionNode<'w> {
    fn type_name(&self) -> &'static str {
        "Reaction"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, post, ref reaction } = *self;
        Ok(match field.name() {
            "id" => Kind::Reaction.id_in(repo.id, reaction.id).into(),
            "databaseId" => reaction.id.into(),
            "content" => name(reaction.content).into(),
            "createdAt" => graph.time(reaction.created),
            "user" => graph.user(reaction.user),
            "reactable" => graph.post_with_id(repo.id, post)?,
            _ => field.unsupported()?,
        })
    }
}

impl<'w> Node<'w> for GroupNode<'w> {
    fn type_name(&self) -> &'static str {
        "ReactionGroup"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, post, content } = *self;
        let mut given = post.reactions.iter().filter(|given| given.content == content);
        Ok(match field.name() {
            "content" => name(content).into(),
            "createdAt" => graph.time(given.next().map(|first| first.created)),
            "subject" => graph.post_with_id(repo.id, post.id)?,
            "viewerHasReacted" => {
                given.any(|given| graph.tx.actor.account == Some(given.user)).into()
            }
            "users" | "reactors" => {
                let node = if field.name() == "users" { Graph::user } else { Graph::account };
                let edge = |given: &Reaction| {
                    Edge::new(node(graph, given.user)).with("reactedAt", graph.time(given.created))
                };
                field.page_of_edges(given, edge)?.into()
            }
            _ => field.unsupported()?,
        })
    }
}

pub(super) fn add<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (Subject { repo, number, post, in_discussion, .. }, content) =
        input(writer.graph(), field)?;
    let reaction = if in_discussion {
        writer.tx.react_in_discussion(repo, post, content)?
    } else {
        let (id, _) = writer.tx.react(repo, number, Some(post), content)?;
        writer.tx.world.repo(repo)?.place_of(post)?.post.reactions.with_id(id)?.clone()
    };
    answer(writer.graph(), repo, post, Some(reaction))
}

pub(super) fn remove<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (Subject { repo, number, post, in_discussion, .. }, content) =
        input(writer.graph(), field)?;
    let removed = if in_discussion {
        writer.tx.unreact_in_discussion(repo, post, content)?
    } else {
        writer.tx.require_to_react(repo, number)?;
        let given = &writer.tx.world.repo(repo)?.place_of(post)?.post.reactions;
        let own = given.given_by(writer.tx.me()?, content).map(|own| own.id);
        own.map(|id| writer.tx.unreact(repo, post, id)).transpose()?
    };
    answer(writer.graph(), repo, post, removed)
}

fn input(graph: Graph, field: &Field) -> Result<(Subject, Emoji)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        subject_id: String,
        content: String,
    }
    let Input { subject_id, content } = field.input()?;
    let emoji = Emoji::iter().find(|emoji| name(*emoji) == content);
    Ok((graph.find_subject(&subject_id)?, emoji.ok_or_else(|| Error::unsupported(content))?))
}

fn answer(graph: Graph<'_>, repo: Id, post: Id, reaction: Option<Reaction>) -> Result<Value<'_>> {
    let repo = graph.world().repo(repo)?;
    let stored =
        repo.discussion_post(post).or_else(|_| repo.place_of(post).map(|place| place.post))?;
    Ok(payload()
        .with("reaction", reaction.map(|reaction| graph.reaction(repo, post, reaction)))
        .with("reactionGroups", graph.reaction_groups(repo, stored))
        .with("subject", graph.post_with_id(repo.id, post)?)
        .into())
}

fn name(emoji: Emoji) -> &'static str {
    match emoji {
        Emoji::ThumbsUp => "THUMBS_UP",
        Emoji::ThumbsDown => "THUMBS_DOWN",
        Emoji::Laugh => "LAUGH",
        Emoji::Hooray => "HOORAY",
        Emoji::Confused => "CONFUSED",
        Emoji::Heart => "HEART",
        Emoji::Rocket => "ROCKET",
        Emoji::Eyes => "EYES",
    }
}
