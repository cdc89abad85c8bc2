//! Changing files without a clone.

use bytes::Bytes;
use ghsim_git::{Edits, Entry, Mode, Oid};

use super::{Authorship, branch_ref, objects::check_path};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    identity::{Permission, Role},
};

#[derive(Debug)]
pub struct FileWrite {
    pub path: String,
    /// None deletes the file.
    pub content: Option<Bytes>,
    /// The blob that the caller believes to be there.
    pub sha: Option<String>,
    pub branch: Option<String>,
    pub message: String,
    pub authorship: Authorship,
}

impl Tx {
    /// Returns the commit, and whether the file is new.
    pub fn write_file(&mut self, repo: Id, write: FileWrite) -> Result<(Oid, bool)> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let FileWrite { path, content, sha, branch, message, authorship } = write;
        check_path("path", &path)?;
        let stored = self.world.repo(repo)?;
        let branch = branch.as_deref().unwrap_or(&stored.settings.default_branch);
        let branch = branch.strip_prefix("refs/heads/").unwrap_or(branch).to_owned();
        let tip = stored.branch(&branch);
        if tip.is_none() && !stored.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, format!("Branch {branch} not found")));
        }
        let (base, old) = self.tree_and_entry(repo, tip, &path)?;
        match (old, sha) {
            (None, _) if content.is_none() => return Err(Error::not_found()),
            (None, _) => {}
            (Some(_), None) => {
                return Err(Error::invalid("Invalid request.\n\n\"sha\" wasn't supplied."));
            }
            (Some(old), _) if old.mode == Mode::Tree => {
                return Err(Error::invalid(format!("{path} is not a file")));
            }
            (Some(old), Some(sha)) if sha.parse().ok() != Some(old.oid) => {
                return Err(Error::new(
                    ErrorKind::Conflict,
                    format!("{path} does not match {sha}"),
                ));
            }
            _ => {}
        }
        let entry = content.map(|content| self.replacement(repo, old, content)).transpose()?;
        let tree = self.objects_mut(repo)?.edit_tree(base, &Edits::from([(path, entry)]))?;
        let commit = self.commit_as(repo, tree, tip.into_iter().collect(), message, authorship)?;
        self.advance_branch(repo, &branch, commit)?;
        Ok((commit, old.is_none()))
    }

    /// One commit, which GitHub signs. A file without content is deleted.
    pub fn commit_on_branch(
        &mut self,
        repo: Id,
        branch: &str,
        expected: Oid,
        files: Vec<(String, Option<Bytes>)>,
        message: String,
    ) -> Result<Oid> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let tip = self.world.repo(repo)?.branch(branch);
        let tip = tip.ok_or_else(|| Error::new(ErrorKind::NotFound, "Branch not found"))?;
        if tip != expected {
            let message = format!(
                "Expected branch to point to \"{expected}\" but it did not.  Pull and try again."
            );
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        let (base, mut edits) = (self.world.objects(repo)?.commit(tip)?.tree, Edits::new());
        for (path, content) in files {
            check_path("path", &path)?;
            let (_, old) = self.tree_and_entry(repo, Some(tip), &path)?;
            if edits.contains_key(&path) {
                return Err(Error::invalid(format!(
                    "Paths must be unique across additions and deletions, but `{path}` is not"
                )));
            }
            if content.is_none() && old.is_none() {
                return Err(Error::invalid(format!(
                    "A path was requested for deletion which does not exist as of commit oid `{tip}`"
                )));
            }
            edits.insert(
                path,
                content.map(|content| self.replacement(repo, old, content)).transpose()?,
            );
        }
        let tree = self.objects_mut(repo)?.edit_tree(Some(base), &edits)?;
        let commit = self.commit_on_behalf(repo, self.me()?, tree, vec![tip], message)?;
        self.update_ref(repo, &branch_ref(branch), Some(commit), false)?;
        Ok(commit)
    }

    /// Where the ref is only the means, GitHub reports its protection as a conflict.
    pub(super) fn advance_branch(&mut self, repo: Id, branch: &str, tip: Oid) -> Result<()> {
        self.update_ref(repo, &branch_ref(branch), Some(tip), false).map_err(|error| {
            match error.kind {
                ErrorKind::Invalid => Error { kind: ErrorKind::Conflict, ..error },
                _ => error,
            }
        })
    }

    fn tree_and_entry(
        &self,
        repo: Id,
        commit: Option<Oid>,
        path: &str,
    ) -> Result<(Option<Oid>, Option<Entry>)> {
        let Some(commit) = commit else { return Ok((None, None)) };
        let objects = self.world.objects(repo)?;
        let tree = objects.commit(commit)?.tree;
        Ok((Some(tree), objects.entry_at(tree, path)?))
    }

    /// An executable stays one.
    fn replacement(&mut self, repo: Id, old: Option<Entry>, content: Bytes) -> Result<Entry> {
        let mode = old.map(|old| old.mode).filter(|mode| mode.kind() == ghsim_git::Kind::Blob);
        Ok(Entry { mode: mode.unwrap_or(Mode::File), oid: self.store_file(repo, content)? })
    }
}
