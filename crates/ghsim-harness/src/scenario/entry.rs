//! The entries of `effects`, `allow`, `calls` and `runs`.

use std::{borrow::Cow, marker::PhantomData};

use ghsim_yaml::{Entry, Node, Place, Result, deserialize_with, suggestion};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use crate::{Matcher, matcher::flow};

/// A pattern for records of one kind, and how many must match it.
#[derive(Clone, Debug)]
pub struct Counted<R> {
    pub pattern: Matcher,
    pub count: Option<Matcher>,
    record: PhantomData<R>,
}

pub trait Record: Sized {
    const NAME: &'static str;
    /// The field that a lone word stands for.
    const SHORT: &'static str;
    /// The fields that hold text, a number or a boolean.
    const SCALARS: &'static [&'static str];
    const OTHERS: &'static [&'static str];
    /// Whether a record may have fields beyond these.
    const IS_OPEN: bool;

    fn check(entry: &Counted<Self>) -> Result<()>;
}

#[derive(Clone, Debug)]
pub struct EffectRecord;

#[derive(Clone, Debug)]
pub struct CallRecord;

#[derive(Clone, Debug)]
pub struct RunRecord;

impl Record for EffectRecord {
    const NAME: &'static str = "ExpectedEffect";
    const SHORT: &'static str = "event";
    const SCALARS: &'static [&'static str] = &[
        "event",
        "actor",
        "repo",
        "number",
        "title",
        "body",
        "label",
        "ref",
        "merged",
        "derived",
        "name",
        "state",
        "context",
        "conclusion",
    ];
    const OTHERS: &'static [&'static str] = &[
        "marker",
        "files",
        "content",
        "assignee",
        "reviewer",
        "milestone",
        "base",
        "head",
        "draft",
        "merge_method",
        "state_reason",
        "sha",
        "forced",
        "path",
        "tag",
        "workflow",
    ];
    const IS_OPEN: bool = true;

    fn check(entry: &Counted<Self>) -> Result<()> {
        if let Some(count) = entry.count.as_ref().filter(|count| count.as_range().is_none()) {
            return Err(count.node().expected("a whole number, or `min` and `max`"));
        }
        entry.literals("event").try_for_each(check_event)
    }
}

impl Record for CallRecord {
    const NAME: &'static str = "ExpectedCall";
    const SHORT: &'static str = "op";
    const SCALARS: &'static [&'static str] = &[
        "seq", "via", "op", "actor", "host", "method", "path", "status", "exit", "token", "error",
        "stdin", "gh", "by_gh", "run", "fault",
    ];
    const OTHERS: &'static [&'static str] = &["request", "argv", "effects", "findings", "query"];
    const IS_OPEN: bool = true;

    fn check(entry: &Counted<Self>) -> Result<()> {
        let doors = ["rest", "graphql", "git", "gh", "webhook", "model", "network", "github"];
        entry.literals("via").try_for_each(|via| one_of("kind of call", via, &doors))?;
        let is_rest = |op: &&Node| op.as_str().is_some_and(|id| id.contains('/'));
        entry.literals("op").filter(is_rest).try_for_each(|op| {
            let ids: Vec<_> =
                ghsim_spec::operations().iter().map(|operation| operation.id).collect();
            one_of("operation", op, &ids)
        })
    }
}

impl Record for RunRecord {
    const NAME: &'static str = "ExpectedRun";
    const SHORT: &'static str = "workflow";
    const SCALARS: &'static [&'static str] = &[
        "workflow",
        "name",
        "repo",
        "job",
        "event",
        "branch",
        "status",
        "conclusion",
        "summary",
        "attempt",
        "error",
        "log",
    ];
    const OTHERS: &'static [&'static str] = &["steps", "annotations", "outputs"];
    const IS_OPEN: bool = false;

    fn check(entry: &Counted<Self>) -> Result<()> {
        entry.literals("conclusion").try_for_each(|word| {
            let known: Option<ghsim_core::checks::Conclusion> = word.to()?;
            known.map_or(Ok(()), |known| one_of("conclusion", word, &[known.into()]))
        })
    }
}

impl<R: Record> Counted<R> {
    fn parse(node: &Node) -> Result<Self> {
        let mut node = node.clone();
        if node.as_str().is_some() {
            let mut map = ghsim_yaml::Map::default();
            map.set(R::SHORT, node.clone());
            node = Node::map(map, &node.place);
        }
        let count = node.remove("count").map(|count| Self::count(&count)).transpose()?;
        let pattern = Matcher::parse_record(&node, Self::check_key)?;
        R::SCALARS.iter().flat_map(|name| pattern.field(name)).try_for_each(Matcher::for_scalar)?;
        let entry = Self { pattern, count, record: PhantomData };
        R::check(&entry)?;
        Ok(entry)
    }

