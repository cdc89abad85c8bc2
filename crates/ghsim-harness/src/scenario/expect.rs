//! An `expect` block.

use std::borrow::Cow;

use ghsim_server::FindingKind;
use ghsim_yaml::{FilePath, Located, Node, Result, deserialize_with, suggestion};
use globset::GlobMatcher;
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{
    AgentExpect, Judge,
    entry::{CallRecord, Counted, EffectRecord, RunRecord},
};
use crate::{Matcher, jq, matcher};

/// What must be true of the time since the last `expect`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    /// All that the subject changes. Each entry pairs with one effect, or with `count` of them.
    #[serde(deserialize_with = "present")]
    pub effects: Option<Located<Vec<Counted<EffectRecord>>>>,
    /// Whether the effects must happen in the order of their entries.
    pub ordered: Located<bool>,
    /// Effects that may happen besides.
    #[serde(deserialize_with = "present")]
    pub allow: Option<Located<Vec<Counted<EffectRecord>>>>,
    /// Reads of the REST API, and what they must answer.
    pub state: Vec<StateExpect>,
    /// Entries of the call log. Each means at least one, unless it has a `count`.
    pub calls: Vec<Counted<CallRecord>>,
    /// Workflow runs, or with `job` their jobs. Each means at least one, unless it has a `count`.
    pub runs: Vec<Counted<RunRecord>>,
    /// What the subject printed.
    pub output: Vec<OutputExpect>,
    /// The files of the workspace.
    pub files: Option<FilesExpect>,
    /// What agents did.
    pub agent: Option<Located<AgentExpect>>,
    /// Which kinds of finding fail the scenario.
    pub findings: Option<FindingsPolicy>,
    /// A command that the subject is not shown: status 0 passes, 1 fails, any other blocks.
    pub grader: Option<Located<String>>,
    /// Models that score the work, if all else holds. The worst counts.
    pub judge: Vec<Judge>,
    /// What must be true after the subject's steps are repeated.
    pub rerun: Option<Located<Box<Expect>>>,
}

