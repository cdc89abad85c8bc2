//! Opening, retargeting and reopening, and drafts.

use ghsim_git::Oid;

use super::{End, Pull, PullAction, PullHappening};
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::{ACTIONS_APP, AccountKind, Permission, Role},
    issues::IssueAction,
};

const RESOURCE: &str = "PullRequest";

#[derive(Clone, Debug, Default)]
pub struct NewPull {
    /// Only a seed chooses.
    pub number: Option<Number>,
    /// An issue that becomes the pull request, and gives it title and body.
    pub issue: Option<Number>,
    pub title: String,
    pub body: String,
    pub head_repo: Id,
    pub head: String,
    pub base: String,
    pub draft: bool,
    pub maintainer_can_modify: bool,
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct PullEdit {
    pub title: Option<String>,
    pub body: Option<String>,
    pub open: Option<bool>,
    pub base: Option<String>,
    pub maintainer_can_modify: Option<bool>,
}

impl Tx {
    /// The repository and the branch that `branch`, `owner:branch` or `owner:repo:branch` names
    /// among the forks of `repo`.
    pub fn find_head(&self, repo: Id, label: &str, chosen: Option<Id>) -> Result<(Id, String)> {
        let base = self.world.repo(repo)?;
        let (place, branch) = label.rsplit_once(':').unwrap_or(("", label));
        let found = match chosen {
            Some(chosen) => {
                self.world.repo(chosen).ok().filter(|other| other.network == base.network)
            }
            None if place.is_empty() => Some(base),
            None => self.world.relative_named(base, place),
        };
        Ok((found.ok_or_else(|| Error::field(RESOURCE, "head", "invalid"))?.id, branch.into()))
    }

    pub fn open_pull(&mut self, repo: Id, new: NewPull) -> Result<Number> {
        self.require_write(repo, Permission::PullRequests, Role::Read)?;
        if self.is_barred_workflow(repo)? {
            let message = "GitHub Actions is not permitted to create or approve pull requests.";
            return Err(Error::new(ErrorKind::Denied, message));
        }
        let invalid = |field| Error::field(RESOURCE, field, "invalid");
        let base = self.end(repo, &new.base).ok_or_else(|| invalid("base"))?;
        let head = self.end(new.head_repo, &new.head).ok_or_else(|| invalid("head"))?;
        self.check_no_twin(&head, &base)?;
        let merge_base = self.check_ahead(&head, &base)?;
        let maintainer_can_modify =
            self.grant_maintainer_edits(&head, repo, new.maintainer_can_modify)?;

        let number = match new.issue {
            Some(number) => self.convert_issue(repo, number)?,
            None => self.add_issue(repo, new.number, new.title, new.body, true)?,
        };
        let pull = Pull {
            id: self.world.new_id(),
            number,
            head,
            base,
            merge_base,
            test_merge: None,
            merged: None,
            draft: new.draft,
            maintainer_can_modify,
            last_pusher: self.me()?,
            last_push: 0,
            auto_merge: None,
            requested: Vec::new(),
            reviews: Vec::new(),
            threads: Vec::new(),
        };
        self.refile(repo, number, |tx| {
            let stored = tx.repo_mut(repo)?;
            stored.issues.holders.insert(pull.id, number);
            stored.pulls.open.insert(number);
            stored.pulls.by_number.insert(number, pull);
            Ok(())
        })?;
        self.refresh_pull(repo, number)?;
        self.emit_issue(repo, number, IssueAction::Opened)?;
        self.request_code_owners(repo, number)?;
        Ok(number)
    }

    pub fn edit_pull(&mut self, repo: Id, number: Number, edit: PullEdit) -> Result<()> {
        self.require_on_issue(repo, number, Role::Read)?;
        self.edit_issue(repo, number, edit.title, edit.body)?;
        if edit.open == Some(true) {
            self.reopen_issue(repo, number)?;
        }
        if let Some(base) = edit.base {
            self.retarget_pull(repo, number, &base)?;
        }
        if let Some(allow) = edit.maintainer_can_modify {
            self.allow_maintainer_edits(repo, number, allow)?;
        }
        if edit.open == Some(false) {
            self.close_issue(repo, number, None)?;
        }
        Ok(())
    }

