//! `secrets`.

use ghsim_core::actions::{Holder, SecretValue};
use ghsim_yaml::{FilePath, Located, Result, Short, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Named, Seeder};
use crate::blame::Blame;
use crate::seed::credential;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Secret {
    value: Option<String>,
    /// The value of this user's or token's credential.
    token: Option<Located<String>>,
    /// A variable of ghsim's own environment. Its value is never saved; unset, it blocks.
    env: Option<String>,
    /// A file that holds the value, such as an App's key.
    from: Option<FilePath>,
}

impl Shorthand for Secret {
    const KEY: &str = "value";
}

impl Seeder {
    pub(super) fn fill_vault(
        &mut self,
        holder: Holder,
        secrets: &Named<Short<Secret>>,
        variables: &Named<String>,
    ) -> Result<()> {
        for (name, secret) in secrets {
            self.tx.set_secret(holder, name, self.secret(secret)?).at(&name.place)?;
        }
        for (name, value) in variables {
            self.tx.set_variable(holder, name, value.clone()).at(&name.place)?;
        }
        Ok(())
    }

    fn secret(&self, secret: &Short<Secret>) -> Result<SecretValue> {
        match (&secret.value.value, &secret.token, &secret.env, &secret.from) {
            (Some(value), None, None, None) => Ok(SecretValue::Text(value.clone())),
            (None, Some(name), None, None) => {
                let found =
                    credential(&self.tx.world, name).map_err(|error| error.at(&name.place))?;
                Ok(SecretValue::Text(found.0.into()))
            }
            (None, None, Some(variable), None) => Ok(SecretValue::Env(variable.clone())),
            (None, None, None, Some(file)) => file.read_text().map(SecretValue::Text),
            _ => Err(secret.error("a secret is text, or has one of `token`, `env` and `from`")),
        }
    }
}
