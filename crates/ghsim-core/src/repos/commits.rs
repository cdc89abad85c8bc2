use ghsim_git::{Commit, Edits, Oid, Signature};

use super::Repo;
use crate::{Id, Result, Tx, World, identity::WEB_FLOW};

impl World {
    /// The commit that a SHA, a short SHA, a branch, a tag or `HEAD` names.
    pub fn resolve_commit(&self, repo: &Repo, revision: &str) -> Option<Oid> {
        let objects = self.objects(repo.id).ok()?;
        let name = if revision == "HEAD" { &repo.settings.default_branch } else { revision };
        let mut refs = ["", "refs/", "refs/heads/", "refs/tags/"].into_iter();
        let named = refs.find_map(|prefix| repo.refs.get(&format!("{prefix}{name}")).copied());
        let oid = objects.peel(named.or_else(|| objects.find_prefix(revision))?);
        objects.commit(oid).is_ok().then_some(oid)
    }
}

impl Tx {
    /// The account as the author or committer of a commit that is made now.
    pub fn signature(&self, account: Id) -> Signature {
        let account = self.world.account(account);
        let date = self.commit_date.unwrap_or_else(|| self.world.clock.report(self.now));
        let (name, email) = (account.commit_name().into(), account.commit_email());
        Signature { name, email, seconds: date.as_second(), offset_minutes: 0 }
    }

    /// A commit by the actor that applies `edits` to `parent`. No ref moves.
    pub fn commit_edits(
        &mut self,
        repo: Id,
        parent: Option<Oid>,
        edits: &Edits,
        message: &str,
    ) -> Result<Oid> {
        let author = self.signature(self.me()?);
        let objects = self.objects_mut(repo)?;
        let base = parent.map(|parent| objects.commit(parent)).transpose()?;
        let tree = objects.edit_tree(base.map(|commit| commit.tree), edits)?;
        let (parents, committer) = (parent.into_iter().collect(), author.clone());
        Ok(objects.write_commit(&Commit {
            tree,
            parents,
            author,
            committer,
            message: message.into(),
        }))
    }

    /// A commit that GitHub makes for `author`, such as a merge. No ref moves.
    pub(crate) fn commit_on_behalf(
        &mut self,
        repo: Id,
        author: Id,
        tree: Oid,
        parents: Vec<Oid>,
        message: String,
    ) -> Result<Oid> {
        let (author, committer) = (self.signature(author), self.signature(WEB_FLOW));
        Ok(self.objects_mut(repo)?.write_commit(&Commit {
            tree,
            parents,
            author,
            committer,
            message,
        }))
    }
}
