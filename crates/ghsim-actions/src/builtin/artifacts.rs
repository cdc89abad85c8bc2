//! `actions/upload-artifact` and `actions/download-artifact`.

use std::path::Path;

use ghsim_core::{Id, Tx, actions::Artifact, identity::Permission};
use globset::Glob;
use ring::digest::{SHA256, digest};

use crate::{
    error::{Result, Trouble},
    files::{self, Keep, Links, text},
    job::{Inputs, Worker},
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
    let links = Links::FollowWithin(worker.machine.folder());
    let found =
        files::find(&worker.machine.workspace, &worker.patterns(&inputs.lines("path")), links)?;
    let is_shown = |name: &Path| {
        inputs.flag("include-hidden-files", false)
            || !name.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    let named = found.files.iter().filter(|file| file.is_file()).filter_map(|file| {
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

/// `nests_one` is whether a lone artifact that was not asked for by name gets a folder of its own.
pub(super) fn download(worker: &mut Worker, inputs: &Inputs, nests_one: bool) -> Result<()> {
    if inputs.flag("skip-decompress", false) {
        return Err(Trouble::unsupported(
            "`skip-decompress` of the built-in actions/download-artifact",
        ));
    }
    let artifacts = chosen(available(worker, inputs)?, inputs)
        .map_err(|why| Trouble::Failed(format!("Unable to download artifact(s): {why}")))?;
    let path = worker.patterns(&[inputs.get("path").unwrap_or_default().into()]).concat();
    let folder = files::normalized(&worker.machine.workspace.join(path));
    let is_flat = inputs.get("name").is_some()
        || inputs.flag("merge-multiple", false)
        || (artifacts.len() == 1 && !nests_one);
    for Artifact { name, content, .. } in &artifacts {
        let own = files::inside(&folder, if is_flat { "" } else { name }).ok_or_else(|| {
            Trouble::Failed(format!("The artifact `{name}` would land outside the folder."))
        })?;
        files::unzip(&content.0, &own)?;
    }
    worker.log.line(&format!("Total of {} artifact(s) downloaded", artifacts.len()));
    worker.output("download-path", text(&folder));
    Ok(())
}

fn chosen(
    mut artifacts: Vec<Artifact>,
    inputs: &Inputs,
) -> std::result::Result<Vec<Artifact>, String> {
    if let Some(name) = inputs.get("name") {
        artifacts.retain(|artifact| artifact.name == name);
        if artifacts.is_empty() {
            return Err(format!("Artifact not found for name: {name}"));
        }
    } else if let Some(ids) = inputs.get("artifact-ids") {
        artifacts.retain(|artifact| ids.split(',').any(|id| id.trim().parse() == Ok(artifact.id)));
        if artifacts.is_empty() {
            return Err("None of the provided artifact IDs were found".into());
        }
    } else if let Some(pattern) = inputs.get("pattern") {
        let glob = Glob::new(pattern.strip_prefix('!').unwrap_or(pattern));
        let glob = glob.map_err(|error| error.to_string())?.compile_matcher();
        artifacts.retain(|artifact| glob.is_match(&artifact.name) != pattern.starts_with('!'));
    }
    Ok(artifacts)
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
