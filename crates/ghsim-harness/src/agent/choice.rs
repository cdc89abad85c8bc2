//! Which harness and model each `agent` step of a case gets.

use std::path::PathBuf;

use ghsim_yaml::{Diagnostic, Result};

use super::Harness;
use crate::{Config, Scenario, scenario::AgentStep};

/// What a command line says about agents and models.
#[derive(Clone, Debug, Default)]
pub struct AgentOptions {
    /// They take the place of those that the steps name.
    pub harnesses: Vec<String>,
    /// `MODEL`, or `HARNESS=MODEL`.
    pub models: Vec<String>,
    /// Whether to ignore `model:`.
    pub real_model: bool,
    /// Where to look for `ghsim.yaml`, if not in each scenario's folder.
    pub project: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Casting {
    options: AgentOptions,
    config: Config,
    /// This case's own, out of the several that the command line, a step or the project lists.
    chosen: Option<String>,
}

impl Casting {
    /// One for each case that the scenario stands for.
    pub(crate) fn all(
        scenario: &Scenario,
        options: &AgentOptions,
        config: Config,
    ) -> Result<Vec<Self>> {
        let base = Self { options: options.clone(), config, chosen: None };
        let mut several = None;
        for step in scenario.agent_steps() {
            for name in &step.agent.harness {
                Harness::named(name, &base.config).map_err(|error| error.at(&name.place))?;
            }
            let names = base.candidates(step);
            if names.is_empty() {
                let hint =
                    "add `harness: claude`, run with `--harness`, or set `harness` in ghsim.yaml";
                return Err(step.agent.error("this step names no harness").with_hint(hint));
            } else if names.len() > 1 && *several.get_or_insert_with(|| names.clone()) != names {
                return Err(step.agent.error("an earlier step lists other harnesses"));
            }
        }
        let chosen: Vec<_> = match several {
            Some(names) => names.into_iter().map(|name| Some(name.to_owned())).collect(),
            None => vec![None],
        };
        let all: Vec<_> =
            chosen.into_iter().map(|chosen| Self { chosen, ..base.clone() }).collect();
        for casting in &all {
            scenario.agent_steps().try_for_each(|step| casting.check(step))?;
        }
        Ok(all)
    }

    fn candidates<'a>(&'a self, step: &'a AgentStep) -> Vec<&'a str> {
        let names: indexmap::IndexSet<_> =
            match (&self.options.harnesses[..], &step.agent.harness[..]) {
                ([], []) => self.config.harness.iter().map(|name| name.as_str()).collect(),
                ([], names) => names.iter().map(|name| name.as_str()).collect(),
                (names, _) => names.iter().map(String::as_str).collect(),
            };
        names.into_iter().collect()
    }

    fn check(&self, step: &AgentStep) -> Result<()> {
        for (name, _) in self.options.models.iter().filter_map(|model| model.split_once('=')) {
            Harness::named(name, &self.config)?;
        }
        let harness = self.harness(step)?;
        if self.model(step, &harness).is_some() && !harness.takes_model() {
            let error = Diagnostic::new(format!("`{}` cannot be told a model", harness.name));
            return Err(
                error.with_hint(r#"give it `model_args: [--model, "{{model}}"]` in ghsim.yaml"#)
            );
        }
        Ok(())
    }

    pub(crate) fn harness(&self, step: &AgentStep) -> Result<Harness> {
        let name = match self.candidates(step)[..] {
            [only] => only,
            _ => self.chosen.as_deref().unwrap_or_default(),
        };
        Harness::named(name, &self.config)
    }

    pub(crate) fn harnesses(&self, scenario: &Scenario) -> Vec<Harness> {
        scenario.agent_steps().filter_map(|step| self.harness(step).ok()).collect()
    }

    /// The harness that the case is known by.
    pub(crate) fn lead(&self, scenario: &Scenario) -> Option<String> {
        self.chosen.clone().or_else(|| Some(self.harnesses(scenario).into_iter().next()?.name))
    }

    pub(crate) fn model<'a>(
        &'a self,
        step: &'a AgentStep,
        harness: &'a Harness,
    ) -> Option<&'a str> {
        let mut models = self.options.models.iter().rev();
        let own =
            models.clone().find_map(|model| model.strip_prefix(&harness.name)?.strip_prefix('='));
        own.or_else(|| models.find(|model| !model.contains('=')).map(String::as_str))
            .or(step.agent.model.as_deref())
            .or(harness.default_model())
    }

    pub(crate) fn is_scripted(&self, scenario: &Scenario) -> bool {
        scenario.model.is_some() && !self.options.real_model
    }

    /// The arguments of `ghsim test` that give this casting.
    pub(crate) fn flags(&self, scenario: &Scenario) -> Vec<String> {
        let has_agent = scenario.agent_steps().next().is_some();
        let harness = self.chosen.iter().chain(&self.options.harnesses).take(1);
        let harness = harness.map(|name| ["--harness", name]);
        let models = self.options.models.iter().map(|model| ["--model", model]);
        let real = (self.options.real_model && scenario.model.is_some()).then_some("--real-model");
        harness
            .chain(models)
            .flatten()
            .filter(|_| has_agent)
            .chain(real)
            .map(str::to_owned)
            .collect()
    }
}
