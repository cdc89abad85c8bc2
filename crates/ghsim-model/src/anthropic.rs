//! Anthropic's Messages.

use serde_json::{Value, json};

use crate::wire::{Body, Turn, pieces};

pub(crate) fn write(turn: &Turn) -> Body {
    let text = turn.answer.text.iter().map(|text| json!({"type": "text", "text": text}));
    let call = turn.answer.call.iter().map(|call| {
        json!({"type": "tool_use", "id": turn.id("toolu_"), "name": call.name, "input": call.input})
    });
    let blocks: Vec<_> = text.chain(call).collect();
    let stop = if turn.answer.call.is_some() { "tool_use" } else { "end_turn" };
    let (input, output) = turn.tokens();
    let message = |content: &[Value], stop: Option<&str>, output: usize| {
        json!({
            "id": turn.id("msg_"),
            "type": "message",
            "role": "assistant",
            "model": turn.question.model,
            "content": content,
            "stop_reason": stop,
            "stop_sequence": null,
            "usage": {"input_tokens": input, "output_tokens": output},
        })
    };
    if !turn.question.is_streamed {
        return Body::Whole(message(&blocks, Some(stop), output));
    }
    let mut events = vec![json!({"type": "message_start", "message": message(&[], None, 0)})];
    events.extend(blocks.into_iter().enumerate().flat_map(|(index, block)| stream(index, block)));
    events.push(json!({
        "type": "message_delta",
        "delta": {"stop_reason": stop, "stop_sequence": null},
        "usage": {"output_tokens": output},
    }));
    events.push(json!({"type": "message_stop"}));
    Body::Events(events)
}

fn stream(index: usize, mut block: Value) -> Vec<Value> {
    let (whole, kind, key) = match block["text"].as_str().map(str::to_owned) {
        Some(text) => {
            block["text"] = "".into();
            (text, "text_delta", "text")
        }
        None => {
            let input = std::mem::replace(&mut block["input"], json!({}));
            (input.to_string(), "input_json_delta", "partial_json")
        }
    };
    let start = json!({"type": "content_block_start", "index": index, "content_block": block});
    let deltas = pieces(&whole).into_iter().map(|piece| {
        json!({"type": "content_block_delta", "index": index, "delta": {"type": kind, key: piece}})
    });
    let stop = json!({"type": "content_block_stop", "index": index});
    [start].into_iter().chain(deltas).chain([stop]).collect()
}
