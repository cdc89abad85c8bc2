use super::IssueAction;
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::{Permission, Role},
    posts::{Emoji, Reaction, Reactions},
    repos::Repo,
};

/// Each kind of thing that takes reactions has rules of its own.
enum Reactable {
    /// A post of this issue or pull request.
    Conversation(Number),
    Discussion,
    CommitComment,
    Release,
}

impl Reactable {
    fn of(repo: &Repo, id: Id) -> Self {
        match repo.place_of(id) {
            Ok(place) => Self::Conversation(place.issue.number),
            Err(_) if repo.discussion_post(id).is_ok() => Self::Discussion,
            Err(_) if repo.commit_comment(id).is_ok() => Self::CommitComment,
            Err(_) => Self::Release,
        }
    }
}

/// Any post or release, by its id alone.
impl Tx {
    pub fn reactions_to(&self, repo: Id, subject: Id) -> Result<&Reactions> {
        match self.readable_post(self.visible_repo(repo)?, subject) {
            Some(post) => Ok(&post.reactions),
            None => {
                let release = self.release(repo, subject)?;
                self.require_read(repo, Permission::Contents).map(|()| &release.reactions)
            }
        }
    }

    /// With the id of what it was given to, if the actor may read that.
    pub fn reaction_with_id(&self, repo: &Repo, id: Id) -> Option<(Id, &Reaction)> {
        let comments = repo.commit_comments.values().map(|own| (own.post.id, &own.post.reactions));
        let releases = repo.releases.all().map(|own| (own.id, &own.reactions));
        let unindexed = || comments.chain(releases).find(|(_, given)| given.with_id(id).is_ok());
        let subject = repo.issues.reacted_to.get(&id).copied().or_else(|| Some(unindexed()?.0))?;
        Some((subject, self.reactions_to(repo.id, subject).ok()?.with_id(id).ok()?))
    }

    pub fn give_reaction(&mut self, repo: Id, subject: Id, content: Emoji) -> Result<Reaction> {
        let (id, _) = match Reactable::of(self.visible_repo(repo)?, subject) {
            Reactable::Conversation(number) => self.react(repo, number, Some(subject), content)?,
            Reactable::Discussion => return self.react_in_discussion(repo, subject, content),
            Reactable::CommitComment => self.react_to_commit_comment(repo, subject, content)?,
            Reactable::Release => self.react_to_release(repo, subject, content)?,
        };
        self.reactions_to(repo, subject)?.with_id(id).cloned()
    }

    /// Takes back the actor's own reaction, if there is one.
    pub fn withdraw_reaction(
        &mut self,
        repo: Id,
        subject: Id,
        content: Emoji,
    ) -> Result<Option<Reaction>> {
        let own = self.reactions_to(repo, subject)?.given_by(self.me()?, content).cloned();
        match (Reactable::of(self.visible_repo(repo)?, subject), &own) {
            (Reactable::Discussion, _) => {
                return self.unreact_in_discussion(repo, subject, content);
            }
            (Reactable::Conversation(_), Some(own)) => {
                return self.unreact(repo, subject, own.id).map(Some);
            }
            (Reactable::Conversation(number), None) => self.require_to_react(repo, number)?,
            (Reactable::CommitComment, Some(own)) => {
                self.unreact_to_commit_comment(repo, subject, own.id)?
            }
            (Reactable::Release, Some(own)) => self.unreact_to_release(repo, subject, own.id)?,
            (_, None) => {}
        }
        Ok(own)
    }
}

/// The posts of issues and pull requests.
impl Tx {
    /// Reacts to an issue, or to a comment or review on it. Returns the reaction, and whether it is new.
    pub fn react(
        &mut self,
        repo: Id,
        number: Number,
        comment: Option<Id>,
        content: Emoji,
    ) -> Result<(Id, bool)> {
        self.require_to_react(repo, number)?;
        let (post, stamp) = (comment.unwrap_or(self.issue(repo, number)?.post.id), self.stamp()?);
        let (id, is_new) = self.post_mut(repo, post)?.reactions.add(content, stamp);
        if is_new {
            self.repo_mut(repo)?.issues.reacted_to.insert(id, post);
            self.emit_issue(repo, number, IssueAction::Reacted { post, content })?;
        }
        Ok((id, is_new))
    }

    /// Takes back one of the actor's own reactions.
    pub fn unreact(&mut self, repo: Id, post: Id, reaction: Id) -> Result<Reaction> {
        let (number, me) = (self.visible_repo(repo)?.place_of(post)?.issue.number, self.me()?);
        self.require_to_react(repo, number)?;
        let found = self.post_mut(repo, post)?.reactions.take_back(reaction, me)?;
        self.emit_issue(repo, number, IssueAction::Unreacted { post, content: found.content })?;
        Ok(found)
    }

    /// GitHub names `issues` for reactions in a pull request's conversation too.
    pub fn require_to_react(&self, repo: Id, number: Number) -> Result<()> {
        let own = self.visible_repo(repo)?.issue(number)?.permission();
        self.require_write_with_any(repo, &[Permission::Issues, own], Role::Read)?;
        self.require_unlocked(repo, number).map_err(|_| {
            Error::new(ErrorKind::Forbidden, "Unable to react because issue is locked.")
        })
    }
}
