//! Branches made for an issue. A pull request from one takes its place, and closes the issue.

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{Happening, Issue, IssueAction, IssueRef};
use crate::{
    Error, Id, Result, Tx,
    identity::Role,
    repos::{Repo, branch_ref},
};

/// Kept by the repository of the branch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinkedBranch {
    pub id: Id,
    pub name: String,
    pub issue: IssueRef,
}

impl Tx {
    pub fn branches_for(&self, issue: IssueRef) -> impl Iterator<Item = (&Repo, &LinkedBranch)> {
        let repos = self.world.repos.all().filter(|repo| self.can_see(repo));
        let all =
            repos.flat_map(|repo| repo.issues.branches.iter().map(move |branch| (repo, branch)));
        all.filter(move |(_, branch)| self.world.whereabouts(branch.issue) == Some(issue))
    }

    /// Creates the branch in `repo`. Without a name it is named after the issue.
    pub fn link_branch(
        &mut self,
        issue: IssueRef,
        repo: Id,
        name: Option<String>,
        tip: Oid,
    ) -> Result<LinkedBranch> {
        self.require_on_issue(issue.repo, issue.number, Role::Write)?;
        let name = name.unwrap_or(branch_name(self.issue(issue.repo, issue.number)?));
        if self.visible_repo(repo)?.branch(&name).is_some() {
            return Err(Error::invalid("Reference already exists"));
        }
        self.update_ref(repo, &branch_ref(&name), Some(tip), false)?;
        let branch = LinkedBranch { id: self.world.new_id(), name: name.clone(), issue };
        self.repo_mut(repo)?.issues.branches.push(branch.clone());
        self.emit_issue(
            issue.repo,
            issue.number,
            IssueAction::BranchLinked { name, linked: true },
        )?;
        Ok(branch)
    }

    /// The branch itself stays.
    pub fn unlink_branch(&mut self, repo: Id, id: Id) -> Result<IssueRef> {
        let found = self.take_branch(repo, |branch| branch.id == id)?;
        let LinkedBranch { name, issue, .. } = found.ok_or_else(Error::not_found)?;
        let issue = self.world.whereabouts(issue).ok_or_else(Error::not_found)?;
        self.require_on_issue(issue.repo, issue.number, Role::Write)?;
        self.emit_issue(
            issue.repo,
            issue.number,
            IssueAction::BranchLinked { name, linked: false },
        )?;
        Ok(issue)
    }

    /// Hands the link of a new pull request's branch over to it.
    pub(super) fn connect_pull(&mut self, at: IssueRef) -> Result<()> {
        let Ok(head) = self.pull(at.repo, at.number).map(|pull| pull.head.clone()) else {
            return Ok(());
        };
        let link = self.take_branch(head.repo, |branch| branch.name == head.branch)?;
        let Some(issue) = link.and_then(|link| self.world.whereabouts(link.issue)) else {
            return Ok(());
        };
        self.record_quietly(issue, self.me()?, Happening::Connected { other: at })?;
        self.record_quietly(at, self.me()?, Happening::Connected { other: issue })
    }

    pub(super) fn take_branch(
        &mut self,
        repo: Id,
        is_it: impl Fn(&LinkedBranch) -> bool,
    ) -> Result<Option<LinkedBranch>> {
        let place = self.world.repo(repo)?.issues.branches.iter().position(is_it);
        place.map(|place| Ok(self.repo_mut(repo)?.issues.branches.remove(place))).transpose()
    }
}

impl Issue {
    /// The pull requests or issues that it is linked with by a branch, not by a keyword.
    pub fn connected(&self) -> impl Iterator<Item = IssueRef> {
        self.timeline.iter().filter_map(|event| match event.what {
            Happening::Connected { other } => Some(other),
            _ => None,
        })
    }
}

fn branch_name(issue: &Issue) -> String {
    let title = issue.title.to_lowercase();
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(issue.number.to_string(), |name, word| name + "-" + word)
}
