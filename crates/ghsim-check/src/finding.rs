//! What a check can find, and why each matters.

use ghsim_yaml::Place;
use strum::{EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use crate::text::HOLE;

/// The names are stable: waivers and code scanning hold on to them.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumIter, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    GraphqlUnknownField,
    GraphqlUnknownArgument,
    GraphqlBadValue,
    GraphqlBadVariable,
    GraphqlInvalid,
    GraphqlDeprecated,
    GraphqlNeverSent,
    GhUnknownCommand,
    GhUnknownFlag,
    GhBadValue,
    GhUnknownJsonField,
    GhUnknownPath,
    GhDeprecated,
    UsesUnknownInput,
    UsesDeprecatedInput,
    UsesMissingInput,
    UsesUnknownOutput,
    UsesUnknownSecret,
    UsesMissingSecret,
    UsesNotReusable,
    CliUnknownFlag,
    CliBadValue,
    CliUnknownSetting,
    CliBadSetting,
    CliNoSchema,
    CliStopsEarly,
    CliLockBroken,
    CliLockNotEnforced,
    CliBadSignature,
    CliUnsigned,
    UsesUnresolved,
    Unsupported,
    CannotCheck,
    NotChecked,
    SchemaBehind,
    CliDeprecatedFlag,
    UnusedWaiver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    Failed,
    Blocked,
    Note,
}

impl Kind {
    pub fn ids() -> impl Iterator<Item = &'static str> {
        Self::iter().map(Self::id)
    }

    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn level(self) -> Level {
        match self {
            Self::CliUnsigned | Self::UsesUnresolved | Self::Unsupported | Self::CannotCheck => {
                Level::Blocked
            }
            Self::NotChecked
            | Self::SchemaBehind
            | Self::CliDeprecatedFlag
            | Self::UnusedWaiver => Level::Note,
            _ => Level::Failed,
        }
    }

    pub fn why(self) -> &'static str {
        match self {
            Self::GraphqlUnknownField
            | Self::GraphqlUnknownArgument
            | Self::GraphqlBadValue
            | Self::GraphqlBadVariable
            | Self::GraphqlInvalid => {
                "GitHub refuses the whole document, under status 200, which many clients take for success"
            }
            Self::GraphqlDeprecated | Self::GhDeprecated | Self::CliDeprecatedFlag => {
                "it works until its owner removes it, and nothing fails before that day"
            }
            Self::GraphqlNeverSent => "the real GitHub would be the first to see it",
            Self::GhUnknownCommand
            | Self::GhUnknownFlag
            | Self::GhBadValue
            | Self::GhUnknownJsonField => {
                "gh exits with 1 and does nothing, which a pipe or a fallback hides"
            }
            Self::GhUnknownPath => {
                "GitHub answers 404, which reads as if the thing asked for did not exist"
            }
            Self::UsesUnknownInput => {
                "an action only warns and goes on with its default; a reusable workflow does not start"
            }
            Self::UsesDeprecatedInput => "the action only warns, until a release drops the input",
            Self::UsesMissingInput => {
                "an action gets an empty value in its place; a reusable workflow does not start"
            }
            Self::UsesUnknownOutput => "GitHub reads it as empty text, without a warning",
            Self::UsesUnknownSecret | Self::UsesMissingSecret | Self::UsesNotReusable => {
                "the run fails at its start, before any job"
            }
            Self::CliUnknownFlag | Self::CliBadValue => {
                "this version refuses it, ignores it, or no longer promises it"
            }
            Self::CliUnknownSetting | Self::CliBadSetting => {
                "most CLIs ignore such a setting and use their default"
            }
            Self::CliNoSchema => "without one, a renamed setting goes unnoticed",
            Self::CliStopsEarly => "with a key, it would stop in the same place",
            Self::CliLockBroken => "no job can install the CLI from it",
            Self::CliLockNotEnforced => "other bytes could be installed under the same version",
            Self::CliBadSignature => "the package may not be the one that was published",
            Self::CliUnsigned => "nothing shows that the package is the one that was published",
            Self::UsesUnresolved => "its inputs and outputs were not checked",
            Self::Unsupported => "it may work on GitHub, but a scenario that reaches it is blocked",
            Self::CannotCheck | Self::NotChecked => "a fault in it would not be found here",
            Self::SchemaBehind => "worlds serve the built-in schema",
            Self::UnusedWaiver => "it would hide a later finding that nobody has looked at",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    pub place: Place,
    /// What it is about, such as `Issue.body` or `--squash`. It stays the same when lines move.
    pub name: String,
    pub message: String,
    pub fix: String,
    /// Further lines of evidence.
    pub details: Vec<String>,
    /// The reason that its waiver gives.
    pub waived: Option<String>,
}

impl Finding {
    pub(crate) fn new(
        kind: Kind,
        place: Place,
        name: &str,
        message: impl AsRef<str>,
        fix: impl AsRef<str>,
    ) -> Self {
        let shown = |text: &str| text.replace(HOLE, "…");
        let (name, message, fix) = (shown(name), shown(message.as_ref()), shown(fix.as_ref()));
        Self { kind, place, name, message, fix, details: Vec::new(), waived: None }
    }

    pub(crate) fn with_details(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }
}
