mod branch;
mod comment;
mod field;
mod inputs;
mod issue;
mod label;
mod lists;
mod lookup;
mod milestone;
mod mutations;
mod people;
mod pin;
mod post;
mod reaction;
mod resource;
mod suggestion;
mod templates;
mod timeline;

use ghsim_core::{issues::Issue, repos::Repo};
use ghsim_graphql::{Field, Record, Value};

pub(super) use self::inputs::{Explained, from_constant};
use super::{Area, Failure, Graph, Node, Result};

pub(super) const AREA: Area = Area {
    query,
    repository,
    kinds: lookup::KINDS,
    node: lookup::node,
    mutations: &[
        ("createLabel", label::create),
        ("updateLabel", label::update),
        ("deleteLabel", label::delete),
        ("createIssue", mutations::issue::create),
        ("updateIssue", mutations::issue::update),
        ("updateIssueIssueType", mutations::issue::set_type),
        ("closeIssue", mutations::issue::close),
        ("reopenIssue", mutations::issue::reopen),
        ("deleteIssue", mutations::issue::delete),
        ("transferIssue", mutations::issue::transfer),
        ("pinIssue", mutations::issue::pin),
        ("unpinIssue", mutations::issue::pin),
        ("addLabelsToLabelable", mutations::triage::add_labels),
        ("removeLabelsFromLabelable", mutations::triage::remove_labels),
        ("clearLabelsFromLabelable", mutations::triage::clear_labels),
        ("addAssigneesToAssignable", mutations::triage::add_assignees),
        ("removeAssigneesFromAssignable", mutations::triage::remove_assignees),
        ("replaceActorsForAssignable", mutations::triage::replace_assignees),
        ("lockLockable", mutations::triage::lock),
        ("unlockLockable", mutations::triage::lock),
        ("addSubIssue", mutations::links::add_sub_issue),
        ("removeSubIssue", mutations::links::remove_sub_issue),
        ("reprioritizeSubIssue", mutations::links::move_sub_issue),
        ("addBlockedBy", mutations::links::block),
        ("removeBlockedBy", mutations::links::block),
        ("addRelatesTo", mutations::links::relate),
        ("removeRelatesTo", mutations::links::relate),
        ("unmarkIssueAsDuplicate", mutations::links::unmark_duplicate),
        ("setIssueFieldValue", mutations::fields::set),
        ("createIssueFieldValue", mutations::fields::set),
        ("updateIssueFieldValue", mutations::fields::set),
        ("deleteIssueFieldValue", mutations::fields::set),
        ("applyPendingIssueSuggestions", suggestion::resolve),
        ("rejectPendingIssueSuggestions", suggestion::resolve),
        ("createLinkedBranch", branch::link),
        ("deleteLinkedBranch", branch::unlink),
        ("addComment", comment::add),
        ("updateIssueComment", comment::update),
        ("deleteIssueComment", comment::delete),
        ("pinIssueComment", comment::pin),
        ("unpinIssueComment", comment::pin),
        ("minimizeComment", post::minimize),
        ("unminimizeComment", post::minimize),
        ("addReaction", reaction::add),
        ("removeReaction", reaction::remove),
    ],
};

fn query<'w>(graph: Graph<'w>, field: &Field) -> Result<Option<Value<'w>>> {
    (field.name() == "resource").then(|| graph.resource(&field.arg::<String>("url")?)).transpose()
}

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "issue" => numbered(graph, repo, field, "an Issue", |issue| !issue.is_pull)?,
        "issueOrPullRequest" => numbered(graph, repo, field, "an issue or pull request", |_| true)?,
        "issues" => graph.issues_of(repo, Default::default(), field)?,
        "pinnedIssues" => {
            let pinned = repo.issues.pinned.iter().filter_map(|pin| graph.pinned_issue(repo, *pin));
            field.connection(pinned, |pin| pin)?
        }
        "label" => repo
            .label_named(&field.arg::<String>("name")?)
            .map(|label| graph.label(repo, label))
            .into(),
        "labels" => graph.labels(repo, repo.issues.labels.values(), field)?,
        "milestone" => {
            let found = u32::try_from(field.arg::<i64>("number")?)
                .ok()
                .and_then(|number| repo.milestone(number).ok());
            found.map(|milestone| graph.milestone(repo, milestone)).into()
        }
        "milestones" => graph.milestones(repo, field)?,
        "issueType" => {
            let found = graph.world().issue_type_named(repo.owner, &field.arg::<String>("name")?);
            found.map(|found| graph.issue_type(found)).into()
        }
        "issueTypes" => graph.issue_types(repo.owner, field)?,
        "assignableUsers" | "mentionableUsers" | "suggestedActors" => {
            graph.candidates(repo, None, field)?
        }
        "issueTemplates" => Value::list(graph.issue_templates(repo).into_iter().map(Node::value)),
        "isBlankIssuesEnabled" => graph.allows_blank_issues(repo).into(),
        "contactLinks" => graph.contact_links(repo),
        "issueFields" => graph.issue_fields(repo.owner, field)?,
        "projects" => field.empty_connection()?,
        _ => return Ok(None),
    }))
}

fn numbered<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    field: &Field,
    noun: &str,
    fits: fn(&Issue) -> bool,
) -> Result<Value<'w>> {
    let number: i64 = field.arg("number")?;
    let found = number.try_into().ok().and_then(|number| repo.issue(number).ok());
    let is_shown = |issue: &Issue| issue.is_pull || !graph.tx.hides_issues(repo);
    let issue = found.filter(|issue| fits(issue) && is_shown(issue)).ok_or_else(|| {
        Failure::not_found(format!("Could not resolve to {noun} with the number of {number}."))
    })?;
    graph.tx.require_read(repo.id, issue.permission())?;
    Ok(graph.issue(repo, issue))
}

/// A mutation's payload, of whatever type it declares.
pub(super) fn payload<'w>() -> Record<'w> {
    Record::new("")
}

/// A REST word such as `too heated` as a value of an enum.
pub(super) fn constant<'w>(word: Option<impl Into<&'static str>>) -> Value<'w> {
    word.map(|word| word.into().to_uppercase().replace([' ', '-'], "_")).into()
}
