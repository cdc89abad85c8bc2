//! The bytes of artifacts and caches, and their way in.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{Cursor, Write},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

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
    /// These two are an artifact's.
    pub retention: Option<i64>,
    pub media_type: Option<String>,
    pub(super) blocks: BTreeMap<String, Content>,
    pub content: Option<Content>,
}

impl Content {
    /// A zip archive of these files, by path.
    pub fn zip(files: &[(&str, &[u8])]) -> Result<Self> {
        let leads_out = |path: &str| path.starts_with('/') || path.split('/').any(|it| it == "..");
        if let Some((path, _)) = files.iter().find(|(path, _)| leads_out(path)) {
            return Err(Error::invalid(format!("`{path}` leads out of the archive's folder")));
        }
        let pack = || -> ZipResult<_> {
            let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
            for (path, content) in files {
                archive.start_file(*path, SimpleFileOptions::default())?;
                archive.write_all(content)?;
            }
            Ok(archive.finish()?.into_inner())
        };
        pack().map(|zip| Self(zip.into())).map_err(|error| Error::invalid(error.to_string()))
    }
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
    pub(super) fn begin_upload(&mut self, repo: Id, upload: Upload) -> Result<Id> {
        self.require_unfinished_job(repo, upload.job)?;
        let id = self.world.new_id();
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
        // A short list could otherwise stand for any amount of content.
        if order.iter().collect::<BTreeSet<_>>().len() < order.len() {
            return Err(Error::unsupported("a block list that names a block twice"));
        }
        let upload = self.upload_mut(repo, id)?;
        let unknown = || Error::new(ErrorKind::Malformed, "The specified block list is invalid.");
        let mut whole = Vec::new();
        for block in order {
            whole.extend_from_slice(&upload.blocks.get(*block).ok_or_else(unknown)?.0);
        }
        upload.content = Some(Content(whole.into()));
        Ok(())
    }

    /// Ends the job's upload of this label, and gives it and its content.
    pub(super) fn end_upload(&mut self, repo: Id, job: Id, label: &str) -> Result<(Upload, Bytes)> {
        let uploads = &mut self.repo_mut(repo)?.actions.uploads;
        let found = uploads.iter().rfind(|(_, upload)| upload.job == job && upload.label == label);
        let id = found.map(|(id, _)| *id).ok_or_else(Error::not_found)?;
        let mut upload = uploads.remove(&id).ok_or_else(Error::not_found)?;
        let Content(content) = upload.content.take().ok_or_else(Error::not_found)?;
        Ok((upload, content))
    }

    /// Forgets what a job that has ended never finalized.
    pub(super) fn drop_uploads(&mut self, repo: Id, job: Id) -> Result<()> {
        let uploads = &mut self.repo_mut(repo)?.actions.uploads;
        let left = uploads.iter().filter(|(_, upload)| upload.job == job);
        for id in left.map(|(id, _)| *id).collect::<Vec<_>>() {
            uploads.remove(&id);
        }
        Ok(())
    }

    fn upload_mut(&mut self, repo: Id, id: Id) -> Result<&mut Upload> {
        self.repo_mut(repo)?.actions.uploads.get_mut(&id).ok_or_else(Error::not_found)
    }
}
