//! Protection against pushes, and against the API calls that move a ref.

use ghsim_git::{Commit, Oid};

use super::{Guard, Rule, Violations, unmet_checks};
use crate::{
    ErrorKind, Id, Result, Tx,
    pulls::{Pull, PullRequestRule, QUEUE_PREFIX},
    repos::{RefUpdate, Repo},
};

const QUEUED: &str = "A pull request for this branch has been added to a merge queue. Branches that \
    are queued for merging cannot be updated. To modify this branch, dequeue the associated pull request.";

/// A refused push, as git shows it.
pub struct PushRefusal {
    /// The lines that follow `remote:`.
    pub remote: String,
    /// What stands in parentheses after the ref.
    pub reason: &'static str,
}

impl Tx {
    pub fn check_protection(&self, repo: Id, update: &RefUpdate) -> Result<()> {
        self.violations(self.world.repo(repo)?, update)?.into_result(ErrorKind::Invalid)
    }

    pub fn protection_refusal(&self, repo: Id, update: &RefUpdate) -> Result<Option<PushRefusal>> {
        let (repo, name) = (self.world.repo(repo)?, &update.name);
        let Violations { reasons, by_ruleset } = self.violations(repo, update)?;
        let (headline, reason) = match (reasons.is_empty(), by_ruleset) {
            (true, _) => return Ok(None),
            (_, true) => (
                format!(
                    "GH013: Repository rule violations found for {name}.\n\
                     Review all repository rules at https://github.com/{}/rules?ref={}",
                    repo.full_name,
                    name.replace('/', "%2F")
                ),
                "push declined due to repository rule violations",
            ),
            (_, false) => (
                format!("GH006: Protected branch update failed for {name}."),
                "protected branch hook declined",
            ),
        };
        Ok(Some(PushRefusal {
            remote: format!("error: {headline}\n\n- {}\n", reasons.join("\n\n- ")),
            reason,
        }))
    }

    fn violations(&self, repo: &Repo, update: &RefUpdate) -> Result<Violations> {
        let mut violations = Violations::default();
        if self.actor.is_unchecked() {
            return Ok(violations);
        }
        match update.branch() {
            Some(branch) if branch.starts_with(QUEUE_PREFIX) => {
                violations.reasons.push("Cannot change a merge queue's read-only branch".into())
            }
            Some(branch) if self.world.is_queued_head(repo.id, branch) => {
                violations.reasons.push(QUEUED.into())
            }
            _ => {}
        }
        for guard in repo.guards(&update.name) {
            let Some(guard) = self.unless_bypassed(repo, guard, false) else { continue };
            let mut found = Vec::new();
            if update.before.is_some()
                || guard.classic().is_some_and(|classic| classic.block_creations)
            {
                found.extend(self.push_restriction(repo, &guard));
            }
            for rule in guard.rules.iter() {
                found.extend(self.complaint(repo, update, &guard, rule)?);
            }
            violations.add(&guard, found);
        }
        Ok(violations)
    }

    fn complaint(
        &self,
        repo: &Repo,
        update: &RefUpdate,
        guard: &Guard,
        rule: &Rule,
    ) -> Result<Option<String>> {
        let (kind, name) = match update.branch() {
            Some(branch) => ("branch", branch),
            None => ("tag", update.name.trim_start_matches("refs/tags/")),
        };
        let Some(after) = update.after else {
            return Ok((*rule == Rule::Deletion).then(|| format!("Cannot delete this {kind}")));
        };
        let (after, is_new) = (self.world.objects(repo.id)?.peel(after), update.before.is_none());
        let commits = || self.new_commits(repo, update, after);
        Ok(match rule {
            Rule::Creation if is_new => {
                Some("Cannot create ref due to creations being restricted.".into())
            }
            Rule::Update(rule) if !is_new => {
                let upstream =
                    repo.parent.and_then(|parent| self.world.repo(parent).ok()?.branch(name));
                let is_sync = rule.update_allows_fetch_and_merge && upstream == Some(after);
                (!is_sync).then(|| guard.refusal_to_update().into())
            }
            Rule::NonFastForward if update.forced => {
                Some(format!("Cannot force-push to this {kind}"))
            }
            Rule::RequiredLinearHistory => {
                let has_merge = commits()?.iter().any(|(_, commit)| commit.parents.len() > 1);
                has_merge.then(|| "This branch must not contain merge commits.".into())
            }
            Rule::PullRequest(rule) if !is_new && !self.is_reviewed(repo, name, after, rule) => {
                Some("Changes must be made through a pull request.".into())
            }
            Rule::RequiredStatusChecks(rule) if !(is_new && rule.do_not_enforce_on_create) => {
                unmet_checks(repo, rule, Some(after))
            }
            Rule::MergeQueue(_) if !is_new => Some(Rule::QUEUE_REFUSAL.into()),
            Rule::BranchNamePattern(rule) if is_new => rule.complaint("Branch name", &[name]),
            Rule::TagNamePattern(rule) if is_new => rule.complaint("Tag name", &[name]),
            rule if rule.is_about_commits() => rule.complaint_about(&commits()?),
            _ => None,
        })
    }

    /// Those that the ref gains. A new ref is compared with the default branch.
    fn new_commits(
        &self,
        repo: &Repo,
        update: &RefUpdate,
        after: Oid,
    ) -> Result<Vec<(Oid, Commit)>> {
        let objects = self.world.objects(repo.id)?;
        let known = update.before.or(repo.head()).map(|oid| objects.peel(oid));
        Ok(objects.log(after, known.as_slice())?)
    }

    /// Pushing exactly the head of a pull request that has its reviews is a way to merge it.
    fn is_reviewed(&self, repo: &Repo, branch: &str, commit: Oid, rule: &PullRequestRule) -> bool {
        let has_reviews = |pull: &Pull| {
            self.world.missing_reviews(repo, pull, rule).is_ok_and(|missing| missing.is_empty())
        };
        self.world
            .open_pulls_into(repo.id, branch)
            .any(|pull| pull.head.sha == commit && has_reviews(pull))
    }
}
