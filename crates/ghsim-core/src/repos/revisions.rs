//! From the names that people give commits to objects.

use ghsim_git::{Kind, Objects, Oid};

use super::Repo;
use crate::{Tx, World};

impl Repo {
    /// The full name and the target of the ref that `main`, `heads/main` or `HEAD` stands for.
    pub fn find_ref(&self, name: &str) -> Option<(&str, Oid)> {
        let name = if name == "HEAD" { &self.settings.default_branch } else { name };
        let mut prefixes = ["", "refs/", "refs/heads/", "refs/tags/"].into_iter();
        let (name, oid) =
            prefixes.find_map(|prefix| self.refs.get_key_value(&format!("{prefix}{name}")))?;
        Some((name, *oid))
    }
}

impl World {
    /// The commit that a revision names, through any annotated tags.
    pub fn resolve_commit(&self, repo: &Repo, revision: &str) -> Option<Oid> {
        peel_to(self.objects(repo.id).ok()?, self.resolve_object(repo, revision)?, Kind::Commit)
    }

    /// The tree that a revision names, or that of the commit which it names.
    pub fn resolve_tree(&self, repo: &Repo, revision: &str) -> Option<Oid> {
        peel_to(self.objects(repo.id).ok()?, self.resolve_object(repo, revision)?, Kind::Tree)
    }

    /// As `git rev-parse` reads a ref or a SHA with any of `~2`, `^2`, `^{tree}` and `:path`.
    pub fn resolve_object(&self, repo: &Repo, expression: &str) -> Option<Oid> {
        let objects = self.objects(repo.id).ok()?;
        if let Some((revision, path)) = expression.split_once(':') {
            let entry = objects.entry_at(self.resolve_tree(repo, revision)?, path).ok()??;
            return objects.get(entry.oid).map(|_| entry.oid);
        }
        let (name, mut steps) =
            expression.split_at(expression.find(['~', '^']).unwrap_or(expression.len()));
        let mut oid =
            repo.find_ref(name).map(|(_, oid)| oid).or_else(|| objects.find_prefix(name))?;
        while let Some(rest) = steps.get(1..) {
            let (step, later) = steps.split_at(1 + rest.find(['~', '^']).unwrap_or(rest.len()));
            (oid, steps) = (take_step(objects, oid, step)?, later);
        }
        Some(oid)
    }

    /// Also reads `owner:branch` and `owner:repo:branch`, which name a branch of a fork.
    pub fn resolve_in_network<'w>(
        &'w self,
        repo: &'w Repo,
        revision: &str,
    ) -> Option<(&'w Repo, Oid)> {
        let Some((home, revision)) = revision.rsplit_once(':') else {
            return Some((repo, self.resolve_commit(repo, revision)?));
        };
        let home = self.relative_named(repo, home)?;
        Some((home, self.resolve_commit(home, revision)?))
    }
}

impl Tx {
    /// As [`World::resolve_in_network`], but only in what the actor may see.
    pub fn resolve_visible<'w>(
        &'w self,
        repo: &'w Repo,
        revision: &str,
    ) -> Option<(&'w Repo, Oid)> {
        self.world.resolve_in_network(repo, revision).filter(|(home, _)| self.can_see(home))
    }
}

fn take_step(objects: &Objects, oid: Oid, step: &str) -> Option<Oid> {
    if let Some(kind) = step.strip_prefix("^{").and_then(|rest| rest.strip_suffix('}')) {
        return match kind {
            "" => Some(objects.peel(oid)),
            kind => peel_to(objects, oid, Kind::from_name(kind)?),
        };
    }
    let commit = peel_to(objects, oid, Kind::Commit)?;
    let parent = |oid, index: usize| objects.commit(oid).ok()?.parents.get(index).copied();
    let count: usize = if step.len() == 1 { 1 } else { step[1..].parse().ok()? };
    match count {
        0 => Some(commit),
        _ if step.starts_with('^') => parent(commit, count - 1),
        _ => (0..count).try_fold(commit, |oid, _| parent(oid, 0)),
    }
}

fn peel_to(objects: &Objects, oid: Oid, kind: Kind) -> Option<Oid> {
    let peeled = if kind == Kind::Tag { oid } else { objects.peel(oid) };
    match (objects.get(peeled)?.kind, kind) {
        (Kind::Commit, Kind::Tree) => Some(objects.commit(peeled).ok()?.tree),
        (found, _) => (found == kind).then_some(peeled),
    }
}
