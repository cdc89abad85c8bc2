//! The rules of a ruleset, in the shape that GitHub exports them in.

use ghsim_git::{Commit, Oid};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{
    Id,
    pulls::{MergeMethod, QueueRule},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(tag = "type", content = "parameters", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Rule {
    Creation,
    Update(UpdateRule),
    Deletion,
    NonFastForward,
    RequiredLinearHistory,
    PullRequest(PullRequestRule),
    RequiredStatusChecks(ChecksRule),
    MergeQueue(QueueRule),
    CommitMessagePattern(PatternRule),
    CommitAuthorEmailPattern(PatternRule),
    CommitterEmailPattern(PatternRule),
    BranchNamePattern(PatternRule),
    TagNamePattern(PatternRule),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UpdateRule {
    /// Whether a fork's branch may still be synced with its upstream.
    pub update_allows_fetch_and_merge: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PullRequestRule {
    /// How many approvals a merge needs.
    pub required_approving_review_count: u32,
    /// Whether a push dismisses the approvals before it.
    pub dismiss_stale_reviews_on_push: bool,
    /// Whether the owners that CODEOWNERS names must approve.
    pub require_code_owner_review: bool,
    /// Whether someone other than the last pusher must approve.
    pub require_last_push_approval: bool,
    /// Whether every review thread must be resolved before a merge.
    pub required_review_thread_resolution: bool,
    /// Default: all three.
    pub allowed_merge_methods: Vec<MergeMethod>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChecksRule {
    /// Whether the head must be up to date with the base.
    pub strict_required_status_checks_policy: bool,
    /// Whether a new branch may start at a commit that lacks the checks.
    pub do_not_enforce_on_create: bool,
    /// The check runs and statuses that must pass.
    pub required_status_checks: Vec<RequiredCheck>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequiredCheck {
    /// A check run's name or a status's context.
    pub context: String,
    /// The only App whose result counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub integration_id: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PatternRule {
    /// What people call the rule.
    #[serde(default)]
    pub name: String,
    /// Whether what matches is refused, in place of what does not.
    #[serde(default)]
    pub negate: bool,
    pub operator: PatternOperator,
    pub pattern: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PatternOperator {
    StartsWith,
    EndsWith,
    Contains,
    Regex,
}

impl Default for PullRequestRule {
    fn default() -> Self {
        Self {
            required_approving_review_count: 0,
            dismiss_stale_reviews_on_push: false,
            require_code_owner_review: false,
            require_last_push_approval: false,
            required_review_thread_resolution: false,
            allowed_merge_methods: vec![
                MergeMethod::Merge,
                MergeMethod::Squash,
                MergeMethod::Rebase,
            ],
        }
    }
}

impl Rule {
    pub(in crate::pulls) const QUEUE_REFUSAL: &str = "Changes must be made through the merge queue";

    /// The rule of this type with default parameters, if it can do without any.
    pub fn bare(kind: &str) -> Option<Self> {
        let rules = [
            Self::Creation,
            Self::Update(UpdateRule::default()),
            Self::Deletion,
            Self::NonFastForward,
            Self::RequiredLinearHistory,
            Self::PullRequest(PullRequestRule::default()),
            Self::MergeQueue(QueueRule::default()),
        ];
        rules.into_iter().find(|rule| <&str>::from(rule) == kind)
    }

    pub(in crate::pulls) fn is_about_commits(&self) -> bool {
        matches!(
            self,
            Self::CommitMessagePattern(_)
                | Self::CommitAuthorEmailPattern(_)
                | Self::CommitterEmailPattern(_)
        )
    }

    /// GitHub's complaint, if the rule is about commits and one of these breaks it.
    pub(in crate::pulls) fn complaint_about(&self, commits: &[(Oid, Commit)]) -> Option<String> {
        let each = |text: fn(&Commit) -> &str| {
            commits.iter().map(|(_, commit)| text(commit)).collect::<Vec<_>>()
        };
        match self {
            Self::CommitMessagePattern(rule) => {
                rule.complaint("Commit message", &each(|commit| commit.message.trim_end()))
            }
            Self::CommitAuthorEmailPattern(rule) => {
                rule.complaint("Commit author email address", &each(|commit| &commit.author.email))
            }
            Self::CommitterEmailPattern(rule) => {
                rule.complaint("Committer email address", &each(|commit| &commit.committer.email))
            }
            _ => None,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        match self {
            Self::PullRequest(rule) => !rule.allowed_merge_methods.is_empty(),
            Self::CommitMessagePattern(rule)
            | Self::CommitAuthorEmailPattern(rule)
            | Self::CommitterEmailPattern(rule)
            | Self::BranchNamePattern(rule)
            | Self::TagNamePattern(rule) => {
                rule.operator != PatternOperator::Regex || Regex::new(&rule.pattern).is_ok()
            }
            _ => true,
        }
    }
}

impl ChecksRule {
    /// Being up to date is required only together with some check.
    pub fn is_strict(&self) -> bool {
        self.strict_required_status_checks_policy && !self.required_status_checks.is_empty()
    }
}

impl RequiredCheck {
    pub fn is_met_by(&self, name: &str, app: Option<Id>) -> bool {
        self.context == name && self.admits(app)
    }

    pub(super) fn admits(&self, app: Option<Id>) -> bool {
        self.integration_id.is_none_or(|required| app == Some(required))
    }
}

impl PatternRule {
    /// GitHub's complaint, if any of the texts breaks the rule.
    pub(super) fn complaint(&self, subject: &str, texts: &[&str]) -> Option<String> {
        let pattern = &*self.pattern;
        let regex = Regex::new(pattern).ok();
        let fits = |text: &str| match self.operator {
            PatternOperator::StartsWith => text.starts_with(pattern),
            PatternOperator::EndsWith => text.ends_with(pattern),
            PatternOperator::Contains => text.contains(pattern),
            PatternOperator::Regex => regex.as_ref().is_some_and(|regex| regex.is_match(text)),
        };
        let demand = match self.operator {
            PatternOperator::StartsWith => "start with a matching pattern",
            PatternOperator::EndsWith => "end with a matching pattern",
            PatternOperator::Contains => "contain a matching pattern",
            PatternOperator::Regex => "match a given regex pattern",
        };
        let must = if self.negate { "must not" } else { "must" };
        let is_broken = texts.iter().any(|text| fits(text) == self.negate);
        is_broken.then(|| format!("{subject} {must} {demand}: {pattern}"))
    }
}
