//! OpenAI's Responses.

use serde_json::{Value, json};

use crate::ToolCall;
use crate::wire::{Body, Turn, pieces};

pub(crate) fn write(turn: &Turn) -> Body {
    let text = turn.answer.text.iter().map(|text| message(turn, text));
    let items: Vec<_> = text.chain(turn.answer.call.iter().map(|tool| call(turn, tool))).collect();
    let response = |status: &str, output: &[Value], usage: Value| {
        json!({
            "id": turn.id("resp_"),
            "object": "response",
            "created_at": 1,
            "status": status,
            "error": null,
            "incomplete_details": null,
            "model": turn.question.model,
            "output": output,
            "usage": usage,
        })
    };
    let (input, output) = turn.tokens();
    let usage = json!({
        "input_tokens": input,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": input + output,
    });
    let whole = response("completed", &items, usage);
    if !turn.question.is_streamed {
        return Body::Whole(whole);
    }
    let begun = response("in_progress", &[], Value::Null);
    let mut events = vec![json!({"type": "response.created", "response": begun})];
    events.extend(items.iter().enumerate().flat_map(|(index, item)| stream(index, item)));
    events.push(json!({"type": "response.completed", "response": whole}));
    for (number, event) in events.iter_mut().enumerate() {
        event["sequence_number"] = number.into();
    }
    Body::Events(events)
}

fn part(text: &str) -> Value {
    json!({"type": "output_text", "text": text, "annotations": []})
}

fn message(turn: &Turn, text: &str) -> Value {
    let id = turn.id("msg_");
    json!({"type": "message", "id": id, "status": "completed", "role": "assistant", "content": [part(text)]})
}

fn call(turn: &Turn, tool: &ToolCall) -> Value {
    let (kind, prefix, key) = match tool.is_custom {
        true => ("custom_tool_call", "ctc_", "input"),
        false => ("function_call", "fc_", "arguments"),
    };
    let mut item = json!({
        "type": kind,
        "id": turn.id(prefix),
        "call_id": turn.id("call_"),
        "status": "completed",
        "name": tool.name,
        key: tool.input.as_str().map_or_else(|| tool.input.to_string(), str::to_owned),
    });
    if let Some(namespace) = &tool.namespace {
        item["namespace"] = namespace.as_str().into();
    }
    item
}

fn stream(index: usize, item: &Value) -> Vec<Value> {
    let event = |name: &str, key: &str, value: Value| {
        let mut event =
            json!({"type": format!("response.{name}"), "output_index": index, key: value});
        if key != "item" {
            event["item_id"] = item["id"].clone();
        }
        if name.starts_with("content_part") || name.starts_with("output_text") {
            event["content_index"] = 0.into();
        }
        event
    };
    let (name, key, whole) = match item["type"].as_str() {
        Some("message") => ("output_text", "text", &item["content"][0]["text"]),
        Some("function_call") => ("function_call_arguments", "arguments", &item["arguments"]),
        _ => ("custom_tool_call_input", "input", &item["input"]),
    };
    let whole = whole.as_str().unwrap_or_default();
    let deltas = pieces(whole).into_iter();
    let mut events: Vec<_> =
        deltas.map(|piece| event(&format!("{name}.delta"), "delta", piece.into())).collect();
    events.push(event(&format!("{name}.done"), key, whole.into()));

    let mut empty = item.clone();
    empty["status"] = "in_progress".into();
    if key == "text" {
        empty["content"] = json!([]);
        events.insert(0, event("content_part.added", "part", part("")));
        events.push(event("content_part.done", "part", part(whole)));
    } else {
        empty[key] = "".into();
    }
    events.insert(0, event("output_item.added", "item", empty));
    events.push(event("output_item.done", "item", item.clone()));
    events
}
