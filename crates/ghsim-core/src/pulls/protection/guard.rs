//! What protects a ref, whom it binds, and how its refusals read.

use std::borrow::Cow;

use ghsim_git::Oid;

use super::{BypassMode, ChecksRule, Protection, RequiredCheck, Rule, Ruleset};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    checks::{Conclusion, Progress, Rollup, Status, StatusState},
    identity::Role,
    repos::{Repo, branch_ref},
};

const NOT_AUTHORIZED: &str = "You're not authorized to push to this branch. Visit \
    https://docs.github.com/repositories/configuring-branches-and-merges-in-your-repository/\
    managing-protected-branches/about-protected-branches for more information.";

/// A ruleset or a classic rule that applies to a ref.
pub(in crate::pulls) struct Guard<'w> {
    pub rules: Cow<'w, [Rule]>,
    source: Source<'w>,
}

#[derive(Clone, Copy)]
enum Source<'w> {
    Classic(&'w Protection),
    Ruleset(&'w Ruleset),
}

/// The rules that a merge or a push breaks.
#[derive(Default)]
pub(in crate::pulls) struct Violations {
    pub reasons: Vec<String>,
    /// Whether any is a ruleset's, which changes the wording of the whole.
    pub by_ruleset: bool,
}

impl Guard<'_> {
    pub(in crate::pulls) fn classic(&self) -> Option<&Protection> {
        match self.source {
            Source::Classic(protection) => Some(protection),
            Source::Ruleset(_) => None,
        }
    }

    pub(in crate::pulls) fn refusal_to_update(&self) -> &'static str {
        match self.source {
            Source::Classic(_) => "Cannot change this locked branch",
            Source::Ruleset(_) => "Cannot update this protected ref.",
        }
    }
}

impl Violations {
    pub(in crate::pulls) fn add(&mut self, guard: &Guard, reasons: Vec<String>) {
        self.by_ruleset |= guard.classic().is_none() && !reasons.is_empty();
        for reason in reasons {
            if !self.reasons.contains(&reason) {
                self.reasons.push(reason);
            }
        }
    }

    pub(in crate::pulls) fn into_result(self, kind: ErrorKind) -> Result<()> {
        let message = match self {
            _ if self.reasons.is_empty() => return Ok(()),
            Self { by_ruleset: false, reasons } => reasons.join(" "),
            Self { by_ruleset: true, reasons } => {
                format!("Repository rule violations found\n\n{}\n\n", reasons.join("\n\n"))
            }
        };
        Err(Error::new(kind, message))
    }
}

impl Repo {
    pub fn is_protected(&self, branch: &str) -> bool {
        !self.guards_of_branch(branch).is_empty()
    }

    /// Whether a merge into the branch needs the check run of this name and App.
    pub fn requires_check(&self, branch: &str, name: &str, app: Option<Id>) -> bool {
        self.required_checks(branch).iter().any(|check| check.is_met_by(name, app))
    }

    /// Unlike the name of a check run, a context may be written in any case.
    pub fn requires_status(&self, branch: &str, status: &Status) -> bool {
        let is_it =
            |check: &RequiredCheck| status.has_context(&check.context) && check.admits(status.app);
        self.required_checks(branch).iter().any(is_it)
    }

    pub(in crate::pulls) fn required_checks(&self, branch: &str) -> Vec<RequiredCheck> {
        let checks = self.rules_on(branch).into_iter().flat_map(|rule| match rule {
            Rule::RequiredStatusChecks(rule) => rule.required_status_checks,
            _ => Vec::new(),
        });
        checks.collect()
    }

    /// Those of classic protection and of rulesets together.
    pub fn rules_on(&self, branch: &str) -> Vec<Rule> {
        self.guards_of_branch(branch)
            .into_iter()
            .flat_map(|guard| guard.rules.into_owned())
            .collect()
    }

    pub(in crate::pulls) fn forbids_deletion(&self, branch: &str) -> bool {
        self.rules_on(branch).contains(&Rule::Deletion)
    }

    pub(in crate::pulls) fn guards_of_branch(&self, branch: &str) -> Vec<Guard<'_>> {
        self.guards(&branch_ref(branch))
    }

    pub(super) fn guards(&self, name: &str) -> Vec<Guard<'_>> {
        let classic =
            name.strip_prefix("refs/heads/").and_then(|branch| self.protection_of(branch));
        let classic = classic.map(|rule| Guard {
            rules: rule.protection.rules().into(),
            source: Source::Classic(&rule.protection),
        });
        let rulesets = self.rulesets_on(name).into_iter().map(|ruleset| Guard {
            rules: Cow::Borrowed(&ruleset.spec.rules[..]),
            source: Source::Ruleset(ruleset),
        });
        classic.into_iter().chain(rulesets).collect()
    }
}

