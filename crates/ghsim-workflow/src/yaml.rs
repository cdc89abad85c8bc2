//! YAML as GitHub reads it: version 1.2, where `on` and `yes` are text, with anchors but no merge keys.

use ghsim_yaml::{Entry, Node, Place, Scalar};

use crate::tree::{Kind, Tree};
use crate::{Error, Position, Result, Value};

/// What GitHub lets a file come to with its aliases spelt out, and what it counts for each value.
const MAX_BYTES: usize = 10 << 20;
const VALUE_BYTES: usize = 24;

pub(crate) fn parse(text: &str) -> Result<Tree> {
    let node = Node::parse_without_merges("workflow.yml", text).map_err(|error| {
        Error::new(format!("You have an error in your yaml syntax: {}", error.message()))
            .at(error.place().map_or(Position { line: 1, column: 1 }, position))
    })?;
    convert(&node, &mut 0)
}

fn position(place: &Place) -> Position {
    Position { line: place.line(), column: place.column() }
}

fn convert(node: &Node, bytes: &mut usize) -> Result<Tree> {
    let at = position(&node.place);
    *bytes += VALUE_BYTES + node.as_scalar().map_or(0, |scalar| scalar.text().len());
    if *bytes > MAX_BYTES {
        return Err(Error::new("Maximum object size exceeded").at(at));
    }
    let kind = match &node.value {
        ghsim_yaml::Value::Scalar(scalar) => Kind::Scalar(typed(scalar)),
        ghsim_yaml::Value::List(items) => {
            Kind::List(items.iter().map(|item| convert(item, bytes)).collect::<Result<_>>()?)
        }
        ghsim_yaml::Value::Map(map) => {
            let entries = map.entries().map(|Entry { key, value }| match key.as_scalar() {
                Some(name) if name.text() == "<<" && !name.is_quoted() => {
                    Err(Error::new("Unexpected value '<<'").at(position(&key.place)))
                }
                _ => Ok((convert(key, bytes)?, convert(value, bytes)?)),
            });
            Kind::Map(entries.collect::<Result<_>>()?)
        }
    };
    Ok(Tree::new(at, kind))
}

fn typed(scalar: &Scalar) -> Value {
    if scalar.is_null() {
        return Value::Null;
    }
    let plain = scalar.as_bool().map(Value::Bool).or_else(|| scalar.as_f64().map(Value::Number));
    plain.unwrap_or_else(|| scalar.text().into())
}
