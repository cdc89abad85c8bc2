use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// Named as in `repos/update`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub description: Option<String>,
    pub homepage: Option<String>,
    pub topics: Vec<String>,
    pub private: bool,
    pub archived: bool,
    pub is_template: bool,
    pub default_branch: String,
    pub has_issues: bool,
    pub has_projects: bool,
    pub has_wiki: bool,
    pub has_discussions: bool,
    pub allow_forking: bool,
    pub allow_merge_commit: bool,
    pub allow_squash_merge: bool,
    pub allow_rebase_merge: bool,
    pub allow_auto_merge: bool,
    pub allow_update_branch: bool,
    pub delete_branch_on_merge: bool,
    pub merge_commit_title: CommitTitle,
    pub merge_commit_message: CommitMessage,
    pub squash_merge_commit_title: CommitTitle,
    pub squash_merge_commit_message: CommitMessage,
    pub web_commit_signoff_required: bool,
    /// Whether `GITHUB_TOKEN` may create and approve pull requests.
    pub actions_can_create_pulls: bool,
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
            actions_can_create_pulls: false,
        }
    }
}
