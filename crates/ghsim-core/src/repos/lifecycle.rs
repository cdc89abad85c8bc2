use ghsim_git::Objects;

use super::{Repo, Settings};
use crate::{
    Effect, Error, Event, Id, Result, Tx,
    identity::{Permission, Role},
};

#[derive(Clone, Debug)]
pub enum RepoChange {
    Created,
    Forked { fork: Id },
    MemberAdded { user: Id, role: Role },
}

impl RepoChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let world = &event.world;
        match self {
            Self::Created => Effect::new("repository.created"),
            Self::Forked { fork } => {
                Effect::new("fork").with("forkee", world.repo(*fork).ok().map(|r| &*r.full_name))
            }
            Self::MemberAdded { user, role } => Effect::new("member.added")
                .with("member", &*world.account(*user).login)
                .with("role", <&str>::from(role)),
        }
    }
}

impl Tx {
    /// An empty repository, without labels.
    pub fn create_repo(&mut self, owner: Id, name: &str, settings: Settings) -> Result<Id> {
        let id = self.add_repo(owner, name, Repo { settings, ..Repo::default() })?;
        self.repo_mut(id)?.network = id;
        self.world.repos.networks.insert(id, Objects::default());
        self.emit(id, RepoChange::Created)?;
        Ok(id)
    }

    /// The fork of `parent` that `owner` has, made now if there is none.
    pub fn fork_repo(&mut self, parent: Id, owner: Id, name: Option<&str>) -> Result<Id> {
        let source = self.visible_repo(parent)?;
        if let Some(fork) =
            self.world.repos.all().find(|r| (r.owner, r.network) == (owner, source.network))
        {
            return Ok(fork.id);
        }
        let refs = source.refs.iter().filter(|(name, _)| !name.starts_with("refs/pull/"));
        let fork = Repo {
            parent: Some(parent),
            network: source.network,
            refs: refs.map(|(name, oid)| (name.clone(), *oid)).collect(),
            settings: Settings { has_issues: false, archived: false, ..source.settings.clone() },
            ..Repo::default()
        };
        let name = name.unwrap_or(&source.name).to_owned();
        let fork = self.add_repo(owner, &name, fork)?;
        self.emit(parent, RepoChange::Forked { fork })?;
        Ok(fork)
    }

    pub fn add_collaborator(&mut self, repo: Id, user: Id, role: Role) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        self.repo_mut(repo)?.collaborators.insert(user, role);
        self.emit(repo, RepoChange::MemberAdded { user, role })
    }

    fn add_repo(&mut self, owner: Id, name: &str, repo: Repo) -> Result<Id> {
        let refusal = |message| Error::field("Repository", "name", "custom").saying(message);
        if !is_valid_name(name) {
            return Err(refusal(
                "name can only contain ASCII letters, digits, and the characters ., -, and _",
            ));
        }
        let full_name = format!("{}/{name}", self.world.account(owner).login);
        if self.world.repo_named(&full_name).is_some() {
            return Err(refusal("name already exists on this account"));
        }
        let (id, name, now) = (self.world.new_small_id(), name.to_owned(), self.now);
        self.world.repos.by_name.insert(full_name.to_lowercase(), id);
        let repo =
            Repo { id, owner, name, full_name, created: now, updated: now, pushed: now, ..repo };
        self.world.repos.by_id.insert(id, repo);
        Ok(id)
    }
}

fn is_valid_name(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && !matches!(name, "." | "..")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}
