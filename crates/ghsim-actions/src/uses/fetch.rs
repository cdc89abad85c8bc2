//! `ghsim actions fetch`: the one place that reaches the real GitHub, with the user's own git.

use std::{collections::HashSet, fs, path::Path, process::Command};

use ghsim_core::World;
use ghsim_git::Oid;
use ghsim_workflow::{Action, JobKind, Runs, Step, StepKind, Uses, Workflow};
use ghsim_world::Seed;

use super::{
    Source, Target,
    lock::{Lock, store},
    mapped,
};
use crate::{builtin::Builtin, error::Trouble};

/// What to fetch, besides what the world's workflows use.
#[derive(Clone, Debug, Default)]
pub struct Fetch {
    /// Ask again what each ref means, even if it is pinned.
    pub update: bool,
    /// Also the actions for which there is a built-in.
    pub builtins: bool,
    /// As a `uses:` has them.
    pub more: Vec<String>,
}

/// One action, as `owner/repo@ref`, and what became of it.
#[derive(Debug)]
pub struct Fetched {
    pub name: String,
    /// Its commit, and whether it was downloaded just now.
    pub result: Result<(Oid, bool), FetchError>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FetchError(String);

impl From<Trouble> for FetchError {
    fn from(trouble: Trouble) -> Self {
        Self(trouble.to_string().trim_start_matches("unsupported: ").into())
    }
}

impl From<std::io::Error> for FetchError {
    fn from(error: std::io::Error) -> Self {
        Self(error.to_string())
    }
}

impl Fetch {
    /// Tells of each action as it is done, and gives the lock file. One that fails does not stop the rest.
    pub fn run(
        &self,
        seed: &Seed,
        mut tell: impl FnMut(Fetched),
    ) -> Result<std::path::PathBuf, FetchError> {
        let (world, setup) = (&seed.world, &seed.setup.actions);
        let mut lock = Lock::beside(setup)?;
        let asked = self
            .more
            .iter()
            .map(|text| Uses::parse(text).map_err(|error| FetchError(error.to_string())));
        let asked = asked.collect::<Result<Vec<_>, _>>()?;
        let (mut pending, mut seen, mut told) =
            ([used_in(world), asked.clone()].concat(), HashSet::new(), HashSet::new());
        while let Some(uses) = pending.pop() {
            let Uses::Repository { owner, repo, path, git_ref } = &uses else { continue };
            let name = format!("{owner}/{repo}");
            let key = Lock::key(&name, git_ref);
            let is_wanted = self.builtins
                || asked.contains(&uses)
                || lock.actions.contains_key(&key)
                || Builtin::named(&name, path, git_ref).is_none();
            let source = match (mapped(setup, &uses), world.repo_named(&name)) {
                _ if !seen.insert(uses.clone()) => None,
                (Some((Target::Files { source, path }, _)), _) => Some((source, path)),
                (None, Some(repo)) => world
                    .resolve_commit(repo, git_ref)
                    .map(|sha| (Source::Commit { repo: repo.id, sha }, path.clone())),
                (None, None) if is_wanted => {
                    if told.insert(key.clone()) {
                        let result = download(
                            &name,
                            git_ref,
                            lock.actions.get(&key).copied().filter(|_| !self.update),
                        );
                        lock.actions
                            .extend(result.as_ref().ok().map(|(sha, _)| (key.clone(), *sha)));
                        tell(Fetched { name: key, result });
                    }
                    lock.find(&name, git_ref)
                        .ok()
                        .flatten()
                        .map(|(source, _)| (source, path.clone()))
                }
                _ => None,
            };
            pending.extend(
                source.map(|(source, path)| used_by(world, &source, &path)).unwrap_or_default(),
            );
        }
        if !lock.actions.is_empty() {
            lock.save()?;
        }
        Ok(lock.path)
    }
}

/// What the workflows and the actions on every branch use.
fn used_in(world: &World) -> Vec<Uses> {
    let mut found = Vec::new();
    for repo in world.repos.all() {
        for (_, sha) in repo.refs_under("refs/heads/") {
            let source = Source::Commit { repo: repo.id, sha };
            for (path, _) in world.workflow_files(repo.id, sha).unwrap_or_default() {
                found.extend(used_by(world, &source, &path));
            }
        }
    }
    found
}

/// What the workflow or action at `path` uses, through its local actions too.
fn used_by(world: &World, source: &Source, path: &str) -> Vec<Uses> {
    let of_steps = |steps: &[Step]| -> Vec<Uses> {
        steps
            .iter()
            .filter_map(|step| {
                if let StepKind::Uses { action, .. } = &step.kind {
                    Some(action.clone())
                } else {
                    None
                }
            })
            .collect()
    };
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![path.to_owned()], HashSet::new());
    while let Some(path) = pending.pop() {
        let workflow = source.read(world, &path).and_then(|text| Workflow::parse(&text).ok());
        let manifest = Action::FILE_NAMES
            .iter()
            .find_map(|name| source.read(world, format!("{path}/{name}").trim_start_matches('/')));
        let mut used =
            match manifest.and_then(|text| Action::parse(&text).ok()).map(|action| action.runs) {
                Some(Runs::Composite(steps)) => of_steps(&steps),
                _ => Vec::new(),
            };
        for job in workflow.iter().flat_map(|workflow| &workflow.jobs) {
            match &job.kind {
                JobKind::Steps(job) => used.extend(of_steps(&job.steps)),
                JobKind::Call(call) => used.push(call.uses.clone()),
            }
        }
        for uses in used {
            match uses {
                Uses::Local(path) => pending.extend(seen.insert(path.clone()).then_some(path)),
                other => found.push(other),
            }
        }
    }
    found
}

pub(super) fn download(
    name: &str,
    git_ref: &str,
    pinned: Option<Oid>,
) -> Result<(Oid, bool), FetchError> {
    if let Some(sha) = pinned.filter(|sha| store(*sha).is_ok_and(|folder| folder.is_dir())) {
        return Ok((sha, false));
    }
    let place = store(Oid::ZERO)?;
    let parent = place.parent().unwrap_or(&place);
    fs::create_dir_all(parent)?;
    let draft = tempfile::tempdir_in(parent)?;
    let (url, wanted) = (
        format!("https://github.com/{name}"),
        pinned.map_or(git_ref.into(), |sha| sha.to_string()),
    );
    git(draft.path(), &["init", "--quiet"])?;
    git(draft.path(), &["fetch", "--quiet", "--depth=1", "--no-tags", "--", &url, &wanted])?;
    git(draft.path(), &["-c", "core.autocrlf=false", "checkout", "--quiet", "FETCH_HEAD"])?;
    let sha: Oid = git(draft.path(), &["rev-parse", "HEAD"])?
        .trim()
        .parse()
        .map_err(|_| FetchError("git named no commit".into()))?;
    fs::remove_dir_all(draft.path().join(".git"))?;
    // The folder appears whole or not at all, and another fetch may have been quicker.
    let is_new = fs::rename(draft.path(), store(sha)?).is_ok();
    Ok((sha, is_new))
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String, FetchError> {
    let mut command = Command::new("git");
    command
        .args(arguments)
        .current_dir(folder)
        .env("GIT_TERMINAL_PROMPT", "0")
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE");
    let output =
        command.output().map_err(|error| FetchError(format!("cannot run git: {error}")))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(FetchError(String::from_utf8_lossy(&output.stderr).trim().into())),
    }
}
