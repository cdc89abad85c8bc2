//! `workflow_call`, and what a calling job must pass.

use super::{Input, InputKind};
use crate::error::Problems;
use crate::tree::Tree;
use crate::{Call, CallSecrets, Error, Host, Position, Result, Template, Value, Workflow};

/// What `workflow_call` declares.
#[derive(Clone, Debug)]
pub struct Callable {
    pub inputs: Vec<Input>,
    /// Each name, and whether it is required.
    pub secrets: Vec<(String, bool)>,
    /// These read the `jobs` context.
    pub outputs: Vec<(String, Template<String>)>,
}

/// A name that a job passes and the called workflow lacks, or that it requires and the job lacks.
#[derive(Clone, Copy, Debug)]
pub struct Mismatch<'a> {
    pub name: &'a str,
    /// Otherwise it is an input.
    pub is_secret: bool,
    /// Whether it is the job that lacks it.
    pub is_missing: bool,
    /// In the caller's file.
    pub at: Position,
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

    pub fn mismatches<'a>(&'a self, call: &'a Call) -> Vec<Mismatch<'a>> {
        let mut found = Vec::new();
        let mut compare =
            |is_secret, declared: Vec<(&'a str, bool)>, passed: Vec<(&'a str, Position)>| {
                for &(name, required) in &declared {
                    if required && !passed.iter().any(|(key, _)| key.eq_ignore_ascii_case(name)) {
                        found.push(Mismatch { name, is_secret, is_missing: true, at: call.at });
                    }
                }
                for (name, at) in passed {
                    if !declared.iter().any(|(known, _)| known.eq_ignore_ascii_case(name)) {
                        found.push(Mismatch { name, is_secret, is_missing: false, at });
                    }
                }
            };
        let inputs = self.inputs.iter().map(|input| (input.name.as_str(), input.required));
        compare(false, inputs.collect(), call.with.iter().flat_map(Template::keys).collect());
        let secrets = self.secrets.iter().map(|(name, required)| (name.as_str(), *required));
        match &call.secrets {
            CallSecrets::Inherit => {}
            CallSecrets::None => compare(true, secrets.collect(), Vec::new()),
            CallSecrets::Named(passed) => compare(true, secrets.collect(), passed.keys().collect()),
        }
        found
    }
}

impl Workflow {
    /// Checks the names of the inputs and secrets that a job passes to this workflow. GitHub does so
    /// before the run starts. The places in the error are in the caller's file.
    pub fn check_call(&self, call: &Call) -> Result<&Callable> {
        let callable = self.callable().ok_or_else(|| {
            Error::new("workflow is not reusable as it is missing a `on.workflow_call` trigger")
                .at(call.at)
        })?;
        let mut problems = Problems::default();
        for Mismatch { name, is_secret, is_missing, at } in callable.mismatches(call) {
            let noun = if is_secret { "Secret" } else { "Input" };
            let message = if is_missing {
                format!("{noun} {name} is required, but not provided while calling.")
            } else {
                let noun = noun.to_lowercase();
                format!("Invalid {noun}, {name} is not defined in the referenced workflow.")
            };
            problems.add(at, message);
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