impl Tx {
    /// Whether the actor could merge into the branch whatever its rules say.
    pub fn may_bypass_rules(&self, repo: &Repo, branch: &str) -> bool {
        let guards = repo.guards_of_branch(branch);
        !guards.is_empty()
            && guards.into_iter().all(|guard| self.unless_bypassed(repo, guard, true).is_none())
    }

    /// What is left of the guard for the actor. Classic protection keeps even an admin from
    /// rewriting or deleting the branch.
    pub(in crate::pulls) fn unless_bypassed<'w>(
        &self,
        repo: &Repo,
        mut guard: Guard<'w>,
        is_merge: bool,
    ) -> Option<Guard<'w>> {
        match guard.source {
            Source::Ruleset(ruleset) => {
                let needed = if is_merge { BypassMode::PullRequest } else { BypassMode::Always };
                return (self.bypass_mode(repo, ruleset) < Some(needed)).then_some(guard);
            }
            Source::Classic(protection)
                if !protection.enforce_admins && self.has_role(repo, Role::Admin) =>
            {
                if is_merge {
                    return None;
                }
                guard
                    .rules
                    .to_mut()
                    .retain(|rule| matches!(rule, Rule::Deletion | Rule::NonFastForward));
            }
            Source::Classic(Protection { reviews: Some(reviews), .. })
                if reviews.bypassers.include(&self.world, self.actor.account) =>
            {
                guard.rules.to_mut().retain(|rule| !matches!(rule, Rule::PullRequest(_)));
            }
            Source::Classic(_) => {}
        }
        Some(guard)
    }

    pub(in crate::pulls) fn push_restriction(&self, repo: &Repo, guard: &Guard) -> Option<String> {
        (!self.is_allowed_on(repo, guard.classic()?)).then(|| NOT_AUTHORIZED.into())
    }
}

/// GitHub's complaint, unless each required check has passed on the commit.
pub(in crate::pulls) fn unmet_checks(
    repo: &Repo,
    rule: &ChecksRule,
    commit: Option<Oid>,
) -> Option<String> {
    let required = &rule.required_status_checks;
    let rollup = commit.map(|commit| repo.rollup(commit));
    let trouble =
        |check| rollup.as_ref().map_or(Some("expected"), |rollup| trouble_with(rollup, check));
    let unmet: Vec<_> =
        required.iter().filter_map(|check| Some((&check.context, trouble(check)?))).collect();
    let counts =
        ["expected", "pending", "queued", "in progress", "cancelled", "errored", "failing"]
            .into_iter()
            .map(|state| (unmet.iter().filter(|(_, own)| *own == state).count(), state))
            .filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.collect();
    let subject = format!("{} of {} required status checks", unmet.len(), required.len());
    Some(match (&unmet[..], &counts[..]) {
        ([], _) => return None,
        ([(name, state)], _) => format!("Required status check \"{name}\" is {state}."),
        (_, [(_, state)]) => format!("{subject} are {state}."),
        _ => {
            let parts: Vec<_> =
                counts.iter().map(|(count, state)| format!("{count} {state}")).collect();
            format!("{subject} have not succeeded: {}.", parts.join(" and "))
        }
    })
}

/// GitHub's word for the check's state, unless it has passed.
fn trouble_with(
    rollup: &Rollup,
    RequiredCheck { context, integration_id }: &RequiredCheck,
) -> Option<&'static str> {
    let run = rollup.run_named(context, *integration_id);
    Some(match (rollup.state_of(context, *integration_id), run.map(|run| run.progress)) {
        (Some(StatusState::Success), _) => return None,
        (None, _) => "expected",
        (Some(StatusState::Pending), Some(Progress::InProgress)) => "in progress",
        (Some(StatusState::Pending), Some(Progress::Queued)) => "queued",
        (Some(StatusState::Pending), _) => "pending",
        (_, Some(Progress::Completed(Conclusion::Cancelled))) => "cancelled",
        (Some(StatusState::Error), None) => "errored",
        _ => "failing",
    })
}
