//! `issues`.

use ghsim_core::Id;
use ghsim_core::issues::{Choice, Closing, IssueRef, NewIssue, StateReason};
use ghsim_yaml::{Joined, Located, Result, Short, suggestion_or};
use schemars::JsonSchema;
use serde::Deserialize;

use super::conversation::Conversation;
use super::numbers::Slot;
use super::story::Story;
use super::{Named, Seeder, issue_fields};
use crate::blame::Blame;

pub(super) type IssueEntry = Short<Joined<Conversation, Issue>>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Issue {
    /// Default: open, unless it has a `reason` or says when or by whom it was closed.
    state: Option<Located<State>>,
    /// Why it was closed. With `reopened` it was closed and is open again.
    #[serde(alias = "state_reason")]
    reason: Option<StateReason>,
    /// Closes it as a duplicate. Another issue is a number, or `owner/name#number`.
    duplicate_of: Option<Located<String>>,
    /// The name of an issue type, such as `Bug`.
    #[serde(rename = "type")]
    issue_type: Option<Located<String>>,
    /// Values by issue field.
    fields: Named<Vec<String>>,
    /// Makes it a sub-issue.
    parent: Option<Located<String>>,
    /// Other issues, each as a number or `owner/name#number`.
    blocked_by: Vec<Located<String>>,
    /// Whether it is pinned to the repository.
    pinned: Option<Located<bool>>,
}

impl Issue {
    fn organize(&self, seeder: &mut Seeder, at: IssueRef) -> Result<()> {
        let IssueRef { repo, number } = at;
        if let Some(name) = &self.issue_type {
            let choice = Choice::plain(Some(seeder.issue_type(repo, name)?));
            seeder.tx.set_issue_type(repo, number, &choice).at(&name.place)?;
        }
        issue_fields::fill(seeder, at, &self.fields)?;
        if let Some(parent) = &self.parent {
            seeder.tx.add_sub_issue(seeder.issue(repo, parent)?, at, false).at(&parent.place)?;
        }
        for blocker in &self.blocked_by {
            seeder.tx.add_blocker(at, seeder.issue(repo, blocker)?).at(&blocker.place)?;
        }
        match &self.pinned {
            Some(pinned) => seeder.tx.pin_issue(repo, number, pinned.value).at(&pinned.place),
            None => Ok(()),
        }
    }

    fn closing(&self, seeder: &Seeder, repo: Id) -> Result<Closing> {
        let duplicate_of =
            self.duplicate_of.as_ref().map(|name| seeder.issue(repo, name)).transpose()?;
        let reason = duplicate_of.map(|_| StateReason::Duplicate).or(self.reason);
        Ok(Closing { reason, duplicate_of, ..Closing::default() })
    }
}

impl Seeder {
    fn issue_type(&self, repo: Id, name: &Located<String>) -> Result<String> {
        let (world, owner) = (&self.tx.world, self.repo(repo)?.owner);
        world.issue_type_named(owner, name).map(|found| found.name.clone()).ok_or_else(|| {
            let known = world.issue_types_of(owner).iter().map(|known| known.name.as_str());
            let cure = "only an organization's repository has `issue_types`";
            let error = name.error(format!("unknown issue type `{name}`"));
            error.with_hint(suggestion_or(name, known, cure))
        })
    }

    fn issue(&self, repo: Id, name: &Located<String>) -> Result<IssueRef> {
        let named = |text: &str| self.tx.world.issue_named_by(repo, text);
        named(name).or_else(|| named(&format!("#{name}"))).ok_or_else(|| {
            let error = name.error(format!("there is no issue `{name}`"));
            error.with_hint("give the `number` of another issue, or `owner/name#number`")
        })
    }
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
    story.first(move |seeder, at| {
        seeder.act(&None, at)?;
        issue.organize(seeder, IssueRef { repo, number })
    });

    let is_reopened = issue.reason == Some(StateReason::Reopened);
    let was_closed = issue.reason.is_some()
        || issue.duplicate_of.is_some()
        || conversation.closed.is_some()
        || conversation.closed_by.is_some();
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
            seeder.tx.close_issue_as(repo, number, issue.closing(seeder, repo)?).at(place)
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
