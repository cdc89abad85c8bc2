//! Labels, assignees and locks, on issues and pull requests alike.

use ghsim_core::{
    Id, Tx,
    issues::{Choice, IssueRef, Lock},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::{payload, showing};
use crate::graph::{
    Failure, Graph, Result, Writer,
    issues::inputs::{Explained, Subject, from_constant},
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
    let at = graph.find_conversation(&labelable_id)?;
    let labels =
        graph.chosen_labels(at.repo, Explained::all(label_ids, labels).unwrap_or_default())?;
    let choose = if at.in_discussion { Tx::choose_discussion_labels } else { Tx::choose_labels };
    choose(&mut writer.tx, at.repo, at.number, &labels)?;
    showing_conversation(writer, at, &["labelable"])
}

pub(in crate::graph) fn remove_labels<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let LabelsInput { labelable_id, label_ids, .. } = field.input()?;
    let at = writer.graph().find_conversation(&labelable_id)?;
    for id in label_ids.iter().flatten() {
        let label = writer.graph().find_label(at.repo, id)?.id;
        if at.in_discussion {
            writer.tx.label_discussion(at.repo, at.number, label, false)?;
        } else {
            writer.tx.remove_label(at.repo, at.number, label)?;
        }
    }
    showing_conversation(writer, at, &["labelable"])
}

pub(in crate::graph) fn clear_labels<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let at = writer.graph().find_conversation(&field.input::<LabelsInput>()?.labelable_id)?;
    if at.in_discussion {
        writer.tx.clear_discussion_labels(at.repo, at.number)?;
    } else {
        writer.tx.set_labels(at.repo, at.number, &[])?;
    }
    showing_conversation(writer, at, &["labelable"])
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
    let at = writer.graph().find_conversation(&lockable_id)?;
    let lock =
        (field.name() == "lockLockable").then(|| Lock { reason: from_constant(lock_reason) });
    let set_lock = if at.in_discussion { Tx::lock_discussion } else { Tx::set_lock };
    set_lock(&mut writer.tx, at.repo, at.number, lock)?;
    showing_conversation(writer, at, &["lockedRecord", "unlockedRecord"])
}

fn showing_conversation<'w>(
    writer: &'w Writer,
    at: Subject,
    keys: &[&'static str],
) -> Result<Value<'w>> {
    let graph = writer.graph();
    let (shown, actor) = (graph.post_with_id(at.repo, at.post)?, graph.account(graph.tx.me()?));
    let start = payload().with("actor", actor);
    Ok(keys.iter().fold(start, |record, key| record.with(key, shown.clone())).into())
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
