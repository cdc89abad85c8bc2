//! One check for a file as it is written and for what its expressions later give.

use std::collections::HashSet;

use crate::Result;
use crate::error::Problems;
use crate::expression::{Expression, Scope, Value};
use crate::tree::{INSERT, Kind, Tree};

pub(crate) type Fields = &'static [(&'static str, Shape)];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Any,
    /// Any scalar, as a string.
    Text,
    /// Text that is not empty.
    Name,
    /// Text in which `${{` means nothing.
    Verbatim,
    /// An expression, with or without `${{ }}`.
    Condition,
    Bool,
    Number,
    Scalar,
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    /// A list, or one item in its place.
    OneOrMany(&'static Shape),
    /// A map with these keys alone, and the ones that are required.
    Record(Fields, &'static [&'static str]),
    /// A map with these keys, and the shape under any other.
    Open(Fields, &'static Shape),
    /// A map, or the value of this key in its place.
    Shorthand(&'static str, &'static Shape),
    Nullable(&'static Shape),
    /// Allows expressions, from here down.
    In(Scope<'static>, &'static Shape),
    /// Depends on what was written.
    Pick(fn(&Tree) -> &'static Shape),
}

/// Checks a document, parses its expressions, and writes out its short forms.
pub(crate) fn read(mut tree: Tree, shape: &'static Shape) -> Result<Tree> {
    let mut problems = Problems::default();
    check(&mut tree, shape, Some(Scope::of("")), &mut problems);
    problems.or(tree)
}

/// The same for an evaluated tree, whose strings are data and never expressions.
pub(crate) fn read_evaluated(mut tree: Tree, shape: &'static Shape) -> Result<Tree> {
    let mut problems = Problems::default();
    check(&mut tree, shape, None, &mut problems);
    problems.or(tree)
}

fn check(tree: &mut Tree, shape: &'static Shape, scope: Option<Scope>, problems: &mut Problems) {
    match (shape, scope) {
        (Shape::In(inner_scope, inner), _) => {
            check(tree, inner, scope.and(Some(*inner_scope)), problems)
        }
        (Shape::Pick(pick), _) => {
            let picked = pick(tree);
            check(tree, picked, scope, problems);
        }
        (Shape::Verbatim, _) => check(tree, &Shape::Text, None, problems),
        (_, Some(scope)) if tree.text().contains("${{") => {
            parse_embedded(tree, shape, scope, problems)
        }
        _ => check_literal(tree, shape, scope, problems),
    }
    tree.shape = shape;
}

fn parse_embedded(tree: &mut Tree, shape: &'static Shape, scope: Scope, problems: &mut Problems) {
    let Some(expression) = problems.keep(tree.at, Expression::embedded(tree.text(), scope)) else {
        return;
    };
    if scope.allows_expressions() {
        tree.kind = Kind::Expression(expression);
    } else if let Some(literal) = expression.as_string_literal() {
        tree.kind = Kind::Scalar(literal.clone());
        check(tree, shape, None, problems);
    } else {
        problems.add(tree.at, "A template expression is not allowed in this context");
    }
}

fn check_literal(
    tree: &mut Tree,
    shape: &'static Shape,
    scope: Option<Scope>,
    problems: &mut Problems,
) {
    let at = tree.at;
    match (shape, &mut tree.kind) {
        (Shape::Any | Shape::Scalar, Kind::Scalar(_))
        | (Shape::Bool, Kind::Scalar(Value::Bool(_)))
        | (Shape::Number, Kind::Scalar(Value::Number(_)))
        | (Shape::Nullable(_), Kind::Scalar(Value::Null)) => {}
        (Shape::Text, Kind::Scalar(value)) => *value = value.to_string().into(),
        (Shape::Name, Kind::Scalar(value)) if !value.to_string().is_empty() => {
            *value = value.to_string().into()
        }
        (Shape::OneOf(words), Kind::Scalar(Value::String(word))) if words.contains(&&**word) => {}
        (Shape::Condition, Kind::Scalar(value)) => {
            let source = value.to_string();
            let source = if source.trim().is_empty() { "success()" } else { source.trim() };
            if let Some(expression) =
                scope.and_then(|scope| problems.keep(at, Expression::bare(source, scope)))
            {
                tree.kind = Kind::Expression(expression);
            }
        }
        (Shape::Any, Kind::List(items)) => {
            items.iter_mut().for_each(|item| check(item, shape, scope, problems))
        }
        (Shape::List(inner) | Shape::OneOrMany(inner), Kind::List(items)) => {
            items.iter_mut().for_each(|item| check(item, inner, scope, problems));
        }
        (Shape::OneOrMany(_), _) => {
            tree.kind = Kind::List(vec![tree.clone()]);
            check(tree, shape, scope, problems);
        }
        (Shape::Nullable(inner), _) | (Shape::Shorthand(_, inner), Kind::Map(_)) => {
            check(tree, inner, scope, problems)
        }
        (Shape::Shorthand(key, inner), _) => {
            tree.kind = Kind::Map(vec![(Tree::from_value(at, &(*key).into()), tree.clone())]);
            check(tree, inner, scope, problems);
        }
        (Shape::Any, Kind::Map(entries)) => {
            check_entries(entries, &[], Some(shape), scope, problems)
        }
        (Shape::Open(fields, other), Kind::Map(entries)) => {
            check_entries(entries, fields, Some(other), scope, problems)
        }
        (Shape::Record(fields, required), Kind::Map(entries)) => {
            check_entries(entries, fields, None, scope, problems);
            let may_be = |key: &Tree, name: &str| key.text() == name || key.text().contains("${{");
            for name in
                required.iter().filter(|name| !entries.iter().any(|(key, _)| may_be(key, name)))
            {
                problems.add(at, format!("Required property is missing: {name}"));
            }
        }
        (_, Kind::Map(_)) => problems.add(at, "A mapping was not expected"),
        (_, Kind::List(_)) => problems.add(at, "A sequence was not expected"),
        _ => problems.add(at, format!("Unexpected value '{}'", tree.to_value())),
    }
}

fn check_entries(
    entries: &mut [(Tree, Tree)],
    fields: Fields,
    other: Option<&'static Shape>,
    scope: Option<Scope>,
    problems: &mut Problems,
) {
    let mut seen = HashSet::new();
    for (key, value) in entries {
        if scope.is_some_and(Scope::allows_expressions)
            && key.text().replace(' ', "") == INSERT.replace(' ', "")
        {
            key.kind = Kind::Scalar(INSERT.into());
            check(value, &Shape::Any, scope, problems);
            continue;
        }
        check(key, &Shape::Name, scope, problems);
        let name = key.text();
        if matches!(key.kind, Kind::Expression(_)) {
            check(value, &Shape::Any, scope, problems);
        } else if !seen.insert(name.to_uppercase()) {
            problems.add(key.at, format!("'{name}' is already defined"));
        } else if let Some(shape) =
            fields.iter().find(|(field, _)| *field == name).map(|(_, shape)| shape).or(other)
        {
            check(value, shape, scope, problems);
        } else {
            problems.add(key.at, format!("Unexpected value '{name}'"));
        }
    }
}
