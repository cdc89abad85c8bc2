//! Classic branch protection. Of the rules whose patterns fit a branch, only one applies.

use serde::{Deserialize, Serialize};

use super::{ChecksRule, ProtectionChange, PullRequestRule, Rule, UpdateRule, matches_pattern};
use crate::{
    Detail, Error, Id, Result, Time, Tx, World,
    identity::{AccountKind, Permission, Role},
    pulls::Reviewer,
    repos::Repo,
};

const MAX_APPROVALS: u32 = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProtectionRule {
    pub id: Id,
    pub pattern: String,
    pub creator: Id,
    pub created: Time,
    pub updated: Time,
    pub protection: Protection,
}

/// Named as in `repos/update-branch-protection`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Protection {
    pub checks: Option<ChecksRule>,
    /// With any, even one that needs no approval, changes need a pull request.
    pub reviews: Option<ReviewProtection>,
    /// Who may push and merge, besides admins and maintainers.
    pub restrictions: Option<Actors>,
    pub enforce_admins: bool,
    pub required_linear_history: bool,
    pub required_conversation_resolution: bool,
    pub allow_force_pushes: bool,
    pub allow_deletions: bool,
    pub block_creations: bool,
    pub lock_branch: bool,
    pub allow_fork_syncing: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReviewProtection {
    pub rule: PullRequestRule,
    /// Who may dismiss reviews, besides admins.
    pub dismissers: Option<Actors>,
    /// Who needs no pull request and no review.
    pub bypassers: Actors,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Actors {
    pub users: Vec<Id>,
    pub teams: Vec<Id>,
    pub apps: Vec<Id>,
}

impl ReviewProtection {
    /// What an API turns on when it is given no number.
    pub fn of_one_approval() -> Self {
        let rule = PullRequestRule { required_approving_review_count: 1, ..Default::default() };
        Self { rule, ..Self::default() }
    }
}

impl Actors {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn include(&self, world: &World, account: Option<Id>) -> bool {
        let Some(account) = account else { return false };
        self.users.contains(&account)
            || self.teams.iter().any(|team| Reviewer::Team(*team).includes(world, account))
            || world.app_of(account).is_some_and(|app| self.apps.contains(&app.id))
    }
}

impl Protection {
    /// What it demands, as a ruleset would say it.
    pub(super) fn rules(&self) -> Vec<Rule> {
        let checks =
            self.checks.clone().map(|rule| ChecksRule { do_not_enforce_on_create: true, ..rule });
        let lock = UpdateRule { update_allows_fetch_and_merge: self.allow_fork_syncing };
        let rules = [
            (!self.allow_deletions || self.lock_branch).then_some(Rule::Deletion),
            (!self.allow_force_pushes).then_some(Rule::NonFastForward),
            self.lock_branch.then_some(Rule::Update(lock)),
            self.required_linear_history.then_some(Rule::RequiredLinearHistory),
            self.reviews.as_ref().map(|reviews| Rule::PullRequest(reviews.rule.clone())),
            checks.map(Rule::RequiredStatusChecks),
        ];
        rules.into_iter().flatten().collect()
    }
}

impl Repo {
    /// The rule that names the branch, or else the oldest whose pattern fits it.
    pub fn protection_of(&self, branch: &str) -> Option<&ProtectionRule> {
        let fitting =
            || self.pulls.protection.values().find(|rule| matches_pattern(&rule.pattern, branch));
        self.protection_named(branch).or_else(fitting)
    }

    pub fn protection_named(&self, pattern: &str) -> Option<&ProtectionRule> {
        self.pulls.protection.values().find(|rule| rule.pattern == pattern)
    }

    pub fn protection_rule(&self, id: Id) -> Result<&ProtectionRule> {
        self.pulls.protection.get(&id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Creates the rule with this pattern, or replaces what it demands.
    pub fn protect_branch(
        &mut self,
        repo: Id,
        pattern: &str,
        protection: Protection,
    ) -> Result<Id> {
        let known = self.visible_repo(repo)?.protection_named(pattern).map(|rule| rule.id);
        self.save_protection(repo, known, pattern, protection)
    }

    /// Changes the rule with this id, or without one creates a rule.
    pub fn save_protection(
        &mut self,
        repo: Id,
        id: Option<Id>,
        pattern: &str,
        protection: Protection,
    ) -> Result<Id> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let stored = self.world.repo(repo)?;
        if pattern.trim().is_empty() {
            return Err(Error::field("ProtectedBranch", "name", "missing_field"));
        }
        if stored.protection_named(pattern).is_some_and(|other| Some(other.id) != id) {
            return Err(Error::invalid(format!("Name already protected: {pattern}")));
        }
        self.check_protection_settings(stored, &protection)?;

        let before = id.map(|id| stored.protection_rule(id).cloned()).transpose()?;
        let (pattern, now) = (pattern.to_owned(), self.now);
        let after = match before.clone() {
            Some(rule) if (&rule.pattern, &rule.protection) == (&pattern, &protection) => {
                return Ok(rule.id);
            }
            Some(rule) => ProtectionRule { pattern, protection, updated: now, ..rule },
            None => {
                let (id, creator) = (self.world.new_small_id(), self.me()?);
                ProtectionRule { id, pattern, creator, created: now, updated: now, protection }
            }
        };
        let id = after.id;
        self.repo_mut(repo)?.pulls.protection.insert(id, after.clone());
        self.emit(
            repo,
            ProtectionChange::Classic { before: before.map(Box::new), after: Some(after.into()) },
        )?;
        Ok(id)
    }

    pub fn delete_protection(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let before =
            self.repo_mut(repo)?.pulls.protection.remove(&id).ok_or_else(Error::not_found)?;
        self.emit(repo, ProtectionChange::Classic { before: Some(before.into()), after: None })
    }

    /// Only admins get to know of protection, and Apps that have the permission.
    pub fn may_read_protection(&self, repo: &Repo) -> bool {
        self.may_read_administration(repo)
    }

    /// Whether the actor is among those to whom the protection restricts pushes, if it does.
    pub fn is_allowed_on(&self, repo: &Repo, protection: &Protection) -> bool {
        protection.restrictions.as_ref().is_none_or(|allowed| {
            self.has_role(repo, Role::Maintain) || allowed.include(&self.world, self.actor.account)
        })
    }

    pub fn may_dismiss_reviews(&self, repo: &Repo, branch: &str) -> bool {
        let reviews = repo.protection_of(branch).and_then(|rule| rule.protection.reviews.as_ref());
        match reviews.and_then(|reviews| reviews.dismissers.as_ref()) {
            Some(chosen) => {
                self.has_role(repo, Role::Admin) || chosen.include(&self.world, self.actor.account)
            }
            None => self.has_role(repo, Role::Write),
        }
    }

    fn check_protection_settings(&self, repo: &Repo, protection: &Protection) -> Result<()> {
        let reviews = protection.reviews.as_ref();
        let approvals = reviews.map_or(0, |reviews| reviews.rule.required_approving_review_count);
        if approvals > MAX_APPROVALS {
            let message = format!(
                "Invalid request.\n\n{approvals} must be less than or equal to {MAX_APPROVALS}."
            );
            return Err(Error::invalid(message));
        }
        let names_actors = protection.restrictions.is_some()
            || reviews.is_some_and(|reviews| {
                reviews.dismissers.is_some() || !reviews.bypassers.is_empty()
            });
        if names_actors && self.world.account(repo.owner).kind != AccountKind::Organization {
            let why = "Only organization repositories can have users and team restrictions";
            return Err(Error::invalid("Validation Failed").with(Detail::Text(why.into())));
        }
        Ok(())
    }
}
