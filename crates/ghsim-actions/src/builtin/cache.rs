//! `actions/cache`, whole and in its two halves.

use std::path::Path;

use ghsim_core::actions::CacheKey;
use ring::digest::{SHA256, digest};

use crate::{
    error::{Result, Trouble},
    files::{self, Keep, Links, text},
    job::{Inputs, Worker},
};

pub(super) const INPUTS: &[&str] = &[
    "path",
    "key",
    "restore-keys",
    "upload-chunk-size",
    "enableCrossOsArchive",
    "fail-on-cache-miss",
    "lookup-only",
    "save-always",
];

/// A cache that is to be saved.
pub(crate) struct PendingSave {
    key: CacheKey,
    paths: Vec<String>,
}

impl PendingSave {
    pub(super) fn new(inputs: &Inputs) -> Result<Self> {
        inputs.required("path")?;
        let paths = inputs.lines("path");
        let version = hex::encode(digest(&SHA256, format!("{}|zip", paths.join("|")).as_bytes()));
        Ok(Self { key: CacheKey { key: inputs.required("key")?.into(), version }, paths })
    }

    /// A cache that cannot be saved never fails a job.
    pub(crate) fn run(self, worker: &Worker) -> Result<()> {
        let found =
            files::find(&worker.machine.workspace, &worker.patterns(&self.paths), Links::Keep)?
                .files;
        if found.is_empty() {
            worker.log.warn("Path Validation Error: Path(s) specified in the action for caching do(es) not exist, hence no cache is being saved.");
            return Ok(());
        }
        let outside = |file: &Path| {
            Trouble::Unsupported(format!(
                "caching {}, which is outside the job's own folders",
                file.display()
            ))
        };
        let named = found.into_iter().map(|file| {
            Ok((
                text(file.strip_prefix(worker.machine.folder()).map_err(|_| outside(&file))?),
                file,
            ))
        });
        let archive = files::zip(named.collect::<Result<Vec<_>>>()?, Keep::ModesAndLinks)?;
        let (run, name) = (&worker.log.run, self.key.key.clone());
        worker.log.line(&match run
            .act(|tx, repo| tx.save_cache(repo, run.record.id, self.key, archive))
        {
            Ok(_) => format!("Cache saved with key: {name}"),
            Err(why) => format!("Failed to save: Unable to reserve cache with key {name}. {why}"),
        });
        Ok(())
    }
}

/// Gives what to save at the end of the job, unless the key itself was found.
pub(super) fn restore(worker: &mut Worker, inputs: &Inputs) -> Result<Option<PendingSave>> {
    let (save, run) = (PendingSave::new(inputs)?, worker.log.run.clone());
    let fallbacks = inputs.lines("restore-keys");
    worker.output("cache-primary-key", &save.key.key);
    let Some(cache) =
        run.act(|tx, repo| tx.restore_cache(repo, run.record.id, &save.key, &fallbacks))?
    else {
        if inputs.flag("fail-on-cache-miss", false) {
            return Err(Trouble::Failed(format!(
                "Failed to restore cache entry. Exiting as fail-on-cache-miss is set. Input key: {}",
                save.key.key
            )));
        }
        worker.log.line(&format!(
            "Cache not found for input keys: {}",
            [vec![save.key.key.clone()], fallbacks].concat().join(", ")
        ));
        return Ok(Some(save));
    };
    if !inputs.flag("lookup-only", false) {
        files::unzip(&cache.content.0, worker.machine.folder())?;
    }
    let is_exact = cache.key.key == save.key.key;
    worker.log.line(&format!("Cache restored from key: {}", cache.key.key));
    worker.output("cache-hit", is_exact);
    worker.output("cache-matched-key", cache.key.key);
    Ok((!is_exact).then_some(save))
}
