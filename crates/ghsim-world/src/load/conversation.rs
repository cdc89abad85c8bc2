//! What issues and pull requests share.

use ghsim_core::issues::{Choice, Confidence, Intent, Lock, LockReason};
use ghsim_core::posts::Classifier;
use ghsim_core::{Id, Number, Time};
use ghsim_yaml::{Located, Place, Result, Short, Shorthand, suggestion_or};
use schemars::JsonSchema;
use serde::Deserialize;

use super::reactions::Reactions;
use super::story::Story;
use super::{Named, Seeder};
use crate::blame::Blame;
use crate::{Text, When};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Conversation {
    /// Default: the lowest that is free.
    pub(super) number: Option<Located<Number>>,
    /// Default: `Issue NUMBER` or `Pull request NUMBER`.
    pub(super) title: Option<Text>,
    pub(super) body: Option<Text>,
    /// Default: the viewer's user. An undeclared one is an outsider.
    #[serde(alias = "user")]
    pub(super) author: Option<Located<String>>,
    /// Default: with the first dated thing in it, or else just before `now`.
    #[serde(alias = "created_at")]
    pub(super) created: Option<Located<When>>,
    /// When it was closed or merged.
    #[serde(alias = "closed_at", alias = "merged_at")]
    pub(super) closed: Option<Located<When>>,
    /// Who closed or merged it. Default: the viewer's user.
    #[serde(alias = "merged_by")]
    pub(super) closed_by: Option<Located<String>>,
    /// An undeclared label is made.
    labels: Vec<Short<Labeling>>,
    /// Their logins.
    assignees: Vec<Located<String>>,
    /// A title or a number.
    milestone: Option<Located<String>>,
    /// Oldest first.
    comments: Vec<Short<Comment>>,
    /// By the name of one of the world's `markers`. Each value gives a comment.
    markers: Named<Vec<Short<Marking>>>,
    /// A list, or by emoji a count or the users: `{+1: 3, heart: [bob]}`.
    reactions: Reactions,
    /// Later versions of the body.
    edits: Vec<Short<Edit>>,
    /// Whether its conversation is locked.
    locked: Option<Located<bool>>,
    /// Locks it too.
    lock_reason: Option<Located<LockReason>>,
}

