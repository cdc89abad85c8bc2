//! Finding pull requests, and what they add to a timeline.

use ghsim_git::Oid;
use serde::Deserialize;
use strum::IntoStaticStr;

use super::{Pull, Review};
use crate::{Result, Time, Tx, World, issues::Issue, repos::Repo};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, IntoStaticStr)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum PullState {
    Open,
    Closed,
    Merged,
}

/// What is empty lets all pass.
#[derive(Default)]
pub struct PullFilter {
    pub states: Vec<PullState>,
    /// Any one of them will do.
    pub labels: Vec<String>,
    pub head_owner: Option<String>,
    pub head: Option<String>,
    pub base: Option<String>,
}

#[derive(Clone, Copy)]
pub enum PullOrder {
    Created,
    Updated,
    Comments,
}

/// What stands in a pull request's timeline without being an event.
#[derive(Clone, Copy)]
pub enum PullEntry<'w> {
    Commit(Oid),
    Review(&'w Review),
}

impl Repo {
    pub fn pull_state(&self, pull: &Pull) -> PullState {
        match pull.merged {
            Some(_) => PullState::Merged,
            None if self.is_open_pull(pull) => PullState::Open,
            None => PullState::Closed,
        }
    }
}

impl PullFilter {
    /// Those of the repository that could pass: asking for the open ones scans no others.
    pub fn candidates<'w>(&self, repo: &'w Repo) -> Vec<&'w Pull> {
        if self.states == [PullState::Open] {
            repo.open_pulls().collect()
        } else {
            repo.pulls.by_number.values().collect()
        }
    }

    pub fn admits(&self, world: &World, repo: &Repo, pull: &Pull) -> bool {
        let has_label = |name: &String| {
            let label = repo.label_named(name).zip(repo.issue(pull.number).ok());
            label.is_some_and(|(label, issue)| issue.labels.contains(&label.id))
        };
        (self.states.is_empty() || self.states.contains(&repo.pull_state(pull)))
            && (self.labels.is_empty() || self.labels.iter().any(has_label))
            && self
                .head_owner
                .as_ref()
                .is_none_or(|owner| owner.eq_ignore_ascii_case(pull.head.owner_login(world)))
            && self.head.as_ref().is_none_or(|head| *head == pull.head.branch)
            && self.base.as_ref().is_none_or(|base| *base == pull.base.branch)
    }
}

impl PullOrder {
    /// Ascending, and different for each pull request of the world.
    pub fn key(self, issue: &Issue) -> (i64, u64) {
        let first = match self {
            Self::Created => issue.post.created.seconds_since(Time::default()),
            Self::Updated => issue.post.updated.seconds_since(Time::default()),
            Self::Comments => issue.comments.len() as i64,
        };
        (first, u64::from(issue.number) << 32 | (issue.post.id & u64::from(u32::MAX)))
    }
}

impl World {
    /// The merged pull request that brought the commit to the default branch. For any other commit,
    /// all that are open or merged and hold it.
    pub fn pulls_with_commit<'w>(&self, repo: &'w Repo, oid: Oid) -> Result<Vec<&'w Pull>> {
        let objects = self.objects(repo.id)?;
        let is_on_default = repo.head().map_or(Ok(false), |head| objects.is_ancestor(oid, head))?;
        let mut found = Vec::new();
        for pull in repo.pulls.by_number.values() {
            let is_open = repo.is_open_pull(pull) && !is_on_default;
            let tips = pull
                .merged
                .into_iter()
                .chain((is_open || pull.merged.is_some()).then_some(pull.head.sha));
            for tip in tips {
                if objects.is_ancestor(oid, tip)? && !objects.is_ancestor(oid, pull.base.sha)? {
                    found.push(pull);
                    break;
                }
            }
        }
        Ok(found)
    }

    /// As [`pulls_with_commit`](Self::pulls_with_commit), but where the commit is named by a branch
    /// other than the default, all that are open or merged and come from that.
    pub fn pulls_with_revision<'w>(
        &'w self,
        repo: &'w Repo,
        name: &str,
        oid: Oid,
    ) -> Result<Vec<&'w Pull>> {
        if repo.branch(name).is_none() || name == repo.settings.default_branch {
            return self.pulls_with_commit(repo, oid);
        }
        let own = self.pulls_from(repo.id, name).filter(|(base, pull)| {
            base.id == repo.id && repo.pull_state(pull) != PullState::Closed
        });
        Ok(own.map(|(_, pull)| pull).collect())
    }
}

impl Tx {
    /// The commits and the reviews that the actor may see, each with its time.
    pub fn pull_entries<'w>(&self, repo: &Repo, pull: &'w Pull) -> Vec<(Time, PullEntry<'w>)> {
        let commits = self.world.objects(repo.id).and_then(|objects| pull.commits(objects));
        // A commit bears whatever date its maker's clock gave it, and none may precede its parent.
        let mut latest = Time::default();
        let commits = commits.unwrap_or_default().into_iter().map(|(oid, commit)| {
            let date = jiff::Timestamp::from_second(commit.committer.seconds).unwrap_or_default();
            latest = latest.max(self.world.clock.read(date).min(self.now));
            (latest, PullEntry::Commit(oid))
        });
        let reviews = pull.reviews.iter().filter(|review| self.sees_review(review));
        let reviews = reviews.map(|review| {
            (review.submitted.unwrap_or(review.post.created), PullEntry::Review(review))
        });
        commits.chain(reviews).collect()
    }
}
