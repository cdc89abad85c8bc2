use ghsim_core::{
    Error, Id, Tx,
    posts::{Emoji, Reaction, Reactions},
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
    let (subject, content) = input(field)?;
    if let Some((kind, repo, id)) = outside_conversations(writer.graph(), &subject) {
        let react =
            if kind == Kind::Release { Tx::react_to_release } else { Tx::react_to_commit_comment };
        let (given, _) = react(&mut writer.tx, repo, id, content)?;
        let reaction = reactions_to(writer.graph(), repo, id)?.with_id(given)?.clone();
        return answer(writer.graph(), repo, id, Some(reaction));
    }
    let Subject { repo, number, post, in_discussion, .. } =
        writer.graph().find_subject(&subject)?;
    let reaction = if in_discussion {
        writer.tx.react_in_discussion(repo, post, content)?
    } else {
        let (id, _) = writer.tx.react(repo, number, Some(post), content)?;
        writer.tx.world.repo(repo)?.place_of(post)?.post.reactions.with_id(id)?.clone()
    };
    answer(writer.graph(), repo, post, Some(reaction))
}

pub(super) fn remove<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (subject, content) = input(field)?;
    if let Some((kind, repo, id)) = outside_conversations(writer.graph(), &subject) {
        let own =
            reactions_to(writer.graph(), repo, id)?.given_by(writer.tx.me()?, content).cloned();
        let unreact = if kind == Kind::Release {
            Tx::unreact_to_release
        } else {
            Tx::unreact_to_commit_comment
        };
        if let Some(own) = &own {
            unreact(&mut writer.tx, repo, id, own.id)?;
        }
        return answer(writer.graph(), repo, id, own);
    }
    let Subject { repo, number, post, in_discussion, .. } =
        writer.graph().find_subject(&subject)?;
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

/// The kind, the repository and the id of the release or commit comment that a global id names.
fn outside_conversations(graph: Graph, id: &str) -> Option<(Kind, Id, Id)> {
    [Kind::Release, Kind::CommitComment]
        .into_iter()
        .find_map(|kind| graph.find_in_repo(id, kind).ok().map(|(repo, id)| (kind, repo.id, id)))
}

fn reactions_to(graph: Graph<'_>, repo: Id, subject: Id) -> Result<&Reactions> {
    let stored = graph.world().repo(repo)?;
    let post = stored
        .place_of(subject)
        .map(|place| place.post)
        .or_else(|_| stored.discussion_post(subject))
        .or_else(|_| stored.commit_comment(subject).map(|comment| &comment.post));
    Ok(match post {
        Ok(post) => &post.reactions,
        Err(_) => &graph.tx.release(repo, subject)?.reactions,
    })
}

/// The subject's global id, and the emoji.
fn input(field: &Field) -> Result<(String, Emoji)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        subject_id: String,
        content: String,
    }
    let Input { subject_id, content } = field.input()?;
    let emoji = Emoji::iter().find(|emoji| name(*emoji) == content);
    Ok((subject_id, emoji.ok_or_else(|| Error::unsupported(content))?))
}

fn answer(graph: Graph<'_>, repo: Id, post: Id, reaction: Option<Reaction>) -> Result<Value<'_>> {
    let (stored, repo) = (reactions_to(graph, repo, post)?, graph.world().repo(repo)?);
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