    pub fn retarget_pull(&mut self, repo: Id, number: Number, branch: &str) -> Result<()> {
        let pull = self.pull(repo, number)?;
        let refusal = |message: String| Error::field(RESOURCE, "base", "invalid").saying(message);
        if pull.base.branch == branch {
            return Ok(());
        }
        self.require_on_pull(repo, number)?;
        if !self.is_open(repo, number)? {
            return Err(refusal("Cannot change the base branch of a closed pull request.".into()));
        }
        let base = self.end(repo, branch);
        let base =
            base.ok_or_else(|| refusal(format!("Proposed base branch '{branch}' was not found")))?;
        let head = &pull.head.branch;
        self.check_no_twin(&pull.head, &base).map_err(|_| {
            refusal(format!(
                "A pull request already exists for base branch '{branch}' and head branch '{head}'"
            ))
        })?;
        self.check_ahead(&pull.head, &base).map_err(|_| {
            refusal(format!(
                "There are no new commits between base branch '{branch}' and head branch '{head}'"
            ))
        })?;
        self.change_base(repo, number, base, false)
    }

    pub fn set_draft(&mut self, repo: Id, number: Number, draft: bool) -> Result<()> {
        if self.require_on_pull(repo, number)?.draft == draft {
            return Ok(());
        }
        if !self.is_open(repo, number)? {
            return Err(Error::invalid("Pull request is closed"));
        }
        self.pull_mut(repo, number)?.draft = draft;
        if draft {
            self.cancel_auto_merge(repo, number, "Pull request was converted to draft")?;
            self.record_pull(repo, number, PullHappening::ConvertedToDraft)?;
            self.emit_pull(repo, number, PullAction::ConvertedToDraft)
        } else {
            self.record_pull(repo, number, PullHappening::ReadyForReview)?;
            self.emit_pull(repo, number, PullAction::ReadyForReview)?;
            self.request_code_owners(repo, number)
        }
    }

    fn allow_maintainer_edits(&mut self, repo: Id, number: Number, allow: bool) -> Result<()> {
        let pull = self.require_on_pull(repo, number)?;
        if pull.maintainer_can_modify == allow
            || self.grant_maintainer_edits(&pull.head, repo, allow)? != allow
        {
            return Ok(());
        }
        self.touch_pull(repo, number)?.maintainer_can_modify = allow;
        self.emit_pull(repo, number, PullAction::MaintainerEditsChanged)
    }

    /// The pull request's share of reopening.
    pub(crate) fn revive_pull(&mut self, repo: Id, number: Number) -> Result<()> {
        let pull = self.pull(repo, number)?;
        let refusal = |why: String| {
            Error::field(RESOURCE, "state", "custom")
                .saying(format!("state cannot be changed. {why}"))
        };
        if pull.merged.is_some() {
            return Err(refusal("The pull request cannot be reopened.".into()));
        }
        let as_it_is = |end: &End| {
            let gone = || refusal(format!("The {} branch has been deleted.", end.branch));
            end.tip(&self.world).map(|sha| End { sha, ..end.clone() }).ok_or_else(gone)
        };
        let (head, base) = (as_it_is(&pull.head)?, as_it_is(&pull.base)?);
        let name = &head.branch;
        if !self.world.objects(repo)?.is_ancestor(pull.head.sha, head.sha)? {
            return Err(refusal(format!("The {name} branch was force-pushed or recreated.")));
        }
        self.check_no_twin(&head, &base).map_err(|_| {
            refusal(format!(
                "There is already an open pull request from {name} to {}.",
                base.branch
            ))
        })?;
        self.check_ahead(&head, &base)
            .map_err(|_| refusal(format!("There are no new commits on the {name} branch.")))?;

        let pull = self.pull_mut(repo, number)?;
        (pull.head, pull.base) = (head, base);
        self.refile(repo, number, |tx| Ok(tx.repo_mut(repo)?.pulls.open.insert(number)))?;
        self.refresh_pull(repo, number)
    }

