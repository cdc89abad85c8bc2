//! The secrets that a job may see.

use std::collections::BTreeMap;

use ghsim_core::actions::SecretValue;
use ghsim_workflow::{Reference, Strings};

use super::Run;
use crate::error::{Result, Trouble};

#[derive(Clone)]
pub(crate) enum Secrets {
    Repository,
    /// What the caller of a reusable workflow passed.
    Passed(Strings),
}

impl Secrets {
    /// By name, for a job whose expressions read `references`.
    pub(crate) fn of_job(
        &self,
        run: &Run,
        environment: Option<&str>,
        references: &[Reference],
    ) -> Result<BTreeMap<String, String>> {
        if run.is_untrusted() {
            return Ok(BTreeMap::new());
        }
        let (mut stored, mut secrets) = (BTreeMap::new(), BTreeMap::new());
        match self {
            Self::Repository => {
                stored = run.world.secrets_for(run.world.repo(run.repo)?, run.is_dependabots());
            }
            Self::Passed(passed) => secrets
                .extend(passed.iter().map(|(name, value)| (name.to_uppercase(), value.clone()))),
        }
        // An environment's own secrets reach a called workflow without being passed.
        let own = run.vault_of(environment);
        stored.extend(own.secrets.iter().map(|(name, secret)| (name.as_str(), secret)));
        let is_read = |name: &str| {
            references.iter().any(|found| matches!(&found.path[..], [context, key] if context == "secrets" && key.eq_ignore_ascii_case(name)))
        };
        for (name, secret) in stored {
            match &secret.value {
                SecretValue::Text(text) => drop(secrets.insert(name.into(), text.clone())),
                SecretValue::Env(variable) => match std::env::var(variable) {
                    Ok(text) => {
                        run.runner.sim.hide(name, &text);
                        secrets.insert(name.into(), text);
                    }
                    Err(_) if is_read(name) => {
                        return Err(Trouble::Unsupported(format!(
                            "the secret {name} comes from `{variable}`, which is not set"
                        )));
                    }
                    Err(_) => {}
                },
            }
        }
        run.runner
            .chains
            .lock()
            .lend(run.record.id, secrets.values().flat_map(|secret| tokens_behind(run, secret)));
        Ok(secrets)
    }
}

/// The names of the world's tokens that a secret is, or as an App's key could mint.
fn tokens_behind(run: &Run, secret: &str) -> Vec<String> {
    let identities = &run.world.identities;
    match identities.tokens.get(secret.trim()) {
        Some(token) => vec![token.name.clone()],
        None if secret.contains("PRIVATE KEY") => {
            identities.apps.values().map(|app| app.token_name()).collect()
        }
        None => Vec::new(),
    }
}
