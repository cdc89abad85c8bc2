use ghsim_git::{Commit, Objects, Oid, Signature};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Pull, PullHappening};
use crate::{
    Error, ErrorKind, Id, Number, Result, Time, Tx, World,
    identity::{Permission, Role, WEB_FLOW},
    repos::{ActivityKind, RefUpdate, Repo, branch_ref},
};

pub(super) const HEAD_MODIFIED: &str = "Head branch was modified. Review and try the merge again.";
const RESULT_LIFETIME: i64 = 24 * 60 * 60;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum MergeMethod {
    #[default]
    #[serde(alias = "MERGE")]
    Merge,
    #[serde(alias = "SQUASH")]
    Squash,
    #[serde(alias = "REBASE")]
    Rebase,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MergeRequest {
    pub method: MergeMethod,
    pub title: Option<String>,
    pub message: Option<String>,
    pub author_email: Option<String>,
    /// As the client wrote it: what is no SHA matches no head.
    pub expected_head: Option<String>,
    /// Holds even an actor who may bypass protection to its rules.
    pub obey_rules: bool,
}

/// A merge that was asked for in the background.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AsyncMerge {
    pub number: Number,
    pub at: Time,
    /// The new tip of the base, nothing if it joined a queue, or why it failed.
    pub outcome: std::result::Result<Option<Oid>, String>,
}

fn not_allowed(message: &str) -> Error {
    Error::new(ErrorKind::NotAllowed, message)
}

fn not_mergeable() -> Error {
    not_allowed("Pull Request is not mergeable")
}

impl Repo {
    pub(super) fn check_merge_method(&self, method: MergeMethod) -> Result<()> {
        let settings = &self.settings;
        let allowed = match method {
            MergeMethod::Merge => settings.allow_merge_commit,
            MergeMethod::Squash => settings.allow_squash_merge,
            MergeMethod::Rebase => settings.allow_rebase_merge,
        };
        if allowed { Ok(()) } else { Err(not_allowed(&method.refusal())) }
    }
}

impl MergeMethod {
    pub(super) fn refusal(self) -> String {
        let merges = match self {
            Self::Merge => "Merge commits",
            Self::Squash => "Squash merges",
            Self::Rebase => "Rebase merges",
        };
        format!("{merges} are not allowed on this repository.")
    }
}

impl MergeRequest {
    pub(super) fn check_head(&self, pull: &Pull) -> Result<()> {
        if pull.differs_from(self.expected_head.as_deref()) {
            return Err(Error::new(ErrorKind::Conflict, HEAD_MODIFIED));
        }
        Ok(())
    }
}

impl World {
    pub fn can_rebase(&self, pull: &Pull) -> Result<bool> {
        let mut objects = self.objects(pull.base.repo)?.clone();
        let committer = objects.commit(pull.head.sha)?.committer;
        Ok(pull.test_merge.is_some()
            && rebase(&mut objects, pull, pull.base_tip(self), &committer)?.is_some())
    }
}

impl Tx {
    /// Returns the new tip of the base.
    pub fn merge_pull(&mut self, repo: Id, number: Number, request: MergeRequest) -> Result<Oid> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let pull = self.pull(repo, number)?.clone();
        let base = pull.base_tip(&self.world);
        if !self.is_open(repo, number)?
            || self.objects_mut(repo)?.merge(base, pull.head.sha)?.tree().is_none()
        {
            return Err(not_mergeable());
        }
        request.check_head(&pull)?;
        if pull.draft {
            return Err(not_allowed("Pull Request is still a draft"));
        }
        if !self.is_seeding() {
            self.world.repo(repo)?.check_merge_method(request.method)?;
            self.check_merge_rules(self.world.repo(repo)?, &pull, &request)?;
        }

