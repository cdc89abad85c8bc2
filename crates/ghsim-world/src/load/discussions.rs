//! `discussions` and `discussion_categories`.

use ghsim_core::discussions::{Format, NewDiscussion, Reason};
use ghsim_core::issues::{LabelEdit, Lock, LockReason};
use ghsim_core::posts::Classifier;
use ghsim_core::{Id, Number, Time};
use ghsim_yaml::{Located, Place, Result, Short, Shorthand, suggestion_or};
use schemars::JsonSchema;
use serde::Deserialize;

use super::issues::State;
use super::numbers::Slot;
use super::reactions::Reactions;
use super::story::Story;
use super::{Named, Seeder};
use crate::blame::Blame;
use crate::{Text, When};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Category {
    name: Located<String>,
    /// Such as `:bulb:`.
    emoji: Option<String>,
    description: Option<String>,
    /// Default: open.
    format: Option<Format>,
}

impl Shorthand for Category {
    const KEY: &str = "name";
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Discussion {
    /// Default: the lowest that is free.
    pub(super) number: Option<Located<Number>>,
    /// Default: `Discussion NUMBER`.
    title: Option<Text>,
    /// Default: the title.
    body: Option<Text>,
    /// A name or a slug. Default: Polls for a poll, Q&A if it has an answer, else General.
    category: Option<Located<String>>,
    /// Default: the viewer's user.
    #[serde(alias = "user")]
    author: Option<Located<String>>,
    /// Default: with the first dated thing in it, or else just before `now`.
    #[serde(alias = "created_at")]
    created: Option<Located<When>>,
    /// Default: open, unless it has a `reason` or says when it was closed.
    state: Option<Located<State>>,
    /// Why it was closed. With `reopened` it was closed and is open again.
    #[serde(alias = "state_reason")]
    reason: Option<Reason>,
    /// When it was closed.
    #[serde(alias = "closed_at")]
    closed: Option<Located<When>>,
    /// An undeclared label is made.
    labels: Vec<Located<String>>,
    /// Oldest first.
    comments: Vec<Short<Comment>>,
    /// A list, or by emoji a count or the users: `{+1: 3, heart: [bob]}`.
    reactions: Reactions,
    /// Who has upvoted it, beside its author.
    upvotes: Vec<Located<String>>,
    /// Whether its conversation is locked.
    locked: bool,
    /// Locks it too.
    lock_reason: Option<LockReason>,
    /// Whether it is pinned to the repository.
    pinned: bool,
    /// Makes it a poll.
    poll: Option<Located<Poll>>,
}

impl Shorthand for Discussion {
    const KEY: &str = "title";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "DiscussionComment")]
struct Comment {
    body: Text,
    /// Default: the viewer's user.
    #[serde(alias = "by", alias = "user")]
    author: Option<Located<String>>,
    /// Default: with the one before it, or else at the start.
    #[serde(alias = "at", alias = "created_at")]
    created: Option<Located<When>>,
    /// Whether the discussion's author chose it as the answer.
    #[serde(default)]
    answer: bool,
    /// A reply has none of its own.
    #[serde(default)]
    replies: Vec<Short<Comment>>,
    /// A list, or by emoji a count or the users: `{+1: 3, heart: [bob]}`.
    #[serde(default)]
    reactions: Reactions,
    /// Who has upvoted it, beside its author.
    #[serde(default)]
    upvotes: Vec<Located<String>>,
    /// Why it is hidden.
    minimized: Option<Classifier>,
}

impl Shorthand for Comment {
    const KEY: &str = "body";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Poll {
    /// Default: the title.
    question: Option<String>,
    /// By option, who voted for it.
    options: Named<Vec<Located<String>>>,
}

impl Category {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        let (emoji, description) = (self.emoji.as_deref(), self.description.as_deref());
        let defined = seeder.tx.define_category(repo, &self.name, emoji, description, self.format);
        defined.at(&self.name.place)
    }
}

