use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{Repo, RepoChange};
use crate::{
    Error, Id, Result, Tx,
    identity::{Permission, Role},
    posts::{Emoji, Post, is_too_long},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommitComment {
    pub post: Post,
    pub place: CommitPlace,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommitPlace {
    pub commit: Oid,
    pub path: Option<String>,
    /// In the file's diff.
    pub position: Option<u32>,
    pub line: Option<u32>,
}

impl Repo {
    pub fn commit_comment(&self, id: Id) -> Result<&CommitComment> {
        self.commit_comments.get(&id).ok_or_else(Error::not_found)
    }

    pub fn comments_on_commit(&self, commit: Oid) -> impl Iterator<Item = &CommitComment> {
        self.commit_comments.values().filter(move |comment| comment.place.commit == commit)
    }
}

impl Tx {
    pub fn comment_on_commit(&mut self, repo: Id, place: CommitPlace, body: String) -> Result<Id> {
        self.require_write(repo, Permission::Contents, Role::Read)?;
        let comment = CommitComment { post: self.new_post(checked(body)?)?, place };
        let id = comment.post.id;
        self.repo_mut(repo)?.commit_comments.insert(id, comment.clone());
        self.emit(repo, RepoChange::CommitComment { action: "created", comment: comment.into() })?;
        Ok(id)
    }

    pub fn edit_commit_comment(&mut self, repo: Id, id: Id, body: String) -> Result<()> {
        let mut comment = self.changeable_commit_comment(repo, id)?;
        if comment.post.body == body {
            return Ok(());
        }
        comment.post.rewrite(checked(body)?, self.stamp()?);
        self.repo_mut(repo)?.commit_comments.insert(id, comment.clone());
        self.emit(repo, RepoChange::CommitComment { action: "edited", comment: comment.into() })
    }

    pub fn delete_commit_comment(&mut self, repo: Id, id: Id) -> Result<()> {
        let comment = self.changeable_commit_comment(repo, id)?.into();
        self.repo_mut(repo)?.commit_comments.remove(&id);
        self.emit(repo, RepoChange::CommitComment { action: "deleted", comment })
    }

    /// Returns the reaction, and whether it is new.
    pub fn react_to_commit_comment(
        &mut self,
        repo: Id,
        id: Id,
        content: Emoji,
    ) -> Result<(Id, bool)> {
        self.require_write(repo, Permission::Contents, Role::Read)?;
        let stamp = self.stamp()?;
        let comment = self.commit_comment_mut(repo, id)?;
        let (commit, (reaction, is_new)) =
            (comment.place.commit, comment.post.reactions.add(content, stamp));
        if is_new {
            self.emit(repo, RepoChange::CommitCommentReacted { commit, content, added: true })?;
        }
        Ok((reaction, is_new))
    }

    pub fn unreact_to_commit_comment(&mut self, repo: Id, id: Id, reaction: Id) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Read)?;
        let me = self.me()?;
        let comment = self.commit_comment_mut(repo, id)?;
        let (commit, content) =
            (comment.place.commit, comment.post.reactions.take_back(reaction, me)?.content);
        self.emit(repo, RepoChange::CommitCommentReacted { commit, content, added: false })
    }

    fn commit_comment_mut(&mut self, repo: Id, id: Id) -> Result<&mut CommitComment> {
        self.repo_mut(repo)?.commit_comments.get_mut(&id).ok_or_else(Error::not_found)
    }

    fn changeable_commit_comment(&self, repo: Id, id: Id) -> Result<CommitComment> {
        let comment = self.visible_repo(repo)?.commit_comment(id)?;
        self.require_write(
            repo,
            Permission::Contents,
            self.role_to_change(&comment.post, Role::Write),
        )?;
        Ok(comment.clone())
    }
}

fn checked(body: String) -> Result<String> {
    let problem = match &*body {
        body if body.trim().is_empty() => "body cannot be blank",
        body if is_too_long(body) => "body is too long (maximum is 65536 characters)",
        _ => return Ok(body),
    };
    Err(Error::field("CommitComment", "body", "custom").saying(problem))
}
