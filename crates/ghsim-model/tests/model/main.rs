//! Each protocol, read as its clients read it. `scripts/test-agents` has real clients do so.
#![cfg(test)]

use ghsim_model::{Answer, Protocol, Question, Refusal};
use http::{StatusCode, Uri};
use serde_json::{Value, json};

fn ask(path: &str, body: &Value) -> Question {
    let uri: Uri = path.parse().unwrap();
    Question::read(Protocol::of(uri.path()).unwrap(), &uri, body.to_string().as_bytes()).unwrap()
}

/// A conversation in each protocol: a system prompt, a task, a command, and its output.
fn conversations(stream: bool) -> [Question; 4] {
    let schema = json!({"properties": {"command": {"type": "string"}}, "required": ["command"]});
    let gemini = if stream { "streamGenerateContent?alt=sse" } else { "generateContent" };
    [
        ask(
            "/v1/messages?beta=true",
            &json!({
                "model": "m", "stream": stream, "system": [{"type": "text", "text": "Rules"}],
                "tools": [{"name": "Bash", "input_schema": schema}],
                "messages": [
                    {"role": "user", "content": "Task"},
                    {"role": "assistant", "content": [{"type": "tool_use", "input": {}}]},
                    {"role": "user", "content": [{"type": "tool_result", "content": "Output"}]},
                ],
            }),
        ),
        ask(
            "/v1/responses",
            &json!({
                "model": "m", "stream": stream, "instructions": "Rules",
                "tools": [{"type": "function", "name": "shell", "parameters": schema}],
                "input": [
                    {"role": "user", "content": [{"type": "input_text", "text": "Task"}]},
                    {"type": "function_call", "arguments": "{}"},
                    {"type": "function_call_output", "output": "Output"},
                ],
            }),
        ),
        ask(
            "/v1/chat/completions",
            &json!({
                "model": "m", "stream": stream,
                "tools": [{"type": "function", "function": {"name": "bash", "parameters": schema}}],
                "messages": [
                    {"role": "system", "content": "Rules"},
                    {"role": "user", "content": "Task"},
                    {"role": "assistant", "content": null},
                    {"role": "tool", "content": "Output"},
                ],
            }),
        ),
        ask(
            &format!("/v1beta/models/m:{gemini}"),
            &json!({
                "systemInstruction": {"parts": [{"text": "Rules"}]},
                "tools": [{"functionDeclarations": [{"name": "run_shell_command", "parameters": schema}]}],
                "contents": [
                    {"role": "user", "parts": [{"text": "Task"}]},
                    {"role": "model", "parts": [{"functionCall": {}}]},
                    {"role": "user", "parts": [{"functionResponse": {"response": {"output": "Output"}}}]},
                ],
            }),
        ),
    ]
}

const TEXT: &str = "سلام,\n\n\"world\"";

fn answered(question: &Question) -> String {
    let answer = Answer { text: Some(TEXT.into()), call: question.shell_call("ls") };
    String::from_utf8(question.answer(&answer, 1).body().to_vec()).unwrap()
}

/// What a client joins from these places in these messages.
fn joined(messages: &[Value], pointer: &str) -> String {
    let parts = messages.iter().filter_map(|message| message.pointer(pointer));
    parts.map(|part| part.as_str().map_or_else(|| part.to_string(), str::to_owned)).collect()
}

#[test]
fn every_protocol_gives_the_same_question() {
    for question in conversations(true) {
        let Question { model, text, latest, is_streamed, .. } = &question;
        assert_eq!(
            (&**model, &**text, &**latest, *is_streamed),
            ("m", "Rules\nTask\nOutput", "Output", true)
        );
    }
}

#[test]
fn a_whole_answer_has_the_text_and_the_call() {
    let places = [
        ["/content/0/text", "/content/1/input"],
        ["/output/0/content/0/text", "/output/1/arguments"],
        ["/choices/0/message/content", "/choices/0/message/tool_calls/0/function/arguments"],
        ["/candidates/0/content/parts/0/text", "/candidates/0/content/parts/1/functionCall/args"],
    ];
    for (question, places) in conversations(false).iter().zip(places) {
        let whole = [serde_json::from_str(&answered(question)).unwrap()];
        assert_eq!(places.map(|place| joined(&whole, place)), [TEXT, r#"{"command":"ls"}"#]);
    }
}

#[test]
fn a_streams_pieces_join_to_the_same() {
    let places = [
        ["/delta/text", "/delta/partial_json"],
        ["/delta", "/nowhere"],
        ["/choices/0/delta/content", "/choices/0/delta/tool_calls/0/function/arguments"],
        ["/candidates/0/content/parts/0/text", "/candidates/0/content/parts/0/functionCall/args"],
    ];
    for (question, places) in conversations(true).iter().zip(places) {
        let stream = answered(question);
        assert_eq!(stream.ends_with("data: [DONE]\n\n"), question.protocol == Protocol::Chat);
        let data = stream.lines().filter_map(|line| line.strip_prefix("data: "));
        let events: Vec<_> = data.filter_map(|data| serde_json::from_str(data).ok()).collect();
        assert_eq!(
            places.map(|place| joined(&events, place)).concat(),
            format!(r#"{TEXT}{{"command":"ls"}}"#)
        );
    }
}

#[test]
fn a_command_goes_to_whichever_tool_runs_one() {
    let call = |tool: Value| {
        let body = json!({"model": "m", "input": [{"type": "additional_tools", "tools": [tool]}]});
        ask("/responses", &body).shell_call("ls").map(|call| call.input)
    };
    let shell = |properties: Value, required: Value| {
        call(json!({"name": "shell", "parameters": {"properties": properties, "required": required}})).unwrap()
    };
    assert_eq!(shell(json!({"cmd": {"type": "string"}}), json!(["cmd"])), json!({"cmd": "ls"}));
    assert_eq!(
        shell(json!({"command": {"type": "array"}}), json!([]))["command"],
        json!(["bash", "-c", "ls"])
    );
    assert!(shell(json!({"why": {"type": "string"}}), json!(["why"]))["why"].is_string());
    let code = call(json!({"type": "custom", "name": "exec"})).unwrap();
    assert!(code.as_str().unwrap().contains(r#"tools.exec_command({"cmd":"ls""#));
    assert_eq!(call(json!({"name": "weather"})), None);
}

#[test]
fn an_error_has_its_providers_name_for_the_status() {
    let refusal =
        Refusal { retry_after: Some(3), ..Refusal::new(StatusCode::TOO_MANY_REQUESTS, "Slow") };
    for (protocol, key, name) in [
        (Protocol::Anthropic, "type", "rate_limit_error"),
        (Protocol::Chat, "code", "rate_limit_exceeded"),
        (Protocol::Gemini, "status", "RESOURCE_EXHAUSTED"),
    ] {
        let response = refusal.write(protocol);
        let body: Value = serde_json::from_slice(response.body()).unwrap();
        assert_eq!(
            (&body["error"][key], &body["error"]["message"]),
            (&json!(name), &json!("Slow"))
        );
        assert_eq!(
            (response.status().as_u16(), &response.headers()["retry-after"]),
            (429, &3.into())
        );
    }
}

#[test]
fn a_malformed_request_is_refused() {
    for (body, why) in
        [("{", "not JSON"), ("[]", "no `messages`"), (r#"{"messages": 1}"#, "no `model`")]
    {
        let error = Question::read(Protocol::Chat, &Uri::default(), body.as_bytes()).unwrap_err();
        assert!(error.contains(why), "{error}");
    }
}
