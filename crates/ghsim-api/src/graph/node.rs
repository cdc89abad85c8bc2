//! What every resolver is written with.

use ghsim_core::{
    ErrorKind, Id, Time, Tx, World,
    identity::{Level, Permission},
    projects::INSUFFICIENT_SCOPES,
    repos::Repo,
};
use ghsim_graphql::{Field, FieldError, Object, Resolved, Value};

use crate::{
    Site,
    node_id::{Kind, NodeId},
};

pub(super) type Result<T> = std::result::Result<T, Failure>;

/// Why a field has no value: a rule refused, or the query itself is at fault.
pub(super) enum Failure {
    Refused(ghsim_core::Error),
    Field(FieldError),
}

/// A value of one of GitHub's object types.
pub(super) trait Node<'w>: Sized + 'w {
    fn type_name(&self) -> &'static str;

    /// Ends in `_ => field.unsupported()?`, so that no gap is silent.
    fn field(&self, field: &Field) -> Result<Value<'w>>;

    fn value(self) -> Value<'w> {
        Value::object(AsObject(self))
    }
}

struct AsObject<N>(N);

impl<'w, N: Node<'w>> Object<'w> for AsObject<N> {
    fn type_name(&self) -> &'static str {
        self.0.type_name()
    }

    fn resolve(&self, field: &Field<'_>) -> Resolved<'w> {
        Ok(self.0.field(field)?)
    }
}

/// The world as the caller sees it. Each area adds the methods that make its nodes.
#[derive(Clone, Copy)]
pub(super) struct Graph<'w> {
    pub tx: &'w Tx,
    pub site: &'w Site,
    pub cost: Cost,
}

/// What the whole operation takes from the rate limit, and how many nodes it could return.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub points: u64,
    pub nodes: u64,
}

impl<'w> Graph<'w> {
    pub(super) fn world(self) -> &'w World {
        &self.tx.world
    }

    /// A time, or null.
    pub(super) fn time(self, time: impl Into<Option<Time>>) -> Value<'w> {
        time.into().map(|time| self.world().clock.report(time).to_string()).into()
    }

    /// A time that the client sent.
    pub(super) fn read_time(self, time: jiff::Timestamp) -> Time {
        self.world().clock.read(time)
    }

    /// The repository of a node, if the caller may read there what `permission` guards.
    pub(super) fn home_of(self, id: &NodeId, permission: Permission) -> Option<&'w Repo> {
        let repo = self.tx.visible_repo(id.within?).ok()?;
        self.tx.token_allows(repo, permission, Level::Read).then_some(repo)
    }

    /// What `find` makes of a global id that the client sent, or GitHub's error for an unknown one.
    pub(super) fn find<T>(self, id: &str, find: impl FnOnce(&NodeId) -> Option<T>) -> Result<T> {
        let found = id.parse().ok().and_then(|id| find(&id));
        found.ok_or_else(|| {
            Failure::not_found(format!("Could not resolve to a node with the global id of '{id}'"))
        })
    }

    /// The repository and the id within it that a global id of this kind names.
    pub(super) fn find_in_repo(self, id: &str, kind: Kind) -> Result<(&'w Repo, Id)> {
        self.find(id, |id| {
            Some((self.home_of(id, Permission::Metadata).filter(|_| id.kind == kind)?, id.id()?))
        })
    }

    pub(super) fn find_repo(self, id: &str) -> Result<&'w Repo> {
        self.find(id, |id| {
            self.tx.visible_repo(id.id().filter(|_| id.kind == Kind::Repository)?).ok()
        })
    }
}

impl From<NodeId> for Value<'_> {
    fn from(id: NodeId) -> Self {
        id.to_string().into()
    }
}

impl Failure {
    pub(super) fn not_found(message: impl Into<String>) -> Self {
        Self::Field(FieldError::new("NOT_FOUND", message))
    }
}

impl From<ghsim_core::Error> for Failure {
    fn from(error: ghsim_core::Error) -> Self {
        Self::Refused(error)
    }
}

impl From<ghsim_git::Error> for Failure {
    fn from(error: ghsim_git::Error) -> Self {
        Self::Refused(error.into())
    }
}

impl From<FieldError> for Failure {
    fn from(error: FieldError) -> Self {
        Self::Field(error)
    }
}

impl From<Failure> for FieldError {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Field(error) => return error,
            Failure::Refused(error) => error,
        };
        let kind = match error.kind {
            _ if error.message.starts_with(INSUFFICIENT_SCOPES) => "INSUFFICIENT_SCOPES",
            ErrorKind::Unauthenticated
            | ErrorKind::Denied
            | ErrorKind::Concealed
            | ErrorKind::Forbidden => "FORBIDDEN",
            ErrorKind::NotFound => "NOT_FOUND",
            ErrorKind::Unsupported => Self::UNSUPPORTED,
            _ => "UNPROCESSABLE",
        };
        Self::new(kind, error.summary())
    }
}
