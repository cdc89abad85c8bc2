//! What a `uses:` comes to. No test downloads anything: only the user's fetch does.

mod contracts;
mod fetch;
mod lock;

use std::{fs, path::PathBuf};

use ghsim_core::{Id, World, actions::Resolution};
use ghsim_git::Oid;
use ghsim_workflow::Uses;
use ghsim_world::{ActionSource, ActionsSetup, Stub};
use globset::GlobBuilder;

use self::lock::Lock;
pub use self::{
    contracts::Contracts,
    fetch::{Fetch, FetchError, Fetched},
    lock::LOCK_FILE,
};
use crate::{
    builtin::Builtin,
    error::{Result, Trouble},
    run::Run,
};

#[derive(Clone)]
pub(crate) enum Source {
    Commit { repo: Id, sha: Oid },
    Folder(PathBuf),
}

pub(crate) enum Target {
    /// `path` is the action's folder or the workflow's file, within `source`.
    Files {
        source: Source,
        path: String,
    },
    Stub(Stub),
    Builtin(Builtin),
}

impl Source {
    pub(crate) fn read(&self, world: &World, path: &str) -> Option<String> {
        match self {
            Self::Commit { repo, sha } => Some(
                String::from_utf8_lossy(world.objects(*repo).ok()?.file_at(*sha, path)?).into(),
            ),
            Self::Folder(folder) => fs::read_to_string(folder.join(path)).ok(),
        }
    }
}

/// Tries the world's `actions.uses`, its repositories, its lock file and the built-ins, in that order.
///
/// `here` is where a `uses:` that starts with `./` leads.
pub(crate) fn resolve(run: &Run, uses: &Uses, here: Source) -> Result<(Target, Resolution)> {
    let setup = &run.runner.sim.setup().actions;
    let (target, source) = match (mapped(setup, uses), uses) {
        (Some(found), _) => found,
        (None, Uses::Local(path)) => {
            let source = match here {
                Source::Commit { sha, .. } => format!("commit {sha}"),
                Source::Folder(_) => "the workspace".into(),
            };
            (Target::Files { source: here, path: path.clone() }, source)
        }
        (None, Uses::Docker(_)) => return Err(Trouble::needs_docker(uses)),
        (None, Uses::Repository { owner, repo, path, git_ref }) => {
            let name = format!("{owner}/{repo}");
            let found = match in_world(run, &name, git_ref)? {
                Some(found) => Some(found),
                None => Lock::beside(setup)?.find(&name, git_ref)?,
            };
            match (found, Builtin::named(&name, path, git_ref)) {
                (Some((source, sha)), _) => {
                    (Target::Files { source, path: path.clone() }, format!("commit {sha}"))
                }
                (None, Some(builtin)) => (Target::Builtin(builtin), "the built-in".into()),
                (None, None) => {
                    return Err(Trouble::Unsupported(format!(
                        "`{uses}` is not on this machine; run `ghsim actions fetch` on the world, or give it a folder or a stub under `actions.uses`"
                    )));
                }
            }
        }
    };
    Ok((target, Resolution { uses: uses.to_string(), source }))
}

/// A repository may require that of its actions. It does not of reusable workflows.
pub(crate) fn check_pinned(run: &Run, uses: &Uses) -> Result<()> {
    let repo = run.world.repo(run.repo)?;
    let is_loose =
        matches!(uses, Uses::Repository { git_ref, .. } if git_ref.parse::<Oid>().is_err());
    if is_loose && repo.settings.actions_sha_pinning_required {
        return Err(Trouble::Failed(format!(
            "The action {uses} is not allowed in {} because all actions must be pinned to a full-length commit SHA.",
            repo.full_name
        )));
    }
    Ok(())
}

/// A pattern may name the whole `uses:`, or its repository, with or without a ref.
fn mapped(setup: &ActionsSetup, uses: &Uses) -> Option<(Target, String)> {
    let whole = uses.to_string();
    let mut names = Vec::new();
    if let Uses::Repository { owner, repo, path, git_ref } = uses {
        names.extend(
            [format!("{owner}/{repo}@{git_ref}"), format!("{owner}/{repo}")]
                .map(|name| (name, &**path)),
        );
    }
    names.extend([(whole.split('@').next()?.into(), ""), (whole, "")]);
    setup.uses.iter().find_map(|(pattern, source)| {
        let pattern =
            GlobBuilder::new(pattern).case_insensitive(true).build().ok()?.compile_matcher();
        let (_, path) = names.iter().find(|(name, _)| pattern.is_match(name))?;
        Some(match source {
            ActionSource::Stub(stub) => (Target::Stub(stub.clone()), "a stub".into()),
            ActionSource::Path(folder) => {
                let target = Target::Files {
                    source: Source::Folder(folder.clone()),
                    path: path.to_string(),
                };
                (target, format!("folder {}", folder.display()))
            }
        })
    })
}

/// A private repository shares its actions with its owner's other repositories only.
fn in_world(run: &Run, name: &str, git_ref: &str) -> Result<Option<(Source, Oid)>> {
    let Some(repo) = run.world.repo_named(name) else { return Ok(None) };
    if repo.settings.private && repo.owner != run.world.repo(run.repo)?.owner {
        return Err(Trouble::Failed(format!(
            "Unable to resolve action `{name}`, repository not found"
        )));
    }
    let is_named = repo.branch(git_ref).is_some()
        || repo.refs.contains_key(&ghsim_core::repos::tag_ref(git_ref));
    let sha = run
        .world
        .resolve_commit(repo, git_ref)
        .filter(|_| is_named || git_ref.len() == 40 || git_ref.starts_with("refs/"));
    let sha = sha.ok_or_else(|| {
        Trouble::Failed(format!(
            "Unable to resolve action `{name}@{git_ref}`, unable to find version `{git_ref}`"
        ))
    })?;
    Ok(Some((Source::Commit { repo: repo.id, sha }, sha)))
}
