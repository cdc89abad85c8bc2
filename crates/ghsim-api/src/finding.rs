use ghsim_core::{Error, ErrorKind};
use serde::{Deserialize, Serialize};

/// A likely bug that GitHub lets pass or that the subject may swallow, or a gap in the simulator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub message: String,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FindingKind {
    /// A request breaks the REST or GraphQL schema, even where GitHub answers it, as it does
    /// `pulls?state=merged`; or `gh` refuses its arguments.
    InvalidRequest,
    /// A write lacks a permission or a role.
    RefusedWrite,
    /// A body key or query parameter that GitHub ignores, or a misspelt GraphQL variable.
    IgnoredKey,
    /// A list has a next page that was never asked for.
    UnreadPage,
    /// An `Authorization` header was sent to a host of logs or artifacts.
    TokenLeak,
    /// A request was repeated before `Retry-After` or the announced reset.
    EarlyRetry,
    /// A workflow step passes an input that its action lacks.
    UnknownInput,
    /// A deprecated field, argument, value or operation, with its removal date where GitHub gives one.
    Deprecated,
    /// An outside host that is not allowed. The message has the line that allows it.
    RefusedHost,
    /// A gap or a bug in ghsim. REST answers 501, GraphQL an error of type `UNSUPPORTED`.
    Unsupported,
}

impl Finding {
    pub fn new(kind: FindingKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What a refusal of `op` amounts to, if anything. `needs` names the permissions that would do.
    pub(crate) fn of_refusal(error: &Error, op: &str, is_write: bool, needs: &str) -> Option<Self> {
        match error.kind {
            ErrorKind::Unsupported => Some(Self::new(FindingKind::Unsupported, &error.message)),
            ErrorKind::Denied | ErrorKind::Concealed | ErrorKind::Unauthenticated if is_write => {
                let cure = match needs {
                    "" => "use a token and an account that may do this".to_owned(),
                    needs => {
                        let needs = needs.replace("; ", " or ");
                        format!("it needs a token with {needs} and an account that may do this")
                    }
                };
                let message =
                    format!("{op} was refused ({}); {cure}", error.summary().trim_end_matches('.'));
                Some(Self::new(FindingKind::RefusedWrite, message))
            }
            _ => None,
        }
    }
}
