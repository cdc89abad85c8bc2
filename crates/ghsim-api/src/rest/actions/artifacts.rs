use ghsim_core::{Error, Result, actions::Artifact};

use super::runs::run_of;
use crate::{
    exchange::no_content,
    rest::{Call, Reply, checks::passes},
    views,
};

pub(super) fn list_for_repo(call: &mut Call) -> Reply {
    list(call, call.repo()?.actions.artifacts.values().rev().collect())
}

pub(super) fn list_for_run(call: &mut Call) -> Reply {
    let mut artifacts: Vec<_> = call.repo()?.artifacts_of(run_of(call)?.id).collect();
    if call.query("direction") != Some("asc") {
        artifacts.reverse();
    }
    list(call, artifacts)
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, artifact) = (call.repo()?, artifact_of(call)?);
    call.ok(|out| views::artifact(out, repo, artifact))
}

pub(super) fn download(call: &mut Call) -> Reply {
    let artifact = artifact_of(call)?;
    if call.param("archive_format") != "zip" {
        return Err(Error::not_found());
    }
    artifact.check_kept(call.tx.now)?;
    super::download(call, &format!("/artifacts/{}/{}", call.repo()?.id, artifact.id))
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_artifact(call.repo()?.id, artifact_of(call)?.id)?;
    Ok(no_content())
}

fn list(call: &Call, artifacts: Vec<&Artifact>) -> Reply {
    let (repo, is_named) = (call.repo()?, passes(call, "name"));
    let artifacts = artifacts.into_iter().filter(|artifact| is_named(&artifact.name));
    call.counted_list("artifacts", artifacts, |out, artifact| views::artifact(out, repo, artifact))
}

fn artifact_of<'c>(call: &'c Call) -> Result<&'c Artifact> {
    call.repo()?.artifact(call.parsed("artifact_id")?)
}
