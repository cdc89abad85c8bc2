use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Content, RETENTION, StoreChange, Upload};
use crate::{Error, ErrorKind, Id, Number, Result, Time, Tx, repos::Repo};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Artifact {
    pub id: Id,
    pub run: Id,
    pub attempt: Number,
    /// The job that uploaded it.
    pub job: Id,
    pub name: String,
    /// A zip archive, unless it is one bare file of `media_type`.
    pub content: Content,
    pub media_type: Option<String>,
    pub created: Time,
    pub expires: Time,
}

impl Artifact {
    pub fn is_expired(&self, now: Time) -> bool {
        self.expires <= now
    }

    /// An expired one is still listed, but cannot be downloaded.
    pub fn check_kept(&self, now: Time) -> Result<()> {
        let gone = || Error::new(ErrorKind::Gone, "Artifact has expired");
        if self.is_expired(now) { Err(gone()) } else { Ok(()) }
    }
}

impl Repo {
    pub fn artifact(&self, id: Id) -> Result<&Artifact> {
        self.actions.artifacts.get(&id).ok_or_else(Error::not_found)
    }

    /// Those of all its attempts, oldest first.
    pub fn artifacts_of(&self, run: Id) -> impl DoubleEndedIterator<Item = &Artifact> {
        self.actions.artifacts.values().filter(move |artifact| artifact.run == run)
    }
}

impl Tx {
    /// Refuses a name that is invalid, or that the job's attempt has used.
    fn check_artifact_name(&self, repo: Id, job: Id, name: &str) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let job = stored.job(job)?;
        if name.is_empty()
            || name.contains(['"', ':', '<', '>', '|', '*', '?', '\r', '\n', '\\', '/'])
        {
            let message = format!("The artifact name is not valid: {name}");
            return Err(Error::new(ErrorKind::Malformed, message));
        }
        if stored
            .artifacts_of(job.run)
            .any(|known| known.name == name && known.attempt == job.attempt)
        {
            let message = "an artifact with this name already exists on the workflow run";
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(())
    }

    /// Keeps a job's zip archive for `retention` seconds.
    pub fn add_artifact(
        &mut self,
        repo: Id,
        job: Id,
        name: &str,
        zip: Bytes,
        retention: Option<i64>,
    ) -> Result<Id> {
        self.check_artifact_name(repo, job, name)?;
        let (run, attempt) = self.world.repo(repo)?.job(job).map(|job| (job.run, job.attempt))?;
        let (id, name, created) = (self.world.new_id(), name.into(), self.now);
        let expires = created.plus(retention.unwrap_or(RETENTION).min(RETENTION));
        let artifact = Artifact {
            id,
            run,
            attempt,
            job,
            name,
            content: Content(zip),
            media_type: None,
            created,
            expires,
        };
        self.repo_mut(repo)?.actions.artifacts.insert(id, artifact.clone());
        self.emit_derived(repo, StoreChange::ArtifactCreated(artifact))?;
        Ok(id)
    }

    /// Announces an artifact, and gives the id of its upload.
    pub fn begin_artifact(
        &mut self,
        repo: Id,
        job: Id,
        name: &str,
        retention: Option<i64>,
        media_type: Option<String>,
    ) -> Result<Id> {
        self.check_artifact_name(repo, job, name)?;
        let label = name.into();
        self.begin_upload(repo, Upload { job, label, retention, media_type, ..Upload::default() })
    }

    pub fn finalize_artifact(&mut self, repo: Id, job: Id, name: &str) -> Result<Id> {
        let (upload, content) = self.end_upload(repo, job, name)?;
        let id = self.add_artifact(repo, job, name, content, upload.retention)?;
        let artifact = self.repo_mut(repo)?.actions.artifacts.get_mut(&id);
        artifact.ok_or_else(Error::not_found)?.media_type = upload.media_type;
        Ok(id)
    }

    /// A run that overwrites its own artifact calls this [`in_consequence`](Self::in_consequence).
    pub fn delete_artifact(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_actions_write(repo)?;
        let artifact = self.repo_mut(repo)?.actions.artifacts.remove(&id);
        self.emit(repo, StoreChange::ArtifactDeleted(artifact.ok_or_else(Error::not_found)?))
    }
}
