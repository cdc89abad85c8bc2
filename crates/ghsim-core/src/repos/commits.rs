use ghsim_git::{Commit, Edits, Oid, Signature, Signed};
use jiff::Timestamp;

use crate::{Id, Result, Tx, World, identity::WEB_FLOW};

/// What GitHub makes of the signature of a commit or a tag.
#[derive(Clone, Debug)]
pub enum Verification {
    Unsigned,
    /// GitHub made it. The object holds no signature, since the simulator has no key of GitHub's.
    ByGitHub {
        payload: String,
    },
    /// No account has a signing key.
    UnknownKey {
        payload: String,
        signature: String,
    },
}

/// Git's dates are fixed in its objects, so they do not age with the world.
pub fn signed_at(signature: &Signature) -> Timestamp {
    Timestamp::from_second(signature.seconds).unwrap_or_default()
}

impl World {
    pub fn verification(&self, repo: Id, oid: Oid) -> Verification {
        match self.objects(repo).ok().and_then(|objects| objects.signed(oid)) {
            Some(Signed { payload, signature: Some(signature) }) => {
                Verification::UnknownKey { payload, signature }
            }
            Some(Signed { payload, .. }) if self.repos.signed.contains(&oid) => {
                Verification::ByGitHub { payload }
            }
            _ => Verification::Unsigned,
        }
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
        self.commit_signed(repo, &Commit { tree, parents, author, committer, message })
    }

    /// Stores a commit that GitHub signs.
    pub(crate) fn commit_signed(&mut self, repo: Id, commit: &Commit) -> Result<Oid> {
        let oid = self.objects_mut(repo)?.write_commit(commit);
        self.world.repos.signed.insert(oid);
        Ok(oid)
    }
}
