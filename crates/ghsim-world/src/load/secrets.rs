//! `secrets` and `variables`.

use ghsim_core::Id;
use ghsim_core::actions::{Holder, SecretValue, Sharing};
use ghsim_yaml::{FilePath, Located, Place, Result, Short, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Named, Seeder};
use crate::blame::Blame;
use crate::lookup::credential;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Secret {
    /// The secret itself.
    value: Option<String>,
    /// The value of this user's or token's credential.
    token: Option<Located<String>>,
    /// A variable of ghsim's own environment. Its value is never saved; unset, it blocks.
    env: Option<String>,
    /// A file that holds the value, such as an App's key.
    from: Option<FilePath>,
    /// Whose runs get it. Default: `actions`.
    #[serde(default)]
    app: Vec<App>,
    /// In an organization, which repositories get it. Default: `all`.
    visibility: Option<Visibility>,
    /// In an organization, the only repositories that get it.
    repos: Option<Vec<Located<String>>>,
}

impl Shorthand for Secret {
    const KEY: &str = "value";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct OrgVariable {
    value: String,
    /// Which repositories get it. Default: `all`.
    visibility: Option<Visibility>,
    /// The only repositories that get it.
    repos: Option<Vec<Located<String>>>,
}

impl Shorthand for OrgVariable {
    const KEY: &str = "value";
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SecretApp")]
enum App {
    Actions,
    Dependabot,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Visibility {
    All,
    Private,
    Selected,
}

impl Seeder {
    pub(super) fn fill_vault(
        &mut self,
        holder: Holder,
        secrets: &Named<Short<Secret>>,
        variables: &Named<String>,
    ) -> Result<()> {
        self.fill_secrets(holder, secrets)?;
        for (name, value) in variables {
            self.tx.set_variable(holder, name, value.clone(), None).at(&name.place)?;
        }
        Ok(())
    }

    pub(super) fn fill_org_vault(
        &mut self,
        org: Id,
        secrets: &Named<Short<Secret>>,
        variables: &Named<Short<OrgVariable>>,
    ) -> Result<()> {
        let holder = Holder::Org(org);
        self.fill_secrets(holder, secrets)?;
        for (name, variable) in variables {
            let OrgVariable { value, visibility, repos } = &variable.value;
            let sharing = self.sharing(holder, *visibility, repos.as_deref(), &variable.place)?;
            self.tx.set_variable(holder, name, value.clone(), sharing).at(&name.place)?;
        }
        Ok(())
    }

    fn fill_secrets(&mut self, holder: Holder, secrets: &Named<Short<Secret>>) -> Result<()> {
        for (name, secret) in secrets {
            let sharing =
                self.sharing(holder, secret.visibility, secret.repos.as_deref(), &secret.place)?;
            let apps: &[App] = if secret.app.is_empty() { &[App::Actions] } else { &secret.app };
            for app in apps {
                let holder = match (app, holder) {
                    (App::Actions, _) => holder,
                    (App::Dependabot, Holder::Repo(repo)) => Holder::RepoDependabot(repo),
                    (App::Dependabot, Holder::Org(org)) => Holder::OrgDependabot(org),
                    (App::Dependabot, _) => {
                        let error = secret.error("an environment has no secrets for Dependabot");
                        return Err(error.with_hint("move it to the repository's `secrets`"));
                    }
                };
                let value = self.secret(secret)?;
                self.tx.set_secret(holder, name, value, sharing.clone()).at(&name.place)?;
            }
        }
        Ok(())
    }

    fn sharing(
        &self,
        holder: Holder,
        visibility: Option<Visibility>,
        repos: Option<&[Located<String>]>,
        place: &Place,
    ) -> Result<Option<Sharing>> {
        let Some(org) = holder.org() else {
            let error = place.error("only an organization's secret has `visibility` or `repos`");
            let error = error.with_hint("move it to `orgs.NAME.secrets`");
            return if visibility.is_none() && repos.is_none() { Ok(None) } else { Err(error) };
        };
        let id_of = |repo: &Located<String>| self.repo_of(org, repo);
        Ok(Some(match (visibility, repos) {
            (None | Some(Visibility::All), None) => Sharing::All,
            (Some(Visibility::Private), None) => Sharing::Private,
            (None | Some(Visibility::Selected), repos) => Sharing::Selected(
                repos.unwrap_or_default().iter().map(id_of).collect::<Result<_>>()?,
            ),
            (Some(_), Some(_)) => {
                let error = place.error("`repos` goes only with `visibility: selected`");
                return Err(error.with_hint("remove `visibility`"));
            }
        }))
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
