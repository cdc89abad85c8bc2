//! The bytes of artifacts and caches, and their way in.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, ErrorKind, Id, Result, Tx};

/// Bytes that a state file holds as base64.
#[derive(Clone, Debug, Default)]
pub struct Content(pub Bytes);

/// An artifact or a cache that is announced and not yet finalized. It comes whole or in blocks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Upload {
    /// The job that sends it.
    pub job: Id,
    /// Tells the job's uploads apart.
    pub label: String,
    /// For an artifact: the seconds for which it is to be kept.
    pub retention: Option<i64>,
    blocks: BTreeMap<String, Content>,
    pub content: Option<Content>,
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        Ok(Self(bytes.map_err(de::Error::custom)?.into()))
    }
}

impl Tx {
    pub fn begin_upload(
        &mut self,
        repo: Id,
        job: Id,
        label: String,
        retention: Option<i64>,
    ) -> Result<Id> {
        self.require_unfinished_job(repo, job)?;
        let (id, upload) =
            (self.world.new_id(), Upload { job, label, retention, ..Upload::default() });
        self.repo_mut(repo)?.actions.uploads.insert(id, upload);
        Ok(id)
    }

    pub fn upload_whole(&mut self, repo: Id, id: Id, content: Bytes) -> Result<()> {
        self.upload_mut(repo, id)?.content = Some(Content(content));
        Ok(())
    }

    pub fn upload_block(&mut self, repo: Id, id: Id, block: String, content: Bytes) -> Result<()> {
        self.upload_mut(repo, id)?.blocks.insert(block, Content(content));
        Ok(())
    }

    /// Makes these blocks, in this order, the upload's content.
    pub fn join_blocks(&mut self, repo: Id, id: Id, order: &[&str]) -> Result<()> {
        let upload = self.upload_mut(repo, id)?;
        let unknown = || Error::new(ErrorKind::Malformed, "The specified block list is invalid.");
        let mut whole = Vec::new();
        for block in order {
            whole.extend_from_slice(&upload.blocks.get(*block).ok_or_else(unknown)?.0);
        }
        upload.content = Some(Content(whole.into()));
        Ok(())
    }

    /// Ends the job's upload of this label, and gives its content and its retention.
    pub fn end_upload(&mut self, repo: Id, job: Id, label: &str) -> Result<(Bytes, Option<i64>)> {
        let uploads = &mut self.repo_mut(repo)?.actions.uploads;
        let found = uploads.iter().rfind(|(_, upload)| upload.job == job && upload.label == label);
        let id = found.map(|(id, _)| *id).ok_or_else(Error::not_found)?;
        let upload = uploads.remove(&id).ok_or_else(Error::not_found)?;
        Ok((upload.content.ok_or_else(Error::not_found)?.0, upload.retention))
    }

    fn upload_mut(&mut self, repo: Id, id: Id) -> Result<&mut Upload> {
        self.repo_mut(repo)?.actions.uploads.get_mut(&id).ok_or_else(Error::not_found)
    }
}
