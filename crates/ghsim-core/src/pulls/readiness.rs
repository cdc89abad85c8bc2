//! Whether a pull request may be merged, and what stands in the way.

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{
    MergeMethod, MergeRequest, Pull, PullRequestRule, Review, ReviewState, Reviewer, Rule, Thread,
    protection::{Guard, Violations, unmet_checks},
};
use crate::{
    ErrorKind, Result, Tx, World, checks::StatusState, identity::Role, lag::Work, repos::Repo,
};

/// GitHub's `mergeStateStatus`, of which the first that applies is shown.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MergeState {
    /// Not worked out yet.
    Unknown,
    /// It conflicts with its base.
    Dirty,
    Draft,
    /// The base has moved, and its rules want the head up to date.
    Behind,
    /// A rule of the base is not met.
    Blocked,
    /// A check that is not required has failed or is not done.
    Unstable,
    Clean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ReviewDecision {
    Approved,
    ChangesRequested,
    ReviewRequired,
}

impl MergeState {
    pub fn allows_merge(self) -> bool {
        matches!(self, Self::Clean | Self::Unstable)
    }
}

impl Repo {
    /// A queue tests each pull request on the newest base, so there none has to be up to date.
    fn wants_up_to_date(&self, branch: &str) -> bool {
        let is_strict =
            |rule: &Rule| matches!(rule, Rule::RequiredStatusChecks(rule) if rule.is_strict());
        self.rules_on(branch).iter().any(is_strict) && self.queue_rule(branch).is_none()
    }
}

impl World {
    /// The true state. [`Tx::knows_mergeability`] says whether a caller gets to see it.
    pub fn merge_state(&self, repo: &Repo, pull: &Pull) -> Result<MergeState> {
        Ok(if pull.merged.is_some() {
            MergeState::Unknown
        } else if pull.test_merge.is_none() {
            MergeState::Dirty
        } else if pull.draft {
            MergeState::Draft
        } else if repo.wants_up_to_date(&pull.base.branch) && self.is_behind(pull)? {
            MergeState::Behind
        } else if !self.merge_obstacles(repo, pull)?.is_empty() {
            MergeState::Blocked
        } else if repo
            .rollup(pull.head.sha)
            .state()
            .is_some_and(|state| state != StatusState::Success)
        {
            MergeState::Unstable
        } else {
            MergeState::Clean
        })
    }

