//! Changing a workflow takes a right of its own, which `GITHUB_TOKEN` can never have.

use super::RefUpdate;
use crate::{
    Id, Result, Tx,
    identity::{Level, Permission},
};

const FOLDER: &str = ".github/workflows/";

impl Tx {
    /// Why the actor's token may not make this update, in the words that git prints.
    pub fn workflow_refusal(&self, repo: Id, update: &RefUpdate) -> Result<Option<String>> {
        let (objects, repo) = (self.world.objects(repo)?, self.world.repo(repo)?);
        if self.token_allows(repo, Permission::Workflows, Level::Write) {
            return Ok(None);
        }
        // A file that another branch already has, as it is, needs no right.
        let is_elsewhere = |change: &ghsim_git::Change| {
            let others = repo.branches().filter(|(name, _)| Some(*name) != update.branch());
            let mut trees = others.filter_map(|(_, tip)| Some(objects.commit(tip).ok()?.tree));
            trees.any(|tree| {
                objects.entry_at(tree, &change.path).is_ok_and(|entry| entry == change.new)
            })
        };
        let mut changes = update.changes(repo, objects)?.into_iter();
        let workflow =
            changes.find(|change| change.path.starts_with(FOLDER) && !is_elsewhere(change));
        let (who, right) = match self.actor.app() {
            Some(_) => ("a GitHub App", "`workflows` permission"),
            None => ("a Personal Access Token", "`workflow` scope"),
        };
        Ok(workflow.map(|change| {
            format!(
                "refusing to allow {who} to create or update workflow `{}` without {right}",
                change.path
            )
        }))
    }
}
