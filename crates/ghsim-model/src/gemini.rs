//! Gemini's `generateContent`.

use serde_json::{Value, json};

use crate::wire::{Body, Turn, pieces};

pub(crate) fn write(turn: &Turn) -> Body {
    let question = turn.question;
    let texts = turn.answer.text.iter();
    let texts =
        texts.flat_map(|text| if question.is_streamed { pieces(text) } else { vec![&text[..]] });
    let call = turn.answer.call.iter();
    let call = call.map(|call| json!({"functionCall": {"name": call.name, "args": call.input}}));
    let parts: Vec<_> = texts.map(|text| json!({"text": text})).chain(call).collect();

    let (input, output) = turn.tokens();
    let response = |parts: &[Value], is_last: bool| {
        let mut response = json!({
            "candidates": [{"content": {"role": "model", "parts": parts}, "index": 0}],
            "modelVersion": question.model,
            "responseId": turn.id(""),
        });
        if is_last {
            response["candidates"][0]["finishReason"] = "STOP".into();
            response["usageMetadata"] = json!({
                "promptTokenCount": input,
                "candidatesTokenCount": output,
                "totalTokenCount": input + output,
            });
        }
        response
    };
    if !question.is_streamed {
        return Body::Whole(response(&parts, true));
    }
    let chunks = parts.chunks(1).enumerate();
    let chunks = chunks.map(|(index, part)| response(part, index + 1 == parts.len()));
    if question.wants_events {
        Body::Events(chunks.collect())
    } else {
        Body::Whole(chunks.collect())
    }
}
