//! Finds pull requests by their branches, so that a push costs the same however many there are.

use super::Pull;
use crate::{Id, Number, Result, Tx, World, repos::Repo};

/// Of the whole world, since a fork's branch is the head of pull requests elsewhere. It is not
/// stored, but made again when a state file is read.
#[derive(Clone, Debug, Default)]
pub(crate) struct PullIndex(imbl::OrdSet<Entry>);

/// With the pull request's repository and number.
type Entry = (Key, Id, Number);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    From(Id, String),
    OpenInto(Id, String),
    AutoMerging(Id),
}

impl PullIndex {
    pub(crate) fn of<'r>(repos: impl Iterator<Item = &'r Repo>) -> Self {
        let of_repo = |repo: &'r Repo| {
            repo.pulls.by_number.values().flat_map(move |pull| entries(repo, pull.number))
        };
        Self(repos.flat_map(of_repo).collect())
    }
}

fn entries(repo: &Repo, number: Number) -> Vec<Entry> {
    let Ok(Pull { head, base, auto_merge, .. }) = repo.pull(number) else { return Vec::new() };
    let is_open = repo.pulls.open.contains(&number);
    let keys = [
        Some(Key::From(head.repo, head.branch.clone())),
        is_open.then(|| Key::OpenInto(repo.id, base.branch.clone())),
        (is_open && auto_merge.is_some()).then_some(Key::AutoMerging(repo.id)),
    ];
    keys.into_iter().flatten().map(|key| (key, repo.id, number)).collect()
}

impl World {
    /// The pull requests, into any fork, whose head is this branch.
    pub fn pulls_from<'w>(
        &'w self,
        repo: Id,
        branch: &str,
    ) -> impl Iterator<Item = (&'w Repo, &'w Pull)> + use<'w> {
        self.filed_under(Key::From(repo, branch.into()))
    }

    pub(super) fn open_pulls_from<'w>(
        &'w self,
        repo: Id,
        branch: &str,
    ) -> impl Iterator<Item = &'w Pull> + use<'w> {
        self.pulls_from(repo, branch).filter_map(if_open)
    }

    pub(crate) fn open_pulls_into<'w>(
        &'w self,
        repo: Id,
        branch: &str,
    ) -> impl Iterator<Item = &'w Pull> + use<'w> {
        self.filed_under(Key::OpenInto(repo, branch.into())).filter_map(if_open)
    }

    /// Those from any branch of a fork into other repositories.
    pub(crate) fn open_pulls_from_fork(&self, fork: Id) -> impl Iterator<Item = &Pull> {
        let others = self.repos.all().filter(move |repo| repo.id != fork);
        others.flat_map(Repo::open_pulls).filter(move |pull| pull.head.repo == fork)
    }

    pub(super) fn auto_merging_pulls(&self, repo: Id) -> impl Iterator<Item = &Pull> {
        self.filed_under(Key::AutoMerging(repo)).filter_map(if_open)
    }

    fn filed_under(&self, key: Key) -> impl Iterator<Item = (&Repo, &Pull)> {
        let range = (key.clone(), Id::MIN, Number::MIN)..=(key, Id::MAX, Number::MAX);
        self.repos.pull_index.0.range(range).filter_map(|(_, repo, number)| {
            let repo = self.repo(*repo).ok()?;
            Some((repo, repo.pull(*number).ok()?))
        })
    }
}

fn if_open<'w>((repo, pull): (&Repo, &'w Pull)) -> Option<&'w Pull> {
    repo.is_open_pull(pull).then_some(pull)
}

impl Tx {
    /// Runs a change that opens or closes the pull request, or sets its base or its auto-merge.
    pub(super) fn refile<T>(
        &mut self,
        repo: Id,
        number: Number,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let before = entries(self.world.repo(repo)?, number);
        let result = change(self)?;
        let after = entries(self.world.repo(repo)?, number);
        let index = &mut self.world.repos.pull_index.0;
        for entry in &before {
            index.remove(entry);
        }
        index.extend(after);
        Ok(result)
    }
}
