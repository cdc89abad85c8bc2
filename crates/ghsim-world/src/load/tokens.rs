//! `tokens`.

use ghsim_core::Id;
use ghsim_core::identity::{self, Grant, Permissions};
use ghsim_yaml::{Located, Result, suggestion};
use ring::rand::{SecureRandom, SystemRandom};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use super::apps::app_named;
use crate::When;

/// The classic scopes that those of a user's own token imply, and those that grant nothing here.
const NARROW_SCOPES: &str = "admin:enterprise admin:ssh_signing_key audit_log codespace copilot \
    delete:packages public_repo read:audit_log read:discussion read:enterprise read:gpg_key read:org \
    read:packages read:project read:public_key read:repo_hook read:ssh_signing_key read:user \
    repo:invite repo:status repo_deployment security_events user:email user:follow write:gpg_key \
    write:org write:public_key write:repo_hook write:ssh_signing_key";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Token {
    /// Default: the first user, unless `app` is given.
    pub(super) user: Option<Located<String>>,
    /// Makes it an installation token of this App, such as `github-actions`. With `user`, the App
    /// acts for that user.
    app: Option<Located<String>>,
    /// Makes it a classic token.
    scopes: Option<Vec<Located<String>>>,
    /// Makes it a fine-grained token, or narrows an App's.
    permissions: Option<Permissions>,
    /// Default: all that its user or App can reach.
    repos: Option<Vec<Located<String>>>,
    /// Default: a random one.
    value: Option<Located<String>>,
    /// By real time.
    expires: Option<When>,
}

/// A secret as long as GitHub's, which starts with `prefix`, such as `ghp_`.
pub fn random_token(prefix: &str) -> String {
    const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    let mut bytes = vec![0; if prefix == "github_pat_" { 82 } else { 36 }];
    SystemRandom::new().fill(&mut bytes).expect("the system has a source of randomness");
    prefix
        .chars()
        .chain(bytes.iter().map(|byte| LETTERS[usize::from(*byte) % LETTERS.len()].into()))
        .collect()
}

impl Token {
    pub(super) fn seed(&self, seeder: &mut Seeder, name: &Located<String>) -> Result<()> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(name.error("a token's name has only letters, digits, `-` and `_`"));
        }
        let (account, grant, prefix) = self.grant(seeder, name)?;
        let secret = match &self.value {
            None => random_token(prefix),
            Some(value) if value.is_empty() || !value.chars().all(|c| c.is_ascii_graphic()) => {
                return Err(
                    value.error("a token's value has only ASCII letters, digits and punctuation")
                );
            }
            Some(value) => match seeder.tx.world.identities.tokens.get(value.as_str()) {
                Some(other) => {
                    return Err(
                        value.error(format!("the token `{}` has the same value", other.name))
                    );
                }
                None => value.value.clone(),
            },
        };
        let mut token = identity::Token::new(&name.value, account, grant);
        token.expires = self.expires.map(|when| when.seconds(seeder.tx.real_now.as_second()));
        if let (Some(slug), Some(_)) = (&self.app, &self.user) {
            token.authorized_app = Some(app_named(&seeder.tx.world, slug)?.id);
        }
        seeder.add_token(secret, token, &name.place)
    }

    fn grant(
        &self,
        seeder: &mut Seeder,
        name: &Located<String>,
    ) -> Result<(Id, Grant, &'static str)> {
        let ids = |names: &Vec<_>| {
            names.iter().map(|name| Ok(seeder.repo_named(name)?.id)).collect::<Result<Vec<_>>>()
        };
        let repos = self.repos.as_ref().map(ids).transpose()?;
        if let Some(slug) = &self.app {
            if self.scopes.is_some() {
                return Err(name.error("a token of an `app` has no `scopes`"));
            }
            let app = app_named(&seeder.tx.world, slug)?;
            let permissions = self.permissions.as_ref().unwrap_or(&app.permissions).clone();
            if let Some(user) = &self.user {
                let world = &seeder.tx.world;
                let mut reached: Vec<_> = world
                    .repos
                    .all()
                    .filter(|repo| world.installation_on(app.id, repo).is_some())
                    .map(|repo| repo.id)
                    .collect();
                reached.retain(|repo| repos.as_ref().is_none_or(|named| named.contains(repo)));
                return Ok((
                    seeder.grantee(user)?,
                    Grant::FineGrained { repos: Some(reached), permissions },
                    "ghu_",
                ));
            }
            return Ok((
                app.bot,
                Grant::Installation { app: app.id, installation: None, repos, permissions },
                "ghs_",
            ));
        }
        let user = self.user.as_ref().map_or(Ok(seeder.viewer), |login| seeder.grantee(login))?;
        match (&self.scopes, &self.permissions, repos) {
            (None, Some(permissions), repos) => Ok((
                user,
                Grant::FineGrained { repos, permissions: permissions.clone() },
                "github_pat_",
            )),
            (None, None, None) => Ok((user, Grant::every_scope(), "ghp_")),
            (Some(scopes), None, None) => {
                Ok((user, Grant::Classic { scopes: checked(scopes)? }, "ghp_"))
            }
            _ => Err(name
                .error("this token is partly classic and partly fine-grained")
                .with_hint("give `scopes`, or `permissions` with or without `repos`")),
        }
    }
}

/// Also reads `repo, workflow` as two, which is how GitHub prints scopes.
fn checked(written: &[Located<String>]) -> Result<Vec<String>> {
    let known = || identity::ALL_SCOPES.iter().copied().chain(NARROW_SCOPES.split(' '));
    let mut scopes = Vec::new();
    for list in written {
        for scope in list.split([',', ' ']).filter(|scope| !scope.is_empty()) {
            if !known().any(|known| known == scope) {
                return Err(list
                    .error(format!("unknown scope `{scope}`"))
                    .with_hint(suggestion(scope, known())));
            }
            scopes.push(scope.into());
        }
    }
    Ok(scopes)
}