    fn count(node: &Node) -> Result<Matcher> {
        let count = Matcher::parse(node)?;
        count.for_scalar()?;
        count.literals().try_for_each(|number| number.to::<usize>().map(drop))?;
        match count.as_range() {
            Some((min, max)) if min > max => Err(node.error("`min` is greater than `max`")),
            _ => Ok(count),
        }
    }

    fn check_key(entry: &Entry) -> Result<()> {
        let known =
            R::SCALARS.iter().chain(R::OTHERS).chain(&["count", "any", "all", "not"]).copied();
        let name = entry.name();
        let is_known = R::SCALARS.contains(&name) || R::OTHERS.contains(&name);
        let is_other_field = R::IS_OPEN
            && name.chars().all(|c| c.is_ascii_lowercase() || c == '_')
            && !known.clone().any(|known| strsim::damerau_levenshtein(name, known) <= 1);
        if is_known || is_other_field {
            return Ok(());
        }
        let hint = match name {
            "count" => "`count` goes beside `any`, `all` or `not`, not inside".to_owned(),
            _ => suggestion(name, known),
        };
        Err(entry.key.error(format!("unknown key `{name}`")).with_hint(hint))
    }
}

impl<R> Counted<R> {
    pub(crate) fn anything() -> Self {
        Self { pattern: Matcher::any_object(), count: None, record: PhantomData }
    }

    pub fn place(&self) -> &Place {
        self.pattern.place()
    }

    pub(crate) fn names(&self, field: &str) -> bool {
        !self.pattern.field(field).is_empty()
    }

    pub(crate) fn literals(&self, field: &str) -> impl Iterator<Item = &Node> {
        self.pattern.field(field).into_iter().flat_map(Matcher::literals)
    }

    /// The pattern as one would type it.
    pub(crate) fn written(&self) -> String {
        flow(self.pattern.node())
    }

    /// "2", "at most 13": how many were wanted, where `count` is given.
    pub(crate) fn wanted(&self) -> Option<String> {
        let count = self.count.as_ref()?;
        Some(match count.as_range() {
            Some((0, 0)) => "none".to_owned(),
            Some((min, max)) if min == max => min.to_string(),
            Some((0, max)) => format!("at most {max}"),
            Some((min, usize::MAX)) => format!("at least {min}"),
            Some((min, max)) => format!("{min} to {max}"),
            None => flow(count.node()),
        })
    }
}

fn one_of(what: &str, node: &Node, known: &[&str]) -> Result<()> {
    let word = node.to::<String>()?;
    if known.contains(&word.as_str()) {
        return Ok(());
    }
    let hint = suggestion(&word, known.iter().copied());
    Err(node.error(format!("unknown {what} `{word}`")).with_hint(hint))
}

/// Effects for which GitHub sends no webhook have names of their own, so only a slip is refused.
fn check_event(node: &Node) -> Result<()> {
    let word = node.to::<String>()?;
    let mut names = Vec::new();
    for &event in ghsim_spec::webhook_events() {
        let before = names.len();
        names.extend(
            ghsim_spec::webhook_actions(event).iter().map(|action| format!("{event}.{action}")),
        );
        if names.len() == before {
            names.push(event.to_owned());
        } else if event == word {
            let hint = suggestion("", names[before..].iter().map(String::as_str));
            return Err(node.error(format!("the event `{word}` needs an action")).with_hint(hint));
        }
    }
    let distances =
        names.iter().map(|name| (strsim::damerau_levenshtein(&word.to_lowercase(), name), name));
    match distances.min() {
        Some((0..=2, likely)) if *likely != word => Err(node
            .error(format!("unknown event `{word}`"))
            .with_hint(format!("did you mean `{likely}`?"))),
        _ => Ok(()),
    }
}

impl<'de, R: Record> Deserialize<'de> for Counted<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::parse)
    }
}

impl<R: Record> JsonSchema for Counted<R> {
    fn schema_name() -> Cow<'static, str> {
        R::NAME.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let matcher = generator.subschema_for::<Matcher>().to_value();
        let fields = R::SCALARS.iter().chain(R::OTHERS).chain(&["count"]);
        let mut properties: Map<String, Value> =
            fields.map(|&name| (name.to_owned(), matcher.clone())).collect();
        properties.extend(["any", "all", "not"].map(|name| (name.to_owned(), json!({}))));
        json_schema!({"anyOf": [
            {"type": "string", "description": format!("Short for `{{{}: …}}`.", R::SHORT)},
            {"type": "object", "properties": properties, "additionalProperties": R::IS_OPEN},
        ]})
    }
}
