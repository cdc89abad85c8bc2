//! `pulls`.

use std::borrow::Cow;

use ghsim_core::pulls::{MergeMethod, MergeRequest, MergeState, NewPull, Reviewer};
use ghsim_core::repos::{Repo, files_in};
use ghsim_core::{Id, Number, Time};
use ghsim_git::{Objects, Oid};
use ghsim_yaml::{Joined, Located, Node, Place, Placeholders, Result, Short, deserialize_with};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer};

use super::checks::{self, Check, Head, Status};
use super::conversation::Conversation;
use super::history::{BranchEntry, CommitEntry, Work};
use super::merging::{self, AutoMerge};
use super::numbers::Slot;
use super::reviews::{Review, Thread};
use super::story::Story;
use super::{Named, Seeder};
use crate::Files;
use crate::blame::Blame;

const FILLERS_A_FOLDER: Number = 100;

type Written = Short<Joined<Conversation, Pull>>;

pub(super) struct PullEntry {
    written: Written,
    /// Read again once `{{head}}` is known.
    node: Node,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Pull {
    /// Default: open, unless it says when or by whom it was closed, or has a `merge_method`.
    state: Option<PullState>,
    draft: bool,
    /// Its branch. Default: `patch-NUMBER`.
    head: Option<Located<String>>,
    /// Default: the default branch.
    base: Option<Located<String>>,
    /// Where its branch starts: a commit's `id`, a branch or a tag. Default: the base.
    from: Option<Located<String>>,
    /// Whether its branch is in the author's fork.
    fork: bool,
    /// Whether those who may push to the base may push to its branch in a fork. Default: true.
    maintainer_can_modify: Option<bool>,
    /// One commit. Without this, `commits` or an existing `head`, it adds a file.
    files: Option<Located<Files>>,
    /// Further commits, after that of `files`.
    commits: Vec<CommitEntry>,
    /// Its last commit, in a history that `git` brought. No commit is added.
    head_sha: Option<Located<String>>,
    /// For one that is closed or merged: where its base stood then.
    base_sha: Option<Located<String>>,
    /// The commit of that history that merged it. No branch moves.
    merge_commit_sha: Option<Located<String>>,
    /// How it was merged. Default: merge.
    merge_method: Option<MergeMethod>,
    /// For `behind` and `dirty` a commit is added to the base. Checks and protection must agree.
    #[serde(alias = "mergeable_state")]
    merge_state: Option<Located<MergeState>>,
    /// Merges it once the rules of its base are met.
    auto_merge: Option<Short<AutoMerge>>,
    /// Whether it is in the merge queue of its base.
    queued: bool,
    /// Jobs of an Actions run, unless one names another `app`.
    checks: Named<Short<Check>>,
    /// Commit statuses, by context.
    statuses: Named<Short<Status>>,
    /// Users, and teams as `org/team`, whose review is requested.
    #[serde(alias = "requested_reviewers")]
    reviewers: Vec<Located<String>>,
    /// Oldest first.
    reviews: Vec<Short<Review>>,
    /// Conversations on its diff.
    threads: Vec<Thread>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum PullState {
    Open,
    Closed,
    Merged,
}

/// The two branches of a pull request.
struct Ends {
    base: String,
    head_repo: Id,
    head: String,
    sha: Oid,
    /// The branches that stand elsewhere only while it is seeded: repository, name and true tip.
    borrowed: Vec<(Id, String, Option<Oid>)>,
}

impl PullEntry {
    pub(super) fn number(&self) -> &Option<Located<Number>> {
        &self.written.0.number
    }

    /// Merged pull requests come before `branches`, unless they need one of those.
    pub(super) fn precedes(&self, branches: &Named<BranchEntry>) -> bool {
        let Pull { head, base, from, merge_state, auto_merge, base_sha, .. } = &self.written.1;
        // It is over, and its branch may since have got an open one.
        if base_sha.is_some() {
            return true;
        }
        let needs_branch =
            [head, base, from].into_iter().flatten().any(|name| branches.contains_key(name));
        self.state() == PullState::Merged
            && !needs_branch
            && merge_state.is_none()
            && auto_merge.is_none()
    }

    /// These come before the other open ones, which would else fall behind with them.
    pub(super) fn falls_behind(&self, repo: &Repo) -> bool {
        let Pull { base, merge_state, .. } = &self.written.1;
        merge_state.as_ref().is_some_and(|state| merging::moves_base(state.value))
            && base.as_ref().is_none_or(|base| repo.branch(base).is_some())
    }

    /// What depends on the repository's protection.
    pub(super) fn finish(&self, seeder: &mut Seeder, repo: Id, number: Number) -> Result<()> {
        let Pull { merge_state, auto_merge, .. } = &self.written.1;
        if let Some(state) = merge_state {
            merging::check_state(seeder, repo, number, state)?;
        }
        if self.written.1.queued {
            seeder.act(&None, seeder.now)?;
            seeder.tx.enqueue_pull(repo, number, None, false).at(&self.written.place).map_err(|error| error.with_hint("`queued` needs a ruleset with the rule `merge_queue`, and all other rules of the base met"))?;
        }
        auto_merge
            .as_ref()
            .map_or(Ok(()), |entry| merging::enable_auto_merge(seeder, repo, number, entry))
    }

    fn state(&self) -> PullState {
        let has = |keys: [&str; 3]| {
            keys.iter().any(|key| self.node.get(key).is_some_and(|value| !value.is_null()))
        };
        match self.written.1.state {
            Some(state) => state,
            None if self.written.1.merge_commit_sha.is_some() => PullState::Merged,
            None if has(["merge_method", "merged_at", "merged_by"]) => PullState::Merged,
            None if has(["closed", "closed_at", "closed_by"]) => PullState::Closed,
            None => PullState::Open,
        }
    }

    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id, slot: Slot) -> Result<()> {
        let (number, place) = (slot.number, &self.written.place);
        let is_open = self.state() == PullState::Open;
        let ends = seed_branch(seeder, repo, number, &self.written, is_open)?;
        let filled = self.with_head(ends.sha)?;
        let Joined(conversation, pull) = &filled.as_ref().unwrap_or(&self.written).value;

        let mut story = conversation.story(repo, number);
        pull.add_to(&mut story, repo, number, &conversation.author, place);
        match self.state() {
            PullState::Open
                if conversation.closed.is_some() || conversation.closed_by.is_some() =>
            {
                return Err(place.error("an open pull request has no `closed` or `closed_by`"));
            }
            PullState::Open => {}
            PullState::Closed => story.last(&conversation.closed, |seeder, at| {
                seeder.act(&conversation.closed_by, at)?;
                seeder.tx.close_issue(repo, number, None).at(place)
            }),
            PullState::Merged => story.last(&conversation.closed, |seeder, at| {
                seeder.act(&conversation.closed_by, at)?;
                pull.merge(seeder, repo, number, conversation.closed.is_some(), place)
            }),
        }

        let created = story.begin(seeder, &conversation.created, slot.created)?;
        seeder.act(&conversation.author, created)?;
        let base_tip = seeder.repo(repo)?.branch(&ends.base).unwrap_or(ends.sha);
        seeder.date_commits_after(repo, &[base_tip, ends.sha]);
        let new = NewPull {
            number: Some(number),
            issue: None,
            title: title(conversation, number),
            body: conversation.body.clone().unwrap_or_default().0,
            head_repo: ends.head_repo,
            head: ends.head,
            base: ends.base,
            draft: pull.draft || pull.merge_state.as_deref() == Some(&MergeState::Draft),
            maintainer_can_modify: pull.maintainer_can_modify.unwrap_or(true),
        };
        seeder.tx.open_pull(repo, new).at(place)?;
        story.tell(seeder)?;
        for (repo, branch, tip) in ends.borrowed.into_iter().rev() {
            seeder.tx.place_branch(repo, &branch, tip).at(place)?;
        }
        pull.merge_state
            .as_ref()
            .map_or(Ok(()), |state| merging::build_history(seeder, repo, number, state))
    }

    /// The entry with `{{head}}` filled, if it has any.
    fn with_head(&self, sha: Oid) -> Result<Option<Written>> {
        let mention = super::mention(&self.node, |name| name == "head");
        mention
            .map(|_| Placeholders::new().set_text("head", &sha.to_string()).fill(&self.node)?.to())
            .transpose()
    }
}

fn title(conversation: &Conversation, number: Number) -> String {
    conversation.title.as_deref().map_or_else(|| format!("Pull request {number}"), String::from)
}

fn seed_branch(
    seeder: &mut Seeder,
    repo: Id,
    number: Number,
    written: &Written,
    is_open: bool,
) -> Result<Ends> {
    let (Joined(conversation, pull), place) = (&written.value, &written.place);
    let named = |name: &Option<Located<String>>, otherwise: String| {
        name.clone().unwrap_or(Located::new(otherwise, place))
    };
    let base = named(&pull.base, seeder.repo(repo)?.settings.default_branch.clone());
    let head = named(&pull.head, format!("patch-{number}"));
    let base_tip = seeder.revision(repo, pull.base_sha.as_ref().unwrap_or(&base))?;
    pull.check_shas(is_open)?;

    let author = seeder.act(&conversation.author, seeder.dawn)?;
    let head_repo =
        if pull.fork { seeder.tx.fork_repo(repo, author, None).at(place)? } else { repo };
    if pull.fork && head_repo == repo {
        return Err(place
            .error("the owner of a repository has no fork of it")
            .with_hint("give another `author`"));
    } else if head_repo == repo && head == base {
        return Err(head.error("`head` and `base` are the same branch"));
    }
    if let Some(sha) = &pull.head_sha {
        let (sha, mut borrowed) = (seeder.revision(repo, sha)?, Vec::new());
        for (repo, name, tip) in [(repo, &base, base_tip), (head_repo, &head, sha)] {
            let before = seeder.tx.place_branch(repo, name, Some(tip)).at(&name.place)?;
            borrowed.extend((!is_open).then(|| (repo, name.value.clone(), before)));
        }
        return Ok(Ends { base: base.value, head_repo, head: head.value, sha, borrowed });
    }
    let existing = seeder.repo(head_repo)?.branch(&head);
    let from = pull.from.as_ref().map(|revision| seeder.revision(repo, revision)).transpose()?;

    let title = title(conversation, number);
    let start = from.or(existing).unwrap_or(base_tip);
    let path = filler_path(seeder.tx.world.objects(repo).at(place)?, start, number);
    let filler = Located::new(Files::one(&path, format!("{title}\n")), place);
    let needs_filler = pull.commits.is_empty() && existing.is_none_or(|tip| tip == base_tip);
    let work = Work {
        files: pull.files.as_ref().or(needs_filler.then_some(&filler)),
        message: &title,
        commits: &pull.commits,
        author,
    };

    let sha = seeder.grow(head_repo, &head, Some(start), &work)?.unwrap_or(start);
    Ok(Ends { base: base.value, head_repo, head: head.value, sha, borrowed: Vec::new() })
}

/// The file of a pull request that names none. Each commit holds its folders' whole lists, so
/// thousands of merged ones in one folder would take memory by the square.
fn filler_path(objects: &Objects, parent: Oid, number: Number) -> String {
    let files = files_in(objects, parent, "");
    if files.iter().filter(|(name, _)| name.starts_with("pull-")).count()
        < FILLERS_A_FOLDER as usize
    {
        format!("pull-{number}.txt")
    } else {
        format!("more-pulls/{}/pull-{number}.txt", number / FILLERS_A_FOLDER)
    }
}

impl Pull {
    fn check_shas(&self, is_open: bool) -> Result<()> {
        let adds_commits = self.files.is_some() || !self.commits.is_empty() || self.from.is_some();
        match (&self.head_sha, self.base_sha.as_ref().or(self.merge_commit_sha.as_ref())) {
            (None, Some(sha)) => Err(sha.error("this goes with `head_sha`")),
            (Some(_), Some(sha)) if is_open => {
                Err(sha.error("this is for a pull request that is closed or merged"))
            }
            (Some(sha), _) if adds_commits => {
                Err(sha.error("give one of `head_sha`, and `files`, `commits` or `from`"))
            }
            _ => Ok(()),
        }
    }

