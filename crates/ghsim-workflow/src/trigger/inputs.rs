//! Inputs, and what a dispatch gives them.

use serde_json::{Map, Value as Json};

use crate::expression::parse_number;
use crate::tree::Tree;
use crate::{Error, Host, Position, Result, Strings, Template, Value, Workflow};

/// An input of `workflow_dispatch` or `workflow_call`.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub at: Position,
    pub kind: InputKind,
    pub required: bool,
    pub default: Option<Template<Json>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputKind {
    String,
    Boolean,
    Number,
    Choice(Vec<String>),
    Environment,
}

/// The inputs of a dispatched run, with their defaults.
#[derive(Clone, Debug)]
pub struct DispatchInputs {
    /// The `inputs` context, where booleans are booleans.
    pub context: Value,
    /// `github.event.inputs`, where all are strings.
    pub event: Strings,
}

impl Input {
    pub(super) fn read_all(settings: &Tree) -> Vec<Self> {
        let inputs = settings.entries_of("inputs").iter().map(|(name, input)| Self {
            name: name.text().to_owned(),
            at: name.at,
            kind: match input.get("type").map(Tree::text) {
                Some("boolean") => InputKind::Boolean,
                Some("number") => InputKind::Number,
                Some("choice") => InputKind::Choice(input.strings("options")),
                Some("environment") => InputKind::Environment,
                _ => InputKind::String,
            },
            required: input.flag("required"),
            default: input.get("default").map(Template::new),
        });
        inputs.collect()
    }

    pub(super) fn given_or_default(&self, given: &Value, host: &dyn Host) -> Result<Option<Value>> {
        match (given.get(&self.name), &self.default) {
            (Some(value), _) => Ok(Some(value.clone())),
            (None, Some(default)) => Ok(Some(default.evaluate(host)?.into())),
            (None, None) => Ok(None),
        }
    }

    fn check_dispatched(&self, text: &str) -> Result<()> {
        let fault = match &self.kind {
            _ if text.is_empty() && self.required => {
                return Err(Error::new(format!("Required input '{}' not provided", self.name)));
            }
            _ if text.is_empty() => return Ok(()),
            InputKind::Boolean if !matches!(text, "true" | "false") => {
                "not in the list of allowed values"
            }
            InputKind::Choice(options) if !options.iter().any(|option| option == text) => {
                "not in the list of allowed values"
            }
            InputKind::Number if parse_number(text).is_none() => "is not a number",
            _ => return Ok(()),
        };
        Err(Error::new(format!("Provided value '{text}' for input '{}' {fault}", self.name)))
    }
}

impl Workflow {
    /// Checks the inputs of a dispatch. The error is the message of GitHub's 422.
    pub fn dispatch_inputs(&self, given: &Map<String, Json>) -> Result<DispatchInputs> {
        let declared = self
            .dispatchable()
            .ok_or_else(|| Error::new("Workflow does not have 'workflow_dispatch' trigger"))?;
        let unexpected: Vec<_> = given
            .keys()
            .filter(|name| !declared.iter().any(|input| input.name == **name))
            .collect();
        if !unexpected.is_empty() {
            return Err(Error::new(format!("Unexpected inputs provided: {unexpected:?}")));
        }
        let given: Value = given.clone().into_iter().collect();
        let (mut context, mut event) = (Vec::new(), Strings::new());
        for input in declared {
            let value = input.given_or_default(&given, &Value::Null)?.unwrap_or_default();
            if !value.is_primitive() {
                return Err(Error::new(format!("Invalid value for input '{}'", input.name)));
            }
            let text = value.to_string();
            input.check_dispatched(&text)?;
            let typed = if input.kind == InputKind::Boolean {
                Value::Bool(text == "true")
            } else {
                text.into()
            };
            event.extend(
                Some((input.name.clone(), typed.to_string())).filter(|(_, text)| !text.is_empty()),
            );
            context.push((input.name.clone(), typed));
        }
        Ok(DispatchInputs { context: context.into_iter().collect(), event })
    }
}
