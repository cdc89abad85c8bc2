//! `reactions`.

use ghsim_core::posts::Emoji;
use ghsim_core::{Id, Number};
use ghsim_yaml::{Located, Node, Result, Short, Shorthand, deserialize_with};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::{Named, Seeder};
use crate::When;
use crate::blame::Blame;

const MAX_COUNT: u32 = 10_000;

/// A list, or by emoji a count or the users.
#[derive(Default)]
pub(super) struct Reactions(Vec<Short<Reaction>>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reaction {
    content: Emoji,
    /// Default: the viewer's user.
    #[serde(alias = "author", alias = "user")]
    by: Option<Located<String>>,
    /// Default: with what it reacts to.
    #[serde(alias = "created")]
    at: Option<Located<When>>,
}

impl Shorthand for Reaction {
    const KEY: &str = "content";
}

impl Reactions {
    fn read(node: &Node) -> Result<Self> {
        if node.as_map().is_none() || node.get("content").is_some() {
            return node.to().map(Self);
        }
        let mut reactions = Vec::new();
        for entry in node.entries() {
            let (content, place) = (entry.key.to()?, &entry.key.place);
            let users: Vec<Located<String>> = match entry.value.to() {
                Ok(count @ 0..=MAX_COUNT) => {
                    (1..=count).map(|n| Located::new(format!("fan-{n}"), place)).collect()
                }
                Ok(_) => return Err(entry.value.expected(&format!("a count up to {MAX_COUNT}"))),
                Err(_) => entry.value.to()?,
            };
            let reaction = |by| Short {
                value: Reaction { content, by: Some(by), at: None },
                place: place.clone(),
            };
            reactions.extend(users.into_iter().map(reaction));
        }
        Ok(Self(reactions))
    }

    /// Those without a date come at the time of their post.
    pub(super) fn seed(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        number: Number,
        comment: Option<Id>,
    ) -> Result<()> {
        self.seed_with(seeder, |tx, content| tx.react(repo, number, comment, content).map(drop))
    }

    pub(super) fn seed_with(
        &self,
        seeder: &mut Seeder,
        react: impl Fn(&mut ghsim_core::Tx, Emoji) -> ghsim_core::Result<()>,
    ) -> Result<()> {
        let posted = seeder.tx.now;
        for reaction in &self.0 {
            seeder.act(&reaction.by, seeder.past(&reaction.at)?.unwrap_or(posted))?;
            react(&mut seeder.tx, reaction.content).at(&reaction.place)?;
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Reactions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::read)
    }
}

impl JsonSchema for Reactions {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Reactions".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        ghsim_yaml::OrMap::<Vec<Short<Reaction>>, Named<Vec<String>>>::json_schema(generator)
    }
}
