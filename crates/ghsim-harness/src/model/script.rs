//! The replies that a scenario lists under `model`.

use std::{borrow::Cow, num::NonZeroU64};

use ghsim_model::{Answer, Question, Refusal};
use ghsim_yaml::{Located, Node, Result, deserialize_with};
use http::StatusCode;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use crate::Matcher;

/// What the scripted model answers to one request.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ModelReply")]
pub struct Reply {
    /// The text. A map or a list is said as JSON.
    say: Option<Node>,
    /// A command, for whichever shell tool the request offers.
    shell: Option<String>,
    /// A tool to call, by name.
    tool: Option<String>,
    /// The arguments of `tool`.
    input: Option<Node>,
    /// A provider's error, by its HTTP status.
    status: Option<Located<u16>>,
    /// The text of that error.
    message: Option<String>,
    /// The seconds of its `Retry-After`.
    retry_after: Option<u32>,
    /// Only for a request whose whole text matches: system prompt, messages and tools' results.
    pub(crate) when: Option<Matcher>,
    /// Only for a request in which what follows the model's last turn matches.
    after: Option<Matcher>,
    /// How often it is given: a number, or `any`. By default, once.
    times: Option<Times>,
}

#[derive(Clone, Copy, Debug)]
struct Times(u64);

pub(super) struct Script {
    replies: Vec<Located<Reply>>,
    given: Vec<u64>,
    last_error: Option<Refusal>,
}

pub(super) enum Outcome {
    Answer(Answer),
    Error(Refusal),
    /// Why the script has nothing to say.
    Unscripted(String),
}

impl Reply {
    pub(crate) fn check(reply: &Located<Self>) -> Result<()> {
        let acts = [reply.shell.is_some(), reply.tool.is_some(), reply.status.is_some()];
        let fault = match acts.iter().filter(|&&act| act).count() {
            0 if reply.say.is_none() => "a reply needs `say`, `shell`, `tool` or `status`",
            2.. => "a reply has only one of `shell`, `tool` and `status`",
            _ if reply.status.is_some() && reply.say.is_some() => {
                "an error has a `message`, and no `say`"
            }
            _ if reply.status.is_none()
                && (reply.message.is_some() || reply.retry_after.is_some()) =>
            {
                "`message` and `retry_after` need `status`"
            }
            _ if reply.tool.is_none() && reply.input.is_some() => "`input` needs `tool`",
            _ => "",
        };
        if !fault.is_empty() {
            return Err(reply.error(fault));
        }
        if let Some(status) =
            reply.status.as_ref().filter(|status| !(400..600).contains(&status.value))
        {
            return Err(status.error("the status of an error is from 400 to 599"));
        }
        reply.conditions().try_for_each(Matcher::for_scalar)
    }

    fn conditions(&self) -> impl Iterator<Item = &Matcher> {
        self.when.iter().chain(&self.after)
    }

    fn fits(&self, question: &Question) -> bool {
        let holds = |matcher: &Option<Matcher>, text: &str| {
            matcher.as_ref().is_none_or(|matcher| matcher.matches(&text.into()))
        };
        holds(&self.when, &question.text) && holds(&self.after, &question.latest)
    }

    fn outcome(&self, question: &Question) -> Outcome {
        if let Some(status) = self.status.as_ref().and_then(|at| StatusCode::from_u16(**at).ok()) {
            let usual = status.canonical_reason().unwrap_or("Overloaded");
            let message = self.message.as_deref().unwrap_or(usual).to_owned();
            return Outcome::Error(Refusal { status, message, retry_after: self.retry_after });
        }
        let call = match (&self.shell, &self.tool) {
            (Some(command), _) => Some(question.shell_call(command).ok_or("a shell".to_owned())),
            (_, Some(tool)) => {
                let input = self.input.as_ref().map_or(json!({}), Node::to_json);
                Some(question.tool_call(tool, input).ok_or(format!("the tool `{tool}`")))
            }
            _ => None,
        };
        let text = self.say.as_ref().map(|say| {
            say.as_scalar().map_or_else(|| say.to_json().to_string(), |text| text.text().to_owned())
        });
        match call.transpose() {
            Ok(call) => Outcome::Answer(Answer { text, call }),
            Err(wanted) => Outcome::Unscripted(format!(
                "the scripted model's next reply needs {wanted}, and the request offers [{}]",
                question.tool_names().collect::<Vec<_>>().join(", ")
            )),
        }
    }
}

impl Script {
    pub(super) fn new(replies: &[Located<Reply>]) -> Self {
        Self { replies: replies.to_vec(), given: vec![0; replies.len()], last_error: None }
    }

    /// The first reply whose conditions hold, or else the next that has none.
    pub(super) fn reply(&mut self, question: &Question) -> Outcome {
        let open = |index: &usize| {
            let reply = &self.replies[*index];
            self.given[*index] < reply.times.map_or(1, |times| times.0) && reply.fits(question)
        };
        let is_plain = |index: &usize| self.replies[*index].conditions().next().is_none();
        let Some(index) = (0..self.replies.len()).filter(open).min_by_key(is_plain) else {
            // A client that retries must meet the error again, and not the end of the script.
            let ended = || {
                Outcome::Unscripted("the scripted model has no reply left for this request".into())
            };
            return self.last_error.clone().map_or_else(ended, Outcome::Error);
        };
        let outcome = self.replies[index].outcome(question);
        self.given[index] += u64::from(!matches!(outcome, Outcome::Unscripted(_)));
        self.last_error =
            if let Outcome::Error(error) = &outcome { Some(error.clone()) } else { None };
        outcome
    }
}

impl<'de> Deserialize<'de> for Times {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, |node| match node.to::<NonZeroU64>() {
            Ok(count) => Ok(Self(count.get())),
            Err(_) if node.as_str() == Some("any") => Ok(Self(u64::MAX)),
            Err(_) => Err(node.expected("a number from 1, or `any`")),
        })
    }
}

impl JsonSchema for Times {
    fn schema_name() -> Cow<'static, str> {
        "ReplyTimes".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "integer", "minimum": 1}, {"const": "any"}]})
    }
}
