//! Patterns for JSON values, as scenarios write them.

mod check;
mod explain;

use std::{borrow::Cow, path::PathBuf};

use ghsim_yaml::{Entry, Node, Place, Result, deserialize_with, suggestion};
use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

pub(crate) use check::{Mismatch, Reading};
pub(crate) use explain::{explain, flow, show};

pub(crate) const OPERATORS: [&str; 11] = [
    "equals", "contains", "matches", "glob", "golden", "min", "max", "absent", "not", "all", "any",
];

#[derive(Clone, Debug)]
pub struct Matcher {
    rule: Rule,
    /// What was written: for an operator, its operand.
    node: Node,
}

#[derive(Clone, Debug)]
enum Rule {
    Equals,
    Fields(Vec<(Node, Matcher)>),
    Items(Vec<Matcher>),
    Contains(Box<Matcher>),
    Matches(Regex),
    Glob(GlobMatcher),
    Golden(PathBuf),
    Min,
    Max,
    Absent(bool),
    Not(Box<Matcher>),
    All(Vec<Matcher>),
    Any(Vec<Matcher>),
}

impl Matcher {
    pub fn parse(node: &Node) -> Result<Self> {
        let rule = if let Some(items) = node.as_list() {
            Rule::Items(items.iter().map(Self::parse).collect::<Result<_>>()?)
        } else if node.as_map().is_none() {
            Rule::Equals
        } else if node.entries().next().is_some() && node.entries().all(is_operator) {
            Rule::All(node.entries().map(Self::operator).collect::<Result<_>>()?)
        } else {
            return Self::of_fields(node, node.entries());
        };
        Ok(Self { rule, node: node.clone() })
    }

    /// A pattern for a record such as an effect. No record has a field named like an operator, so
    /// here the two may stand side by side.
    pub(crate) fn parse_record(node: &Node, check_key: fn(&Entry) -> Result<()>) -> Result<Self> {
        if node.as_map().is_none() {
            return Err(node.expected("a map of fields"));
        }
        let ours = node.entries().filter(|entry| !entry.name().starts_with("x-"));
        let (logic, fields): (Vec<_>, Vec<_>) =
            ours.partition(|entry| matches!(entry.name(), "any" | "all" | "not"));
        fields.iter().copied().try_for_each(check_key)?;
        let mut parts = vec![Self::of_fields(node, fields.into_iter())?];
        for entry in logic {
            parts.push(Self::logic(entry, |inner| Self::parse_record(inner, check_key))?);
        }
        Ok(Self { rule: Rule::All(parts), node: node.clone() })
    }

    pub(crate) fn any_object() -> Self {
        Self { rule: Rule::Fields(vec![]), node: Node::default() }
    }