    /// The rules of the base that the pull request does not meet, in GitHub's words.
    pub fn merge_obstacles(&self, repo: &Repo, pull: &Pull) -> Result<Vec<String>> {
        let guards = repo.guards_of_branch(&pull.base.branch);
        let each = guards.iter().map(|guard| self.obstacles(repo, pull, guard, None));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Whether the base has commits that the head lacks.
    pub fn is_behind(&self, pull: &Pull) -> Result<bool> {
        Ok(!self.objects(pull.base.repo)?.is_ancestor(pull.base_tip(self), pull.head.sha)?)
    }

    pub fn review_decision(&self, repo: &Repo, pull: &Pull) -> Option<ReviewDecision> {
        let opinions = self.binding_opinions(repo, pull);
        if opinions.iter().any(|review| review.state == ReviewState::ChangesRequested) {
            Some(ReviewDecision::ChangesRequested)
        } else if self.lacks_reviews(repo, pull) {
            Some(ReviewDecision::ReviewRequired)
        } else {
            (!opinions.is_empty()).then_some(ReviewDecision::Approved)
        }
    }

    pub fn is_by_writer(&self, repo: &Repo, review: &Review) -> bool {
        Reviewer::User(review.post.author).role(self, repo) >= Some(Role::Write)
    }

    pub(super) fn lacks_reviews(&self, repo: &Repo, pull: &Pull) -> bool {
        repo.rules_on(&pull.base.branch).iter().any(|rule| match rule {
            Rule::PullRequest(rule) => {
                self.missing_reviews(repo, pull, rule).is_ok_and(|missing| !missing.is_empty())
            }
            _ => false,
        })
    }

    pub(super) fn missing_reviews(
        &self,
        repo: &Repo,
        pull: &Pull,
        rule: &PullRequestRule,
    ) -> Result<Vec<String>> {
        let (approvals, objections): (Vec<_>, Vec<_>) = self
            .binding_opinions(repo, pull)
            .into_iter()
            .partition(|review| review.state == ReviewState::Approved);
        let reviews = |count| if count == 1 { "review" } else { "reviews" };
        let mut missing = Vec::new();

        let needed = rule.required_approving_review_count as usize;
        if !objections.is_empty() {
            let count = objections.len();
            missing.push(format!(
                "{count} {} requesting changes by reviewers with write access.",
                reviews(count)
            ));
        } else if approvals.len() < needed {
            let verb = if needed == 1 { "is" } else { "are" };
            missing.push(format!(
                "At least {needed} approving {} {verb} required by reviewers with write access.",
                reviews(needed)
            ));
        }
        if rule.require_code_owner_review {
            let author = Reviewer::User(repo.issue(pull.number)?.post.author);
            let has_approved = |owner: &Reviewer| {
                approvals.iter().any(|review| owner.includes(self, review.post.author))
            };
            for mut owners in self.owners_of_changes(repo, pull)? {
                owners.retain(|owner| *owner != author);
                if !owners.is_empty() && !owners.iter().any(has_approved) {
                    let names: Vec<_> =
                        owners.iter().map(|owner| self.handle(repo, *owner)).collect();
                    missing.push(format!(
                        "Waiting on code owner review from {}.",
                        names.join(" and/or ")
                    ));
                }
            }
        }
        let covers_last_push = |review: &&Review| {
            review.post.author != pull.last_pusher && review.post.id > pull.last_push
        };
        if rule.require_last_push_approval && !approvals.iter().any(covers_last_push) {
            let pusher = &self.account(pull.last_pusher).login;
            missing.push(format!(
                "New changes require approval from someone other than {pusher} because they were the last pusher."
            ));
        }
        Ok(missing)
    }

    fn obstacles(
        &self,
        repo: &Repo,
        pull: &Pull,
        guard: &Guard,
        method: Option<MergeMethod>,
    ) -> Result<Vec<String>> {
        let mut found = Vec::new();
        let mut needs_resolution =
            guard.classic().is_some_and(|classic| classic.required_conversation_resolution);
        for rule in guard.rules.iter() {
            match rule {
                Rule::PullRequest(rule) => {
                    found.extend(self.missing_reviews(repo, pull, rule)?);
                    needs_resolution |= rule.required_review_thread_resolution;
                    let barred =
                        method.filter(|method| !rule.allowed_merge_methods.contains(method));
                    found.extend(barred.map(MergeMethod::refusal));
                }
                Rule::RequiredStatusChecks(rule) => {
                    // Results on a head that is out of date do not count, so they are still expected.
                    let counts = !(rule.is_strict()
                        && repo.wants_up_to_date(&pull.base.branch)
                        && self.is_behind(pull)?);
                    found.extend(unmet_checks(repo, rule, counts.then_some(pull.head.sha)));
                }
                Rule::RequiredLinearHistory if method == Some(MergeMethod::Merge) => {
                    found.push(MergeMethod::Merge.refusal());
                }
                Rule::MergeQueue(_) if method.is_some() => found.push(Rule::QUEUE_REFUSAL.into()),
                Rule::Update(_) => found.push(guard.refusal_to_update().into()),
                _ => {}
            }
        }
        let is_unresolved = |(thread, _): (&Thread, _)| thread.resolved_by.is_none();
        if needs_resolution && pull.published_comments().any(is_unresolved) {
            found.push(match guard.classic() {
                Some(_) => "All comments must be resolved.".into(),
                None => {
                    "A conversation must be resolved before this pull request can be merged.".into()
                }
            });
        }
        Ok(found)
    }

    /// Only the opinions of those who may write count.
    fn binding_opinions<'p>(&self, repo: &Repo, pull: &'p Pull) -> Vec<&'p Review> {
        pull.opinions().into_iter().filter(|review| self.is_by_writer(repo, review)).collect()
    }

    fn handle(&self, repo: &Repo, reviewer: Reviewer) -> String {
        match reviewer {
            Reviewer::User(_) => reviewer.name(self).into(),
            Reviewer::Team(_) => {
                format!("{}/{}", self.account(repo.owner).login, reviewer.name(self))
            }
        }
    }
}

impl Tx {
    /// GitHub works it out in the background, so the first reads after a push miss it.
    pub fn knows_mergeability(&self, pull: &Pull) -> bool {
        pull.merged.is_none() && !self.awaits(Work::Mergeable(pull.id))
    }

    pub(super) fn check_merge_rules(
        &self,
        repo: &Repo,
        pull: &Pull,
        request: &MergeRequest,
    ) -> Result<()> {
        let mut violations = Violations::default();
        for guard in self.binding_guards(repo, pull, request) {
            let mut found = self.world.obstacles(repo, pull, &guard, Some(request.method))?;
            found.extend(self.push_restriction(repo, &guard));
            violations.add(&guard, found);
        }
        violations.into_result(ErrorKind::NotAllowed)
    }

    /// Holds what the base gains by moving to `tip` to the rules on messages and addresses. Of a
    /// squash, that is only the one new commit.
    pub(super) fn check_merged_commits(
        &self,
        repo: &Repo,
        pull: &Pull,
        request: &MergeRequest,
        tip: Oid,
    ) -> Result<()> {
        let mut violations = Violations::default();
        for guard in self.binding_guards(repo, pull, request) {
            if guard.rules.iter().any(Rule::is_about_commits) {
                let commits =
                    self.world.objects(repo.id)?.log(tip, &[pull.base_tip(&self.world)])?;
                let found = guard.rules.iter().filter_map(|rule| rule.complaint_about(&commits));
                violations.add(&guard, found.collect());
            }
        }
        violations.into_result(ErrorKind::NotAllowed)
    }

    fn binding_guards<'w>(
        &self,
        repo: &'w Repo,
        pull: &Pull,
        request: &MergeRequest,
    ) -> Vec<Guard<'w>> {
        let guards = repo.guards_of_branch(&pull.base.branch);
        if request.obey_rules {
            return guards;
        }
        guards.into_iter().filter_map(|guard| self.unless_bypassed(repo, guard, true)).collect()
    }
}
