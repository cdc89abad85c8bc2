//! What a resolver is asked, and the account of which arguments it read.

use std::cell::{Cell, RefCell};

use serde::de::DeserializeOwned;
use serde_ignored::Path;
use serde_json::Value as Json;

use crate::plan::PlannedField;
use crate::{FieldError, Page, Prepared};

/// A field to resolve. A sent argument or input field that the resolver does not read makes it `UNSUPPORTED`.
pub struct Field<'f> {
    prepared: &'f Prepared,
    pub(crate) planned: &'f PlannedField,
    pub(crate) page_size: Option<usize>,
    pub(crate) served: Cell<Option<Page>>,
    unread: RefCell<Vec<Unread<'f>>>,
}

struct Unread<'f> {
    path: &'f str,
    /// The start of `path` at which reading stopped.
    stopped_at: &'f str,
}

impl<'f> Field<'f> {
    pub(crate) fn new(
        prepared: &'f Prepared,
        planned: &'f PlannedField,
        page_size: Option<usize>,
    ) -> Self {
        let demands = planned.demands.iter();
        let unread =
            demands.map(|path| Unread { path, stopped_at: path.split('.').next().unwrap_or(path) });
        Self {
            prepared,
            planned,
            page_size,
            served: Cell::new(None),
            unread: RefCell::new(unread.collect()),
        }
    }

    pub fn name(&self) -> &str {
        &self.planned.definition.name
    }

    /// An argument, with the schema's defaults applied. An absent one reads as null.
    ///
    /// Times are RFC 3339 in UTC. Do not use `#[serde(flatten)]` in `T`: it hides which input fields were skipped.
    pub fn arg<T: DeserializeOwned>(&self, name: &str) -> Result<T, FieldError> {
        let value = self.planned.arguments.get(name).unwrap_or(&Json::Null);
        let mut skipped = Vec::new();
        let read = serde_ignored::deserialize(value, |path| skipped.push(dotted(name, &path)));
        self.unread.borrow_mut().retain_mut(|unread| {
            let stop = skipped.iter().find(|skipped| is_within(unread.path, skipped));
            if let Some(stop) = stop {
                unread.stopped_at = &unread.path[..stop.len()];
            }
            stop.is_some() || !is_within(unread.path, name)
        });
        // The value fits the schema, so it is the resolver's type that is too narrow, as an enum that lacks a value.
        read.map_err(|error| {
            FieldError::unsupported(format_args!("{}({name}): {error}", self.planned.coordinate()))
        })
    }

    /// A mutation's `input`.
    pub fn input<T: DeserializeOwned>(&self) -> Result<T, FieldError> {
        self.arg("input")
    }

    /// The answer for a field that the simulator does not model.
    pub fn unsupported<T>(&self) -> Result<T, FieldError> {
        Err(FieldError::unsupported(self.planned.coordinate()))
    }

    /// Whether the client asks for a field of this field's value.
    pub fn selects(&self, name: &str) -> bool {
        self.planned.selects(self.prepared, name)
    }

    pub(crate) fn honour_all_arguments(&self) {
        self.unread.borrow_mut().clear();
    }

    pub(crate) fn check_all_read(&self) -> Result<(), FieldError> {
        let mut names: Vec<_> =
            self.unread.borrow().iter().map(|unread| unread.stopped_at).collect();
        if names.is_empty() {
            return Ok(());
        }
        names.dedup();
        Err(FieldError::unsupported(format_args!(
            "{}({})",
            self.planned.coordinate(),
            names.join(", ")
        )))
    }
}

fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn dotted(argument: &str, path: &Path<'_>) -> String {
    match path {
        Path::Root => argument.to_owned(),
        Path::Map { parent, key } => format!("{}.{key}", dotted(argument, parent)),
        Path::Seq { parent, .. }
        | Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => dotted(argument, parent),
    }
}
