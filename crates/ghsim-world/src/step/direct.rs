//! The steps that need no client: each is applied to a transaction of the step's actor.

use ghsim_core::repos::{Repo, branch_ref};
use ghsim_core::{Id, Number, Tx, World};
use ghsim_git::Oid;
use ghsim_yaml::{Joined, Located, Place, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Files;
use crate::blame::Blame;
use crate::load::{Check, Head, Status, commit_files};
use crate::lookup::{only, only_repo, repo_named};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct PushStep(Located<Joined<Target, Push>>);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct CheckStep(Located<Joined<Target, Check>>);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct StatusStep(Located<Joined<Target, Status>>);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Target {
    /// Needed only where the world has several that fit.
    repo: Option<Located<String>>,
    /// The head of this pull request.
    pull: Option<Located<Number>>,
    /// Default: the default branch. A check or status also takes a tag or a SHA.
    #[serde(alias = "ref", alias = "sha")]
    branch: Option<Located<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Push {
    /// What the commit changes.
    #[serde(default)]
    files: Files,
    /// Default: `Update files`.
    message: Option<String>,
    /// The commit to build on, for a new branch or a force push. Default: the branch's tip.
    from: Option<Located<String>>,
}

impl PushStep {
    /// `home` is the repository to use where the step names none, such as that of a faulted call.
    pub fn apply(&self, tx: &mut Tx, home: Option<Id>) -> Result<()> {
        let (Joined(target, push), place) = (&self.0.value, &self.0.place);
        let mut repo = target.repo(&tx.world, home, place)?;
        let mut branch = target.branch(repo);
        if let Some(number) = &target.pull {
            let head = &pull(repo, number)?.head;
            (repo, branch) = (tx.world.repo(head.repo).at(place)?, head.branch.clone());
        }
        let parent = match &push.from {
            Some(revision) => Some(commit(&tx.world, repo, revision)?),
            None => repo.branch(&branch).or(repo.head()),
        };
        let (repo, message) = (repo.id, push.message.as_deref().unwrap_or("Update files"));
        let tip = commit_files(tx, repo, parent, &push.files, message, place)?;
        tx.update_ref(repo, &branch_ref(&branch), Some(tip), push.from.is_some()).at(place)
    }
}

impl CheckStep {
    /// See [`PushStep::apply`].
    pub fn apply(&self, tx: &mut Tx, home: Option<Id>) -> Result<()> {
        let (Joined(target, check), place) = (&self.0.value, &self.0.place);
        let name = check.name.as_ref().ok_or_else(|| place.error("the key `name` is missing"))?;
        let head = target.head(&tx.world, home, place)?;
        check.report(tx, &head, name, place)
    }
}

impl StatusStep {
    /// See [`PushStep::apply`].
    pub fn apply(&self, tx: &mut Tx, home: Option<Id>) -> Result<()> {
        let (Joined(target, status), place) = (&self.0.value, &self.0.place);
        let head = target.head(&tx.world, home, place)?;
        status.report(tx, &head, "default", place)
    }
}

impl Target {
    fn repo<'a>(&self, world: &'a World, home: Option<Id>, place: &Place) -> Result<&'a Repo> {
        if let (Some(number), Some(_)) = (&self.pull, &self.branch) {
            return Err(number.error("give one of `pull` and `branch`"));
        }
        if let Some(name) = &self.repo {
            return repo_named(world, name);
        }
        let fits = |repo: &&Repo| match (&self.pull, &self.branch) {
            (Some(number), _) => repo.pull(number.value).is_ok(),
            (_, Some(revision)) => {
                repo.parent.is_none() && world.resolve_commit(repo, revision).is_some()
            }
            _ => false,
        };
        let home = home.and_then(|id| world.repo(id).ok());
        let found = home.filter(fits).or_else(|| only(world.repos.all().filter(fits)));
        found.or(home).or_else(|| only_repo(world)).ok_or_else(|| {
            let error = place.error("this step does not say which repository it means");
            let first = world.repos.all().next().map_or("OWNER/NAME", |repo| &repo.full_name);
            error.with_hint(format!("add `repo: {first}`"))
        })
    }

    fn branch(&self, repo: &Repo) -> String {
        let name = self.branch.as_deref().unwrap_or(&repo.settings.default_branch);
        name.strip_prefix("refs/heads/").unwrap_or(name).into()
    }

    fn head(&self, world: &World, home: Option<Id>, place: &Place) -> Result<Head> {
        let repo = self.repo(world, home, place)?;
        if let Some(number) = &self.pull {
            return Ok(Head::of_pull(repo.id, pull(repo, number)?));
        }
        let name = self.branch(repo);
        let sha = commit(world, repo, &Located::new(name.clone(), place))?;
        let branch =
            if repo.branch(&name).is_some() { name } else { repo.settings.default_branch.clone() };
        Ok(Head { repo: repo.id, sha, branch, pull: None })
    }
}

fn pull<'a>(repo: &'a Repo, number: &Located<Number>) -> Result<&'a ghsim_core::pulls::Pull> {
    repo.pull(number.value)
        .map_err(|_| number.error(format!("{} has no pull request {number}", repo.full_name)))
}

fn commit(world: &World, repo: &Repo, revision: &Located<String>) -> Result<Oid> {
    let missing =
        || revision.error(format!("{} has no branch, tag or commit `{revision}`", repo.full_name));
    world.resolve_commit(repo, revision).ok_or_else(missing)
}
