use super::{Client, Value, json};

impl Client {
    /// The payload of a mutation that must succeed.
    #[track_caller]
    pub(crate) fn mutate(&self, name: &str, input: Value, fields: &str) -> Value {
        self.data(&mutation(name, fields), json!({"input": input}))[name].take()
    }

    /// The error of a mutation that must fail, as `TYPE: message`.
    #[track_caller]
    pub(crate) fn refusal(&self, name: &str, input: Value) -> String {
        let answer =
            self.graphql(&mutation(name, "clientMutationId"), json!({"input": input})).ok();
        let text =
            |key: &str| answer["errors"][0][key].as_str().unwrap_or_else(|| panic!("{answer}"));
        format!("{}: {}", text("type"), text("message"))
    }
}

fn mutation(name: &str, fields: &str) -> String {
    let input = name[..1].to_uppercase() + &name[1..];
    format!("mutation($input: {input}Input!) {{{name}(input: $input) {{{fields}}}}}")
}
