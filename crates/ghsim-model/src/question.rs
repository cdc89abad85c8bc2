use bytes::Bytes;
use http::{Response, Uri};
use serde_json::Value;

use crate::tools::{self, Tool};
use crate::wire::{Body, Turn};
use crate::{Answer, ToolCall, anthropic, chat, gemini, responses};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Anthropic,
    /// OpenAI's Responses.
    Responses,
    /// OpenAI's chat completions, which many other providers speak too.
    Chat,
    Gemini,
}

impl Protocol {
    /// The protocol whose request for an answer has this path, under any prefix.
    pub fn of(path: &str) -> Option<Self> {
        let endings = [
            ("/v1/messages", Self::Anthropic),
            ("/responses", Self::Responses),
            ("/chat/completions", Self::Chat),
            (":generateContent", Self::Gemini),
            (":streamGenerateContent", Self::Gemini),
        ];
        endings.into_iter().find(|(ending, _)| path.ends_with(ending)).map(|(_, protocol)| protocol)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::Responses => "responses",
            Self::Chat => "chat",
            Self::Gemini => "gemini",
        }
    }

    /// The keys of the system prompt and of the conversation.
    fn keys(self) -> [&'static str; 2] {
        match self {
            Self::Anthropic | Self::Chat => ["system", "messages"],
            Self::Responses => ["instructions", "input"],
            Self::Gemini => ["systemInstruction", "contents"],
        }
    }
}

/// A request for a model's next turn.
#[derive(Debug)]
pub struct Question {
    pub protocol: Protocol,
    pub model: String,
    pub is_streamed: bool,
    /// The system prompt and the whole conversation, tools' results included.
    pub text: String,
    /// What was added since the model's last turn.
    pub latest: String,
    pub body: Value,
    /// Gemini streams a JSON array unless it is asked for events.
    pub(crate) wants_events: bool,
    tools: Vec<Tool>,
}

impl Question {
    /// The error says what a provider would refuse.
    pub fn read(protocol: Protocol, uri: &Uri, body: &[u8]) -> Result<Self, String> {
        let body: Value =
            serde_json::from_slice(body).map_err(|why| format!("the body is not JSON: {why}"))?;
        let [system, conversation] = protocol.keys();
        let turns = match &body[conversation] {
            Value::Null => return Err(format!("the body has no `{conversation}`")),
            Value::Array(turns) => turns.as_slice(),
            one => std::slice::from_ref(one),
        };
        let (model, is_streamed) = match protocol {
            Protocol::Gemini => {
                let action = uri.path().rsplit('/').next().and_then(|last| last.split_once(':'));
                (action.map(|(model, _)| model), uri.path().ends_with(":streamGenerateContent"))
            }
            _ => (body["model"].as_str(), body["stream"] == true),
        };
        let since = turns.iter().rposition(is_models).map_or(0, |index| index + 1);
        Ok(Self {
            protocol,
            model: model.ok_or("the body names no `model`")?.to_owned(),
            is_streamed,
            text: text_of([&body[system], &body["system_instruction"]].into_iter().chain(turns)),
            latest: text_of(&turns[since..]),
            wants_events: uri.query().is_some_and(|query| query.contains("alt=sse")),
            tools: tools::offered(&body),
            body,
        })
    }

    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.tools.iter().map(|tool| tool.name.as_str())
    }

    /// A call of the tool by which this client runs commands, if it offers one.
    pub fn shell_call(&self, command: &str) -> Option<ToolCall> {
        tools::shell_call(&self.tools, command)
    }

    /// A call of the tool with this name, if the client offers it.
    pub fn tool_call(&self, name: &str, input: Value) -> Option<ToolCall> {
        self.tools.iter().find(|tool| tool.name == name).map(|tool| tool.call(input))
    }

    /// `number` makes the ids in the answer, so no two answers of a conversation may share one.
    pub fn answer(&self, answer: &Answer, number: u64) -> Response<Bytes> {
        let write: fn(&Turn) -> Body = match self.protocol {
            Protocol::Anthropic => anthropic::write,
            Protocol::Responses => responses::write,
            Protocol::Chat => chat::write,
            Protocol::Gemini => gemini::write,
        };
        write(&Turn { question: self, answer, number }).into()
    }
}

fn is_models(turn: &Value) -> bool {
    matches!(turn["role"].as_str(), Some("assistant" | "model"))
        || turn["type"].as_str().is_some_and(|kind| kind.ends_with("_call"))
}

fn text_of<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    let mut texts = Vec::new();
    values.into_iter().for_each(|value| collect_text(value, &mut texts));
    texts.join("\n")
}

/// All four protocols nest their texts under a few keys. Ids, images and tools' schemas have others.
fn collect_text<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
    const KEYS: [&str; 8] =
        ["text", "content", "parts", "output", "functionResponse", "response", "result", "error"];
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter().for_each(|item| collect_text(item, texts)),
        Value::Object(object) => {
            KEYS.iter().filter_map(|key| object.get(*key)).for_each(|at| collect_text(at, texts));
        }
        _ => {}
    }
}
