use super::ReleaseAction;
use crate::{
    Id, Result, Tx,
    identity::{Permission, Role},
    posts::Emoji,
};

impl Tx {
    /// Returns the reaction, and whether it is new.
    pub fn react_to_release(
        &mut self,
        repo: Id,
        release: Id,
        content: Emoji,
    ) -> Result<(Id, bool)> {
        self.require_to_react_to_release(repo, release)?;
        let stamp = self.stamp()?;
        let (id, is_new) = self.release_mut(repo, release)?.reactions.add(content, stamp);
        if is_new {
            self.emit_release(repo, release, ReleaseAction::Reacted { content, added: true })?;
        }
        Ok((id, is_new))
    }

    pub fn unreact_to_release(&mut self, repo: Id, release: Id, reaction: Id) -> Result<()> {
        self.require_to_react_to_release(repo, release)?;
        let me = self.me()?;
        let content = self.release_mut(repo, release)?.reactions.take_back(reaction, me)?.content;
        self.emit_release(repo, release, ReleaseAction::Reacted { content, added: false })
    }

    fn require_to_react_to_release(&self, repo: Id, release: Id) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Read)?;
        self.release(repo, release).map(drop)
    }
}
