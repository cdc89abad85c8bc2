//! Who may read and change an issue.

use super::{Issue, IssueRef};
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::{Level, Permission, Role},
    posts::Post,
    repos::Repo,
};

impl Issue {
    /// The permission that guards it.
    pub fn permission(&self) -> Permission {
        if self.is_pull { Permission::PullRequests } else { Permission::Issues }
    }
}

impl Tx {
    pub fn can_read_issue(&self, repo: &Repo, issue: &Issue) -> bool {
        self.can_read_kind(repo, issue.permission())
    }

    /// [`Self::can_read_issue`], with the reason why not.
    pub fn require_readable(&self, repo: &Repo, issue: &Issue) -> Result<()> {
        self.require_enabled(repo, issue)?;
        self.require_read(repo.id, issue.permission())
    }

    pub fn readable_issue(&self, at: IssueRef) -> Option<(&Repo, &Issue)> {
        self.world.issue_at(at).filter(|(repo, issue)| self.can_read_issue(repo, issue))
    }

    /// By number, and with the pull requests.
    pub fn readable_issues<'w>(&self, repo: &'w Repo) -> impl Iterator<Item = &'w Issue> + use<'w> {
        let [issues, pulls] = [Permission::Issues, Permission::PullRequests]
            .map(|kind| self.can_read_kind(repo, kind));
        repo.issues.by_number.values().filter(move |own| if own.is_pull { pulls } else { issues })
    }

    /// The issue with this id, in whichever repository, if the actor may read it.
    pub fn issue_with_id(&self, id: Id) -> Result<IssueRef> {
        let found = self.world.repos.all().find_map(|repo| {
            let issue = repo.holder_of(id).filter(|issue| issue.post.id == id)?;
            self.can_read_issue(repo, issue).then(|| IssueRef::of(repo, issue))
        });
        found.ok_or_else(Error::not_found)
    }

    /// Turning issues off hides those that there are, and leaves the pull requests.
    pub fn hides_issues(&self, repo: &Repo) -> bool {
        !repo.settings.has_issues && !self.actor.is_unchecked()
    }

    /// Whether the actor has this role at the issue, and a token that may write there.
    pub fn may_on_issue(&self, repo: Id, number: Number, role: Role) -> bool {
        self.require_on_issue(repo, number, role).is_ok()
    }

    /// The role that changing a post takes: its author needs none.
    pub fn role_to_change(&self, post: &Post, role: Role) -> Role {
        if self.actor.account == Some(post.author) { Role::Read } else { role }
    }

    /// Requires the token permission that guards the issue, and the role.
    pub(crate) fn require_on_issue(&self, repo: Id, number: Number, role: Role) -> Result<()> {
        self.require_write(repo, self.visible_repo(repo)?.issue(number)?.permission(), role)
    }

    pub(super) fn require_enabled(&self, repo: &Repo, issue: &Issue) -> Result<()> {
        if !issue.is_pull && self.hides_issues(repo) {
            return Err(Error::new(ErrorKind::Gone, "Issues are disabled for this repo"));
        }
        Ok(())
    }

    /// For the types and the fields that an organization defines.
    pub fn require_to_read_definitions(&self, permission: Permission) -> Result<()> {
        let scopes = ["read:org", "write:org", "admin:org"];
        let holds = self.token_holds(permission, Level::Read, &scopes);
        if holds { Ok(()) } else { Err(self.token_refusal()) }
    }

    fn can_read_kind(&self, repo: &Repo, kind: Permission) -> bool {
        self.can_see(repo)
            && self.token_allows(repo, kind, Level::Read)
            && !(kind == Permission::Issues && self.hides_issues(repo))
    }
}
