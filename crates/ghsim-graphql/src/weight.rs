//! Bounds what an operation's arguments and aliases take up, since each use holds a copy.

use std::collections::HashMap;

use apollo_compiler::ast::{Selection, Value};
use serde_json::Value as Json;

use crate::document::Document;
use crate::{Prepared, Problem, Rejected};

const MAX_BYTES: u64 = 512 << 20;
const BYTES_A_VALUE: u64 = size_of::<Json>() as u64;

/// The document is valid, so its spreads are few enough to follow.
pub(crate) fn check(prepared: &Prepared) -> Result<(), Rejected> {
    let variables = prepared.variables.iter().map(|(name, value)| (&**name, of_json(value)));
    let scale = Scale { document: &prepared.document, variables: variables.collect() };
    if scale.selections(&prepared.operation.selection_set, MAX_BYTES).is_some() {
        return Ok(());
    }
    let message = format!(
        "The operation is too large: ghsim takes {} MiB of arguments, counting each use of a \
         variable or fragment. Split it into several requests.",
        MAX_BYTES >> 20
    );
    Err(Problem::new(message).into())
}

struct Scale<'a> {
    document: &'a Document,
    variables: HashMap<&'a str, u64>,
}

/// Each method gives what is left of `room`, if that was enough.
impl Scale<'_> {
    fn selections(&self, selections: &[Selection], room: u64) -> Option<u64> {
        selections.iter().try_fold(room, |room, selection| match selection {
            Selection::Field(field) => {
                let room = room.checked_sub(field.response_name().len() as u64)?;
                let mut arguments = field.arguments.iter();
                let room = arguments.try_fold(room, |room, it| self.value(&it.value, room))?;
                self.selections(&field.selection_set, room)
            }
            Selection::InlineFragment(inline) => self.selections(&inline.selection_set, room),
            Selection::FragmentSpread(spread) => {
                self.selections(&self.document.fragment(&spread.fragment_name)?.selection_set, room)
            }
        })
    }

    fn value(&self, value: &Value, room: u64) -> Option<u64> {
        let room = room.checked_sub(BYTES_A_VALUE)?;
        match value {
            Value::Variable(name) => room.checked_sub(*self.variables.get(&**name).unwrap_or(&0)),
            Value::String(text) => room.checked_sub(text.len() as u64),
            Value::List(items) => items.iter().try_fold(room, |room, it| self.value(it, room)),
            Value::Object(fields) => {
                fields.iter().try_fold(room, |room, it| self.value(&it.1, room))
            }
            _ => Some(room),
        }
    }
}

fn of_json(value: &Json) -> u64 {
    BYTES_A_VALUE
        + match value {
            Json::String(text) => text.len() as u64,
            Json::Array(items) => items.iter().map(of_json).sum(),
            Json::Object(fields) => fields.values().map(of_json).sum(),
            _ => 0,
        }
}
