use ghsim_graphql::Field;
use serde::Deserialize;

use super::Result;

/// The `orderBy` argument, which has one shape throughout GitHub's schema.
#[derive(Default, Deserialize)]
pub(super) struct Order {
    /// Empty where the client gives no order and the schema no default.
    pub field: String,
    direction: String,
}

impl Order {
    pub(super) fn of(field: &Field) -> Result<Self> {
        Ok(field.arg::<Option<Self>>("orderBy")?.unwrap_or_default())
    }

    pub(super) fn is_descending(&self) -> bool {
        self.direction == "DESC"
    }

    pub(super) fn directed<T>(&self, mut ascending: Vec<T>) -> Vec<T> {
        if self.is_descending() {
            ascending.reverse();
        }
        ascending
    }
}