    fn of_fields<'a>(node: &Node, entries: impl Iterator<Item = &'a Entry>) -> Result<Self> {
        let fields = entries.map(|entry| Ok((entry.key.clone(), Self::parse(&entry.value)?)));
        Ok(Self { rule: Rule::Fields(fields.collect::<Result<_>>()?), node: node.clone() })
    }

    fn operator(entry: &Entry) -> Result<Self> {
        let operand = &entry.value;
        let rule = match entry.name() {
            "equals" => Rule::Equals,
            "contains" if operand.is_null() => return Err(operand.expected("text or an element")),
            "contains" => Rule::Contains(Box::new(Self::parse(operand)?)),
            "matches" => Rule::Matches(regex(operand)?),
            "glob" => Rule::Glob(glob(operand, false)?),
            "golden" => Rule::Golden(operand.path()?),
            "min" | "max" if !check::is_bound(operand) => {
                let hint = "write a time as 2026-10-07 or 2026-10-07T12:00:00Z";
                return Err(operand.expected("a number or a time").with_hint(hint));
            }
            "min" => Rule::Min,
            "max" => Rule::Max,
            "absent" => Rule::Absent(operand.to()?),
            _ => return Self::logic(entry, Self::parse),
        };
        Ok(Self { rule, node: operand.clone() })
    }

    fn logic(entry: &Entry, parse: impl Fn(&Node) -> Result<Self>) -> Result<Self> {
        let operand = &entry.value;
        let parts = || match operand.items() {
            [] => Err(operand.error(format!("`{}` needs at least one item", entry.name()))),
            items => items.iter().map(&parse).collect::<Result<_>>(),
        };
        let rule = match entry.name() {
            "not" => Rule::Not(Box::new(parse(operand)?)),
            "all" => Rule::All(parts()?),
            _ => Rule::Any(parts()?),
        };
        Ok(Self { rule, node: operand.clone() })
    }

    pub fn place(&self) -> &Place {
        &self.node.place
    }

    pub(crate) fn node(&self) -> &Node {
        &self.node
    }

    /// The parts that apply to the value itself, with `not`, `all` and `any` seen through.
    fn leaves(&self) -> Vec<&Self> {
        match &self.rule {
            Rule::Not(inner) => inner.leaves(),
            Rule::All(parts) | Rule::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    /// Whether a text suits it as soon as a part of that text does.
    pub(crate) fn is_proved_by_a_part(&self) -> bool {
        match &self.rule {
            Rule::Contains(_) | Rule::Matches(_) => true,
            Rule::All(parts) | Rule::Any(parts) => parts.iter().all(Self::is_proved_by_a_part),
            _ => false,
        }
    }

    /// Whether it is a pattern for a map.
    pub(crate) fn has_fields(&self) -> bool {
        self.leaves().iter().any(|leaf| matches!(leaf.rule, Rule::Fields(_)))
    }

    /// Everything that is asked of the field `name`.
    pub(crate) fn field(&self, name: &str) -> Vec<&Self> {
        let fields = self.leaves().into_iter().flat_map(|leaf| match &leaf.rule {
            Rule::Fields(fields) => fields.as_slice(),
            _ => &[],
        });
        fields.filter(|(key, _)| key.as_str() == Some(name)).map(|(_, inner)| inner).collect()
    }

    /// The plain values that the value is compared with.
    pub(crate) fn literals(&self) -> impl Iterator<Item = &Node> {
        let leaves = self.leaves().into_iter();
        leaves.filter(|leaf| matches!(leaf.rule, Rule::Equals)).map(|leaf| &leaf.node)
    }

    /// Refuses a pattern that no text or number can match. Under `not` or `count: 0` it would hold
    /// for ever.
    pub(crate) fn for_scalar(&self) -> Result<()> {
        self.leaves().into_iter().try_for_each(|leaf| match &leaf.rule {
            Rule::Fields(_) => Err(match leaf.node.entries().find(|entry| !is_operator(entry)) {
                Some(entry) => entry
                    .key
                    .error(format!("unknown matcher `{}`", entry.name()))
                    .with_hint(suggestion(entry.name(), OPERATORS)),
                None => leaf.node.expected("a value or a matcher"),
            }),
            Rule::Items(_) => Err(leaf
                .node
                .expected("a value or a matcher")
                .with_hint("to accept one of several, write `{any: […]}`")),
            Rule::Contains(inner) if inner.node.as_str().is_none() => Err(inner
                .node
                .expected("text")
                .with_hint("for several texts, write `{all: [{contains: …}, {contains: …}]}`")),
            _ => Ok(()),
        })
    }

    /// Refuses a pattern that no list of texts can match, for the same reason.
    pub(crate) fn for_texts(&self) -> Result<()> {
        self.leaves().into_iter().try_for_each(|leaf| match &leaf.rule {
            Rule::Items(items) => items.iter().try_for_each(Self::for_scalar),
            Rule::Contains(item) => item.for_scalar(),
            Rule::Golden(_) => Ok(()),
            Rule::Equals if leaf.node.as_list().is_some() => Ok(()),
            _ => Err(leaf.node.error("this is matched against a list").with_hint(
                "for one of its items, write `{contains: TEXT}` or `{contains: {matches: PATTERN}}`",
            )),
        })
    }

    /// The least and the greatest count that match, if all between them do.
    pub(crate) fn as_range(&self) -> Option<(usize, usize)> {
        let count = || self.node.to::<usize>().ok();
        match &self.rule {
            Rule::Equals => Some((count()?, count()?)),
            Rule::Min => Some((count()?, usize::MAX)),
            Rule::Max => Some((0, count()?)),
            Rule::All(parts) => parts.iter().try_fold((0, usize::MAX), |(min, max), part| {
                part.as_range().map(|range| (range.0.max(min), range.1.min(max)))
            }),
            _ => None,
        }
    }
}

pub(crate) fn is_operator(entry: &Entry) -> bool {
    OPERATORS.contains(&entry.name())
}

fn regex(node: &Node) -> Result<Regex> {
    Regex::new(&node.to::<String>()?).map_err(|error| {
        let text = error.to_string();
        let why = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
        node.error(format!("this is not a regular expression: {why}"))
            .with_hint("for plain text, use `contains`")
    })
}

/// In a glob for paths, only `**` crosses a `/`.
pub(crate) fn glob(node: &Node, for_paths: bool) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(&node.to::<String>()?).literal_separator(for_paths).build();
    let glob = glob.map_err(|error| node.error(format!("this is not a glob: {}", error.kind())))?;
    Ok(glob.compile_matcher())
}

impl<'de> Deserialize<'de> for Matcher {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::parse)
    }
}

impl JsonSchema for Matcher {
    fn schema_name() -> Cow<'static, str> {
        "Matcher".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A value, which matches itself, or a map of matcher keys that must all hold.",
            "properties": operator_schemas(generator),
        })
    }
}

pub(crate) fn operator_schemas(generator: &mut SchemaGenerator) -> serde_json::Value {
    let inner = generator.subschema_for::<Matcher>();
    serde_json::json!({
        "equals": {"description": "Exactly this value, with no further keys."},
        "contains": {"description": "Text within text, an element of a list or a key of a map."},
        "matches": {"description": "A regular expression, unanchored."},
        "glob": {"description": "A pattern for the whole text, with `*`, `?` and `{a,b}`."},
        "golden": {"description": "A file that holds the exact text. `--update` writes it."},
        "min": {"description": "At least this number or time."},
        "max": {"description": "At most this number or time."},
        "absent": {"description": "Whether the value is missing or null."},
        "not": described(generator, "A matcher that must not hold."),
        "all": {"description": "Matchers that must all hold.", "items": inner},
        "any": {"description": "Matchers of which one must hold.", "items": inner},
    })
}

/// The schema of a key that takes a matcher.
pub(crate) fn described(generator: &mut SchemaGenerator, about: &str) -> serde_json::Value {
    serde_json::json!({"description": about, "allOf": [generator.subschema_for::<Matcher>()]})
}
