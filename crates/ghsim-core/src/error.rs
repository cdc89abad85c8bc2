pub type Result<T> = std::result::Result<T, Error>;

const ADMINS_ONLY: &str = "Must have admin rights to Repository.";

/// A refusal in GitHub's words. Each door gives it its own shape.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.summary())]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub details: Vec<Detail>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Malformed,
    Unauthenticated,
    /// The actor lacks a permission or a role.
    Denied,
    /// The actor lacks a permission or a role, and GitHub answers as if nothing were there.
    Concealed,
    /// Nobody may do this here, such as writing to an archived repository.
    Forbidden,
    NotFound,
    /// Not in this state, such as merging a draft.
    NotAllowed,
    TooLarge,
    Conflict,
    Gone,
    Invalid,
    /// The simulator's own gap.
    Unsupported,
}

/// One entry of GitHub's `errors` list.
#[derive(Clone, Debug)]
pub enum Detail {
    Text(String),
    Field {
        resource: &'static str,
        field: Option<&'static str>,
        code: &'static str,
        message: Option<String>,
    },
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), details: Vec::new() }
    }

    pub fn not_found() -> Self {
        Self::new(ErrorKind::NotFound, "Not Found")
    }

    /// What GitHub says to many who lack a role, also where a lesser one than admin would do.
    pub fn admins_only() -> Self {
        Self::new(ErrorKind::Denied, ADMINS_ONLY)
    }

    pub fn is_admins_only(&self) -> bool {
        self.message == ADMINS_ONLY
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn unsupported(what: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, format!("unsupported: {what}"))
    }

    /// `Validation Failed` for one field, with a code such as `invalid` or `already_exists`.
    pub fn field(resource: &'static str, field: &'static str, code: &'static str) -> Self {
        let detail = Detail::Field { resource, field: Some(field), code, message: None };
        Self::invalid("Validation Failed").with(detail)
    }

    /// `Validation Failed` with the code `custom`, about the resource as a whole.
    pub fn custom(resource: &'static str, message: impl Into<String>) -> Self {
        let message = Some(message.into());
        Self::invalid("Validation Failed").with(Detail::Field {
            resource,
            field: None,
            code: "custom",
            message,
        })
    }

    /// `Unprocessable Entity`, whose `errors` are bare strings.
    pub fn unprocessable(message: impl Into<String>) -> Self {
        Self::invalid("Unprocessable Entity").with(Detail::Text(message.into()))
    }

    pub fn with(mut self, detail: Detail) -> Self {
        self.details.push(detail);
        self
    }

    /// Adds a message to the field that failed.
    pub fn saying(mut self, text: impl Into<String>) -> Self {
        if let Some(Detail::Field { message, .. }) = self.details.last_mut() {
            *message = Some(text.into());
        }
        self
    }

    /// The most telling single line, for doors that have no `errors` list.
    pub fn summary(&self) -> String {
        match self.details.first() {
            None => self.message.clone(),
            Some(Detail::Text(text) | Detail::Field { message: Some(text), .. }) => text.clone(),
            Some(Detail::Field { resource, field, code, .. }) => {
                let mut subject = field.unwrap_or(resource).replace('_', " ");
                if let Some(initial) = subject.get_mut(..1) {
                    initial.make_ascii_uppercase();
                }
                match *code {
                    "already_exists" => format!("{subject} has already been taken"),
                    "missing_field" => format!("{subject} can't be blank"),
                    _ => format!("{subject} is invalid"),
                }
            }
        }
    }
}

impl From<ghsim_git::Error> for Error {
    fn from(error: ghsim_git::Error) -> Self {
        match error {
            ghsim_git::Error::Missing { .. } => Self::not_found(),
            other => Self::invalid(other.to_string()),
        }
    }
}
