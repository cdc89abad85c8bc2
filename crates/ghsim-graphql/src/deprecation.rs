//! Uses of what GitHub has announced that it will remove.

use apollo_compiler::ast::{DirectiveList, InputValueDefinition};

use crate::Location;

/// A use of a deprecated field, argument, input field or enum value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deprecation {
    /// `Type.field`, `Type.field(argument)`, `Input.field` or `Enum.VALUE`.
    pub name: String,
    pub reason: String,
    /// The announced day of removal, as `2025-04-01`.
    pub removal: Option<String>,
    /// Where it is used; for a value that a variable holds, where the variable is declared.
    pub location: Option<Location>,
}

/// The announcement that a definition carries.
pub(crate) struct Notice {
    reason: String,
    removal: Option<String>,
}

impl Notice {
    /// Reads `@deprecated(reason: "… Removal on 2025-04-01 UTC.")`.
    pub(crate) fn of(directives: &DirectiveList) -> Option<Self> {
        let reason = directives.get("deprecated")?.specified_argument_by_name("reason");
        let text = reason.and_then(|reason| reason.as_str()).unwrap_or("No longer supported");
        Some(match text.rsplit_once("Removal on ") {
            Some((reason, date)) => Self { reason: reason.trim().to_owned(), removal: day(date) },
            None => Self { reason: text.to_owned(), removal: None },
        })
    }

    /// GitHub announces the end of an argument or an input field in its description.
    pub(crate) fn of_input(definition: &InputValueDefinition) -> Option<Self> {
        Self::of(&definition.directives).or_else(|| {
            let (_, notice) =
                definition.description.as_ref()?.split_once("**Upcoming Change on ")?;
            let (_, text) = notice.split_once("**Description:**")?;
            let words: Vec<_> =
                text.split_whitespace().filter(|word| *word != "**Reason:**").collect();
            Some(Self { reason: words.join(" "), removal: day(notice) })
        })
    }

    pub(crate) fn used(self, name: String, location: Option<Location>) -> Deprecation {
        Deprecation { name, reason: self.reason, removal: self.removal, location }
    }
}

fn day(text: &str) -> Option<String> {
    text.get(.."2025-04-01".len()).map(str::to_owned)
}
