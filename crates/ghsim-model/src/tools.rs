//! The tools that a request offers. They differ by client, and in one client by model.

use serde_json::{Map, Value, json};

const SHELLS: [&str; 7] = [
    "bash",
    "exec_command",
    "run_shell_command",
    "shell",
    "shell_command",
    "execute_bash",
    "run_command",
];

/// Some clients return from a command that still runs, and a script would go on too early.
const WAITS: [(&str, u64); 2] = [("yield_time_ms", WAIT_MS), ("initial_wait", WAIT_MS / 1000)];
const WAIT_MS: u64 = 600_000;

#[derive(Debug)]
pub(crate) struct Tool {
    pub(crate) name: String,
    namespace: Option<String>,
    /// It takes text, and no JSON.
    is_custom: bool,
    schema: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolCall {
    pub name: String,
    pub input: Value,
    pub(crate) namespace: Option<String>,
    pub(crate) is_custom: bool,
}

impl Tool {
    pub(crate) fn call(&self, input: Value) -> ToolCall {
        let (name, namespace) = (self.name.clone(), self.namespace.clone());
        ToolCall { name, input, namespace, is_custom: self.is_custom }
    }

    fn shell_input(&self, command: &str) -> Value {
        let properties = &self.schema["properties"];
        let required = self.schema["required"].as_array().into_iter().flatten();
        let texts =
            required.filter_map(Value::as_str).filter(|key| properties[key]["type"] == "string");
        let mut input: Map<_, _> =
            texts.map(|key| (key.to_owned(), "A scripted command".into())).collect();
        let waits = WAITS.into_iter().filter(|(key, _)| properties.get(key).is_some());
        input.extend(waits.map(|(key, time)| (key.to_owned(), time.into())));

        let key = if properties.get("cmd").is_some() { "cmd" } else { "command" };
        let is_list = properties[key]["type"] == "array";
        input.insert(
            key.into(),
            if is_list { json!(["bash", "-c", command]) } else { command.into() },
        );
        input.into()
    }
}

pub(crate) fn offered(body: &Value) -> Vec<Tool> {
    let mut tools = Vec::new();
    // Codex sends the tools of its newer models as an item of the conversation.
    for holder in body["input"].as_array().into_iter().flatten().chain([body]) {
        collect(&holder["tools"], None, &mut tools);
    }
    tools
}

fn collect(list: &Value, namespace: Option<&str>, tools: &mut Vec<Tool>) {
    for entry in list.as_array().into_iter().flatten() {
        let entry = entry.get("function").unwrap_or(entry);
        let declared = entry.get("functionDeclarations").or(entry.get("function_declarations"));
        if let Some(group) = declared.or(entry.get("tools")) {
            collect(group, entry["name"].as_str(), tools);
        } else if let Some(name) = entry["name"].as_str() {
            let schemas = ["input_schema", "parameters", "parametersJsonSchema"];
            tools.push(Tool {
                name: name.to_owned(),
                namespace: namespace.map(str::to_owned),
                is_custom: entry["type"] == "custom",
                schema: schemas.iter().find_map(|key| entry.get(key)).cloned().unwrap_or_default(),
            });
        }
    }
}

pub(crate) fn shell_call(tools: &[Tool], command: &str) -> Option<ToolCall> {
    let named = |name: &str| tools.iter().find(|tool| tool.name.eq_ignore_ascii_case(name));
    if let Some(shell) = SHELLS.into_iter().find_map(named) {
        return Some(shell.call(shell.shell_input(command)));
    }
    // Codex's code mode, in which tools are called from JavaScript.
    let exec = named("exec").filter(|tool| tool.is_custom)?;
    let wait = json!({"yield_time_ms": WAIT_MS});
    let input = json!({"cmd": command, "yield_time_ms": WAIT_MS});
    Some(exec.call(format!("// @exec: {wait}\ntext(await tools.exec_command({input}));").into()))
}
