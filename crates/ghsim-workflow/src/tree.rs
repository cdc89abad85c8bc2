use crate::expression::{Expression, Host, Value};
use crate::shape::Shape;
use crate::{Position, Reference, Result};

/// A document whose strings may have become expressions.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub at: Position,
    pub kind: Kind,
    /// What it was checked against, and what it must still fit once it is evaluated.
    pub shape: &'static Shape,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Scalar(Value),
    Expression(Expression),
    List(Vec<Tree>),
    Map(Vec<(Tree, Tree)>),
}

/// The key that merges a map into the one that holds it.
pub(crate) const INSERT: &str = "${{ insert }}";

impl Tree {
    pub(crate) fn new(at: Position, kind: Kind) -> Self {
        Self { at, kind, shape: &Shape::Any }
    }

    pub(crate) fn from_value(at: Position, value: &Value) -> Self {
        let key = |name: &str| Self::from_value(at, &name.into());
        let kind = match value {
            Value::Array(items) => {
                Kind::List(items.iter().map(|item| Self::from_value(at, item)).collect())
            }
            Value::Object(map) => Kind::Map(
                map.iter().map(|(name, item)| (key(name), Self::from_value(at, item))).collect(),
            ),
            scalar => Kind::Scalar(scalar.clone()),
        };
        Self::new(at, kind)
    }

    pub(crate) fn entries(&self) -> &[(Tree, Tree)] {
        if let Kind::Map(entries) = &self.kind { entries } else { &[] }
    }

    pub(crate) fn items(&self) -> &[Tree] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    /// A string as it was written. Anything else is empty.
    pub(crate) fn text(&self) -> &str {
        match &self.kind {
            Kind::Scalar(Value::String(text)) => text,
            Kind::Expression(expression) => expression.source(),
            _ => "",
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Tree> {
        self.entries().iter().find(|(name, _)| name.text() == key).map(|(_, value)| value)
    }

    pub(crate) fn entries_of(&self, key: &str) -> &[(Tree, Tree)] {
        self.get(key).map_or(&[], Self::entries)
    }

    pub(crate) fn items_of(&self, key: &str) -> &[Tree] {
        self.get(key).map_or(&[], Self::items)
    }

    pub(crate) fn string(&self, key: &str) -> Option<String> {
        self.get(key).map(|value| value.text().to_owned())
    }

    pub(crate) fn strings(&self, key: &str) -> Vec<String> {
        self.items_of(key).iter().map(|item| item.text().to_owned()).collect()
    }

    pub(crate) fn flag(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.to_value().to_string().eq_ignore_ascii_case("true"))
    }

    pub(crate) fn without(&self, key: &str) -> Self {
        let mut tree = self.clone();
        if let Kind::Map(entries) = &mut tree.kind {
            entries.retain(|(name, _)| name.text() != key);
        }
        tree
    }

    /// Expressions stay as they were written.
    pub(crate) fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Scalar(value) => value.clone(),
            Kind::Expression(expression) => expression.source().into(),
            Kind::List(items) => Value::Array(items.iter().map(Self::to_value).collect()),
            Kind::Map(entries) => {
                entries.iter().map(|(key, value)| (key.text(), value.to_value())).collect()
            }
        }
    }

    /// Replaces every expression with its value.
    pub(crate) fn expand(&self, host: &dyn Host) -> Result<Self> {
        let kind = match &self.kind {
            Kind::Scalar(_) => return Ok(self.clone()),
            Kind::Expression(expression) => {
                return Ok(Self::from_value(
                    self.at,
                    &expression.evaluate(host).map_err(|error| error.at(self.at))?,
                ));
            }
            Kind::List(items) => {
                let mut expanded = Vec::new();
                for item in items {
                    match (&item.kind, item.expand(host)?) {
                        // A list that an expression gives within a list is spliced in.
                        (Kind::Expression(_), Self { kind: Kind::List(inner), .. }) => {
                            expanded.extend(inner)
                        }
                        (_, other) => expanded.push(other),
                    }
                }
                Kind::List(expanded)
            }
            Kind::Map(entries) => {
                let mut expanded = Vec::new();
                for (key, value) in entries {
                    match value.expand(host)? {
                        Self { kind: Kind::Map(inner), .. } if key.text() == INSERT => {
                            expanded.extend(inner)
                        }
                        value => expanded.push((key.expand(host)?, value)),
                    }
                }
                Kind::Map(expanded)
            }
        };
        Ok(Self::new(self.at, kind))
    }

    pub(crate) fn references(&self) -> Vec<Reference> {
        match &self.kind {
            Kind::Scalar(_) => Vec::new(),
            Kind::Expression(expression) => {
                expression.paths().into_iter().map(|path| Reference { at: self.at, path }).collect()
            }
            Kind::List(items) => items.iter().flat_map(Self::references).collect(),
            Kind::Map(entries) => entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .flat_map(Self::references)
                .collect(),
        }
    }
}
