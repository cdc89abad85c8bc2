use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{
    Error, Result,
    actions::{DefaultPermissions, ForkApproval},
    identity::Role,
};

const MAX_DESCRIPTION: usize = 350;

/// Named as in `repos/update`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub description: Option<String>,
    pub homepage: Option<String>,
    pub topics: Vec<String>,
    pub private: bool,
    /// Whether it is read-only.
    pub archived: bool,
    /// Whether new repositories can be made from it.
    pub is_template: bool,
    pub default_branch: String,
    pub has_issues: bool,
    pub has_projects: bool,
    pub has_wiki: bool,
    pub has_discussions: bool,
    pub has_downloads: bool,
    pub allow_forking: bool,
    pub allow_merge_commit: bool,
    pub allow_squash_merge: bool,
    pub allow_rebase_merge: bool,
    /// Whether pull requests can be set to merge once their rules are met.
    pub allow_auto_merge: bool,
    /// Whether GitHub offers to update any branch that is behind. It is only reported.
    pub allow_update_branch: bool,
    /// Whether a merge deletes the pull request's branch.
    pub delete_branch_on_merge: bool,
    pub merge_commit_title: CommitTitle,
    pub merge_commit_message: CommitMessage,
    pub squash_merge_commit_title: CommitTitle,
    pub squash_merge_commit_message: CommitMessage,
    /// Whether commits made on the web must be signed off. It is only reported.
    pub web_commit_signoff_required: bool,
    /// By feature, such as `secret_scanning`. They are switches only: nothing is scanned.
    pub security_and_analysis: BTreeMap<SecurityFeature, Switch>,
    /// Whether `GITHUB_TOKEN` may create and approve pull requests.
    pub actions_can_create_pulls: bool,
    /// Whether a pull request that `GITHUB_TOKEN` opens or pushes to gets runs, held for approval.
    pub actions_pulls_start_runs: bool,
    /// Whether events start workflows.
    pub actions_enabled: bool,
    /// What the token of a job without `permissions` may do.
    pub actions_default_permissions: DefaultPermissions,
    /// Whose pull requests from forks get their runs only after an approval.
    pub actions_fork_approval: ForkApproval,
    /// Whether each action must be named by a full commit SHA.
    pub actions_sha_pinning_required: bool,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum CommitTitle {
    PrTitle,
    MergeMessage,
    CommitOrPrTitle,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum CommitMessage {
    PrBody,
    PrTitle,
    CommitMessages,
    Blank,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum SecurityFeature {
    AdvancedSecurity,
    CodeSecurity,
    SecretScanning,
    SecretScanningPushProtection,
    SecretScanningAiDetection,
    SecretScanningNonProviderPatterns,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Switch {
    pub status: SwitchStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SwitchStatus {
    Enabled,
    Disabled,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            description: None,
            homepage: None,
            topics: Vec::new(),
            private: false,
            archived: false,
            is_template: false,
            default_branch: "main".into(),
            has_issues: true,
            has_projects: true,
            has_wiki: true,
            has_discussions: false,
            has_downloads: true,
            allow_forking: true,
            allow_merge_commit: true,
            allow_squash_merge: true,
            allow_rebase_merge: true,
            allow_auto_merge: false,
            allow_update_branch: false,
            delete_branch_on_merge: false,
            merge_commit_title: CommitTitle::MergeMessage,
            merge_commit_message: CommitMessage::PrTitle,
            squash_merge_commit_title: CommitTitle::CommitOrPrTitle,
            squash_merge_commit_message: CommitMessage::CommitMessages,
            web_commit_signoff_required: false,
            security_and_analysis: BTreeMap::new(),
            actions_can_create_pulls: false,
            actions_pulls_start_runs: false,
            actions_enabled: true,
            actions_default_permissions: DefaultPermissions::Read,
            actions_fork_approval: ForkApproval::Nobody,
            actions_sha_pinning_required: false,
        }
    }
}

impl Settings {
    /// Reads a request's `visibility`, in either case.
    pub fn is_private_visibility(visibility: &str) -> Result<bool> {
        if visibility.eq_ignore_ascii_case("internal") {
            let why =
                "Only organizations associated with an enterprise can set visibility to internal";
            return Err(Error::invalid(why));
        }
        Ok(!visibility.eq_ignore_ascii_case("public"))
    }

    /// A maintainer may change all but these.
    pub(super) fn role_to_become(&self, new: &Self) -> Role {
        let needs_admin = self.private != new.private
            || self.archived != new.archived
            || self.default_branch != new.default_branch
            || self.is_template != new.is_template
            || self.allow_forking != new.allow_forking
            || self.security_and_analysis != new.security_and_analysis;
        if needs_admin { Role::Admin } else { Role::Maintain }
    }

    /// An empty description is none.
    pub(super) fn tidied(self) -> Self {
        Self { description: self.description.filter(|text| !text.is_empty()), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        use CommitMessage::*;
        let refusal =
            |field, message| Err(Error::field("Repository", field, "invalid").saying(message));
        if self.description.as_ref().is_some_and(|text| text.chars().count() > MAX_DESCRIPTION) {
            return refusal("description", "description cannot be more than 350 characters");
        }
        if self.description.as_ref().is_some_and(|text| text.contains(char::is_control)) {
            return refusal("description", "description control characters are not allowed");
        }
        if !(self.allow_merge_commit || self.allow_squash_merge || self.allow_rebase_merge) {
            return refusal(
                "merge_commit_allowed",
                "Sorry, you need to allow at least one merge strategy. (no_merge_method)",
            );
        }
        if self.squash_merge_commit_title == CommitTitle::CommitOrPrTitle
            && self.squash_merge_commit_message != CommitMessages
        {
            return refusal(
                "merge_commit_allowed",
                "Sorry, invalid setting combination. The following are valid combinations for the squash commit title and message: PR_TITLE and PR_BODY, PR_TITLE and BLANK, PR_TITLE and COMMIT_MESSAGES, COMMIT_OR_PR_TITLE and COMMIT_MESSAGES. (invalid_squash_commit_setting_combo)",
            );
        }
        if (self.merge_commit_title == CommitTitle::MergeMessage)
            != (self.merge_commit_message == PrTitle)
        {
            return refusal(
                "merge_commit_allowed",
                "Sorry, invalid setting combination. The following are valid combinations for the merge commit title and message: PR_TITLE and PR_BODY, PR_TITLE and BLANK, MERGE_MESSAGE and PR_TITLE. (invalid_merge_commit_setting_combo)",
            );
        }
        Ok(())
    }
}
