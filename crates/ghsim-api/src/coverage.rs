//! What is served, beside all that GitHub has.
//!
//! Something is served only if a test used it successfully. `scripts/coverage` makes
//! `coverage/served.tsv` from the [audit](crate::audit) of a test run, and holds it against each later one.

use std::{collections::HashSet, sync::LazyLock};

use serde::Serialize;

use crate::{api::BUILT_IN_SCHEMA, rest};

const SERVED: &str = include_str!("../coverage/served.tsv");
const GH_COMMANDS: &str = include_str!("../coverage/gh-commands.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// Named by operation id, as `issues/create`.
    Rest,
    /// Named as `Issue.title`.
    Graphql,
    /// Named as `pr merge`.
    Gh,
    /// Named as `issues.opened` or `push`.
    Event,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub name: String,
    pub served: bool,
    /// Why a `gh` command is not meant to be served.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<&'static str>,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Rest, Self::Graphql, Self::Gh, Self::Event];

    pub fn serves(self, name: &str) -> bool {
        static NAMES: LazyLock<HashSet<(&str, &str)>> =
            LazyLock::new(|| SERVED.lines().filter_map(|line| line.split_once('\t')).collect());
        NAMES.contains(&(self.into(), name))
    }

    /// All that GitHub has of this kind, by name.
    pub fn entries(self) -> Vec<Entry> {
        let names = match self {
            Self::Rest => ghsim_spec::operations().iter().map(|it| it.id.to_owned()).collect(),
            Self::Graphql => graphql_fields(),
            Self::Gh => return gh_commands().collect(),
            Self::Event => events(),
        };
        let mut entries: Vec<_> = names.into_iter().map(|name| self.entry(name, None)).collect();
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        entries
    }

    fn entry(self, name: String, left_out: Option<&'static str>) -> Entry {
        Entry { served: self.serves(&name), name, left_out }
    }
}

/// The command that gh's arguments start with.
pub fn gh_command(argv: &[impl AsRef<str>]) -> Option<Entry> {
    gh_commands().find(|command| {
        let mut given = argv.iter().map(AsRef::as_ref);
        command.name.split(' ').all(|word| given.next() == Some(word))
    })
}

/// The token permissions that a REST operation declares, in the form of
/// `X-Accepted-GitHub-Permissions`. None for an operation without a handler.
pub fn permissions_of(operation: &str) -> Option<&'static str> {
    rest::needs_of(operation)
}

fn gh_commands() -> impl Iterator<Item = Entry> {
    GH_COMMANDS.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let (name, reason) = line.split_once('\t').map_or((line, None), |(a, b)| (a, Some(b)));
        Kind::Gh.entry(name.to_owned(), reason)
    })
}

fn graphql_fields() -> Vec<String> {
    let schema = &*BUILT_IN_SCHEMA;
    let fields_of = |ty| schema.fields(ty).into_iter().map(move |field| format!("{ty}.{field}"));
    schema.object_types().flat_map(fields_of).collect()
}

fn events() -> Vec<String> {
    let names_of = |event: &&str| match &ghsim_spec::webhook_actions(event)[..] {
        [] => vec![(*event).to_owned()],
        actions => actions.iter().map(|action| format!("{event}.{action}")).collect(),
    };
    ghsim_spec::webhook_events().iter().flat_map(names_of).collect()
}
