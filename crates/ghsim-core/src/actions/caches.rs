use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Content, Run, StoreChange, Upload};
use crate::{
    Error, ErrorKind, Id, Result, Time, Tx,
    repos::{Repo, branch_ref},
};

/// A cache that nothing has read for this many seconds is gone.
const IDLE_LIMIT: i64 = 7 * 24 * 60 * 60;
const MAX_KEY: usize = 512;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cache {
    pub id: Id,
    pub key: CacheKey,
    /// The ref of the run that saved it.
    pub git_ref: String,
    pub content: Content,
    pub created: Time,
    pub accessed: Time,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CacheKey {
    pub key: String,
    /// Stands for the paths and the compression. Caches of different versions never match.
    pub version: String,
}

impl CacheKey {
    /// The name of its upload. No artifact's can be the same, since theirs have no slash.
    fn label(&self) -> String {
        format!("{}/{}", self.version, self.key)
    }
}

impl Repo {
    /// Oldest first.
    pub fn caches(&self, now: Time) -> impl DoubleEndedIterator<Item = &Cache> {
        self.actions.caches.values().filter(move |c| now.seconds_since(c.accessed) < IDLE_LIMIT)
    }

    /// The refs whose caches a run may read, nearest first: its own, its pull request's base, the default branch.
    fn cache_scopes(&self, run: &Run) -> Vec<String> {
        let number = run.git_ref.strip_prefix("refs/pull/").and_then(|rest| rest.split('/').next());
        let pull = number.and_then(|number| self.pull(number.parse().ok()?).ok());
        let branches = pull.map(|pull| &pull.base.branch).into_iter();
        let branches = branches.chain([&self.settings.default_branch]).map(|name| branch_ref(name));
        [run.git_ref.clone()].into_iter().chain(branches).collect()
    }
}

impl Tx {
    /// Refuses a key that is invalid, or that is taken on the run's ref: a cache never changes.
    fn check_cache_key(&self, repo: Id, run: Id, key: &CacheKey) -> Result<()> {
        if key.key.is_empty() || key.key.len() > MAX_KEY || key.key.contains(',') {
            let message = format!("a cache key has 1 to {MAX_KEY} characters and no comma");
            return Err(Error::new(ErrorKind::Malformed, message));
        }
        let stored = self.world.repo(repo)?;
        let git_ref = &stored.run(run)?.git_ref;
        if stored.caches(self.now).any(|known| known.key == *key && known.git_ref == *git_ref) {
            let message = "cache entry with the same key, version, and scope already exists";
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(())
    }

    pub fn save_cache(&mut self, repo: Id, run: Id, key: CacheKey, archive: Bytes) -> Result<Id> {
        self.check_cache_key(repo, run, &key)?;
        let git_ref = self.world.repo(repo)?.run(run)?.git_ref.clone();
        let (id, now) = (self.world.new_id(), self.now);
        let cache =
            Cache { id, key, git_ref, content: Content(archive), created: now, accessed: now };
        self.repo_mut(repo)?.actions.caches.insert(id, cache.clone());
        self.emit_derived(repo, StoreChange::CacheCreated(cache))?;
        Ok(id)
    }

    /// Announces a cache, and gives the id of its upload.
    pub fn begin_cache(&mut self, repo: Id, job: Id, key: &CacheKey) -> Result<Id> {
        self.check_cache_key(repo, self.world.repo(repo)?.job(job)?.run, key)?;
        self.begin_upload(repo, Upload { job, label: key.label(), ..Upload::default() })
    }

    pub fn finalize_cache(&mut self, repo: Id, job: Id, key: CacheKey) -> Result<Id> {
        let (_, archive) = self.end_upload(repo, job, &key.label())?;
        self.save_cache(repo, self.world.repo(repo)?.job(job)?.run, key, archive)
    }

    /// The cache that a run gets. In each scope, each key is tried whole and then as a prefix of the newest.
    pub fn restore_cache(
        &mut self,
        repo: Id,
        run: Id,
        key: &CacheKey,
        restore_keys: &[String],
    ) -> Result<Option<Cache>> {
        let (stored, now) = (self.world.repo(repo)?, self.now);
        let in_scope = |scope: &String| {
            let fitting = || {
                stored.caches(now).filter(|c| c.git_ref == *scope && c.key.version == key.version)
            };
            [&key.key].into_iter().chain(restore_keys).find_map(|wanted| {
                let whole = fitting().find(|cache| cache.key.key == *wanted);
                whole.or_else(|| fitting().rfind(|cache| cache.key.key.starts_with(wanted)))
            })
        };
        let found = stored.cache_scopes(stored.run(run)?).iter().find_map(in_scope).cloned();
        let caches = &mut self.repo_mut(repo)?.actions.caches;
        if let Some(cache) = found.as_ref().and_then(|cache| caches.get_mut(&cache.id)) {
            cache.accessed = now;
        }
        Ok(found)
    }

    /// Deletes the caches that `is_meant` picks, of which there must be one, and gives them.
    pub fn delete_caches(
        &mut self,
        repo: Id,
        is_meant: &dyn Fn(&Cache) -> bool,
    ) -> Result<Vec<Cache>> {
        self.require_actions_write(repo)?;
        let caches = self.world.repo(repo)?.caches(self.now).filter(|cache| is_meant(cache));
        let caches: Vec<_> = caches.cloned().collect();
        for cache in &caches {
            self.repo_mut(repo)?.actions.caches.remove(&cache.id);
            self.emit(repo, StoreChange::CacheDeleted(cache.clone()))?;
        }
        if caches.is_empty() { Err(Error::not_found()) } else { Ok(caches) }
    }
}