impl Shorthand for Conversation {
    const KEY: &str = "title";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Labeling {
    name: String,
    /// Why it was chosen.
    rationale: Option<String>,
    /// How sure that choice was.
    confidence: Option<Confidence>,
    /// It is only suggested, and waits for approval.
    #[serde(default)]
    suggest: bool,
    /// Default: the viewer's user.
    by: Option<Located<String>>,
    /// Default: with the one before it, or else at the start.
    at: Option<Located<When>>,
}

impl Shorthand for Labeling {
    const KEY: &str = "name";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Comment {
    body: Text,
    /// Default: the viewer's user.
    #[serde(alias = "by", alias = "user")]
    author: Option<Located<String>>,
    /// Default: with the one before it, or else at the start.
    #[serde(alias = "at", alias = "created_at")]
    created: Option<Located<When>>,
    /// A list, or by emoji a count or the users: `{+1: 3, heart: [bob]}`.
    #[serde(default)]
    reactions: Reactions,
    /// Later versions of the body.
    #[serde(default)]
    edits: Vec<Short<Edit>>,
    /// Why it is hidden.
    minimized: Option<Classifier>,
    /// Whether it is pinned to its issue.
    #[serde(default)]
    pinned: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Edit {
    body: Text,
    /// Default: the author.
    by: Option<Located<String>>,
    /// Default: with the version before it.
    at: Option<Located<When>>,
}

impl Shorthand for Edit {
    const KEY: &str = "body";
}

impl Edit {
    fn act(&self, seeder: &mut Seeder, author: &Option<Located<String>>, at: Time) -> Result<Id> {
        seeder.act(if self.by.is_some() { &self.by } else { author }, at)
    }
}

impl Comment {
    /// All that becomes of it after it is written.
    fn finish(&self, seeder: &mut Seeder, repo: Id, id: Id, place: &Place) -> Result<()> {
        let mut at = seeder.tx.now;
        for edit in &self.edits {
            at = at.max(seeder.past(&edit.at)?.unwrap_or(at));
            edit.act(seeder, &self.author, at)?;
            seeder.tx.edit_comment(repo, id, edit.body.0.clone()).at(&edit.place)?;
        }
        if self.minimized.is_some() || self.pinned {
            seeder.act(&None, at)?;
            seeder.tx.minimize(repo, id, self.minimized).at(place)?;
        }
        if self.pinned {
            seeder.tx.pin_comment(repo, id, true).at(place)?;
        }
        Ok(())
    }
}

impl Shorthand for Comment {
    const KEY: &str = "body";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Marking {
    /// What takes the place of `{{value}}` in the marker.
    value: Option<String>,
    /// Default: the viewer's user.
    by: Option<Located<String>>,
    /// Default: with the one before it, or else at the start.
    at: Option<Located<When>>,
}

impl Shorthand for Marking {
    const KEY: &str = "value";
}

impl Conversation {
    /// All that happens after it is opened, but for its closing.
    pub(super) fn story(&self, repo: Id, number: Number) -> Story<'_> {
        let mut story = Story::default();
        story.each(
            &self.labels,
            |label| &label.at,
            move |seeder, label, at| {
                seeder.act(&label.by, at)?;
                let intent = Intent {
                    rationale: label.rationale.clone(),
                    confidence: label.confidence,
                    suggest: label.suggest,
                };
                let choice = Choice { value: label.name.clone(), intent };
                seeder.tx.choose_labels(repo, number, &[choice]).at(&label.place)
            },
        );
        story.first(move |seeder, at| self.triage(seeder, repo, number, at));
        story.each(
            &self.comments,
            |comment| &comment.created,
            move |seeder, comment, at| {
                seeder.act(&comment.author, at)?;
                let id = seeder
                    .tx
                    .add_comment(repo, number, comment.body.0.clone())
                    .at(&comment.place)?;
                comment.reactions.seed(seeder, repo, number, Some(id))?;
                comment.finish(seeder, repo, id, &comment.place)
            },
        );
        story.each(
            &self.edits,
            |edit| &edit.at,
            move |seeder, edit, at| {
                edit.act(seeder, &self.author, at)?;
                seeder.tx.edit_issue(repo, number, None, Some(edit.body.0.clone())).at(&edit.place)
            },
        );
        let locked = self.locked.as_ref().filter(|locked| locked.value).map(|locked| &locked.place);
        if let Some(place) = locked.or(self.lock_reason.as_ref().map(|reason| &reason.place)) {
            story.last(&None, move |seeder, at| {
                seeder.act(&None, at)?;
                let reason = self.lock_reason.as_deref().copied();
                seeder.tx.set_lock(repo, number, Some(Lock { reason })).at(place)
            });
        }
        for (name, markings) in &self.markers {
            story.each(
                markings,
                |marking| &marking.at,
                move |seeder, marking, at| {
                    seeder.act(&marking.by, at)?;
                    let body = render_marker(
                        seeder,
                        name,
                        marking.value.value.as_deref().unwrap_or_default(),
                    )?;
                    seeder.tx.add_comment(repo, number, body).at(&marking.place).map(drop)
                },
            );
        }
        story
    }

    fn triage(&self, seeder: &mut Seeder, repo: Id, number: Number, at: Time) -> Result<()> {
        seeder.act(&None, at)?;
        for login in &self.assignees {
            let user = seeder.account(login)?;
            seeder.tx.add_assignees(repo, number, &[user]).at(&login.place)?;
        }
        if let Some(name) = &self.milestone {
            seeder
                .tx
                .set_milestone(repo, number, Some(seeder.milestone(repo, name)?))
                .at(&name.place)?;
        }
        self.reactions.seed(seeder, repo, number, None)
    }
}

fn render_marker(seeder: &Seeder, name: &Located<String>, value: &str) -> Result<String> {
    let markers = &seeder.tx.world.markers;
    let Some(marker) = markers.iter().find(|marker| marker.name == name.value) else {
        let cure = format!(
            "declare it at the top: `markers: {{{name}: \"<!-- {name} {{{{value}}}} -->\"}}`"
        );
        let hint = suggestion_or(name, markers.iter().map(|marker| marker.name.as_str()), cure);
        return Err(name.error(format!("unknown marker `{name}`")).with_hint(hint));
    };
    Ok(marker.render(value))
}