/// For a key that means something even with no value, as `effects:` closes the list.
pub(super) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// A read of the REST API, which leaves no trace.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StateExpect {
    /// A path of the REST API. It gives one page, of 30 items unless `per_page` says more.
    pub get: Located<String>,
    /// The HTTP status. By default, any success.
    pub status: Option<Matcher>,
    /// A jq program, whose result is matched in place of the answer.
    pub jq: Option<Located<String>>,
    /// The answer's JSON, or the result of `jq`.
    #[serde(default, rename = "match", deserialize_with = "present")]
    pub matcher: Option<Matcher>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FilesExpect {
    /// Exactly the files that were added, modified or removed.
    #[serde(default, deserialize_with = "present")]
    pub changed: Option<Located<Vec<PathGlob>>>,
    /// Files that must stay as they were.
    #[serde(default)]
    pub unchanged: Vec<PathGlob>,
    /// The text of files, by path.
    #[serde(default)]
    pub content: IndexMap<String, Matcher>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FindingsPolicy {
    /// Kinds that neither fail nor block.
    #[schemars(with = "Vec<String>")]
    pub allow: Vec<Located<FindingKind>>,
    /// Kinds that fail.
    #[schemars(with = "Vec<String>")]
    pub deny: Vec<Located<FindingKind>>,
}

/// A path, a glob, or a folder with all that it holds.
#[derive(Clone, Debug)]
pub struct PathGlob {
    pub text: Located<String>,
    glob: GlobMatcher,
}

#[derive(Clone, Debug)]
pub struct OutputExpect {
    /// Whose output it is, if not that of the subject's steps.
    pub service: Option<Located<String>>,
    pub text: Option<Matcher>,
    pub stderr: Option<Matcher>,
    pub json: Option<Matcher>,
    pub schema: Option<Located<Value>>,
}

impl Expect {
    pub fn is_empty(&self) -> bool {
        self.effects.is_none()
            && self.allow.is_none()
            && self.state.is_empty()
            && self.calls.is_empty()
            && self.runs.is_empty()
            && self.output.is_empty()
            && self.files.as_ref().is_none_or(|files| {
                files.changed.is_none() && files.unchanged.is_empty() && files.content.is_empty()
            })
            && self.agent.is_none()
            && self.findings.is_none()
            && self.grader.is_none()
            && self.judge.is_empty()
            && self.rerun.is_none()
    }

    /// What reading the keys one by one cannot tell.
    pub(crate) fn check(&self) -> Result<()> {
        if *self.ordered && self.effects.is_none() {
            return Err(self.ordered.error("`ordered` needs `effects`, whose order it means"));
        }
        for entry in self.allow.iter().flat_map(|allow| allow.iter()) {
            let is_exact = |count: &&Matcher| count.as_range().is_some_and(|(min, _)| min > 0);
            if let Some(count) = entry.count.as_ref().filter(is_exact) {
                let error = count.place().error("an allowed effect need not happen");
                return Err(error.with_hint("write `count: {max: N}`, or move it to `effects`"));
            }
        }
        self.state.iter().try_for_each(StateExpect::check)?;
        self.judge.iter().try_for_each(Judge::check)?;
        self.agent.iter().try_for_each(AgentExpect::check)?;
        let mut contents = self.files.iter().flat_map(|files| files.content.values());
        contents.try_for_each(Matcher::for_scalar)?;
        self.findings.iter().try_for_each(FindingsPolicy::check)
    }
}

impl StateExpect {
    fn check(&self) -> Result<()> {
        if self.get.contains(char::is_whitespace) {
            let hint = "write a path such as `/repos/acme/app/issues/1`, with `%20` for a space";
            return Err(self.get.error("this is not a path of the REST API").with_hint(hint));
        }
        if self.matcher.is_none() && (self.status.is_none() || self.jq.is_some()) {
            let error = self.get.error("this read expects nothing");
            return Err(error.with_hint("add `match`, or `status` for the answer's status"));
        }
        self.status.iter().try_for_each(Matcher::for_scalar)?;
        self.jq.iter().try_for_each(jq::check)
    }
}

impl FindingsPolicy {
    fn check(&self) -> Result<()> {
        match self.deny.iter().find(|kind| self.allow.contains(kind)) {
            Some(kind) => Err(kind.error(format!("`{kind}` is both allowed and denied"))),
            None => Ok(()),
        }
    }
}

impl PathGlob {
    pub fn covers(&self, path: &str) -> bool {
        // A name such as `pages/[id].tsx` is a file before it is a glob.
        std::path::Path::new(path).starts_with(self.text.as_str()) || self.glob.is_match(path)
    }

    fn parse(node: &Node) -> Result<Self> {
        let text = node.to::<String>()?.trim_start_matches("./").to_owned();
        let glob = matcher::glob(&Node::text(text.as_str(), &node.place), true)?;
        Ok(Self { text: Located::new(text, &node.place), glob })
    }
}

impl OutputExpect {
    const KEYS: [&str; 4] = ["service", "stderr", "json", "schema"];

    fn parse(node: &Node) -> Result<Self> {
        let mut rest = node.clone();
        let [service, stderr, json, schema] = Self::KEYS.map(|key| rest.remove(key));
        if let Some(unknown) = rest.entries().find(|entry| !matcher::is_operator(entry)) {
            let hint = suggestion(unknown.name(), matcher::OPERATORS.into_iter().chain(Self::KEYS));
            return Err(unknown
                .key
                .error(format!("unknown key `{}`", unknown.name()))
                .with_hint(hint));
        }
        let text = Some(rest).filter(|rest| rest.as_map().is_none_or(|map| !map.is_empty()));
        if [&text, &stderr, &json, &schema].iter().all(|part| part.is_none()) {
            let error = node.error("this expects nothing of the output");
            return Err(error.with_hint("add a matcher such as `contains`, or `json` or `schema`"));
        }
        let for_text = |node: Node| {
            let matcher = Matcher::parse(&node)?;
            matcher.for_scalar().map(|()| matcher)
        };
        Ok(Self {
            service: service.map(|name| name.to()).transpose()?,
            text: text.map(for_text).transpose()?,
            stderr: stderr.map(for_text).transpose()?,
            json: json.as_ref().map(Matcher::parse).transpose()?,
            schema: schema.as_ref().map(json_schema).transpose()?,
        })
    }
}

/// A JSON Schema, written in place or named by its file.
fn json_schema(node: &Node) -> Result<Located<Value>> {
    let document = match node.as_map() {
        Some(_) => node.to_json(),
        None => node.to::<FilePath>()?.read_node()?.to_json(),
    };
    jsonschema::validator_for(&document)
        .map_err(|error| node.error(format!("this is not a JSON Schema: {error}")))?;
    Ok(Located::new(document, &node.place))
}

impl<'de> Deserialize<'de> for PathGlob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::parse)
    }
}

impl<'de> Deserialize<'de> for OutputExpect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::parse)
    }
}

impl JsonSchema for PathGlob {
    fn schema_name() -> Cow<'static, str> {
        "PathGlob".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

impl JsonSchema for OutputExpect {
    fn schema_name() -> Cow<'static, str> {
        "ExpectedOutput".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut keys = matcher::operator_schemas(generator);
        keys["service"] = serde_json::json!({"type": "string", "description": "The service whose output is meant."});
        keys["stderr"] = matcher::described(generator, "The error output.");
        keys["json"] =
            matcher::described(generator, "The output as JSON, or its one fenced block of JSON.");
        keys["schema"] = serde_json::json!({"description": "A JSON Schema, or the path of one."});
        json_schema!({"anyOf": [
            {"type": "string"},
            {"type": "object", "properties": keys, "additionalProperties": false},
        ]})
    }
}
