//! What a step passes to its action.

use ghsim_server::{Finding, FindingKind};
use ghsim_workflow::{Action, Strings};
use ghsim_yaml::nearest_or;

use super::{Invocation, Log};
use crate::{
    contexts::Contexts,
    error::{Result, Trouble},
};

#[derive(Clone, Default)]
pub(crate) struct Inputs(pub Strings);

impl Inputs {
    /// Adds the action's defaults, and warns of what it deprecates.
    pub(super) fn with_defaults(
        mut self,
        action: &Action,
        contexts: &Contexts,
        log: Option<&Log>,
    ) -> Result<Self> {
        for input in &action.inputs {
            if !self.0.keys().any(|name| name.eq_ignore_ascii_case(&input.name)) {
                self.0.insert(
                    input.name.clone(),
                    contexts.evaluate(&input.default)?.unwrap_or_default(),
                );
            } else if let (Some(message), Some(log)) = (&input.deprecation_message, log) {
                log.warn(&format!(
                    "Input '{}' has been deprecated with message: {message}",
                    input.name
                ));
            }
        }
        Ok(self)
    }

    /// GitHub only warns of an input that the action lacks, so a misspelt one goes unnoticed.
    pub(super) fn check_declared(&self, declared: &[&str], uses: &str, line: usize, log: &Log) {
        let unknown: Vec<_> = self
            .0
            .keys()
            .filter(|name| !declared.iter().any(|known| known.eq_ignore_ascii_case(name)))
            .map(String::as_str)
            .collect();
        if unknown.is_empty() {
            return;
        }
        log.warn(&format!(
            "Unexpected input(s) '{}', valid inputs are ['{}']",
            unknown.join("', '"),
            declared.join("', '")
        ));
        for name in unknown {
            let cure = nearest_or(name, declared.iter().copied(), "remove it");
            let message = format!(
                "`{name}` is not an input of {uses} (line {line} of {}); {cure}",
                log.place
            );
            log.run
                .runner
                .note(Some(log.run.record.id), Finding::new(FindingKind::UnknownInput, message));
        }
    }

    /// As `INPUT_NAME`.
    pub(super) fn variables(&self) -> impl Iterator<Item = (String, String)> {
        self.0.iter().map(|(name, value)| {
            (format!("INPUT_{}", name.replace(' ', "_").to_uppercase()), value.clone())
        })
    }

    /// What a stub's command gets.
    pub(super) fn added_to(&self, invocation: &Invocation) -> Invocation {
        let mut invocation = invocation.clone();
        invocation.env.extend(self.variables());
        invocation
    }

    /// An input that is given and not empty.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim())
            .filter(|value| !value.is_empty())
    }

    pub(crate) fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).map_or(default, |value| value.eq_ignore_ascii_case("true"))
    }

    pub(crate) fn lines(&self, name: &str) -> Vec<String> {
        let lines = self.get(name).unwrap_or_default().lines().map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect()
    }

    pub(crate) fn required(&self, name: &str) -> Result<&str> {
        self.get(name)
            .ok_or_else(|| Trouble::Failed(format!("Input required and not supplied: {name}")))
    }
}
