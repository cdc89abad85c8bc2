//! YAML as GitHub reads it: version 1.2, where `on` and `yes` are text, with anchors but no merge keys.

use ghsim_yaml::{Node, Place, Scalar};

use crate::tree::{Kind, Tree};
use crate::{Error, Position, Result, Value};

pub(crate) fn parse(text: &str) -> Result<Tree> {
    let node = Node::parse("workflow.yml", text).map_err(|error| {
        Error::new(format!("You have an error in your yaml syntax: {}", error.message()))
            .at(error.place().map_or(Position { line: 1, column: 1 }, position))
    })?;
    let tree = convert(&node);
    // The tree no longer shows where a merge was, so the text has to.
    for (index, line) in text.lines().enumerate() {
        let entry = line.trim_start_matches([' ', '-']);
        if entry.starts_with("<<:") && !is_quoted_in(&tree, entry.trim_end()) {
            return Err(Error::new("Unexpected value '<<'")
                .at(Position { line: index + 1, column: line.len() - entry.len() + 1 }));
        }
    }
    Ok(tree)
}

fn is_quoted_in(tree: &Tree, text: &str) -> bool {
    let mut children = tree.items().iter().chain(tree.entries().iter().map(|(_, value)| value));
    tree.text().contains(text) || children.any(|child| is_quoted_in(child, text))
}

fn position(place: &Place) -> Position {
    Position { line: place.line(), column: place.column() }
}

fn convert(node: &Node) -> Tree {
    let kind = match &node.value {
        ghsim_yaml::Value::Scalar(scalar) => Kind::Scalar(typed(scalar)),
        ghsim_yaml::Value::List(items) => Kind::List(items.iter().map(convert).collect()),
        ghsim_yaml::Value::Map(map) => Kind::Map(
            map.entries().map(|entry| (convert(&entry.key), convert(&entry.value))).collect(),
        ),
    };
    Tree::new(position(&node.place), kind)
}

fn typed(scalar: &Scalar) -> Value {
    if scalar.is_null() {
        return Value::Null;
    }
    let plain = scalar.as_bool().map(Value::Bool).or_else(|| scalar.as_f64().map(Value::Number));
    plain.unwrap_or_else(|| scalar.text().into())
}
