use ghsim_core::{
    Error, Id,
    posts::{Emoji, Reaction, Reactions},
    repos::Repo,
};
use ghsim_graphql::{Edge, Field, Value};
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::payload;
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
    subject: Id,
    reactions: &'w Reactions,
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
    pub(in crate::graph) fn reaction_groups(
        self,
        repo: &'w Repo,
        subject: Id,
        reactions: &'w Reactions,
    ) -> Value<'w> {
        Value::list(
            Emoji::iter().map(|content| {
                GroupNode { graph: self, repo, subject, reactions, content }.value()
            }),
        )
    }

    pub(in crate::graph) fn reactions(
        self,
        repo: &'w Repo,
        subject: Id,
        reactions: &'w Reactions,
        field: &Field,
    ) -> Result<Value<'w>> {
        let content: Option<String> = field.arg("content")?;
        let given = reactions
            .iter()
            .filter(|given| content.as_ref().is_none_or(|only| only == name(given.content)));
        let given: Vec<_> = Order::of(field)?.directed(given.collect());
        let has_reacted = given.iter().any(|given| self.tx.actor.account == Some(given.user));
        let page = field.page(given, |given| self.reaction(repo, subject, given.clone()))?;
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
        let Self { graph, repo, subject, reactions, content } = *self;
        let mut given = reactions.iter().filter(|given| given.content == content);
        Ok(match field.name() {
            "content" => name(content).into(),
            "createdAt" => graph.time(given.next().map(|first| first.created)),
            "subject" => graph.post_with_id(repo.id, subject)?,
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
    let (repo, subject, content) = input(writer.graph(), field)?;
    let given = writer.tx.give_reaction(repo, subject, content)?;
    answer(writer.graph(), repo, subject, Some(given))
}

pub(super) fn remove<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, subject, content) = input(writer.graph(), field)?;
    let removed = writer.tx.withdraw_reaction(repo, subject, content)?;
    answer(writer.graph(), repo, subject, removed)
}

/// The ids of the repository and of the subject, and the emoji.
fn input(graph: Graph, field: &Field) -> Result<(Id, Id, Emoji)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        subject_id: String,
        content: String,
    }
    let Input { subject_id, content } = field.input()?;
    let emoji = Emoji::iter().find(|emoji| name(*emoji) == content);
    let (repo, subject) = find_reactable(graph, &subject_id)?;
    Ok((repo, subject, emoji.ok_or_else(|| Error::unsupported(content))?))
}

fn find_reactable(graph: Graph, id: &str) -> Result<(Id, Id)> {
    let outside_conversations = |kind| graph.find_in_repo(id, kind).ok();
    match [Kind::Release, Kind::CommitComment].into_iter().find_map(outside_conversations) {
        Some((repo, subject)) => Ok((repo.id, subject)),
        None => graph.find_subject(id).map(|subject| (subject.repo, subject.post)),
    }
}

fn answer(graph: Graph<'_>, repo: Id, post: Id, reaction: Option<Reaction>) -> Result<Value<'_>> {
    let (stored, repo) = (graph.tx.reactions_to(repo, post)?, graph.world().repo(repo)?);
    Ok(payload()
        .with("reaction", reaction.map(|reaction| graph.reaction(repo, post, reaction)))
        .with("reactionGroups", graph.reaction_groups(repo, post, stored))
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
