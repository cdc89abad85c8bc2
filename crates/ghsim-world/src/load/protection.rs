//! A repository's `protection`.

use ghsim_core::Id;
use ghsim_core::pulls::{
    self, Actors, ChecksRule, PullRequestRule, RequiredCheck, ReviewProtection,
};
use ghsim_yaml::{Located, Result, Short, Shorthand, suggestion};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;

/// Users, Apps, and teams as `org/team`.
type Names = Vec<Located<String>>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Protection {
    /// The check runs and status contexts that must pass.
    checks: Vec<Short<Check>>,
    /// Whether the head must be up to date with the base. It takes effect only with `checks`.
    strict: bool,
    /// How many approvals a merge needs. With any number, even 0, changes need a pull request.
    #[serde(alias = "required_approving_review_count")]
    approvals: Option<u32>,
    /// Whether a push dismisses the approvals before it.
    dismiss_stale_reviews: bool,
    /// Whether the owners that CODEOWNERS names must approve.
    require_code_owner_reviews: bool,
    /// Whether someone other than the last pusher must approve.
    require_last_push_approval: bool,
    /// Whether every review thread must be resolved before a merge.
    required_conversation_resolution: bool,
    /// Whether merge commits are refused.
    required_linear_history: bool,
    /// Without it, admins may merge and push past these rules.
    enforce_admins: bool,
    /// Without it, a force push is refused.
    allow_force_pushes: bool,
    /// Without it, the branch cannot be deleted.
    allow_deletions: bool,
    /// Whether `restrictions` also say who may make a branch that matches.
    block_creations: bool,
    /// Whether the branch is read-only.
    lock_branch: bool,
    /// Whether a fork's locked branch may still be synced with its upstream.
    allow_fork_syncing: bool,
    /// The only users, Apps and teams (as `org/team`) that may push and merge.
    restrictions: Option<Names>,
    /// The only ones that may dismiss reviews.
    dismissal_restrictions: Option<Names>,
    /// Those that need no pull request.
    bypass_pull_request_allowances: Names,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ProtectedCheck")]
struct Check {
    #[serde(alias = "context")]
    name: String,
    /// The only App whose result counts.
    app: Option<Located<String>>,
}

impl Shorthand for Check {
    const KEY: &str = "name";
}

impl Protection {
    pub(super) fn seed(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        pattern: &Located<String>,
    ) -> Result<()> {
        let owner = seeder.repo(repo)?.owner;
        let mut actors = |names: &Names| seeder.actors(owner, names);
        let reviews = ReviewProtection {
            rule: PullRequestRule {
                required_approving_review_count: self.approvals.unwrap_or(0),
                dismiss_stale_reviews_on_push: self.dismiss_stale_reviews,
                require_code_owner_review: self.require_code_owner_reviews,
                require_last_push_approval: self.require_last_push_approval,
                ..PullRequestRule::default()
            },
            dismissers: self.dismissal_restrictions.as_ref().map(&mut actors).transpose()?,
            bypassers: actors(&self.bypass_pull_request_allowances)?,
        };
        let restrictions = self.restrictions.as_ref().map(actors).transpose()?;
        let checks = ChecksRule {
            strict_required_status_checks_policy: self.strict,
            required_status_checks: self
                .checks
                .iter()
                .map(|check| check.found(seeder))
                .collect::<Result<_>>()?,
            ..ChecksRule::default()
        };
        let protection = pulls::Protection {
            checks: (checks != ChecksRule::default()).then_some(checks),
            reviews: (self.approvals.is_some() || reviews != ReviewProtection::default())
                .then_some(reviews),
            restrictions,
            enforce_admins: self.enforce_admins,
            required_linear_history: self.required_linear_history,
            required_conversation_resolution: self.required_conversation_resolution,
            allow_force_pushes: self.allow_force_pushes,
            allow_deletions: self.allow_deletions,
            block_creations: self.block_creations,
            lock_branch: self.lock_branch,
            allow_fork_syncing: self.allow_fork_syncing,
        };
        seeder.tx.protect_branch(repo, pattern, protection).at(&pattern.place).map(drop)
    }
}

impl Check {
    fn found(&self, seeder: &Seeder) -> Result<RequiredCheck> {
        let world = &seeder.tx.world;
        let app = self.app.as_ref().map(|slug| {
            world.app_named(slug).map(|app| app.id).ok_or_else(|| {
                let slugs = world.identities.apps.values().map(|app| app.slug.as_str());
                slug.error(format!("there is no App `{slug}`")).with_hint(suggestion(slug, slugs))
            })
        });
        Ok(RequiredCheck { context: self.name.clone(), integration_id: app.transpose()? })
    }
}

impl Seeder {
    pub(super) fn actors(&mut self, owner: Id, names: &[Located<String>]) -> Result<Actors> {
        let mut actors = Actors::default();
        for name in names {
            if let Some(app) = self.tx.world.app_named(name.trim_end_matches("[bot]")) {
                actors.apps.push(app.id);
            } else if name.contains('/') {
                actors.teams.push(self.team(owner, name)?);
            } else {
                actors.users.push(self.grantee(name)?);
            }
        }
        Ok(actors)
    }
}
