//! `apps`.

use base64::{Engine, prelude::BASE64_STANDARD};
use ghsim_core::hooks::HookOwner;
use ghsim_core::identity::{self, NewApp, Permissions};
use ghsim_core::{Id, World};
use ghsim_yaml::{Located, Result, Short, nearest_or, suggestion};
use indexmap::IndexMap;
use ring::signature::RsaKeyPair;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use super::webhooks::Webhook;
use crate::Text;
use crate::blame::Blame;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct App {
    /// Default: the viewer's user.
    owner: Option<Located<String>>,
    /// The most that its tokens may do, such as `{issues: write}`.
    permissions: Permissions,
    /// Accounts, or single repositories as `owner/name`.
    installed: Vec<Located<String>>,
    /// An RSA key in PEM, against which the App's JWTs are checked. Only its public half is kept.
    private_key: Option<Located<Text>>,
    /// It hears of the repositories that the App is installed on.
    webhook: Option<Short<Webhook>>,
}

impl App {
    pub(super) fn seed(&self, seeder: &mut Seeder, slug: &Located<String>) -> Result<()> {
        seeder.act_at_dawn();
        let new = NewApp {
            slug: slug.value.clone(),
            owner: self.owner.as_ref().map_or(Ok(seeder.viewer), |login| seeder.owner(login))?,
            permissions: self.permissions.clone(),
            public_key: self.private_key.as_ref().map(public_key).transpose()?,
        };
        let app = seeder.tx.create_app(new).at(&slug.place)?;
        for (account, repos) in self.installations(seeder)? {
            seeder.tx.install_app(app, account, repos);
        }
        self.webhook.iter().try_for_each(|hook| hook.seed(seeder, HookOwner::App(app)))
    }

    /// By account, the repositories, or `None` for all.
    fn installations(&self, seeder: &Seeder) -> Result<IndexMap<Id, Option<Vec<Id>>>> {
        let (mut found, world) = (IndexMap::new(), &seeder.tx.world);
        for target in &self.installed {
            if target.contains('/') {
                let repo = seeder.repo_named(target)?;
                if let Some(repos) = found.entry(repo.owner).or_insert(Some(Vec::new())) {
                    repos.push(repo.id);
                }
            } else if let Some(account) = world.account_named(target) {
                found.insert(account.id, None);
            } else {
                let owners = world.repos.all().map(|repo| world.account(repo.owner).login.as_str());
                let hint = suggestion(target, owners.collect::<indexmap::IndexSet<_>>());
                return Err(target
                    .error(format!("unknown user or organization `{target}`"))
                    .with_hint(hint));
            }
        }
        Ok(found)
    }
}

pub(super) fn app_named<'a>(world: &'a World, slug: &Located<String>) -> Result<&'a identity::App> {
    world.app_named(slug.trim_end_matches("[bot]")).ok_or_else(|| {
        let known = world.identities.apps.values().map(|app| app.slug.as_str());
        let hint = nearest_or(slug, known, "declare it under `apps`");
        slug.error(format!("unknown app `{slug}`")).with_hint(hint)
    })
}

fn public_key(pem: &Located<Text>) -> Result<Vec<u8>> {
    // A key that came through an environment file has `\n` for its line ends.
    let text = pem.replace("\\n", "\n");
    let body: String = text.split("-----").nth(2).unwrap_or_default().split_whitespace().collect();
    let der = BASE64_STANDARD.decode(body).unwrap_or_default();
    let pair =
        RsaKeyPair::from_der(&der).or_else(|_| RsaKeyPair::from_pkcs8(&der)).map_err(|_| {
            let error = pem
                .error("this is not an unencrypted RSA private key of 2048 to 4096 bits, in PEM");
            error.with_hint(
                "make one with `openssl genrsa -out key.pem 2048`, and write `{from: key.pem}`",
            )
        })?;
    Ok(pair.public().as_ref().to_vec())
}
