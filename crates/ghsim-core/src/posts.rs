//! What issues, comments, reviews and discussions have in common: Markdown that someone wrote.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};

use crate::{Error, Id, Result, Time, Tx};

/// The most characters that a body may have.
pub const MAX_BODY: usize = 65_536;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Post {
    pub id: Id,
    pub author: Id,
    pub body: String,
    pub created: Time,
    pub updated: Time,
    /// Oldest first.
    pub edits: Vec<Edit>,
    pub reactions: Reactions,
    pub minimized: Option<Classifier>,
}

/// Why a comment is hidden.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Classifier {
    Abuse,
    Duplicate,
    LowQuality,
    OffTopic,
    Outdated,
    Resolved,
    Spam,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    pub id: Id,
    pub editor: Id,
    pub at: Time,
    /// The body that this edit replaced.
    pub before: String,
}

/// Oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reactions(Vec<Reaction>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reaction {
    pub id: Id,
    pub user: Id,
    pub content: Emoji,
    pub created: Time,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Emoji {
    #[serde(rename = "+1")]
    #[strum(serialize = "+1")]
    ThumbsUp,
    #[serde(rename = "-1")]
    #[strum(serialize = "-1")]
    ThumbsDown,
    Laugh,
    Hooray,
    Confused,
    Heart,
    Rocket,
    Eyes,
}

impl Post {
    /// Replaces the body and returns the old one.
    pub(crate) fn rewrite(&mut self, body: String, stamp: Stamp) -> String {
        let before = std::mem::replace(&mut self.body, body);
        self.edits.push(Edit {
            id: stamp.id,
            editor: stamp.by,
            at: stamp.at,
            before: before.clone(),
        });
        self.updated = stamp.at;
        before
    }
}

impl Reactions {
    pub fn with_id(&self, id: Id) -> Result<&Reaction> {
        self.iter().find(|known| known.id == id).ok_or_else(Error::not_found)
    }

    pub fn given_by(&self, user: Id, content: Emoji) -> Option<&Reaction> {
        self.iter().find(|known| (known.user, known.content) == (user, content))
    }

    /// Returns the reaction's id, and whether it is new: a user has each emoji at most once.
    pub(crate) fn add(&mut self, content: Emoji, stamp: Stamp) -> (Id, bool) {
        if let Some(known) = self.given_by(stamp.by, content) {
            return (known.id, false);
        }
        self.0.push(Reaction { id: stamp.id, user: stamp.by, content, created: stamp.at });
        (stamp.id, true)
    }

    /// Only who gave it may.
    pub(crate) fn take_back(&mut self, id: Id, user: Id) -> Result<Reaction> {
        let found = self.with_id(id)?.clone();
        if found.user != user {
            return Err(Error::admins_only());
        }
        self.0.retain(|other| other.id != id);
        Ok(found)
    }
}

impl Deref for Reactions {
    type Target = [Reaction];

    fn deref(&self) -> &[Reaction] {
        &self.0
    }
}

/// A fresh id, the actor and the time: what every new record starts from.
#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    pub id: Id,
    pub by: Id,
    pub at: Time,
}

impl Tx {
    pub(crate) fn stamp(&mut self) -> Result<Stamp> {
        Ok(Stamp { by: self.me()?, id: self.world.new_id(), at: self.now })
    }

    pub(crate) fn new_post(&mut self, body: String) -> Result<Post> {
        let Stamp { id, by, at } = self.stamp()?;
        Ok(Post {
            id,
            author: by,
            body,
            created: at,
            updated: at,
            edits: Vec::new(),
            reactions: Reactions::default(),
            minimized: None,
        })
    }
}

pub(crate) fn is_too_long(body: &str) -> bool {
    body.len() > MAX_BODY && body.chars().count() > MAX_BODY
}
