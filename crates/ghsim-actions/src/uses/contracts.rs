//! The files of actions for `ghsim check`, which reads them and runs none.

use std::{fs, path::Path};

use ghsim_core::World;
use ghsim_git::Oid;
use ghsim_workflow::Uses;
use ghsim_world::{ActionsSetup, Seed};

use super::{
    FetchError, Source, Target,
    fetch::download,
    lock::{Lock, store},
    mapped,
};

/// Looks where a run would, and then among the pins that only checks use. A stub or a built-in has
/// no contract, and pinning the real action for a check must not make runs use it.
pub struct Contracts<'a> {
    seed: Option<&'a Seed>,
    lock: Lock,
}

impl<'a> Contracts<'a> {
    /// The lock file is the world's, or without a world the one in or above `folder`.
    pub fn open(folder: &Path, seed: Option<&'a Seed>) -> Result<Self, FetchError> {
        let own = ActionsSetup { folder: Some(folder.to_owned()), ..ActionsSetup::default() };
        Ok(Self { seed, lock: Lock::beside(seed.map_or(&own, |seed| &seed.setup.actions))? })
    }

    pub fn has(&self, uses: &Uses) -> bool {
        self.find(uses).is_some()
    }

    /// A file in the action's folder. The empty name means a reusable workflow itself.
    pub fn read(&self, uses: &Uses, name: &str) -> Option<String> {
        let (source, path) = self.find(uses)?;
        let path = format!("{path}/{name}");
        match (&source, path.trim_matches('/')) {
            (Source::Folder(folder), "") => fs::read_to_string(folder).ok(),
            (Source::Folder(folder), path) => fs::read_to_string(folder.join(path)).ok(),
            (Source::Commit { .. }, path) => source.read(&self.seed?.world, path),
        }
    }

    /// Downloads and pins it, unless the world has it. Gives its commit if that is new here.
    pub fn fetch(&mut self, uses: &Uses, update: bool) -> Result<Option<Oid>, FetchError> {
        let Uses::Repository { owner, repo, git_ref, .. } = uses else { return Ok(None) };
        if self.in_world(uses).is_some() {
            return Ok(None);
        }
        let name = format!("{owner}/{repo}");
        let key = Lock::key(&name, git_ref);
        let for_runs = self.lock.actions.get(&key).copied();
        let pinned = for_runs.or(self.lock.checked.get(&key).copied().filter(|_| !update));
        let (sha, is_new) = download(&name, git_ref, pinned)?;
        if for_runs.is_none() && self.lock.checked.insert(key, sha) != Some(sha) {
            self.lock.save()?;
        }
        Ok(is_new.then_some(sha))
    }

    fn find(&self, uses: &Uses) -> Option<(Source, String)> {
        self.in_world(uses).or_else(|| {
            let Uses::Repository { owner, repo, path, git_ref } = uses else { return None };
            let key = Lock::key(&format!("{owner}/{repo}"), git_ref);
            let sha = self.lock.actions.get(&key).or(self.lock.checked.get(&key))?;
            let folder = store(*sha).ok().filter(|folder| folder.is_dir())?;
            Some((Source::Folder(folder), path.clone()))
        })
    }

    fn in_world(&self, uses: &Uses) -> Option<(Source, String)> {
        let seed = self.seed?;
        if let Some((Target::Files { source, path }, _)) = mapped(&seed.setup.actions, uses) {
            return Some((source, path));
        }
        let Uses::Repository { owner, repo, path, git_ref } = uses else { return None };
        let world: &World = &seed.world;
        let repo = world.repo_named(&format!("{owner}/{repo}"))?;
        let sha = world.resolve_commit(repo, git_ref)?;
        Some((Source::Commit { repo: repo.id, sha }, path.clone()))
    }
}
