use std::fmt::Display;

use ghsim_core::{
    posts::{Emoji, Post, Reaction},
    repos::Repo,
};
use strum::IntoEnumIterator;

use crate::{json::Json, node_id::Kind, views::simple_user};

pub(crate) fn reaction(out: &mut Json, repo: &Repo, reaction: &Reaction) {
    out.put("id", reaction.id);
    out.put("node_id", Kind::Reaction.id_in(repo.id, reaction.id));
    out.object("user", |out| simple_user(out, reaction.user));
    out.put("content", <&str>::from(reaction.content));
    out.put("created_at", reaction.created);
}

/// `url` is that of the post.
pub(crate) fn reaction_rollup(out: &mut Json, post: &Post, url: impl Display) {
    reaction_counts(out, &post.reactions, url);
}

pub(crate) fn reaction_counts(out: &mut Json, reactions: &[Reaction], url: impl Display) {
    out.put("url", format_args!("{url}/reactions"));
    out.put("total_count", reactions.len());
    for emoji in Emoji::iter() {
        out.put(emoji.into(), reactions.iter().filter(|given| given.content == emoji).count());
    }
}
