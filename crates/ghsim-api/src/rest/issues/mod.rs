mod assignees;
mod bodies;
mod comments;
mod events;
mod fields;
mod issue;
mod labels;
mod links;
mod lists;
mod milestones;
mod reactions;
mod suggestions;

use ghsim_core::{
    Error, Result,
    issues::{Issue, IssueRef},
    repos::Repo,
};

use super::{Call, Operation, op};

/// Most of these serve pull requests too, so either permission will do.
const READ: &str = "issues=read; pull_requests=read";
const WRITE: &str = "issues=write; pull_requests=write";
const ISSUES_READ: &str = "issues=read";
const ISSUES_WRITE: &str = "issues=write";

pub(super) const OPERATIONS: &[Operation] = &[
    op("issues/list", "", lists::everywhere),
    op("issues/list-for-authenticated-user", "", lists::everywhere),
    op("orgs/list-issue-fields", "issue_fields=read", fields::of_org),
    op("issues/list-issue-field-values-for-issue", ISSUES_READ, fields::list),
    op("issues/add-issue-field-values", WRITE, fields::set),
    op("issues/set-issue-field-values", WRITE, fields::set),
    op("issues/delete-issue-field-value", WRITE, fields::delete),
    op("issues/list-suggestions", "", suggestions::list),
    op("issues/approve-suggestion", "", suggestions::approve),
    op("issues/dismiss-suggestion", "", suggestions::dismiss),
    op("issues/list-for-org", "", lists::in_org),
    op("issues/list-for-repo", ISSUES_READ, lists::in_repo),
    op("issues/get", ISSUES_READ, issue::get),
    op("issues/create", ISSUES_WRITE, issue::create),
    op("issues/update", WRITE, issue::update),
    op("issues/lock", WRITE, issue::lock),
    op("issues/unlock", WRITE, issue::unlock),
    op("repos/list-issue-types", "metadata=read", issue::types_of_repo),
    op("orgs/list-issue-types", "issue_types=read", issue::types_of_org),
    op("issues/list-comments", READ, comments::list),
    op("issues/list-comments-for-repo", READ, comments::list_for_repo),
    op("issues/get-comment", READ, comments::get),
    op("issues/create-comment", WRITE, comments::create),
    op("issues/update-comment", WRITE, comments::update),
    op("issues/delete-comment", WRITE, comments::delete),
    op("issues/pin-comment", ISSUES_WRITE, comments::pin),
    op("issues/unpin-comment", ISSUES_WRITE, comments::unpin),
    op("issues/list-labels-for-repo", READ, labels::list),
    op("issues/get-label", READ, labels::get),
    op("issues/create-label", WRITE, labels::create),
    op("issues/update-label", WRITE, labels::update),
    op("issues/delete-label", WRITE, labels::delete),
    op("issues/list-labels-on-issue", READ, labels::list_on_issue),
    op("issues/list-labels-for-milestone", READ, labels::list_for_milestone),
    op("issues/add-labels", WRITE, labels::add),
    op("issues/set-labels", WRITE, labels::set),
    op("issues/remove-label", WRITE, labels::remove),
    op("issues/remove-all-labels", WRITE, labels::remove_all),
    op("issues/list-assignees", READ, assignees::list),
    op("issues/check-user-can-be-assigned", READ, assignees::check),
    op("issues/check-user-can-be-assigned-to-issue", READ, assignees::check_for_issue),
    op("issues/add-assignees", WRITE, assignees::add),
    op("issues/remove-assignees", WRITE, assignees::remove),
    op("issues/list-milestones", READ, milestones::list),
    op("issues/get-milestone", READ, milestones::get),
    op("issues/create-milestone", WRITE, milestones::create),
    op("issues/update-milestone", WRITE, milestones::update),
    op("issues/delete-milestone", WRITE, milestones::delete),
    op("issues/list-events", READ, events::list),
    op("issues/list-events-for-repo", ISSUES_READ, events::list_for_repo),
    op("issues/get-event", READ, events::get),
    op("issues/list-events-for-timeline", READ, events::timeline),
    op("issues/get-parent", ISSUES_READ, links::parent),
    op("issues/list-sub-issues", ISSUES_READ, links::sub_issues),
    op("issues/add-sub-issue", ISSUES_WRITE, links::add_sub_issue),
    op("issues/remove-sub-issue", ISSUES_WRITE, links::remove_sub_issue),
    op("issues/reprioritize-sub-issue", ISSUES_WRITE, links::move_sub_issue),
    op("issues/list-dependencies-blocked-by", ISSUES_READ, links::blockers),
    op("issues/list-dependencies-blocking", ISSUES_READ, links::blocked),
    op("issues/add-blocked-by-dependency", ISSUES_WRITE, links::add_blocker),
    op("issues/remove-dependency-blocked-by", ISSUES_WRITE, links::remove_blocker),
    op("issues/list-relates-to", ISSUES_READ, links::related),
    op("issues/add-relates-to", ISSUES_WRITE, links::add_related),
    op("issues/remove-relates-to", ISSUES_WRITE, links::remove_related),
    op("reactions/list-for-issue", ISSUES_READ, reactions::list),
    op("reactions/create-for-issue", ISSUES_WRITE, reactions::create),
    op("reactions/delete-for-issue", ISSUES_WRITE, reactions::delete),
    op("reactions/list-for-issue-comment", ISSUES_READ, reactions::list),
    op("reactions/create-for-issue-comment", ISSUES_WRITE, reactions::create),
    op("reactions/delete-for-issue-comment", ISSUES_WRITE, reactions::delete),
    op("reactions/list-for-pull-request-review-comment", "pull_requests=read", reactions::list),
    op(
        "reactions/create-for-pull-request-review-comment",
        "pull_requests=write",
        reactions::create,
    ),
    op("reactions/delete-for-pull-request-comment", "pull_requests=write", reactions::delete),
    op("reactions/list-for-commit-comment", "metadata=read", reactions::list_for_commit_comment),
    op(
        "reactions/create-for-commit-comment",
        "contents=write",
        reactions::create_for_commit_comment,
    ),
    op(
        "reactions/delete-for-commit-comment",
        "contents=write",
        reactions::delete_for_commit_comment,
    ),
    op("reactions/list-for-release", "", reactions::list_for_release),
    op("reactions/create-for-release", "", reactions::create_for_release),
    op("reactions/delete-for-release", "", reactions::delete_for_release),
];

/// The issue or pull request of the path.
fn addressed<'c>(call: &'c Call) -> Result<(&'c Repo, &'c Issue)> {
    let repo = call.repo()?;
    let issue = repo.issue(call.parsed("issue_number")?)?;
    call.tx.require_readable(repo, issue)?;
    Ok((repo, issue))
}

fn address(call: &Call) -> Result<IssueRef> {
    addressed(call).map(|(repo, issue)| IssueRef::of(repo, issue))
}

/// The `state` of a list, as whether what it holds is open.
fn wanted_state(call: &Call, resource: &'static str) -> Result<Option<bool>> {
    match call.query("state").unwrap_or("open").to_lowercase().as_str() {
        "open" => Ok(Some(true)),
        "closed" => Ok(Some(false)),
        "all" => Ok(None),
        _ => Err(Error::field(resource, "state", "invalid")),
    }
}
