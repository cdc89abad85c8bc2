//! Lists of repositories, as both APIs filter and sort them.

use super::Repo;
use crate::{Id, Tx, World};

/// Why a repository is among a user's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Affiliation {
    Owner,
    Collaborator,
    OrganizationMember,
}

#[derive(Clone, Copy, Debug)]
pub enum RepoOrder {
    Created,
    Updated,
    Pushed,
    Name,
    FullName,
    Stars,
}

impl World {
    pub fn is_affiliated(&self, account: Id, repo: &Repo, any_of: &[Affiliation]) -> bool {
        any_of.iter().any(|affiliation| match affiliation {
            Affiliation::Owner => repo.owner == account,
            Affiliation::Collaborator => repo.collaborators.contains_key(&account),
            Affiliation::OrganizationMember => {
                self.account(repo.owner).members.contains_key(&account)
            }
        })
    }
}

impl Tx {
    /// Those that the actor may see and that `keep` accepts, in ascending order.
    pub fn list_repos(&self, order: RepoOrder, keep: &dyn Fn(&Repo) -> bool) -> Vec<&Repo> {
        let mut repos: Vec<_> =
            self.world.repos.all().filter(|repo| keep(repo) && self.can_see(repo)).collect();
        match order {
            RepoOrder::Created => repos.sort_by_key(|repo| repo.created),
            RepoOrder::Updated => repos.sort_by_key(|repo| repo.updated),
            RepoOrder::Pushed => repos.sort_by_key(|repo| repo.pushed),
            RepoOrder::Stars => repos.sort_by_key(|repo| self.world.stars(repo).len()),
            RepoOrder::Name => repos.sort_by_cached_key(|repo| repo.name.to_lowercase()),
            RepoOrder::FullName => repos.sort_by_cached_key(|repo| repo.full_name.to_lowercase()),
        }
        repos
    }
}
