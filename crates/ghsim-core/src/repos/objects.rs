//! The git database API. What it stores shows nowhere until a ref moves, so it emits no event.

use bytes::Bytes;
use ghsim_git::{Commit, Edits, Entry, Kind, Mode, Oid, Signature, Tag};

use super::MAX_FILE_SIZE;
use crate::{
    Error, Id, Result, Tx,
    identity::{Permission, Role},
};

/// Who a commit says made it. What is left out is the actor.
#[derive(Debug, Default)]
pub struct Authorship {
    pub author: Option<Signature>,
    pub committer: Option<Signature>,
    /// A detached signature.
    pub signature: Option<String>,
}

#[derive(Debug)]
pub enum TreeEdit {
    Point(Entry),
    Write(Mode, Bytes),
    Remove,
}

impl Tx {
    pub fn create_blob(&mut self, repo: Id, content: Bytes) -> Result<Oid> {
        self.require_object_write(repo)?;
        self.store_file(repo, content)
    }

    /// `base` may also be a commit.
    pub fn create_tree(
        &mut self,
        repo: Id,
        base: Option<&str>,
        edits: Vec<(String, TreeEdit)>,
    ) -> Result<Oid> {
        self.require_object_write(repo)?;
        if edits.is_empty() {
            return Err(Error::invalid("Invalid tree info"));
        }
        let stored = self.world.repo(repo)?;
        let tree_of = |base| {
            self.world
                .resolve_tree(stored, base)
                .ok_or_else(|| Error::invalid("base_tree is not a valid tree oid"))
        };
        let base = base.map(tree_of).transpose()?;
        let mut checked = Edits::new();
        for (path, edit) in edits {
            check_path("tree.path", &path)?;
            let objects = self.world.objects(repo)?;
            let entry = match edit {
                TreeEdit::Write(mode, content) => {
                    Some(Entry { mode, oid: self.store_file(repo, content)? })
                }
                TreeEdit::Point(entry @ Entry { mode, oid }) => {
                    if mode != Mode::Submodule
                        && objects.get(oid).is_none_or(|object| object.kind != mode.kind())
                    {
                        return Err(Error::invalid(format!(
                            "tree.sha {oid} is not a valid {}",
                            mode.kind()
                        )));
                    }
                    Some(entry)
                }
                TreeEdit::Remove => {
                    match base.map(|base| objects.entry_at(base, &path)).transpose()?.flatten() {
                        Some(_) => None,
                        None => return Err(Error::invalid("GitRPC::BadObjectState")),
                    }
                }
            };
            checked.insert(path, entry);
        }
        Ok(self.objects_mut(repo)?.edit_tree(base, &checked)?)
    }

    pub fn create_commit(
        &mut self,
        repo: Id,
        tree: Oid,
        parents: Vec<Oid>,
        message: String,
        authorship: Authorship,
    ) -> Result<Oid> {
        self.require_object_write(repo)?;
        let objects = self.world.objects(repo)?;
        if objects.tree(tree).is_err() {
            return Err(Error::invalid("Tree SHA does not exist"));
        }
        if parents.iter().any(|parent| objects.commit(*parent).is_err()) {
            return Err(Error::invalid("Parent SHA does not exist or is not a commit object"));
        }
        self.commit_as(repo, tree, parents, message, authorship)
    }

    /// The tagger defaults to the actor.
    pub fn create_tag_object(&mut self, repo: Id, mut tag: Tag) -> Result<Oid> {
        self.require_object_write(repo)?;
        match self.world.objects(repo)?.get(tag.target) {
            None => return Err(Error::invalid("Object does not exist")),
            Some(object)
                if object.kind != tag.target_kind
                    || !ghsim_git::is_valid_ref_name(&super::tag_ref(&tag.name)) =>
            {
                return Err(Error::invalid("Could not verify tag"));
            }
            Some(_) => {}
        }
        tag.tagger.get_or_insert(self.signature(self.me()?));
        Ok(self.objects_mut(repo)?.write_tag(&tag))
    }

    /// GitHub commits and signs for an App, as long as the App names nobody.
    pub(super) fn commit_as(
        &mut self,
        repo: Id,
        tree: Oid,
        parents: Vec<Oid>,
        message: String,
        authorship: Authorship,
    ) -> Result<Oid> {
        let me = self.me()?;
        let Authorship { author, committer, signature } = authorship;
        if self.actor.app().is_some()
            && author.is_none()
            && committer.is_none()
            && signature.is_none()
        {
            return self.commit_on_behalf(repo, me, tree, parents, message);
        }
        let [author, committer] =
            [author, committer].map(|named| named.unwrap_or_else(|| self.signature(me)));
        let commit = Commit { tree, parents, author, committer, message };
        Ok(self.objects_mut(repo)?.write_signed_commit(&commit, signature.as_deref()))
    }

    pub(super) fn store_file(&mut self, repo: Id, content: Bytes) -> Result<Oid> {
        if content.len() > MAX_FILE_SIZE {
            return Err(Error::invalid(
                "Sorry, your input was too large to process. Consider creating the blob in a local clone of the repository and then pushing it to GitHub.",
            ));
        }
        Ok(self.objects_mut(repo)?.insert(Kind::Blob, content))
    }

    fn require_object_write(&self, repo: Id) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        self.world.repo(repo)?.require_content()
    }
}

/// `name` is what the request calls the path.
pub(super) fn check_path(name: &str, path: &str) -> Result<()> {
    let problem = match path {
        _ if path.starts_with('/') => "cannot start with a slash",
        _ if path.ends_with('/') => "cannot end with a slash",
        _ if !ghsim_git::is_valid_path(path) => "contains a malformed path component",
        _ => return Ok(()),
    };
    Err(Error::invalid(format!("{name} {problem}")))
}
