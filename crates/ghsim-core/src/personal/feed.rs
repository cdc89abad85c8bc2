//! A repository's recent events, read out of what it holds.

use std::cmp::Reverse;

use crate::{
    Id, Time, Tx,
    issues::{Comment, Happening, Issue},
    releases::Release,
    repos::{Activity, Repo},
};

const MAX_ENTRIES: usize = 300;
const MAX_AGE: i64 = 30 * 24 * 60 * 60;

pub struct FeedEntry<'w> {
    pub id: Id,
    pub actor: Id,
    pub at: Time,
    pub deed: Deed<'w>,
}

pub enum Deed<'w> {
    /// Of an issue or a pull request: `opened`, `closed` or `reopened`.
    Issue(&'static str, &'w Issue),
    Commented(&'w Issue, &'w Comment),
    Pushed(&'w Activity),
    Released(&'w Release),
    Forked(&'w Repo),
    Starred,
}

impl Tx {
    /// Newest first.
    pub fn feed<'w>(&'w self, repo: &'w Repo) -> Vec<FeedEntry<'w>> {
        let mut entries = Vec::new();
        let mut add = |id, actor, at: Time, deed: Deed<'w>| {
            if self.now.seconds_since(at) <= MAX_AGE {
                entries.push(FeedEntry { id, actor, at, deed });
            }
        };
        for issue in repo.issues.by_number.values() {
            add(issue.post.id, issue.post.author, issue.post.created, Deed::Issue("opened", issue));
            for comment in repo.comments_on(issue) {
                let post = &comment.post;
                add(post.id, post.author, post.created, Deed::Commented(issue, comment));
            }
            for event in &issue.timeline {
                let action = match event.what {
                    Happening::Closed { .. } => "closed",
                    Happening::Reopened => "reopened",
                    _ => continue,
                };
                add(event.id, event.actor, event.at, Deed::Issue(action, issue));
            }
        }
        for activity in repo.activity.values() {
            add(activity.id, activity.actor, activity.at, Deed::Pushed(activity));
        }
        for release in repo.releases.all() {
            if let Some(at) = release.published {
                add(release.id, release.author, at, Deed::Released(release));
            }
        }
        for fork in self.world.forks(repo.id).filter(|fork| self.can_see(fork)) {
            add(fork.id, fork.owner, fork.created, Deed::Forked(fork));
        }
        for star in self.world.stars(repo) {
            add(star.id, star.user, star.at, Deed::Starred);
        }
        entries.sort_by_key(|entry| Reverse((entry.at, entry.id)));
        entries.truncate(MAX_ENTRIES);
        entries
    }
}
