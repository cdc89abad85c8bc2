//! A pull request's `reviews` and `threads`.

use ghsim_core::pulls::{NewReview, NewThread, ReviewState, Side, Target};
use ghsim_core::{Id, Number, Time};
use ghsim_yaml::{Located, Place, Result, Short, Shorthand, suggestion};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;
use crate::{Text, When};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Review {
    /// Default: commented.
    state: Option<ReviewState>,
    /// Default: the viewer's user. Nobody approves their own pull request.
    #[serde(alias = "by", alias = "user")]
    author: Option<Located<String>>,
    body: Text,
    /// The `id` of the commit that was reviewed. Default: the head.
    commit: Option<Located<String>>,
    /// Default: with the one before it, or else at the start.
    #[serde(alias = "at", alias = "submitted_at")]
    pub(super) created: Option<Located<When>>,
}

impl Shorthand for Review {
    const KEY: &str = "state";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Thread {
    /// A file that the pull request changes.
    path: Located<String>,
    /// Without it, the thread is on the whole file.
    line: Option<u32>,
    /// The first of several lines.
    start_line: Option<u32>,
    /// The `id` of the commit that it was written on. If a later one changes its lines, it is outdated.
    commit: Option<Located<String>>,
    /// The side of the diff that `line` counts on.
    #[serde(default)]
    side: Side,
    /// Whether the conversation is marked as resolved.
    #[serde(default)]
    resolved: bool,
    /// The first starts it, and the others reply.
    comments: Vec<Short<ThreadComment>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ThreadComment {
    body: Text,
    /// Default: the viewer's user.
    #[serde(alias = "by", alias = "user")]
    author: Option<Located<String>>,
    /// Default: with the one before it, or else at the start.
    #[serde(alias = "at", alias = "created_at")]
    created: Option<Located<When>>,
}

impl Shorthand for ThreadComment {
    const KEY: &str = "body";
}

impl Review {
    pub(super) fn seed(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        number: Number,
        at: Time,
        place: &Place,
    ) -> Result<()> {
        let reviewer = seeder.act(&self.author, at)?;
        let is_own = seeder.tx.issue(repo, number).at(place)?.post.author == reviewer;
        let state = self.state.unwrap_or(ReviewState::Commented);
        let commit = sha_of(seeder, repo, &self.commit)?;
        let review = NewReview { state, body: self.body.0.clone(), commit, threads: Vec::new() };
        let hint = if is_own { "give the pull request or the review another `author`" } else { "" };
        seeder
            .tx
            .add_review(repo, number, review)
            .at(place)
            .map(drop)
            .map_err(|error| error.with_hint(hint))
    }
}

impl Thread {
    /// When its first comment was written.
    pub(super) fn created(&self) -> &Option<Located<When>> {
        self.comments.first().map_or(&None, |comment| &comment.created)
    }

    pub(super) fn seed(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        number: Number,
        mut at: Time,
    ) -> Result<()> {
        let place = &self.path.place;
        let Some((first, replies)) = self.comments.split_first() else {
            return Err(place.error("a thread needs at least one of `comments`"));
        };
        if self.commit.is_none() {
            self.check_path(seeder, repo, number)?;
        }
        seeder.act(&first.author, at)?;
        let anchor = |line| (self.side, line);
        let lines = |line| Target::Lines { start: self.start_line.map(anchor), end: anchor(line) };
        let target = self.line.map_or(Target::File, lines);
        let new = NewThread { path: self.path.value.clone(), target, body: first.body.0.clone() };
        let commit = sha_of(seeder, repo, &self.commit)?;
        seeder.tx.comment_on_diff(repo, number, commit.as_deref(), new).at(place).map_err(
            |error| {
                error.with_hint("a thread stands on a changed line, or within three lines of one")
            },
        )?;
        let thread =
            seeder.tx.pull(repo, number).at(place)?.threads.last().map_or(0, |thread| thread.id);
        for reply in replies {
            at = seeder.past(&reply.created)?.unwrap_or(at);
            seeder.act(&reply.author, at)?;
            seeder
                .tx
                .reply_to_thread(repo, number, thread, reply.body.0.clone())
                .at(&reply.place)?;
        }
        if self.resolved {
            seeder.act(&None, at)?;
            seeder.tx.resolve_thread(repo, number, thread, None).at(place)?;
        }
        Ok(())
    }

    fn check_path(&self, seeder: &Seeder, repo: Id, number: Number) -> Result<()> {
        let place = &self.path.place;
        let (pull, objects) =
            (seeder.tx.pull(repo, number).at(place)?, seeder.tx.world.objects(repo).at(place)?);
        let tree = |sha| objects.commit(sha).map(|commit| Some(commit.tree)).at(place);
        let changes = objects.changes(tree(pull.merge_base)?, tree(pull.head.sha)?).at(place)?;
        if changes.iter().any(|change| change.path == *self.path) {
            return Ok(());
        }
        let error = place.error(format!("this pull request does not change `{}`", self.path));
        Err(error
            .with_hint(suggestion(&self.path, changes.iter().map(|change| change.path.as_str()))))
    }
}

fn sha_of(seeder: &Seeder, repo: Id, commit: &Option<Located<String>>) -> Result<Option<String>> {
    commit.as_ref().map(|name| Ok(seeder.revision(repo, name)?.to_string())).transpose()
}
