//! Where secrets and variables are kept, who may touch them, and which of them a job sees.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Secret, Variable};
use crate::{
    Error, ErrorKind, Id, Result, Table, Tx, World,
    identity::{Grant, Level, Permission, Role},
    repos::Repo,
};

/// Both tables go by name, in upper case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Vault {
    pub secrets: Table<String, Secret>,
    pub variables: Table<String, Variable>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OrgVaults {
    actions: Vault,
    dependabot: Vault,
}

/// Whose vault is meant.
#[derive(Clone, Copy, Debug)]
pub enum Holder {
    Repo(Id),
    Environment {
        repo: Id,
        id: Id,
    },
    Org(Id),
    /// The runs that Dependabot sets off get these secrets, and none of the others.
    RepoDependabot(Id),
    OrgDependabot(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Secrets,
    Variables,
}

/// Which of an organization's repositories get a secret or a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sharing {
    All,
    Private,
    Selected(BTreeSet<Id>),
}

impl Sharing {
    pub fn visibility(&self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Private => "private",
            Self::Selected(_) => "selected",
        }
    }
}

/// What belongs to no organization has no sharing, and reaches its own repository.
pub fn reaches(sharing: &Option<Sharing>, repo: &Repo) -> bool {
    match sharing {
        None | Some(Sharing::All) => true,
        Some(Sharing::Private) => repo.settings.private,
        Some(Sharing::Selected(repos)) => repos.contains(&repo.id),
    }
}

impl Holder {
    /// A number that no other holder has.
    pub fn key_id(self) -> Id {
        const DEPENDABOT: Id = 1 << 48;
        match self {
            Self::Repo(id) | Self::Org(id) | Self::Environment { id, .. } => id,
            Self::RepoDependabot(id) | Self::OrgDependabot(id) => id + DEPENDABOT,
        }
    }

    pub fn org(self) -> Option<Id> {
        matches!(self, Self::Org(_) | Self::OrgDependabot(_)).then(|| self.place())
    }

    /// The repository or the organization, whose events those of the vault are.
    pub(super) fn place(self) -> Id {
        let (Self::Repo(id)
        | Self::Environment { repo: id, .. }
        | Self::Org(id)
        | Self::RepoDependabot(id)
        | Self::OrgDependabot(id)) = self;
        id
    }

    fn permission(self, shelf: Shelf) -> Permission {
        match (self, shelf) {
            (Self::Repo(_), Shelf::Secrets) => Permission::Secrets,
            (Self::Repo(_), Shelf::Variables) => Permission::ActionsVariables,
            (Self::Environment { .. }, _) => Permission::Environments,
            (Self::Org(_), Shelf::Secrets) => Permission::OrganizationSecrets,
            (Self::Org(_), Shelf::Variables) => Permission::OrganizationActionsVariables,
            (Self::RepoDependabot(_), _) => Permission::DependabotSecrets,
            (Self::OrgDependabot(_), _) => Permission::OrganizationDependabotSecrets,
        }
    }
}

impl World {
    pub fn vault(&self, holder: Holder) -> Result<&Vault> {
        Ok(match holder {
            Holder::Repo(repo) => &self.repo(repo)?.actions.vault,
            Holder::Environment { repo, id } => &self.repo(repo)?.environment(id)?.vault,
            Holder::Org(org) => &self.account(org).vaults.actions,
            Holder::RepoDependabot(repo) => &self.repo(repo)?.actions.dependabot_vault,
            Holder::OrgDependabot(org) => &self.account(org).vaults.dependabot,
        })
    }

    pub fn all_secrets(&self) -> impl Iterator<Item = &Secret> {
        let of_repos = self.repos.all().map(|repo| &repo.actions).flat_map(|actions| {
            let environments = actions.environments.values().map(|it| &it.vault);
            environments.chain([&actions.vault, &actions.dependabot_vault])
        });
        let orgs = self.identities.accounts.values().map(|account| &account.vaults);
        let of_orgs = orgs.flat_map(|vaults| [&vaults.actions, &vaults.dependabot]);
        of_repos.chain(of_orgs).flat_map(|vault| vault.secrets.values())
    }

