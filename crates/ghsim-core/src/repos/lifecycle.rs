//! What an admin does with a repository.

use std::{mem, sync::Arc};

use super::{RepoChange, Settings, names::tidy_name};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    identity::{AccountKind, Grant, Permission, Role},
};

const MAX_TOPICS: usize = 20;

impl Tx {
    pub fn update_settings(&mut self, repo: Id, settings: Settings) -> Result<()> {
        let stored = self.visible_repo(repo)?;
        let (before, settings) = (stored.settings.clone(), settings.tidied());
        self.require_write(repo, Permission::Administration, before.role_to_become(&settings))?;
        if before == settings {
            return Ok(());
        }
        if before.archived && settings.archived {
            return Err(read_only());
        }
        // A world may start with settings that the API would refuse. They must not block every edit.
        if before.check().is_ok() {
            settings.check()?;
        }
        if settings.default_branch != before.default_branch
            && stored.branch(&settings.default_branch).is_none()
        {
            let message = if stored.is_empty() {
                "Cannot update default branch for an empty repository. Please init the repository and push first.".into()
            } else {
                format!(
                    "The branch {} was not found. Please push that ref first or create it via the Git Data API.",
                    settings.default_branch
                )
            };
            return Err(Error::field("Repository", "default_branch", "invalid").saying(message));
        }
        if stored.parent.is_some() && settings.private != before.private {
            return Err(Error::custom("Repository", "The visibility of a fork cannot be changed"));
        }

        let edited =
            Settings { private: settings.private, archived: settings.archived, ..before.clone() };
        let changes = [
            (edited != settings).then(|| RepoChange::Edited { before: edited.into() }),
            (before.private != settings.private).then_some(if settings.private {
                RepoChange::Privatized
            } else {
                RepoChange::Publicized
            }),
            (before.archived != settings.archived).then_some(if settings.archived {
                RepoChange::Archived
            } else {
                RepoChange::Unarchived
            }),
        ];
        let now = self.now;
        let stored = self.repo_mut(repo)?;
        stored.archived_at = settings.archived.then_some(now);
        (stored.settings, stored.updated, stored.survey) = (settings, now, Arc::default());
        changes.into_iter().flatten().try_for_each(|change| self.emit(repo, change))
    }

    pub fn set_topics(&mut self, repo: Id, names: &[String]) -> Result<()> {
        let mut topics = Vec::new();
        for name in names.iter().map(|name| name.to_lowercase()) {
            if !topics.contains(&name) {
                topics.push(name);
            }
        }
        self.update_settings(
            repo,
            Settings { topics: topics.clone(), ..self.visible_repo(repo)?.settings.clone() },
        )?;
        let problem = if topics.len() > MAX_TOPICS {
            "A repository cannot have more than 20 topics."
        } else if !topics.iter().all(|topic| is_valid_topic(topic)) {
            "Topics must start with a lowercase letter or number, consist of 50 characters or less, and can include hyphens."
        } else {
            return Ok(());
        };
        Err(Error::invalid("Validation Failed").with(crate::Detail::Text(problem.into())))
    }

    /// The old name redirects until another repository takes it.
    pub fn rename_repo(&mut self, repo: Id, name: &str) -> Result<()> {
        let (stored, name) = (self.visible_repo(repo)?, tidy_name(name));
        if stored.name == name {
            return Ok(());
        }
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        if stored.settings.archived {
            return Err(read_only());
        }
        let from = self.move_repo(repo, stored.owner, name)?;
        self.emit(repo, RepoChange::Renamed { from })
    }

    pub fn transfer_repo(
        &mut self,
        repo: Id,
        owner: Id,
        name: Option<&str>,
        teams: &[Id],
    ) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let stored = self.world.repo(repo)?;
        let (from, name) = (stored.owner, name.map_or_else(|| stored.name.clone(), tidy_name));
        if owner == from {
            return Err(Error::invalid("Repositories cannot be transferred to the original owner"));
        }
        if self.world.account(owner).kind == AccountKind::User && owner != self.me()? {
            // They accept by a link in a mail, so no API ever completes it.
            return self.emit(repo, RepoChange::TransferRequested { to: owner });
        }
        self.require_repo_creation(owner, stored.settings.private)?;
        self.move_repo(repo, owner, name)?;
        let former: Vec<_> = self.world.teams_of(from).map(|team| team.id).collect();
        for team in former {
            self.world.identities.teams.get_mut(&team).map(|team| team.repos.remove(&repo));
        }
        if self.world.account(from).kind == AccountKind::User {
            self.repo_mut(repo)?.collaborators.insert(from, Role::Write);
        }
        self.repo_mut(repo)?.properties.clear();
        teams.iter().try_for_each(|team| self.grant_own_team(repo, *team))?;
        self.emit(repo, RepoChange::Transferred { from })
    }

    /// Private forks go with it. Of public ones, the oldest takes its place.
    pub fn delete_repo(&mut self, repo: Id) -> Result<()> {
        let lacks_scope =
            matches!(*self.actor.grant, Grant::Classic { .. }) && !self.has_scope(&["delete_repo"]);
        if lacks_scope || !self.has_role(self.visible_repo(repo)?, Role::Admin) {
            return Err(match self.actor.app() {
                Some(_) => self.token_refusal(),
                None => Error::admins_only(),
            });
        }
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        self.emit(repo, RepoChange::Deleted)?;
        self.in_consequence(self.me()?, |tx| {
            tx.close_pulls_from(repo)?;
            tx.hand_down_forks(repo)
        })?;
        self.world.repos.by_id.remove(&repo);
        Ok(())
    }

    /// Returns the old name.
    fn move_repo(&mut self, repo: Id, owner: Id, name: String) -> Result<String> {
        let (full_name, now) = (self.claim_name(owner, &name, repo)?, self.now);
        let stored = self.repo_mut(repo)?;
        (stored.owner, stored.full_name, stored.updated) = (owner, full_name, now);
        Ok(mem::replace(&mut stored.name, name))
    }

    fn close_pulls_from(&mut self, fork: Id) -> Result<()> {
        let open = self.world.open_pulls_from_fork(fork);
        let orphans: Vec<_> = open.map(|pull| (pull.base.repo, pull.number)).collect();
        orphans.into_iter().try_for_each(|(repo, number)| self.close_issue(repo, number, None))
    }

    fn hand_down_forks(&mut self, repo: Id) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let (is_private, mut heir) = (stored.settings.private, stored.parent);
        for fork in self.world.forks(repo).map(|fork| fork.id).collect::<Vec<_>>() {
            if is_private {
                self.delete_repo(fork)?;
            } else {
                self.repo_mut(fork)?.parent = heir;
                heir.get_or_insert(fork);
            }
        }
        Ok(())
    }
}

pub fn is_valid_topic(name: &str) -> bool {
    (1..=50).contains(&name.len())
        && !name.starts_with('-')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

fn read_only() -> Error {
    Error::new(ErrorKind::Forbidden, "Repository was archived so is read-only.")
}