/// Starts the discussion, and returns the rest of its story.
pub(super) fn start<'a>(
    seeder: &mut Seeder,
    repo: Id,
    entry: &'a Short<Discussion>,
    slot: Slot,
) -> Result<Story<'a>> {
    let (place, number) = (&entry.place, slot.number);
    let mut story = Story::default();
    story.first(move |seeder, at| entry.furnish(seeder, repo, number, at, place));
    story.each(
        &entry.comments,
        |comment| &comment.created,
        move |seeder, comment, at| write(seeder, (repo, number), None, comment, at),
    );
    let reason = entry.reason.filter(|reason| *reason != Reason::Reopened);
    let was_closed = entry.reason.is_some() || entry.closed.is_some();
    let is_reopened = entry.reason == Some(Reason::Reopened);
    if let Some(state) = &entry.state
        && state.value == State::Open
        && was_closed
        && !is_reopened
    {
        return Err(state
            .error("an open discussion has no `closed` or `reason`, but for `reason: reopened`"));
    }
    if was_closed || entry.state.as_deref() == Some(&State::Closed) {
        story.last(&entry.closed, move |seeder, at| {
            seeder.act(&None, at)?;
            let reasons =
                [reason.or(Some(Reason::Resolved)), is_reopened.then_some(Reason::Reopened)];
            let mut reasons = reasons.into_iter().flatten();
            reasons.try_for_each(|why| seeder.tx.set_discussion_state(repo, number, why)).at(place)
        });
    }
    if entry.locked || entry.lock_reason.is_some() {
        story.last(&None, move |seeder, at| {
            seeder.act(&None, at)?;
            seeder
                .tx
                .lock_discussion(repo, number, Some(Lock { reason: entry.lock_reason }))
                .at(place)
        });
    }

    let created = story.begin(seeder, &entry.created, slot.created)?;
    seeder.act(&entry.author, created)?;
    let title = entry.title.as_deref().map_or_else(|| format!("Discussion {number}"), String::from);
    let new = NewDiscussion {
        number: Some(number),
        category: entry.category(seeder, repo, place)?,
        body: entry.body.as_deref().unwrap_or(&title).into(),
        title,
    };
    seeder.tx.start_discussion(repo, new).at(place)?;
    Ok(story)
}

impl Discussion {
    fn category(&self, seeder: &Seeder, repo: Id, place: &Place) -> Result<Id> {
        let answers = |comment: &Short<Comment>| {
            comment.answer || comment.replies.iter().any(|reply| reply.answer)
        };
        let by_default = match &self.poll {
            Some(_) => "Polls",
            None if self.comments.iter().any(answers) => "Q&A",
            None => "General",
        };
        let name = self.category.clone().unwrap_or_else(|| Located::new(by_default.into(), place));
        let repo = seeder.repo(repo)?;
        repo.category_named(&name).map(|found| found.id).ok_or_else(|| {
            let known = repo.discussions.categories.values().map(|own| own.name.as_str());
            name.error(format!("unknown discussion category `{name}`")).with_hint(suggestion_or(
                &name,
                known,
                "declare it under `discussion_categories`",
            ))
        })
    }

    /// All that it has from the start.
    fn furnish(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        number: Number,
        at: Time,
        place: &Place,
    ) -> Result<()> {
        seeder.act(&None, at)?;
        for name in &self.labels {
            let values = LabelEdit { name: Some(name.value.clone()), ..LabelEdit::default() };
            let label = match seeder.repo(repo)?.label_named(name) {
                Some(known) => known.id,
                None => seeder.tx.create_label(repo, values).at(&name.place)?,
            };
            seeder.tx.label_discussion(repo, number, label, true).at(&name.place)?;
        }
        if self.pinned {
            seeder.tx.pin_discussion(repo, number).at(place)?;
        }
        let started = seeder.tx.discussion(repo, number).at(place)?;
        let (post, title) = (started.post.id, started.title.clone());
        if let Some(poll) = &self.poll {
            let question = poll.question.clone().unwrap_or(title);
            let texts = poll.options.keys().map(|text| text.value.clone()).collect();
            let options = seeder.tx.add_poll(repo, number, question, texts).at(&poll.place)?;
            for (option, voters) in options.into_iter().zip(poll.options.values()) {
                for voter in voters {
                    seeder.act(&Some(voter.clone()), at)?;
                    seeder.tx.vote_in_poll(repo, option).at(&voter.place)?;
                }
            }
        }
        applaud(seeder, repo, post, &self.upvotes, &self.reactions)
    }
}

fn write(
    seeder: &mut Seeder,
    (repo, number): (Id, Number),
    parent: Option<Id>,
    comment: &Short<Comment>,
    mut at: Time,
) -> Result<()> {
    let place = &comment.place;
    seeder.act(&comment.author, at)?;
    let id =
        seeder.tx.comment_on_discussion(repo, number, parent, comment.body.0.clone()).at(place)?;
    if comment.answer {
        let asker = seeder.tx.discussion(repo, number).at(place)?.post.author;
        seeder.tx.act_as(asker, at);
        seeder.tx.mark_answer(repo, id, true).at(place)?;
    }
    seeder.tx.minimize_in_discussion(repo, id, comment.minimized).at(place)?;
    applaud(seeder, repo, id, &comment.upvotes, &comment.reactions)?;
    for reply in &comment.replies {
        at = at.max(seeder.past(&reply.created)?.unwrap_or(at));
        write(seeder, (repo, number), Some(id), reply, at)?;
    }
    Ok(())
}

fn applaud(
    seeder: &mut Seeder,
    repo: Id,
    post: Id,
    upvotes: &[Located<String>],
    reactions: &Reactions,
) -> Result<()> {
    for voter in upvotes {
        seeder.act(&Some(voter.clone()), seeder.tx.now)?;
        seeder.tx.upvote(repo, post, true).at(&voter.place)?;
    }
    reactions.seed_with(seeder, |tx, content| tx.react_in_discussion(repo, post, content).map(drop))
}