    /// What a run gets. The repository's secrets replace its organization's.
    pub fn secrets_for<'w>(
        &'w self,
        repo: &'w Repo,
        is_dependabot: bool,
    ) -> BTreeMap<&'w str, &'w Secret> {
        let org = &self.account(repo.owner).vaults;
        let vaults = match is_dependabot {
            true => [&org.dependabot, &repo.actions.dependabot_vault],
            false => [&org.actions, &repo.actions.vault],
        };
        let secrets = vaults.into_iter().flat_map(|vault| vault.secrets.iter());
        let shared = secrets.filter(|(_, secret)| reaches(&secret.sharing, repo));
        shared.map(|(name, secret)| (name.as_str(), secret)).collect()
    }

    /// The `vars` context outside any environment.
    pub fn variables_for<'w>(&'w self, repo: &'w Repo) -> BTreeMap<&'w str, &'w str> {
        let vaults = [&self.account(repo.owner).vaults.actions, &repo.actions.vault];
        let variables = vaults.into_iter().flat_map(|vault| vault.variables.iter());
        let shared = variables.filter(|(_, variable)| reaches(&variable.sharing, repo));
        shared.map(|(name, variable)| (name.as_str(), variable.value.as_str())).collect()
    }
}

impl Tx {
    /// The vault, if the actor may list it. Even in a public repository that takes a collaborator.
    pub fn readable_vault(&self, holder: Holder, shelf: Shelf) -> Result<&Vault> {
        match holder.org() {
            Some(org) => self.require_org_vault(org, holder, shelf, Level::Read)?,
            None if self.has_role(self.visible_repo(holder.place())?, Role::Write) => {}
            None => return Err(no_role(Level::Read)),
        }
        self.world.vault(holder)
    }

    pub(super) fn require_vault_write(&self, holder: Holder, shelf: Shelf) -> Result<()> {
        if let Some(org) = holder.org() {
            return self.require_org_vault(org, holder, shelf, Level::Write);
        }
        self.require_write(holder.place(), holder.permission(shelf), Role::Write).map_err(|error| {
            if error.kind == ErrorKind::Concealed { no_role(Level::Write) } else { error }
        })
    }

    pub(super) fn vault_mut(&mut self, holder: Holder) -> Result<&mut Vault> {
        Ok(match holder {
            Holder::Repo(repo) => &mut self.repo_mut(repo)?.actions.vault,
            Holder::Environment { repo, id } => &mut self.environment_mut(repo, id)?.vault,
            Holder::Org(org) => &mut self.org_vaults_mut(org)?.actions,
            Holder::RepoDependabot(repo) => &mut self.repo_mut(repo)?.actions.dependabot_vault,
            Holder::OrgDependabot(org) => &mut self.org_vaults_mut(org)?.dependabot,
        })
    }

    fn org_vaults_mut(&mut self, org: Id) -> Result<&mut OrgVaults> {
        Ok(&mut self.world.identities.accounts.get_mut(&org).ok_or_else(Error::not_found)?.vaults)
    }

    /// An organization can share with its own repositories only.
    pub(super) fn check_sharing(&self, holder: Holder, sharing: &Option<Sharing>) -> Result<()> {
        let Some(Sharing::Selected(repos)) = sharing else { return Ok(()) };
        let is_own = |id: &Id| self.world.repo(*id).is_ok_and(|it| Some(it.owner) == holder.org());
        match repos.iter().find(|id| !is_own(id)) {
            None => Ok(()),
            Some(id) => Err(Error::invalid(format!(
                "The repository {id} does not belong to this organization."
            ))),
        }
    }

    fn require_org_vault(&self, org: Id, holder: Holder, shelf: Shelf, level: Level) -> Result<()> {
        let holds = self.token_holds(holder.permission(shelf), level, &["admin:org"]);
        if holds && self.administers(org) {
            return Ok(());
        }
        if !holds && !matches!(*self.actor.grant, Grant::Classic { .. }) {
            return Err(self.token_refusal());
        }
        let noun = if shelf == Shelf::Secrets { "secrets" } else { "variables" };
        let message =
            format!("You must be an org admin or have the actions {noun} fine-grained permission.");
        Err(Error::new(ErrorKind::Denied, message))
    }
}

fn no_role(level: Level) -> Error {
    let level = <&str>::from(level);
    let message = format!(
        "You must have repository {level} permissions or have the repository secrets fine-grained permission."
    );
    Error::new(ErrorKind::Denied, message)
}
