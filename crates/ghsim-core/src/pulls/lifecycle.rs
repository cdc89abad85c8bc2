use super::{End, Pull};
use crate::{
    Error, Id, Number, Result, Tx,
    identity::{Permission, Role},
    issues::IssueAction,
};

#[derive(Clone, Debug, Default)]
pub struct NewPull {
    /// Only a seed chooses.
    pub number: Option<Number>,
    pub title: String,
    pub body: String,
    pub head_repo: Id,
    pub head: String,
    pub base: String,
    pub draft: bool,
    pub maintainer_can_modify: bool,
}

impl Tx {
    pub fn open_pull(&mut self, repo: Id, new: NewPull) -> Result<Number> {
        self.require_write(repo, Permission::PullRequests, Role::Read)?;
        let base = self.end(repo, new.base, "base")?;
        let head = self.end(new.head_repo, new.head, "head")?;
        self.check_no_twin(&head, &base)?;
        let merge_base = self.world.objects(repo)?.merge_base(base.sha, head.sha)?;
        let merge_base = merge_base.ok_or_else(|| {
            let message =
                format!("The {} branch has no history in common with {}", head.branch, base.branch);
            Error::custom("PullRequest", message)
        })?;
        if merge_base == head.sha {
            return Err(Error::custom(
                "PullRequest",
                format!("No commits between {} and {}", base.branch, head.branch),
            ));
        }

        let number = self.add_issue(repo, new.number, new.title, new.body, true)?;
        let pull = Pull {
            id: self.world.new_id(),
            number,
            maintainer_can_modify: new.maintainer_can_modify && head.repo != repo,
            head,
            base,
            merge_base,
            test_merge: None,
            merged: None,
            draft: new.draft,
            requested: Vec::new(),
            reviews: Vec::new(),
            threads: Vec::new(),
        };
        let stored = self.repo_mut(repo)?;
        stored.issues.holders.insert(pull.id, number);
        stored.pulls.open.insert(number);
        stored.pulls.by_number.insert(number, pull);
        self.refresh_pull(repo, number)?;
        self.emit_issue(repo, number, IssueAction::Opened)?;
        Ok(number)
    }

    /// The pull request's share of reopening.
    pub(crate) fn revive_pull(&mut self, repo: Id, number: Number) -> Result<()> {
        let pull = self.pull(repo, number)?;
        let refusal = |why: String| {
            Error::field("PullRequest", "state", "custom")
                .saying(format!("state cannot be changed. {why}"))
        };
        if pull.merged.is_some() {
            return Err(refusal("The pull request cannot be reopened.".into()));
        }
        let tip = |end: &End| {
            let tip = self.world.repo(end.repo).ok().and_then(|repo| repo.branch(&end.branch));
            tip.ok_or_else(|| refusal(format!("The {} branch has been deleted.", end.branch)))
        };
        let (head, base) = (tip(&pull.head)?, tip(&pull.base)?);
        if !self.world.objects(repo)?.is_ancestor(pull.head.sha, head)? {
            return Err(refusal(format!(
                "The {} branch was force-pushed or recreated.",
                pull.head.branch
            )));
        }
        self.check_no_twin(&pull.head, &pull.base)?;

        let pull = self.pull_mut(repo, number)?;
        (pull.head.sha, pull.base.sha) = (head, base);
        self.repo_mut(repo)?.pulls.open.insert(number);
        self.refresh_pull(repo, number)
    }

    fn end(&self, repo: Id, branch: String, field: &'static str) -> Result<End> {
        let sha = self.visible_repo(repo).ok().and_then(|repo| repo.branch(&branch));
        Ok(End {
            repo,
            branch,
            sha: sha.ok_or_else(|| Error::field("PullRequest", field, "invalid"))?,
        })
    }

    fn check_no_twin(&self, head: &End, base: &End) -> Result<()> {
        let is_twin = |other: &Pull| {
            (other.head.repo, &other.head.branch, &other.base.branch)
                == (head.repo, &head.branch, &base.branch)
        };
        if self.world.repo(base.repo)?.open_pulls().any(is_twin) {
            let owner = &self.world.account(self.world.repo(head.repo)?.owner).login;
            return Err(Error::custom(
                "PullRequest",
                format!("A pull request already exists for {owner}:{}.", head.branch),
            ));
        }
        Ok(())
    }
}
