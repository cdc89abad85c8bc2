use std::env;

use ghsim_core::actions::SecretValue;
use ghsim_server::Sim;
use ghsim_workflow::Masker;
use serde_json::Value;

use crate::Problem;

/// A shorter value would blot out ordinary words, and protects nothing.
const SHORTEST_SECRET: usize = 6;
const SHORTEST_INHERITED_SECRET: usize = 12;

/// Replaces known secrets with `***` in all that a run prints or keeps.
#[derive(Clone, Default)]
pub struct Redactor(Masker);

impl Redactor {
    /// Knows the variables of this process that are named like secrets, since a subject inherits them.
    pub fn of_environment() -> Self {
        let mut redactor = Self::default();
        for (name, value) in env::vars_os() {
            redactor.add_variable(&name.to_string_lossy(), &value.to_string_lossy());
        }
        redactor
    }

    /// Also knows a world's tokens and secrets.
    pub fn of_world(sim: &Sim) -> Self {
        let mut redactor = Self::of_environment();
        sim.secrets().iter().for_each(|(_, value)| redactor.add(value));
        for secret in sim.world().all_secrets() {
            match &secret.value {
                SecretValue::Text(text) => redactor.add(text),
                SecretValue::Env(name) => redactor.add(&env::var(name).unwrap_or_default()),
            }
        }
        redactor
    }

    pub fn add(&mut self, secret: &str) {
        if secret.len() >= SHORTEST_SECRET {
            self.0.add(secret);
        }
    }

    /// Adds the value if the name says that it is a secret.
    pub fn add_variable(&mut self, name: &str, value: &str) {
        let words =
            ["TOKEN", "KEY", "APIKEY", "SECRET", "PASSWORD", "PASSWD", "CREDENTIALS", "PAT"];
        let is_secret = name.to_uppercase().split('_').any(|word| words.contains(&word));
        if is_secret && value.len() >= SHORTEST_INHERITED_SECRET && !value.starts_with('/') {
            self.add(value);
        }
    }

    pub fn text(&self, text: &str) -> String {
        self.0.mask(text)
    }

    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(object) => object.values_mut().for_each(|item| self.json(item)),
            _ => {}
        }
    }

    /// Makes a problem fit to show: without secrets, and short.
    pub fn problem(&self, problem: &mut Problem) {
        let details = problem.details.iter_mut().map(|detail| &mut detail.text);
        let excerpt = problem.place.iter_mut().map(|place| &mut place.text);
        for text in details.chain(excerpt).chain([&mut problem.message]) {
            *text = self.text(text);
        }
        problem.shorten();
    }
}
