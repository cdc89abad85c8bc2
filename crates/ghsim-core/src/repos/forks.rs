//! A repository and its forks, which together are a network.

use super::{Repo, RepoChange, Settings, names::tidy_name};
use crate::{Error, ErrorKind, Id, Result, Tx, World, identity::Permission};

#[derive(Debug, Default)]
pub struct ForkOptions {
    pub name: Option<String>,
    pub default_branch_only: bool,
}

impl World {
    pub fn forks(&self, repo: Id) -> impl DoubleEndedIterator<Item = &Repo> {
        self.repos.all().filter(move |other| other.parent == Some(repo))
    }

    /// The repository in the network of `repo` that `owner`, `owner:name` or `owner/name` stands for.
    pub(crate) fn relative_named<'w>(&'w self, repo: &'w Repo, label: &str) -> Option<&'w Repo> {
        let (owner, name) =
            label.split_once([':', '/']).map_or((label, None), |(owner, name)| (owner, Some(name)));
        let owner = self.account_named(owner)?.id;
        let fits = |other: &&Repo| {
            (other.owner, other.network) == (owner, repo.network)
                && name.is_none_or(|name| other.name.eq_ignore_ascii_case(name))
        };
        Some(repo)
            .filter(fits)
            .or_else(|| self.repos_of(owner).filter(fits).min_by_key(|other| other.id))
    }
}

impl Tx {
    /// The fork of `parent` that `owner` has, made now if there is none.
    pub fn fork_repo(&mut self, parent: Id, owner: Id, options: Option<ForkOptions>) -> Result<Id> {
        let ForkOptions { name, default_branch_only } = options.unwrap_or_default();
        self.require_read(parent, Permission::Contents)?;
        let source = self.world.repo(parent)?;
        self.require_repo_creation(owner, source.settings.private)?;
        let theirs = self.world.repos_of(owner).filter(|repo| repo.network == source.network);
        let is_named_anew =
            source.owner == owner && name.as_ref().is_some_and(|name| *name != source.name);
        if let Some(fork) = theirs.map(|repo| repo.id).min().filter(|_| !is_named_anew) {
            return Ok(fork);
        }
        let forbidden = |message| Err(Error::new(ErrorKind::Forbidden, message));
        if source.settings.private && !source.settings.allow_forking && !self.is_seeding() {
            return forbidden("The repository exists, but forking is disabled.");
        }
        if source.is_empty() {
            return forbidden(
                "The repository exists, but it contains no Git content. Empty repositories cannot be forked.",
            );
        }
        let default = source.default_ref();
        let refs = source.own_refs().filter(|(name, _)| !default_branch_only || **name == default);
        let Settings {
            description, homepage, private, is_template, default_branch, has_wiki, ..
        } = source.settings.clone();
        let fork = Repo {
            parent: Some(parent),
            network: source.network,
            refs: refs.map(|(name, oid)| (name.clone(), *oid)).collect(),
            settings: Settings {
                description,
                homepage,
                private,
                is_template,
                default_branch,
                has_wiki,
                has_issues: false,
                ..Settings::default()
            },
            ..Repo::default()
        };
        let name =
            name.map_or_else(|| self.free_name(owner, &source.name), |name| tidy_name(&name));
        let fork = self.add_repo(owner, &name, fork)?;
        if !self.is_seeding() {
            self.furnish(fork)?;
        }
        self.emit(parent, RepoChange::Forked { fork })?;
        Ok(fork)
    }
}
