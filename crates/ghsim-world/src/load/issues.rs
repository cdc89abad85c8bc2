//! `issues`.

use ghsim_core::Id;
use ghsim_core::issues::{NewIssue, StateReason};
use ghsim_yaml::{Joined, Located, Result, Short};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use super::conversation::Conversation;
use super::numbers::Slot;
use super::story::Story;
use crate::blame::Blame;

pub(super) type IssueEntry = Short<Joined<Conversation, Issue>>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Issue {
    /// Default: open, unless it has a `reason` or says when or by whom it was closed.
    state: Option<Located<State>>,
    #[serde(alias = "state_reason")]
    reason: Option<StateReason>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Open,
    Closed,
}

/// Opens the issue, and returns the rest of its story.
pub(super) fn open<'a>(
    seeder: &mut Seeder,
    repo: Id,
    entry: &'a IssueEntry,
    slot: Slot,
) -> Result<Story<'a>> {
    let (Joined(conversation, issue), place, number) = (&entry.value, &entry.place, slot.number);
    let mut story = conversation.story(repo, number);

    let is_reopened = issue.reason == Some(StateReason::Reopened);
    let was_closed =
        issue.reason.is_some() || conversation.closed.is_some() || conversation.closed_by.is_some();
    if let Some(state) = &issue.state
        && state.value == State::Open
        && was_closed
        && !is_reopened
    {
        return Err(state.error(
            "an open issue has no `closed`, `closed_by` or `reason`, but for `reason: reopened`",
        ));
    }
    if was_closed || issue.state.as_deref() == Some(&State::Closed) {
        story.last(&conversation.closed, move |seeder, at| {
            seeder.act(&conversation.closed_by, at)?;
            seeder.tx.close_issue(repo, number, issue.reason.filter(|_| !is_reopened)).at(place)
        });
    }
    if is_reopened {
        story.last(&None, move |seeder, at| {
            seeder.act(&None, at)?;
            seeder.tx.reopen_issue(repo, number).at(place)
        });
    }

    let created = story.begin(seeder, &conversation.created, slot.created)?;
    seeder.act(&conversation.author, created)?;
    let new = NewIssue {
        number: Some(number),
        title: conversation
            .title
            .as_deref()
            .map_or_else(|| format!("Issue {number}"), String::from),
        body: conversation.body.clone().unwrap_or_default().0,
        ..NewIssue::default()
    };
    seeder.tx.open_issue(repo, new).at(place)?;
    Ok(story)
}