    pub(super) fn change_base(
        &mut self,
        repo: Id,
        number: Number,
        base: End,
        automatic: bool,
    ) -> Result<()> {
        let to = base.branch.clone();
        let from = self.refile(repo, number, |tx| {
            Ok(std::mem::replace(&mut tx.pull_mut(repo, number)?.base, base))
        })?;
        self.refresh_pull(repo, number)?;
        self.cancel_auto_merge(repo, number, "Base branch was changed")?;
        let change = PullHappening::BaseChanged { from: from.branch.clone(), to, automatic };
        self.record_pull(repo, number, change)?;
        self.emit_pull(repo, number, PullAction::Retargeted { from })?;
        self.request_code_owners(repo, number)
    }

    /// Whether the actor is a `GITHUB_TOKEN` that may neither open nor approve pull requests.
    pub(super) fn is_barred_workflow(&self, repo: Id) -> Result<bool> {
        let allowed = self.world.repo(repo)?.settings.actions_can_create_pulls;
        Ok(self.actor.app() == Some(ACTIONS_APP) && !allowed)
    }

    pub(super) fn check_no_twin(&self, head: &End, base: &End) -> Result<()> {
        let is_twin =
            |other: &Pull| other.base.repo == base.repo && other.base.branch == base.branch;
        if self.world.open_pulls_from(head.repo, &head.branch).any(is_twin) {
            let message = format!("A pull request already exists for {}.", head.label(&self.world));
            return Err(Error::custom(RESOURCE, message));
        }
        Ok(())
    }

    /// Requires that the head has something to merge, and returns the merge base.
    pub(super) fn check_ahead(&self, head: &End, base: &End) -> Result<Oid> {
        let name = |end: &End| {
            if head.repo == base.repo { end.branch.clone() } else { end.label(&self.world) }
        };
        let message = match self.world.objects(base.repo)?.merge_base(base.sha, head.sha)? {
            Some(merge_base) if merge_base != head.sha => return Ok(merge_base),
            Some(_) => format!("No commits between {} and {}", name(base), name(head)),
            None => {
                format!("The {} branch has no history in common with {}", name(head), name(base))
            }
        };
        Err(Error::custom(RESOURCE, message))
    }

    fn end(&self, repo: Id, name: &str) -> Option<End> {
        let branch = name.strip_prefix("refs/heads/").unwrap_or(name);
        let sha = self.visible_repo(repo).ok()?.branch(branch)?;
        Some(End { repo, branch: branch.into(), sha })
    }

    /// Only a user's own fork can let maintainers push.
    fn grant_maintainer_edits(&self, head: &End, base_repo: Id, wanted: bool) -> Result<bool> {
        if !wanted || head.repo == base_repo {
            return Ok(false);
        }
        let fork = self.world.repo(head.repo)?;
        if !self.has_role(fork, Role::Write) {
            return Err(Error::field(RESOURCE, "fork_collab", "custom")
                .saying("fork_collab Fork collab can't be granted by someone without permission"));
        }
        Ok(self.world.account(fork.owner).kind == AccountKind::User)
    }

    fn convert_issue(&mut self, repo: Id, number: Number) -> Result<Number> {
        let issue = self.issue(repo, number).ok().filter(|issue| !issue.is_pull && issue.is_open());
        let issue = issue.ok_or_else(|| Error::field(RESOURCE, "issue", "invalid"))?;
        let role = self.role_to_change(&issue.post, Role::Write);
        self.require_write(repo, Permission::PullRequests, role)?;
        self.issue_mut(repo, number)?.is_pull = true;
        Ok(number)
    }
}
