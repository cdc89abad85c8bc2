//! The images and videos that are uploaded for the text of an issue, a pull request or a comment.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Repo, RepoChange};
use crate::{
    Error, Id, Result, Tx, World,
    actions::Content,
    identity::{Permission, Role},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachment {
    pub content_type: String,
    pub content: Content,
}

impl World {
    pub fn attachment(&self, uuid: &str) -> Option<(&Repo, &Attachment)> {
        self.repos.all().find_map(|repo| Some((repo, repo.attachments.get(uuid)?)))
    }
}

impl Tx {
    /// Returns the UUID in its URL. Only a user may attach files.
    pub fn attach(
        &mut self,
        repo: Id,
        name: &str,
        content_type: &str,
        content: Bytes,
    ) -> Result<String> {
        self.require_user()?;
        self.require_write_with_any(
            repo,
            &[Permission::Issues, Permission::PullRequests],
            Role::Write,
        )?;
        let megabytes = match content_type.split_once('/') {
            Some(("image", _)) => 10,
            Some(("video", _)) => 100,
            _ => return Err(Error::field("UserAsset", "content_type", "invalid")),
        };
        if content.is_empty() || content.len() > megabytes << 20 {
            return Err(Error::field("UserAsset", "size", "invalid"));
        }
        let uuid = format!("{repo:08x}-0000-4000-8000-{:012x}", self.world.new_id());
        let attachment =
            Attachment { content_type: content_type.into(), content: Content(content) };
        self.repo_mut(repo)?.attachments.insert(uuid.clone(), attachment);
        self.emit(repo, RepoChange::Attached { name: name.into() })?;
        Ok(uuid)
    }
}