        let merger = self.me()?;
        let tip = self.merge_onto(repo, &pull, base, &request)?;
        if !self.is_seeding() {
            self.check_merged_commits(self.world.repo(repo)?, &pull, &request, tip)?;
        }
        let name = branch_ref(&pull.base.branch);
        let update = RefUpdate { name, before: Some(base), after: Some(tip), forced: false };
        if let Some(refusal) = self.workflow_refusal(repo, &update)? {
            return Err(Error::new(ErrorKind::Denied, refusal));
        }
        self.pull_mut(repo, number)?.base.sha = base;
        self.mark_merged(repo, number, tip)?;
        self.in_consequence(merger, |tx| {
            tx.push_merge(repo, &update.name, tip, ActivityKind::PrMerge)?;
            tx.delete_merged_head(repo, number)
        })?;
        Ok(tip)
    }

    /// Returns the UUID under which the outcome is kept. Only the pull request's state can refuse
    /// the request itself. Without `by_queue`, the base branch's queue is used if it has one.
    pub fn merge_pull_async(
        &mut self,
        repo: Id,
        number: Number,
        request: MergeRequest,
        by_queue: Option<bool>,
    ) -> Result<String> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let malformed = |message| Err(Error::new(ErrorKind::Malformed, message));
        if !self.is_open(repo, number)? {
            return malformed("Pull request is closed.");
        }
        if self.pull(repo, number)?.draft {
            return malformed("Pull request is still a draft.");
        }
        let base = &self.pull(repo, number)?.base.branch;
        let has_queue = self.world.repo(repo)?.queue_rule(base).is_some();
        if by_queue == Some(true) && !has_queue {
            return Err(Error::invalid("The base branch has no merge queue."));
        }
        let outcome = self.attempt(|tx| {
            if by_queue.unwrap_or(has_queue) {
                tx.enqueue_pull(repo, number, request.expected_head.as_deref(), false).map(|_| None)
            } else {
                tx.merge_pull(repo, number, request).map(Some)
            }
        });
        let merge =
            AsyncMerge { number, at: self.now, outcome: outcome.map_err(|error| error.summary()) };
        let uuid = format!("{repo:08x}-0000-4000-8000-{:012x}", self.world.new_id());
        self.repo_mut(repo)?.pulls.async_merges.insert(uuid.clone(), merge);
        Ok(uuid)
    }

    pub fn async_merge(&self, repo: Id, number: Number, uuid: &str) -> Result<&AsyncMerge> {
        let merge = self.world.repo(repo)?.pulls.async_merges.get(uuid);
        merge
            .filter(|merge| {
                merge.number == number && self.now.seconds_since(merge.at) < RESULT_LIFETIME
            })
            .ok_or_else(Error::not_found)
    }

    /// Makes the commits that the actor's merge puts on `base`, and returns the last. No ref moves.
    pub(super) fn merge_onto(
        &mut self,
        repo: Id,
        pull: &Pull,
        base: Oid,
        request: &MergeRequest,
    ) -> Result<Oid> {
        let (merger, head) = (self.me()?, pull.head.sha);
        let (author, parents) = match request.method {
            MergeMethod::Merge => (merger, vec![base, head]),
            MergeMethod::Squash => (self.issue(repo, pull.number)?.post.author, vec![base]),
            MergeMethod::Rebase => {
                let committer = self.signature(merger);
                let tip = rebase(self.objects_mut(repo)?, pull, base, &committer)?;
                return tip.ok_or_else(|| not_allowed("This branch can't be rebased"));
            }
        };
        let (title, body) = self.world.merge_message(self.world.repo(repo)?, pull, request)?;
        let commit = Commit {
            tree: self.objects_mut(repo)?.merge(base, head)?.tree().ok_or_else(not_mergeable)?,
            parents,
            author: self.merge_author(author, request)?,
            committer: self.signature(WEB_FLOW),
            message: format!("{title}\n\n{body}").trim_end().to_owned(),
        };
        self.commit_signed(repo, &commit)
    }

    pub(super) fn mark_merged(&mut self, repo: Id, number: Number, commit: Oid) -> Result<()> {
        self.pull_mut(repo, number)?.merged = Some(commit);
        let author = self.issue(repo, number)?.post.author;
        self.repo_mut(repo)?.pulls.contributors.insert(author);
        self.record_pull(repo, number, PullHappening::Merged { commit })?;
        self.mark_closed(repo, number, None, None)
    }

    /// Runs work in the background, whose failure is no failure of the request and leaves no trace.
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.clone();
        work(self).inspect_err(|_| *self = before)
    }

    pub(super) fn merge_author(&self, author: Id, request: &MergeRequest) -> Result<Signature> {
        let signature = self.signature(author);
        let Some(email) = request.author_email.clone() else { return Ok(signature) };
        if self.world.account_with_email(&email).map(|account| account.id) != self.actor.account {
            return Err(Error::invalid("Invalid email address"));
        }
        Ok(if self.actor.account == Some(author) {
            Signature { email, ..signature }
        } else {
            signature
        })
    }
}

/// The tip after replaying the pull request's commits on `tip`, unless one conflicts. Unlike git,
/// GitHub always makes new commits, even where it could fast-forward.
pub(super) fn rebase(
    objects: &mut Objects,
    pull: &Pull,
    mut tip: Oid,
    committer: &Signature,
) -> Result<Option<Oid>> {
    for (oid, commit) in pull.commits(objects)? {
        if commit.parents.len() > 1 {
            continue;
        }
        let Some(tree) = objects.cherry_pick(oid, tip)?.tree() else { return Ok(None) };
        if tree != objects.commit(tip)?.tree {
            let (parents, committer) = (vec![tip], committer.clone());
            tip = objects.write_commit(&Commit { tree, parents, committer, ..commit });
        }
    }
    Ok(Some(tip))
}
