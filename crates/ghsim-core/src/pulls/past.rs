//! Seeding a pull request whose commits are already part of an imported history.

use ghsim_git::Oid;

use crate::repos::branch_ref;
use crate::{Error, Id, Number, Result, Tx};

impl Tx {
    /// Puts a branch at `tip` with no event and no consequence, and returns where it stood.
    pub fn place_branch(
        &mut self,
        repo: Id,
        branch: &str,
        tip: Option<Oid>,
    ) -> Result<Option<Oid>> {
        self.require_seeding()?;
        let name = branch_ref(branch);
        if !ghsim_git::is_valid_ref_name(&name) {
            return Err(Error::invalid(format!("`{branch}` cannot be the name of a branch")));
        }
        let refs = &mut self.repo_mut(repo)?.refs;
        Ok(match tip {
            Some(tip) => refs.insert(name, tip),
            None => refs.remove(&name),
        })
    }

    /// Closes a pull request as merged by a commit that exists. No ref moves.
    pub fn record_merge(&mut self, repo: Id, number: Number, commit: Oid) -> Result<()> {
        self.require_seeding()?;
        self.mark_merged(repo, number, commit)
    }

    fn require_seeding(&self) -> Result<()> {
        if self.is_seeding() {
            Ok(())
        } else {
            Err(Error::invalid("only a seed can tell of the past"))
        }
    }
}
