//! Labels, assignees and locks, on issues and pull requests alike.

use ghsim_core::{
    Id,
    issues::{Choice, IssueRef, Lock},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::showing;
use crate::graph::{
    Failure, Graph, Result, Writer,
    issues::inputs::{Explained, from_constant},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LabelsInput {
    labelable_id: String,
    label_ids: Option<Vec<String>>,
    labels: Option<Vec<Explained>>,
}

pub(in crate::graph) fn add_labels<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (LabelsInput { labelable_id, label_ids, labels }, graph) = (field.input()?, writer.graph());
    let at = graph.find_issue_ref(&labelable_id)?;
    let labels =
        graph.chosen_labels(at.repo, Explained::all(label_ids, labels).unwrap_or_default())?;
    writer.tx.choose_labels(at.repo, at.number, &labels)?;
    showing(writer, &[("labelable", at)])
}

pub(in crate::graph) fn remove_labels<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let LabelsInput { labelable_id, label_ids, .. } = field.input()?;
    let at = writer.graph().find_issue_ref(&labelable_id)?;
    for id in label_ids.iter().flatten() {
        let label = writer.graph().find_label(at.repo, id)?.id;
        writer.tx.remove_label(at.repo, at.number, label)?;
    }
    showing(writer, &[("labelable", at)])
}

pub(in crate::graph) fn clear_labels<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let at = writer.graph().find_issue_ref(&field.input::<LabelsInput>()?.labelable_id)?;
    writer.tx.set_labels(at.repo, at.number, &[])?;
    showing(writer, &[("labelable", at)])
}

pub(in crate::graph) fn add_assignees<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let (at, users) = assignees(writer.graph(), field)?;
    writer.tx.choose_assignees(at.repo, at.number, &users)?;
    showing(writer, &[("assignable", at)])
}

pub(in crate::graph) fn remove_assignees<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let (at, users) = assignees(writer.graph(), field)?;
    let users: Vec<_> = users.into_iter().map(|user| user.value).collect();
    writer.tx.remove_assignees(at.repo, at.number, &users)?;
    showing(writer, &[("assignable", at)])
}

pub(in crate::graph) fn replace_assignees<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let (at, users) = assignees(writer.graph(), field)?;
    writer.tx.set_assignees(at.repo, at.number, &users)?;
    showing(writer, &[("assignable", at)])
}

/// `lockLockable` and `unlockLockable`.
pub(in crate::graph) fn lock<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        lockable_id: String,
        lock_reason: Option<String>,
    }
    let Input { lockable_id, lock_reason } = field.input()?;
    let at = writer.graph().find_issue_ref(&lockable_id)?;
    let lock =
        (field.name() == "lockLockable").then(|| Lock { reason: from_constant(lock_reason) });
    writer.tx.set_lock(at.repo, at.number, lock)?;
    showing(writer, &[("lockedRecord", at), ("unlockedRecord", at)])
}

fn assignees(graph: Graph, field: &Field) -> Result<(IssueRef, Vec<Choice<Id>>)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        assignable_id: String,
        #[serde(alias = "actorIds")]
        assignee_ids: Option<Vec<String>>,
        actor_logins: Option<Vec<String>>,
        assignees: Option<Vec<Explained>>,
    }
    let input: Input = field.input()?;
    let at = graph.find_issue_ref(&input.assignable_id)?;
    let mut users = graph
        .chosen_users(Explained::all(input.assignee_ids, input.assignees).unwrap_or_default())?;
    for login in input.actor_logins.iter().flatten() {
        let missing = || {
            Failure::not_found(format!(
                "Could not resolve to a user or bot with the login '{login}'."
            ))
        };
        users.push(Choice::plain(graph.world().account_named(login).ok_or_else(missing)?.id));
    }
    Ok((at, users))
}
