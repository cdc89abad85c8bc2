//! The entries of `effects`, `allow`, `calls` and `runs`.

use std::{borrow::Cow, marker::PhantomData};

use ghsim_yaml::{Entry, Node, Place, Result, deserialize_with, suggestion};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use crate::{
    Matcher,
    matcher::{described, flow},
};

/// A pattern for records of one kind, and how many must match it.
#[derive(Clone, Debug)]
pub struct Counted<R> {
    pub pattern: Matcher,
    pub count: Option<Matcher>,
    record: PhantomData<R>,
}

/// A field's name, and what the reference says of it.
type Field = (&'static str, &'static str);

pub trait Record: Sized {
    const NAME: &'static str;
    /// The field that a lone word stands for.
    const SHORT: &'static str;
    /// The fields that hold text, a number or a boolean.
    const SCALARS: &'static [Field];
    const OTHERS: &'static [Field];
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
    const SCALARS: &'static [Field] = &[
        ("event", "The webhook's `event.action`, or a name in that style where GitHub sends none."),
        ("actor", "The login of whoever did it."),
        ("repo", "As `owner/name`."),
        ("number", "Of the issue, pull request or discussion."),
        ("title", "Of the issue, pull request, release or the like."),
        ("body", "The text that was written."),
        ("label", "The label's name."),
        ("ref", "The git ref, such as `refs/heads/main`."),
        ("merged", "Whether a pull request that was closed was merged."),
        ("derived", "Whether GitHub did it in consequence of something else."),
        ("name", "Of the check, job, secret or the like."),
        ("state", "Of the status, review or deployment."),
        ("context", "The name of the status."),
        ("conclusion", "Of the check or run."),
    ];
    const OTHERS: &'static [Field] = &[
        ("marker", "The values of the world's markers in `body`, by name."),
        ("files", "By path: `added`, `modified` or `removed`."),
        ("content", "The new text of files, by path."),
        ("assignee", "The login that was assigned or unassigned."),
        ("reviewer", "Who was asked for a review."),
        ("milestone", "The milestone's title."),
        ("base", "The pull request's base branch."),
        ("head", "The pull request's own branch."),
        ("draft", "Whether it is a draft."),
        ("merge_method", "`merge`, `squash` or `rebase`."),
        ("state_reason", "Why an issue was closed."),
        ("sha", "The commit."),
        ("forced", "Whether the push was forced."),
        ("path", "The file that a review thread is on."),
        ("tag", "The release's tag."),
        ("workflow", "The workflow's file name."),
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
    const SCALARS: &'static [Field] = &[
        ("seq", "Its place in the log, from 1."),
        (
            "via",
            "The kind of call, such as `gh` or `model`. Without it, `rest`, `graphql` and `git`.",
        ),
        ("op", "Such as `issues/create`, `mutation.addComment` or `git/push`."),
        ("actor", "The login of whoever called."),
        ("host", "Such as `api.github.com`."),
        ("method", "The HTTP method."),
        ("path", "The URL's path."),
        ("status", "The HTTP status of the answer."),
        ("exit", "The exit status of `gh`."),
        ("token", "The name of the credential."),
        ("error", "What the answer said was wrong."),
        ("stdin", "What `gh` was given on its standard input."),
        ("gh", "The `gh` command that made the request, such as `pr merge`."),
        (
            "by_gh",
            "Whether `gh` built the request for a command of its own, which `gh api` is not.",
        ),
        ("run", "The id of the workflow run whose `GITHUB_TOKEN` was used."),
        ("fault", "What faults did to it."),
    ];
    const OTHERS: &'static [Field] = &[
        ("request", "The JSON body."),
        ("argv", "The arguments of `gh`."),
        ("effects", "The list of its effects."),
        ("findings", "The list of its findings, each with `kind` and `message`."),
        ("query", "The URL's parameters, by name."),
    ];
    const IS_OPEN: bool = true;

    fn check(entry: &Counted<Self>) -> Result<()> {
        let doors = ["rest", "graphql", "git", "gh", "webhook", "model", "network", "github"];
        entry.literals("via").try_for_each(|via| one_of("kind of call", via, &doors))?;
        let is_unknown_rest = |op: &&Node| {
            op.as_str().is_some_and(|id| id.contains('/') && ghsim_spec::operation(id).is_none())
        };
        entry.literals("op").filter(is_unknown_rest).try_for_each(|op| {
            let ids: Vec<_> =
                ghsim_spec::operations().iter().map(|operation| operation.id).collect();
            one_of("operation", op, &ids)
        })
    }
}

impl Record for RunRecord {
    const NAME: &'static str = "ExpectedRun";
    const SHORT: &'static str = "workflow";
    const SCALARS: &'static [Field] = &[
        ("workflow", "The workflow's file name, path or name."),
        ("name", "The run's name."),
        ("repo", "As `owner/name`."),
        ("job", "A job's key or name. With it, the entry is about jobs."),
        ("event", "The event that started it."),
        ("branch", "The branch that it ran on."),
        ("status", "Such as `completed` or `waiting`."),
        (
            "conclusion",
            "Such as `success`. A run may fail only if an entry's `conclusion` says so.",
        ),
        ("summary", "What its jobs wrote to `GITHUB_STEP_SUMMARY`."),
        ("attempt", "Counted from 1."),
        ("error", "Why it could not start."),
        ("log", "What its steps printed."),
    ];
    const OTHERS: &'static [Field] = &[
        ("steps", "Conclusions by name, or a list with `name`, `status` and `conclusion`."),
        ("annotations", "The list of its errors, warnings and notices."),
        ("outputs", "Its jobs' outputs, by name."),
    ];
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
        R::SCALARS
            .iter()
            .flat_map(|(name, _)| pattern.field(name))
            .try_for_each(Matcher::for_scalar)?;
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
        let fields = R::SCALARS.iter().chain(R::OTHERS).map(|(name, _)| *name);
        let name = entry.name();
        let is_known = fields.clone().any(|field| field == name);
        let known = fields.chain(["count", "any", "all", "not"]);
        let is_other_field = || {
            R::IS_OPEN
                && name.chars().all(|c| c.is_ascii_lowercase() || c == '_')
                && !known.clone().any(|known| strsim::damerau_levenshtein(name, known) <= 1)
        };
        if is_known || is_other_field() {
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
    let (event, action) = word.split_once('.').unwrap_or((&word, ""));
    let actions = ghsim_spec::webhook_actions(event);
    if actions.contains(&action)
        || (actions.is_empty() && ghsim_spec::webhook_events().contains(&word.as_str()))
    {
        return Ok(());
    }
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
        let count = ("count", "How many must match: a number, or `min` and `max`.");
        let fields = R::SCALARS.iter().chain(R::OTHERS).chain([&count]);
        let mut properties: Map<String, Value> =
            fields.map(|&(name, about)| (name.to_owned(), described(generator, about))).collect();
        let logic = [
            ("any", "A list of entries, of which one must match."),
            ("all", "A list of entries, which must all match."),
            ("not", "An entry that must not match."),
        ];
        properties.extend(logic.map(|(name, about)| (name.into(), json!({"description": about}))));
        json_schema!({"anyOf": [
            {"type": "string", "description": format!("Short for `{{{}: …}}`.", R::SHORT)},
            {"type": "object", "properties": properties, "additionalProperties": R::IS_OPEN},
        ]})
    }
}
