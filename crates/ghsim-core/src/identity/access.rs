//! A write needs two things: a token that has the permission, and an account that has the role.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{ACTIONS_APP, Grant, Level, OrgRole, Permission, Permissions};
use crate::{Error, ErrorKind, Id, Result, Tx, World, repos::Repo};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    #[serde(alias = "pull")]
    Read,
    Triage,
    #[serde(alias = "push")]
    Write,
    Maintain,
    Admin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Association {
    Owner,
    Member,
    Collaborator,
    Contributor,
    None,
}

impl Role {
    /// The nearest of `read`, `write` and `admin`, which are older than the roles between them.
    pub fn basic(self) -> Self {
        match self {
            Self::Read | Self::Triage => Self::Read,
            Self::Write | Self::Maintain => Self::Write,
            Self::Admin => Self::Admin,
        }
    }
}

impl World {
    /// The role that an account was given. An outsider has none, even where anyone may read.
    pub fn role(&self, account: Id, repo: &Repo) -> Option<Role> {
        if account == repo.owner {
            return Some(Role::Admin);
        }
        let as_member = self.account(repo.owner).members.get(&account).map(|role| match role {
            OrgRole::Admin => Role::Admin,
            OrgRole::Member => Role::Read,
        });
        let teams = self.identities.teams.values().filter(|team| team.members.contains(&account));
        let given = teams
            .filter_map(|team| team.repos.get(&repo.id))
            .chain(repo.collaborators.get(&account));
        given.copied().chain(as_member).max()
    }

    pub fn association(&self, account: Id, repo: &Repo) -> Association {
        if account == repo.owner {
            Association::Owner
        } else if self.account(repo.owner).members.contains_key(&account) {
            Association::Member
        } else if repo.collaborators.contains_key(&account) {
            Association::Collaborator
        } else if repo.pulls.contributors.contains(&account) {
            Association::Contributor
        } else {
            Association::None
        }
    }
}

impl Tx {
    /// The account that acts.
    pub fn me(&self) -> Result<Id> {
        self.actor
            .account
            .ok_or_else(|| Error::new(ErrorKind::Unauthenticated, "Requires authentication"))
    }

    pub fn can_see(&self, repo: &Repo) -> bool {
        let may_read = |permission| self.token_allows(repo, permission, Level::Read);
        !repo.settings.private
            || (self.role(repo).is_some()
                && (may_read(Permission::Metadata) || may_read(self.purpose)))
    }

    /// The repository, unless the actor may not know of it.
    pub fn visible_repo(&self, id: Id) -> Result<&Repo> {
        self.world.repo(id).ok().filter(|repo| self.can_see(repo)).ok_or_else(Error::not_found)
    }

    /// The actor's role. An installation has no role of its own: its permissions decide.
    pub fn role(&self, repo: &Repo) -> Option<Role> {
        match &*self.actor.grant {
            Grant::Unchecked => Some(Role::Admin),
            Grant::Installation { permissions, .. } if self.token_reaches(repo) => {
                let administers =
                    permissions.get(&Permission::Administration) >= Some(&Level::Write);
                Some(if administers { Role::Admin } else { Role::Write })
            }
            Grant::Classic { .. } | Grant::FineGrained { .. } => {
                self.world.role(self.actor.account?, repo)
            }
            _ => None,
        }
    }

    /// Whether the actor has at least this role. Whoever can see a repository may read it.
    pub fn has_role(&self, repo: &Repo, role: Role) -> bool {
        self.role(repo).unwrap_or(Role::Read) >= role && self.can_see(repo)
    }

    /// Whether the credential has the permission here, whatever the account's role.
    pub fn token_allows(&self, repo: &Repo, permission: Permission, level: Level) -> bool {
        if level == Level::Read && !repo.settings.private && permission.is_public() {
            return true;
        }
        match &*self.actor.grant {
            Grant::Unchecked => true,
            Grant::Anonymous | Grant::App { .. } => false,
            Grant::Classic { scopes } => {
                let has = |scope: &str| scopes.iter().any(|own| own == scope);
                let is_broad = has("repo") || (has("public_repo") && !repo.settings.private);
                (is_broad && permission != Permission::Workflows)
                    || permission.narrow_scopes(level).iter().any(|scope| has(scope))
            }
            Grant::FineGrained { permissions, .. } | Grant::Installation { permissions, .. } => {
                self.token_reaches(repo) && grants(permissions, permission, level)
            }
        }
    }

    pub fn require_read(&self, repo: Id, permission: Permission) -> Result<()> {
        let allowed = self.token_allows(self.visible_repo(repo)?, permission, Level::Read);
        if allowed { Ok(()) } else { Err(self.token_refusal()) }
    }

    /// The check with which every rule that writes to a repository starts.
    pub fn require_write(&self, repo: Id, permission: Permission, role: Role) -> Result<()> {
        self.require_write_with_any(repo, &[permission], role)
    }

    pub fn require_write_with_any(
        &self,
        repo: Id,
        permissions: &[Permission],
        role: Role,
    ) -> Result<()> {
        if self.actor.is_unchecked() {
            return Ok(());
        }
        self.me()?;
        let repo = self.visible_repo(repo)?;
        if !permissions.iter().any(|permission| self.token_allows(repo, *permission, Level::Write))
        {
            return Err(self.token_refusal());
        }
        if !self.has_role(repo, role) {
            return Err(match role {
                Role::Triage => Error::admins_only(),
                _ => Error::new(ErrorKind::Concealed, "Not Found"),
            });
        }
        if repo.settings.archived && permissions != [Permission::Administration] {
            return Err(Error::new(
                ErrorKind::Forbidden,
                "Repository was archived so is read-only.",
            ));
        }
        Ok(())
    }

    /// What GitHub says to this kind of credential when it lacks a permission.
    pub fn token_refusal(&self) -> Error {
        let (kind, message) = match *self.actor.grant {
            Grant::Anonymous => (ErrorKind::Unauthenticated, "Requires authentication"),
            Grant::App { .. } => (ErrorKind::Unauthenticated, "Bad credentials"),
            Grant::FineGrained { .. } if self.authorized_app().is_none() => {
                (ErrorKind::Denied, "Resource not accessible by personal access token")
            }
            Grant::FineGrained { .. } | Grant::Installation { .. } => {
                (ErrorKind::Denied, "Resource not accessible by integration")
            }
            Grant::Classic { .. } | Grant::Unchecked => (ErrorKind::Concealed, "Not Found"),
        };
        Error::new(kind, message)
    }

    /// Whether the repository is among those that the token was made for.
    pub fn token_reaches(&self, repo: &Repo) -> bool {
        match &*self.actor.grant {
            Grant::FineGrained { repos: Some(ids), .. }
            | Grant::Installation { repos: Some(ids), .. } => ids.contains(&repo.id),
            // Actions is installed everywhere.
            Grant::Installation { app: ACTIONS_APP, .. } => true,
            Grant::Installation { app, installation, .. } => {
                let found = self.world.installation_on(*app, repo);
                found.is_some_and(|found| installation.is_none_or(|id| id == found.id))
            }
            _ => true,
        }
    }
}

fn grants(permissions: &Permissions, permission: Permission, level: Level) -> bool {
    (permission, level) == (Permission::Metadata, Level::Read)
        || permissions.get(&permission) >= Some(&level)
}
