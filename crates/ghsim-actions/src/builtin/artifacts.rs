//! `actions/upload-artifact` and `actions/download-artifact`.

use std::path::Path;

use ghsim_core::{Id, Tx, actions::Artifact, identity::Permission};
use globset::Glob;
use ring::digest::{SHA256, digest};

use crate::{
    error::{Result, Trouble},
    files::{self, Keep},
    job::{Inputs, Worker, text},
};

pub(super) const UPLOAD_INPUTS: &[&str] = &[
    "name",
    "path",
    "if-no-files-found",
    "retention-days",
    "compression-level",
    "overwrite",
    "include-hidden-files",
    "archive",
];
pub(super) const DOWNLOAD_INPUTS: &[&str] = &[
    "name",
    "artifact-ids",
    "path",
    "pattern",
    "merge-multiple",
    "github-token",
    "repository",
    "run-id",
    "skip-decompress",
    "digest-mismatch",
];

const DAY: i64 = 24 * 60 * 60;

pub(super) fn upload(worker: &mut Worker, inputs: &Inputs) -> Result<()> {
    if !inputs.flag("archive", true) {
        return Err(Trouble::unsupported(
            "`archive: false` of the built-in actions/upload-artifact",
        ));
    }
    let (name, asked) = (inputs.get("name").unwrap_or("artifact"), inputs.required("path")?);
    let found = files::find(&worker.machine.workspace, &worker.patterns(&inputs.lines("path")))?;
    let is_shown = |name: &Path| {
        inputs.flag("include-hidden-files", false)
            || !name.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    let named = found.files.iter().filter_map(|file| {
        Some((
            text(file.strip_prefix(&found.root).ok().filter(|name| is_shown(name))?),
            file.clone(),
        ))
    });
    let named: Vec<_> = named.collect();
    if named.is_empty() {
        let message = format!(
            "No files were found with the provided path: {asked}. No artifacts will be uploaded."
        );
        match inputs.get("if-no-files-found") {
            Some("error") => return Err(Trouble::Failed(message)),
            Some("ignore") => worker.log.line(&message),
            _ => worker.log.warn(&message),
        }
        return Ok(());
    }

    let (run, job, archive) =
        (worker.log.run.clone(), worker.log.job, files::zip(named, Keep::ContentOnly)?);
    let retention = inputs
        .get("retention-days")
        .and_then(|days| days.parse::<i64>().ok())
        .filter(|days| *days > 0);
    worker.output("artifact-digest", hex::encode(digest(&SHA256, &archive)));
    let id = run.act(|tx, repo| {
        let namesake = tx
            .world
            .repo(repo)?
            .artifacts_of(run.record.id)
            .find(|artifact| artifact.name == name)
            .map(|artifact| artifact.id);
        namesake
            .filter(|_| inputs.flag("overwrite", false))
            .map_or(Ok(()), |id| tx.delete_artifact(repo, id))?;
        tx.add_artifact(repo, job, name, archive, retention.map(|days| days.saturating_mul(DAY)))
    })?;
    worker
        .log
        .line(&format!("Artifact {name} has been successfully uploaded! Artifact ID is {id}"));
    worker.output("artifact-id", id);
    worker.output(
        "artifact-url",
        format!(
            "https://github.com/{}/actions/runs/{}/artifacts/{id}",
            run.world.repo(run.repo)?.full_name,
            run.record.id
        ),
    );
    Ok(())
}

pub(super) fn download(worker: &mut Worker, inputs: &Inputs) -> Result<()> {
    let mut artifacts = available(worker, inputs)?;
    if let Some(name) = inputs.get("name") {
        artifacts.retain(|artifact| artifact.name == name);
        if artifacts.is_empty() {
            return Err(Trouble::Failed(format!(
                "Unable to download artifact(s): Artifact not found for name: {name}"
            )));
        }
    } else if let Some(ids) = inputs.get("artifact-ids") {
        artifacts.retain(|artifact| ids.split(',').any(|id| id.trim().parse() == Ok(artifact.id)));
    } else if let Some(pattern) = inputs.get("pattern") {
        let pattern = Glob::new(pattern).map_err(Trouble::failed)?.compile_matcher();
        artifacts.retain(|artifact| pattern.is_match(&artifact.name));
    }
    let path = worker.patterns(&[inputs.get("path").unwrap_or_default().into()]).concat();
    let folder = files::normalized(&worker.machine.workspace.join(path));
    let is_flat = artifacts.len() == 1 || inputs.flag("merge-multiple", false);
    for artifact in &artifacts {
        if !is_flat && artifact.name == ".." {
            return Err(Trouble::failed("The artifact `..` would land outside the folder."));
        }
        files::unzip(
            &artifact.content.0,
            &if is_flat { folder.clone() } else { folder.join(&artifact.name) },
        )?;
    }
    worker.log.line(&format!("Total of {} artifact(s) downloaded", artifacts.len()));
    worker.output("download-path", text(&folder));
    Ok(())
}

/// The newest of each name. Without a token only the job's own run is in reach, whatever `run-id` says.
fn available(worker: &Worker, inputs: &Inputs) -> Result<Vec<Artifact>> {
    let run = &worker.log.run;
    let world = run.runner.sim.world();
    let (mut repo, mut id): (Id, Id) = (run.repo, run.record.id);
    if let Some(secret) = inputs.get("github-token") {
        let now = std::time::SystemTime::now().try_into().map_err(Trouble::failed)?;
        repo = inputs
            .get("repository")
            .map_or(Some(repo), |name| world.repo_named(name).map(|repo| repo.id))
            .ok_or_else(ghsim_core::Error::not_found)?;
        id = inputs.get("run-id").map_or(Ok(id), str::parse).map_err(Trouble::failed)?;
        Tx::begin(&world, world.authenticate(secret, now)?.actor(), now)
            .require_read(repo, Permission::Actions)?;
    }
    let mut newest: Vec<Artifact> = Vec::new();
    for artifact in world.repo(repo)?.artifacts_of(id).rev() {
        if newest.iter().all(|newer| newer.name != artifact.name) {
            newest.push(artifact.clone());
        }
    }
    Ok(newest)
}
