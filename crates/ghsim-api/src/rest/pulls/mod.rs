mod comments;
mod contents;
mod lifecycle;
mod merging;
mod protection;
mod requests;
mod reviews;
mod rulesets;

use ghsim_core::{Id, Number, Result, pulls::Pull, repos::Repo};

use super::{Call, Operation, op};

const READ: &str = "pull_requests=read";
const WRITE: &str = "pull_requests=write";
const READ_ADMIN: &str = "administration=read";
const WRITE_ADMIN: &str = "administration=write";
const ORG_ADMIN: &str = "organization_administration=write";

pub(super) const OPERATIONS: &[Operation] = &[
    op("pulls/list", READ, lifecycle::list),
    op("pulls/get", "pull_requests=read; contents=read", lifecycle::get),
    op("pulls/create", WRITE, lifecycle::create),
    op("pulls/update", WRITE, lifecycle::update),
    op("repos/list-pull-requests-associated-with-commit", READ, lifecycle::list_with_commit),
    op("pulls/list-commits", READ, contents::list_commits),
    op("pulls/list-files", READ, contents::list_files),
    op("pulls/check-if-merged", READ, merging::check),
    op("pulls/merge", "contents=write", merging::merge),
    op("pulls/merge-async", "contents=write", merging::merge_async),
    op("pulls/get-merge-async-result", "contents=write", merging::async_result),
    op("pulls/update-branch", WRITE, merging::update_branch),
    op("pulls/list-requested-reviewers", READ, requests::list),
    op("pulls/request-reviewers", WRITE, requests::add),
    op("pulls/rerequest-reviewers", WRITE, requests::add),
    op("pulls/remove-requested-reviewers", WRITE, requests::remove),
    op("repos/codeowners-errors", "contents=read", requests::code_owners_errors),
    op("pulls/list-reviews", READ, reviews::list),
    op("pulls/get-review", READ, reviews::get),
    op("pulls/create-review", WRITE, reviews::create),
    op("pulls/submit-review", WRITE, reviews::submit),
    op("pulls/update-review", WRITE, reviews::update),
    op("pulls/dismiss-review", WRITE, reviews::dismiss),
    op("pulls/delete-pending-review", WRITE, reviews::delete),
    op("pulls/list-review-comments", READ, comments::list),
    op("pulls/list-review-comments-for-repo", READ, comments::list_for_repo),
    op("pulls/list-comments-for-review", READ, comments::list_for_review),
    op("pulls/get-review-comment", READ, comments::get),
    op("pulls/create-review-comment", WRITE, comments::create),
    op("pulls/create-reply-for-review-comment", WRITE, comments::reply),
    op("pulls/update-review-comment", WRITE, comments::update),
    op("pulls/delete-review-comment", WRITE, comments::delete),
    op("repos/get-branch-protection", READ_ADMIN, protection::get),
    op("repos/update-branch-protection", WRITE_ADMIN, protection::update),
    op("repos/delete-branch-protection", WRITE_ADMIN, protection::delete),
    op("repos/get-status-checks-protection", READ_ADMIN, protection::get_checks),
    op("repos/update-status-check-protection", WRITE_ADMIN, protection::update_checks),
    op("repos/remove-status-check-protection", WRITE_ADMIN, protection::delete_checks),
    op("repos/get-all-status-check-contexts", READ_ADMIN, protection::list_contexts),
    op("repos/add-status-check-contexts", WRITE_ADMIN, protection::change_contexts),
    op("repos/set-status-check-contexts", WRITE_ADMIN, protection::change_contexts),
    op("repos/remove-status-check-contexts", WRITE_ADMIN, protection::change_contexts),
    op("repos/get-pull-request-review-protection", READ_ADMIN, protection::get_reviews),
    op("repos/update-pull-request-review-protection", WRITE_ADMIN, protection::update_reviews),
    op("repos/delete-pull-request-review-protection", WRITE_ADMIN, protection::delete_reviews),
    op("repos/get-admin-branch-protection", READ_ADMIN, protection::get_admins),
    op("repos/set-admin-branch-protection", WRITE_ADMIN, protection::bind_admins),
    op("repos/delete-admin-branch-protection", WRITE_ADMIN, protection::free_admins),
    op("repos/get-branch-rules", "metadata=read", rulesets::list_rules),
    op("repos/get-repo-rulesets", "metadata=read", rulesets::list),
    op("repos/get-repo-ruleset", "metadata=read", rulesets::get),
    op("repos/create-repo-ruleset", WRITE_ADMIN, rulesets::create),
    op("repos/update-repo-ruleset", WRITE_ADMIN, rulesets::update),
    op("repos/delete-repo-ruleset", WRITE_ADMIN, rulesets::delete),
    op("repos/get-org-rulesets", ORG_ADMIN, rulesets::list_for_org),
    op("repos/get-org-ruleset", ORG_ADMIN, rulesets::get_for_org),
    op("repos/create-org-ruleset", ORG_ADMIN, rulesets::create_for_org),
    op("repos/update-org-ruleset", ORG_ADMIN, rulesets::update_for_org),
    op("repos/delete-org-ruleset", ORG_ADMIN, rulesets::delete_for_org),
];

/// The pull request of the path.
fn named_pull<'c>(call: &'c Call) -> Result<(&'c Repo, &'c Pull)> {
    let repo = call.repo()?;
    Ok((repo, repo.pull(call.parsed("pull_number")?)?))
}

/// The same, as the rules of the core take it.
fn pull_key(call: &Call) -> Result<(Id, Number)> {
    named_pull(call).map(|(repo, pull)| (repo.id, pull.number))
}
