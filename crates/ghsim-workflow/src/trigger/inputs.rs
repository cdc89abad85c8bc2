use serde_json::{Map, Value as Json};

use crate::error::Problems;
use crate::expression::parse_number;
use crate::tree::Tree;
use crate::{Call, CallSecrets, Error, Host, Position, Result, Strings, Template, Value, Workflow};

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

/// What `workflow_call` declares.
#[derive(Clone, Debug)]
pub struct Callable {
    pub inputs: Vec<Input>,
    /// Each name, and whether it is required.
    pub secrets: Vec<(String, bool)>,
    /// These read the `jobs` context.
    pub outputs: Vec<(String, Template<String>)>,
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

    fn given_or_default(&self, given: &Value, host: &dyn Host) -> Result<Option<Value>> {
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

impl Callable {
    pub(super) fn read(settings: &Tree) -> Self {
        let outputs = settings.entries_of("outputs").iter();
        Self {
            inputs: Input::read_all(settings),
            secrets: settings
                .entries_of("secrets")
                .iter()
                .map(|(name, secret)| (name.text().to_owned(), secret.flag("required")))
                .collect(),
            outputs: outputs
                .filter_map(|(name, output)| {
                    Some((name.text().to_owned(), Template::new(output.get("value")?)))
                })
                .collect(),
        }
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

    /// Checks the names of the inputs and secrets that a job passes to this workflow. GitHub does so
    /// before the run starts. The places in the error are in the caller's file.
    pub fn check_call(&self, call: &Call) -> Result<&Callable> {
        let callable = self.callable().ok_or_else(|| {
            Error::new("workflow is not reusable as it is missing a `on.workflow_call` trigger")
                .at(call.at)
        })?;
        let mut problems = Problems::default();
        let mut compare =
            |noun: &str, declared: Vec<(&str, bool)>, passed: Vec<(&str, Position)>| {
                for (name, _) in declared.iter().filter(|(name, required)| {
                    *required && !passed.iter().any(|(key, _)| key.eq_ignore_ascii_case(name))
                }) {
                    problems.add(
                        call.at,
                        format!("{noun} {name} is required, but not provided while calling."),
                    );
                }
                for (key, at) in passed.iter().filter(|(key, _)| {
                    !declared.iter().any(|(name, _)| key.eq_ignore_ascii_case(name))
                }) {
                    problems.add(
                        *at,
                        format!(
                            "Invalid {}, {key} is not defined in the referenced workflow.",
                            noun.to_lowercase()
                        ),
                    );
                }
            };
        let inputs = callable.inputs.iter().map(|input| (input.name.as_str(), input.required));
        compare("Input", inputs.collect(), call.with.iter().flat_map(Template::keys).collect());
        let secrets =
            callable.secrets.iter().map(|(name, required)| (name.as_str(), *required)).collect();
        match &call.secrets {
            CallSecrets::Inherit => {}
            CallSecrets::None => compare("Secret", secrets, Vec::new()),
            CallSecrets::Named(passed) => compare("Secret", secrets, passed.keys().collect()),
        }
        problems.or(callable)
    }

    /// The `inputs` context of this workflow when a job calls it. The host is the calling job's.
    pub fn call_inputs(&self, call: &Call, host: &dyn Host) -> Result<Value> {
        let callable = self.check_call(call)?;
        let given: Value = call
            .with
            .as_ref()
            .map(|with| with.evaluate(host))
            .transpose()?
            .into_iter()
            .flatten()
            .collect();
        let inputs = callable.inputs.iter().map(|input| {
            let value = match (&input.kind, input.given_or_default(&given, host)?) {
                (InputKind::Boolean, None | Some(Value::Null)) => Value::Bool(false),
                (InputKind::Number, None | Some(Value::Null)) => Value::Number(0.0),
                (InputKind::Boolean, Some(value @ Value::Bool(_)))
                | (InputKind::Number, Some(value @ Value::Number(_))) => value,
                (InputKind::Boolean | InputKind::Number, Some(value)) => {
                    let passed = call
                        .with
                        .iter()
                        .flat_map(Template::keys)
                        .find(|(key, _)| key.eq_ignore_ascii_case(&input.name));
                    return Err(Error::new(format!("Unexpected value '{value}'"))
                        .at(passed.map_or(call.at, |(_, at)| at)));
                }
                (_, value) => value.unwrap_or_default().to_string().into(),
            };
            Ok((input.name.clone(), value))
        });
        inputs.collect()
    }
}
