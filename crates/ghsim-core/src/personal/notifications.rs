//! Notifications follow from the conversations that a user takes part in. Only what was read is stored.

use std::cmp::Reverse;

use super::PersonalChange;
use crate::{
    Error, Id, Result, Time, Tx,
    identity::Grant,
    issues::{Happening, Issue},
    pulls::Reviewer,
    repos::Repo,
};

pub struct Notification<'w> {
    pub repo: &'w Repo,
    pub issue: &'w Issue,
    pub reason: &'static str,
    /// When someone else last did something there.
    pub updated: Time,
    pub last_read: Option<Time>,
}

impl Notification<'_> {
    pub fn id(&self) -> Id {
        self.issue.post.id
    }

    pub fn is_unread(&self) -> bool {
        self.last_read < Some(self.updated)
    }
}

impl Tx {
    /// Newest first. Only a classic token can read them.
    pub fn notifications(&self) -> Result<Vec<Notification<'_>>> {
        let me = self.require_user()?;
        if !matches!(*self.actor.grant, Grant::Unchecked)
            && !self.has_scope(&["notifications", "repo"])
        {
            return Err(self.token_refusal());
        }
        let mut found = Vec::new();
        for repo in self.world.repos.all().filter(|repo| self.can_see(repo)) {
            let issues = repo.issues.by_number.values();
            found.extend(issues.filter_map(|issue| self.notification(me, repo, issue)));
        }
        found.sort_by_key(|notification| Reverse((notification.updated, notification.id())));
        Ok(found)
    }

    /// Marks the thread with this id as read, or else all that have had no news after `until`.
    pub fn read_notifications(&mut self, thread: Option<Id>, until: Time) -> Result<()> {
        let (me, mut all) = (self.me()?, self.notifications()?);
        all.retain(|notification| thread.is_none_or(|id| id == notification.id()));
        if thread.is_some() && all.is_empty() {
            return Err(Error::not_found());
        }
        all.retain(|notification| notification.is_unread() && notification.updated <= until);
        if all.is_empty() {
            return Ok(());
        }
        let mut read = self.world.personal.read.get(&me).cloned().unwrap_or_default();
        read.extend(all.into_iter().map(|notification| (notification.id(), until)));
        self.world.personal.read.insert(me, read);
        self.emit(me, PersonalChange::NotificationsRead)
    }

    fn notification<'w>(
        &self,
        me: Id,
        repo: &'w Repo,
        issue: &'w Issue,
    ) -> Option<Notification<'w>> {
        let pull = repo.pull(issue.number).ok();
        let mut requests = pull.into_iter().flat_map(|pull| &pull.requested);
        let reason = if issue.mentions(me) {
            "mention"
        } else if requests.any(|request| request.reviewer == Reviewer::User(me)) {
            "review_requested"
        } else if issue.assignees.contains(&me) {
            "assign"
        } else if issue.post.author == me {
            "author"
        } else {
            repo.is_subscribed(issue, me).then_some("comment")?
        };

        let posts = repo.comments_on(issue).map(|comment| &comment.post).chain([&issue.post]);
        let reviews = pull.into_iter().flat_map(|pull| &pull.reviews);
        let events = issue.timeline.iter().filter(|event| match event.what {
            Happening::Assigned { user } => user == me,
            Happening::Closed { .. } | Happening::Reopened | Happening::Pull(_) => true,
            _ => false,
        });
        let updated = (posts.map(|post| (post.author, post.created)))
            .chain(reviews.filter_map(|review| Some((review.post.author, review.submitted?))))
            .chain(events.map(|event| (event.actor, event.at)))
            .filter_map(|(actor, at)| (actor != me).then_some(at))
            .max()?;
        let last_read = self.world.personal.read.get(&me).and_then(|read| read.get(&issue.post.id));
        Some(Notification { repo, issue, reason, updated, last_read: last_read.copied() })
    }
}