    fn merge(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        number: Number,
        is_dated: bool,
        place: &Place,
    ) -> Result<()> {
        if let Some(sha) = &self.merge_commit_sha {
            let commit = seeder.revision(repo, sha)?;
            return seeder.tx.record_merge(repo, number, commit).at(place);
        } else if let Some(sha) = &self.head_sha {
            return Err(
                sha.error("a merged pull request with `head_sha` needs its `merge_commit_sha`")
            );
        } else if is_dated {
            seeder.tx.commit_date = None;
        }
        let method = self.merge_method.unwrap_or_default();
        let request = MergeRequest { method, ..MergeRequest::default() };
        seeder.tx.merge_pull(repo, number, request).at(place).map(drop)
    }

    fn add_to<'a>(
        &'a self,
        story: &mut Story<'a>,
        repo: Id,
        number: Number,
        author: &'a Option<Located<String>>,
        place: &'a Place,
    ) {
        story.first(move |seeder, at| {
            seeder.act(author, at)?;
            let head = Head::of_pull(repo, seeder.tx.pull(repo, number).at(place)?);
            checks::seed(seeder, &head, &self.checks, &self.statuses)
        });
        story.each(
            &self.reviews,
            |review| &review.created,
            move |seeder, review, at| review.seed(seeder, repo, number, at, &review.place),
        );
        story.each(
            &self.threads,
            |thread| thread.created(),
            move |seeder, thread, at| thread.seed(seeder, repo, number, at),
        );
        // A review answers a request, so those that are still open come after.
        story.last(&None, move |seeder, at| self.request_reviews(seeder, repo, number, author, at));
    }

    fn request_reviews(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        number: Number,
        author: &Option<Located<String>>,
        at: Time,
    ) -> Result<()> {
        seeder.act(author, at)?;
        for name in &self.reviewers {
            let reviewer = match name.contains('/') {
                true => Reviewer::Team(seeder.team(seeder.repo(repo)?.owner, name)?),
                false => Reviewer::User(seeder.account(name)?),
            };
            seeder.tx.request_review(repo, number, reviewer).at(&name.place)?;
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for PullEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, |node| Ok(Self { written: node.to()?, node: node.clone() }))
    }
}

impl JsonSchema for PullEntry {
    fn schema_name() -> Cow<'static, str> {
        "PullRequest".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Written::json_schema(generator)
    }
}
