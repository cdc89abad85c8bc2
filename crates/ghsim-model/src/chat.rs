//! OpenAI's chat completions.

use serde_json::{Value, json};

use crate::wire::{Body, Turn, pieces};

pub(crate) fn write(turn: &Turn) -> Body {
    let (input, output) = turn.tokens();
    let usage = json!({"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output});
    let finish = if turn.answer.call.is_some() { "tool_calls" } else { "stop" };
    let envelope = |object: &str, choices: Value, usage: &Value| {
        let (id, model) = (turn.id("chatcmpl-"), &turn.question.model);
        json!({"id": id, "object": object, "created": 1, "model": model, "choices": choices, "usage": usage})
    };
    let call = |name: &str, arguments: &str| {
        let function = json!({"name": name, "arguments": arguments});
        json!({"id": turn.id("call_"), "type": "function", "function": function})
    };

    if !turn.question.is_streamed {
        let mut message =
            json!({"role": "assistant", "content": turn.answer.text, "refusal": null});
        if let Some(tool) = &turn.answer.call {
            message["tool_calls"] = json!([call(&tool.name, &tool.input.to_string())]);
        }
        let choice =
            json!({"index": 0, "message": message, "logprobs": null, "finish_reason": finish});
        return Body::Whole(envelope("chat.completion", json!([choice]), &usage));
    }

    let mut deltas = vec![json!({"role": "assistant", "content": ""})];
    let texts = turn.answer.text.iter().flat_map(|text| pieces(text));
    deltas.extend(texts.map(|piece| json!({"content": piece})));
    if let Some(tool) = &turn.answer.call {
        let mut opening = call(&tool.name, "");
        opening["index"] = 0.into();
        deltas.push(json!({"tool_calls": [opening]}));
        for piece in pieces(&tool.input.to_string()) {
            deltas.push(json!({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}));
        }
    }
    let parts = deltas.into_iter().map(|delta| (delta, None)).chain([(json!({}), Some(finish))]);
    let chunks = parts.map(|(delta, finish)| {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
        envelope("chat.completion.chunk", json!([choice]), &Value::Null)
    });
    let wants_usage = turn.question.body["stream_options"]["include_usage"] == true;
    let last = wants_usage.then(|| envelope("chat.completion.chunk", json!([]), &usage));
    Body::Chunks(chunks.chain(last).collect())
}
