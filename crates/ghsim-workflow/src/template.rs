use std::marker::PhantomData;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use crate::expression::{Expression, Host, StatusCheck};
use crate::tree::{Kind, Tree};
use crate::{Error, Position, Result, shape};

/// Names with text values, in the order of the file: `env`, `with`, `outputs`.
pub type Strings = IndexMap<String, String>;

/// A value that may hold `${{ }}` anywhere, or be one expression, and that gives a `T`.
#[derive(Clone, Debug)]
pub struct Template<T> {
    tree: Tree,
    gives: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Template<T> {
    /// Fails, naming the place, where an expression fails or gives what does not belong there.
    pub fn evaluate(&self, host: &dyn Host) -> Result<T> {
        let tree = shape::read_evaluated(self.tree.expand(host)?, self.tree.shape)?;
        serde_json::from_value(tree.to_value().to_json())
            .map_err(|error| Error::new(error.to_string()).at(self.at()))
    }
}

impl<T> Template<T> {
    pub(crate) fn new(tree: &Tree) -> Self {
        Self { tree: tree.clone(), gives: PhantomData }
    }

    pub fn at(&self) -> Position {
        self.tree.at
    }

    /// Whether the whole of it is computed, so that nothing is known before a run.
    pub fn is_expression(&self) -> bool {
        matches!(self.tree.kind, Kind::Expression(_))
    }

    /// A string as it was written, for where it cannot be evaluated.
    pub fn source(&self) -> &str {
        self.tree.text()
    }

    /// All that its expressions read.
    pub fn references(&self) -> Vec<Reference> {
        self.tree.references()
    }

    /// The keys of a map that are spelled out, with their places.
    pub fn keys(&self) -> impl Iterator<Item = (&str, Position)> {
        self.tree
            .entries()
            .iter()
            .map(|(key, _)| (key.text(), key.at))
            .filter(|(key, _)| !key.contains("${{"))
    }
}

/// An `if`.
#[derive(Clone, Debug)]
pub struct Condition {
    written: Option<(Expression, Position)>,
    needs_success: bool,
}

impl Condition {
    /// The `if` of a job or step, which implies `success()` unless it calls a status function.
    pub(crate) fn new(tree: Option<&Tree>) -> Self {
        let Self { written, .. } = Self::exactly(tree);
        Self {
            needs_success: !written
                .as_ref()
                .is_some_and(|(expression, _)| expression.checks_status()),
            written,
        }
    }

    /// A `pre-if` or `post-if`, which implies nothing.
    pub(crate) fn exactly(tree: Option<&Tree>) -> Self {
        let written = tree.and_then(|tree| match &tree.kind {
            Kind::Expression(expression) => Some((expression.clone(), tree.at)),
            _ => None,
        });
        Self { written, needs_success: false }
    }

    pub fn holds(&self, host: &dyn Host) -> Result<bool> {
        if self.needs_success && !host.status(StatusCheck::Success, &[]) {
            return Ok(false);
        }
        let Some((expression, at)) = &self.written else { return Ok(true) };
        Ok(expression.evaluate(host).map_err(|error| error.at(*at))?.is_truthy())
    }
}

/// A context property that an expression reads, such as `["steps", "build", "outputs", "path"]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Where the string that holds the expression begins.
    pub at: Position,
    pub path: Vec<String>,
}
