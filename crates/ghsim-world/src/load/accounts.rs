//! `users` and `orgs`.

use ghsim_core::Id;
use ghsim_core::hooks::HookOwner;
use ghsim_core::identity::{AccountKind, OrgRole, Profile, Role};
use ghsim_yaml::{Located, Node, Result, Short, Shorthand, deserialize_with};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::rulesets::Ruleset;
use super::secrets::{OrgVariable, Secret};
use super::webhooks::Webhook;
use super::{Named, Seeder, WorldFile};
use crate::When;
use crate::blame::Blame;

const DEFAULT_USER: &str = "octocat";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct User {
    /// The full name.
    name: Option<String>,
    email: Option<String>,
    bio: Option<String>,
    company: Option<String>,
    location: Option<String>,
    /// Default: 2020-01-01.
    created: Option<Located<When>>,
}

impl Shorthand for User {
    const KEY: &str = "name";
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Org {
    /// The name that its profile shows.
    name: Option<String>,
    description: Option<String>,
    /// With none, the viewer's user is the admin.
    #[serde(deserialize_with = "named_or_listed")]
    #[schemars(with = "NamedOrListed<Option<OrgRole>>")]
    members: Named<Option<OrgRole>>,
    /// The members whom outsiders may know of.
    public_members: Vec<Located<String>>,
    /// By name.
    teams: Named<Short<Team>>,
    /// By name, for the workflows of its repositories.
    secrets: Named<Short<Secret>>,
    /// By name, for the workflows of its repositories.
    variables: Named<Short<OrgVariable>>,
    /// They apply to all its repositories, unless `conditions` has a `repository_name`.
    rulesets: Vec<Ruleset>,
    /// They hear of all its repositories.
    webhooks: Vec<Short<Webhook>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Team {
    /// Their logins.
    members: Vec<Located<String>>,
    /// The team's role in each repository.
    repos: Named<Role>,
}

impl Shorthand for Team {
    const KEY: &str = "members";
}

/// The schema of what [`named_or_listed`] reads.
pub(super) type NamedOrListed<T> = ghsim_yaml::OrMap<Vec<String>, Named<T>>;

/// Reads `[alice, bob]` as `{alice: null, bob: null}`.
pub(super) fn named_or_listed<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> std::result::Result<Named<T>, D::Error> {
    deserialize_with(deserializer, |node| match node.as_map() {
        Some(_) => node.to(),
        None => node
            .items()
            .iter()
            .map(|name| Ok((name.to()?, Node::null(&name.place).to()?)))
            .collect(),
    })
}

/// Returns the viewer's name.
pub(super) fn seed_users(seeder: &mut Seeder, file: &WorldFile) -> Result<Located<String>> {
    for (login, user) in &file.users {
        let User { name, email, bio, company, location, created } = &user.value;
        let mut profile = Profile::default();
        [profile.name, profile.email, profile.bio, profile.company, profile.location] =
            [name, email, bio, company, location].map(Clone::clone);
        seeder.tx.now = seeder.past(created)?.unwrap_or(seeder.dawn);
        seeder.add_user(login, profile)?;
        seeder.declared.push(login.value.clone());
    }
    let first = file.users.keys().next().cloned().unwrap_or_else(|| DEFAULT_USER.to_owned().into());
    let viewer = file.viewer.clone().unwrap_or_else(|| first.clone());
    let user = match file.tokens.get(viewer.as_str()) {
        Some(token) => token.user.as_ref().unwrap_or(&first),
        // Whether this names anyone is checked when all are known.
        None if file.users.is_empty() || seeder.tx.world.account_named(&viewer).is_some() => {
            &viewer
        }
        None => &first,
    };
    seeder.viewer = seeder.grantee(user)?;
    Ok(viewer)
}

impl Org {
    pub(super) fn seed(&self, seeder: &mut Seeder, login: &Located<String>) -> Result<Id> {
        seeder.act_at_dawn();
        let profile = Profile {
            name: self.name.clone(),
            bio: self.description.clone(),
            ..Profile::default()
        };
        let org = match seeder.tx.world.account_named(login) {
            // GitHub's own organization exists in every world.
            Some(known) if known.kind == AccountKind::Organization && known.members.is_empty() => {
                known.id
            }
            _ => seeder
                .tx
                .create_account(login, AccountKind::Organization, profile)
                .at(&login.place)?,
        };
        if self.members.is_empty() {
            seeder.tx.add_member(org, seeder.viewer, OrgRole::Admin).at(&login.place)?;
        }
        for (member, role) in &self.members {
            let user = seeder.grantee(member)?;
            seeder.tx.add_member(org, user, role.unwrap_or(OrgRole::Member)).at(&member.place)?;
        }
        for (name, team) in &self.teams {
            let members =
                team.members.iter().map(|member| seeder.grantee(member)).collect::<Result<_>>()?;
            seeder.tx.create_team(org, name, members).at(&name.place)?;
        }
        Ok(org)
    }

    /// What needs the repositories.
    pub(super) fn finish(&self, seeder: &mut Seeder, login: &Located<String>) -> Result<()> {
        let org = seeder.owner(login)?;
        seeder.act_at_dawn();
        for (name, team) in &self.teams {
            let id = seeder.team(org, name)?;
            for (repo, role) in &team.repos {
                let repo = seeder.repo_of(org, repo)?;
                seeder.tx.grant_team(id, repo, *role).at(&name.place)?;
            }
        }
        seeder.fill_org_vault(org, &self.secrets, &self.variables)?;
        for login in &self.public_members {
            let user = seeder.grantee(login)?;
            if !seeder.tx.world.account(org).members.contains_key(&user) {
                return Err(login
                    .error(format!("`{login}` is not a member"))
                    .with_hint("add them to `members` too"));
            }
            seeder.tx.world.identities.public_members.insert((org, user));
        }
        self.rulesets.iter().try_for_each(|ruleset| ruleset.seed_for_org(seeder, org))?;
        self.webhooks.iter().try_for_each(|hook| hook.seed(seeder, HookOwner::Org(org)))
    }
}

impl Seeder {
    /// By its name or slug, with or without `org/`.
    pub(super) fn team(&self, org: Id, name: &Located<String>) -> Result<Id> {
        let bare = name.rsplit('/').next().unwrap_or_default();
        let teams = || self.tx.world.identities.teams.values().filter(|team| team.org == org);
        let found =
            teams().find(|team| team.name == name.value || team.slug.eq_ignore_ascii_case(bare));
        found.map(|team| team.id).ok_or_else(|| {
            let hint = ghsim_yaml::suggestion(bare, teams().map(|team| team.slug.as_str()));
            name.error(format!("unknown team `{name}`")).with_hint(hint)
        })
    }
}
