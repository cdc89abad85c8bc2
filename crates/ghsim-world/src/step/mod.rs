//! Steps in which the world acts: in a scenario, before a fault, or by the control API.

mod direct;

use std::borrow::Cow;
use std::time::Duration;

use ghsim_yaml::{Diagnostic, Located, Node, Place, Result, deserialize_with};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;

pub use direct::{CheckStep, PushStep, StatusStep};

use crate::{Fault, Length};

#[derive(Clone, Debug)]
pub struct WorldStep {
    pub action: StepAction,
    /// `as`: a user or token. Without it, the viewer.
    pub actor: Option<Located<String>>,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum StepAction {
    /// The arguments of `gh`.
    Gh(Vec<String>),
    Api(ApiStep),
    Push(Box<PushStep>),
    Check(Box<CheckStep>),
    Status(Box<StatusStep>),
    Advance(Duration),
    /// Replaces all faults.
    Faults(Vec<Fault>),
}

#[derive(Clone, Debug)]
pub struct ApiStep {
    /// In capitals.
    pub method: String,
    /// With a leading slash, and its query.
    pub path: String,
    pub body: Option<serde_json::Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Written {
    /// A `gh` command, without the `gh`. No shell reads it.
    #[schemars(with = "Option<Vec<String>>")]
    gh: Option<Node>,
    /// A method and a path, such as `POST /repos/acme/app/issues`.
    api: Option<Located<String>>,
    /// The body of `api`.
    body: Option<Node>,
    /// Adds a commit to a branch or a pull request.
    push: Option<Box<PushStep>>,
    /// Reports a check run, or ends one that is unfinished.
    check: Option<Box<CheckStep>>,
    /// Reports a commit status.
    status: Option<Box<StatusStep>>,
    /// Moves the clock, and fires each due schedule once.
    advance: Option<Length>,
    /// Replaces all faults. `[]` clears them.
    faults: Option<Vec<Fault>>,
    /// The user or token that acts.
    #[serde(rename = "as")]
    actor: Option<Located<String>>,
}

impl WorldStep {
    /// A step is the world's if it has one of these keys.
    pub const KEYS: [&str; 7] = ["gh", "api", "push", "check", "status", "advance", "faults"];

    /// Every `as` in the step, those in its faults included.
    pub fn actors(&self) -> Vec<&Located<String>> {
        let faults = if let StepAction::Faults(faults) = &self.action { &faults[..] } else { &[] };
        let nested = faults.iter().flat_map(|fault| &fault.before).flat_map(Self::actors);
        self.actor.iter().chain(nested).collect()
    }

    fn read(node: &Node) -> Result<Self> {
        let Written { gh, api, body, push, check, status, advance, faults, actor } = node.to()?;
        if let (None, Some(body)) = (&api, &body) {
            return Err(body.error("`body` goes with `api`"));
        }
        let actions = [
            gh.as_ref().map(gh_arguments).transpose()?.map(StepAction::Gh),
            api.map(|line| ApiStep::read(&line, body.as_ref())).transpose()?.map(StepAction::Api),
            push.map(StepAction::Push),
            check.map(StepAction::Check),
            status.map(StepAction::Status),
            advance.map(|length| StepAction::Advance(length.0)),
            faults.map(StepAction::Faults),
        ];
        let mut actions = actions.into_iter().flatten();
        match (actions.next(), actions.next()) {
            (Some(action), None) => Ok(Self { action, actor, place: node.place.clone() }),
            _ => Err(node.error(format!(
                "a step of the world has exactly one of `{}`",
                Self::KEYS.join("`, `")
            ))),
        }
    }
}

fn gh_arguments(node: &Node) -> Result<Vec<String>> {
    let mut words = match node.as_str() {
        Some(line) => split_words(line).map_err(|error| error.at(&node.place))?,
        None => node.to()?,
    };
    if words.first().is_some_and(|first| first == "gh") {
        words.remove(0);
    }
    if words.is_empty() { Err(node.expected("a `gh` command")) } else { Ok(words) }
}

/// Splits as a shell would, and expands nothing.
pub(crate) fn split_words(line: &str) -> Result<Vec<String>> {
    shlex::split(line).ok_or_else(|| Diagnostic::new("a quote in this command is never closed"))
}

impl ApiStep {
    fn read(line: &Located<String>, body: Option<&Node>) -> Result<Self> {
        let implied = if body.is_some() { "POST" } else { "GET" };
        let (method, path) = line.trim().split_once(' ').unwrap_or((implied, line.trim()));
        let method = method.to_uppercase();
        if !["GET", "POST", "PUT", "PATCH", "DELETE"].contains(&&*method) {
            let error = line.error(format!("`{line}` is not a request"));
            return Err(
                error.with_hint("write a method and a path, such as `POST /repos/acme/app/issues`")
            );
        }
        let path = path.trim().trim_start_matches("https://api.github.com").trim_start_matches('/');
        Ok(Self {
            method,
            path: format!("/{}", path.replace(' ', "%20")),
            body: body.map(Node::to_json),
        })
    }
}

impl<'de> Deserialize<'de> for WorldStep {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::read)
    }
}

impl Serialize for WorldStep {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut step = match &self.action {
            StepAction::Gh(arguments) => json!({"gh": arguments}),
            StepAction::Api(ApiStep { method, path, body }) => {
                json!({"api": format!("{method} {path}"), "body": body})
            }
            StepAction::Push(push) => json!({"push": push}),
            StepAction::Check(check) => json!({"check": check}),
            StepAction::Status(status) => json!({"status": status}),
            StepAction::Advance(duration) => json!({"advance": Length(*duration)}),
            StepAction::Faults(faults) => json!({"faults": faults}),
        };
        step["as"] = json!(self.actor);
        step.serialize(serializer)
    }
}

impl JsonSchema for WorldStep {
    fn schema_name() -> Cow<'static, str> {
        "WorldStep".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Written::json_schema(generator)
    }
}
