use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{
    Comment, FieldValue, Intent, Issue, IssueRef, Link, LockReason, Relation, StateReason,
};
use crate::{
    Id, Number, Result, Time, Tx,
    projects::ProjectHappening,
    pulls::{PullEntry, PullHappening},
    repos::Repo,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TimelineEvent {
    pub id: Id,
    pub actor: Id,
    pub at: Time,
    pub what: Happening,
    #[serde(default, skip_serializing_if = "Intent::is_empty")]
    pub intent: Intent,
}

/// Names are copied in, since a timeline outlives a deleted label or milestone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Closed {
        reason: Option<StateReason>,
        closer: Option<Closer>,
        duplicate_of: Option<IssueRef>,
    },
    Reopened,
    Renamed {
        from: String,
        to: String,
    },
    Labeled {
        label: Id,
        name: String,
        color: String,
    },
    Unlabeled {
        label: Id,
        name: String,
        color: String,
    },
    Assigned {
        user: Id,
    },
    Unassigned {
        user: Id,
    },
    Milestoned {
        title: String,
    },
    Demilestoned {
        title: String,
    },
    Typed {
        before: Option<Id>,
        after: Option<Id>,
    },
    Field {
        field: Id,
        before: Option<FieldValue>,
        after: Option<FieldValue>,
    },
    Project {
        project: Id,
        what: ProjectHappening,
    },
    Locked {
        reason: Option<LockReason>,
    },
    Unlocked,
    Pinned,
    Unpinned,
    CommentPinned {
        comment: Id,
    },
    CommentUnpinned {
        comment: Id,
    },
    CommentDeleted {
        author: Id,
    },
    Linked {
        link: Link,
        added: bool,
    },
    Duplicate {
        canonical: IssueRef,
        marked: bool,
    },
    Transferred {
        from: Id,
    },
    CrossReferenced {
        source: IssueRef,
    },
    Connected {
        other: IssueRef,
    },
    Referenced {
        repo: Id,
        sha: Oid,
    },
    /// Its actor is who was mentioned.
    Mentioned,
    Subscribed,
    Pull(PullHappening),
}

/// What held the keyword that closed an issue.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closer {
    Pull(IssueRef),
    Commit { repo: Id, sha: Oid },
}

pub enum TimelineItem<'w> {
    Comment(&'w Comment),
    Event(&'w TimelineEvent),
    Pull(PullEntry<'w>),
}

impl TimelineItem<'_> {
    /// As REST calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Comment(_) => "commented",
            Self::Event(event) => event.what.name(),
            Self::Pull(PullEntry::Commit(_)) => "committed",
            Self::Pull(PullEntry::Review(_)) => "reviewed",
        }
    }
}

impl Happening {
    /// As REST calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Closed { .. } => "closed",
            Self::Reopened => "reopened",
            Self::Renamed { .. } => "renamed",
            Self::Labeled { .. } => "labeled",
            Self::Unlabeled { .. } => "unlabeled",
            Self::Assigned { .. } => "assigned",
            Self::Unassigned { .. } => "unassigned",
            Self::Milestoned { .. } => "milestoned",
            Self::Demilestoned { .. } => "demilestoned",
            Self::Typed { before: None, .. } => "issue_type_added",
            Self::Typed { after: None, .. } => "issue_type_removed",
            Self::Typed { .. } => "issue_type_changed",
            Self::Field { before: None, .. } => "issue_field_added",
            Self::Field { after: None, .. } => "issue_field_removed",
            Self::Field { .. } => "issue_field_changed",
            Self::Project { what, .. } => what.name(),
            Self::Locked { .. } => "locked",
            Self::Unlocked => "unlocked",
            Self::Pinned => "pinned",
            Self::Unpinned => "unpinned",
            Self::CommentPinned { .. } => "issue_comment_pinned",
            Self::CommentUnpinned { .. } => "issue_comment_unpinned",
            Self::CommentDeleted { .. } => "comment_deleted",
            Self::Linked { link, added } => link.relation.event_name(*added),
            Self::Duplicate { marked: true, .. } => "marked_as_duplicate",
            Self::Duplicate { .. } => "unmarked_as_duplicate",
            Self::Transferred { .. } => "transferred",
            Self::CrossReferenced { .. } => "cross-referenced",
            Self::Connected { .. } => "connected",
            Self::Referenced { .. } => "referenced",
            Self::Mentioned => "mentioned",
            Self::Subscribed => "subscribed",
            Self::Pull(happening) => happening.name(),
        }
    }

    /// The commit that named the issue, and its repository.
    pub fn commit(&self) -> Option<(Id, Oid)> {
        match *self {
            Self::Referenced { repo, sha }
            | Self::Closed { closer: Some(Closer::Commit { repo, sha }), .. } => Some((repo, sha)),
            _ => None,
        }
    }
}

impl Relation {
    pub(super) fn event_name(self, added: bool) -> &'static str {
        let names = match self {
            Self::ParentIssue => ["parent_issue_removed", "parent_issue_added"],
            Self::SubIssue => ["sub_issue_removed", "sub_issue_added"],
            Self::BlockedBy => ["blocked_by_removed", "blocked_by_added"],
            Self::Blocking => ["blocking_removed", "blocking_added"],
            Self::RelatesTo => ["relates_to_removed", "relates_to_added"],
        };
        names[usize::from(added)]
    }
}

impl Repo {
    pub fn timeline_event(&self, id: Id) -> Option<(&Issue, &TimelineEvent)> {
        let issue = self.holder_of(id)?;
        let place = issue.timeline.binary_search_by_key(&id, |event| event.id).ok()?;
        Some((issue, issue.timeline.get(place)?))
    }

    /// The author, then whoever commented or is assigned, each once.
    pub fn participants(&self, issue: &Issue) -> Vec<Id> {
        self.taking_part(issue).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    pub fn is_subscribed(&self, issue: &Issue, user: Id) -> bool {
        self.taking_part(issue).any(|own| own == user) || issue.mentions(user)
    }

    fn taking_part<'a>(&'a self, issue: &'a Issue) -> impl Iterator<Item = Id> {
        let commenters = self.comments_on(issue).map(|comment| comment.post.author);
        [issue.post.author].into_iter().chain(commenters).chain(issue.assignees.iter().copied())
    }
}

impl Tx {
    /// All of the conversation that the actor may see, oldest first.
    pub fn timeline<'w>(
        &'w self,
        repo: &'w Repo,
        issue: &'w Issue,
    ) -> Vec<(Time, TimelineItem<'w>)> {
        let entries =
            repo.pull(issue.number).map(|pull| self.pull_entries(repo, pull)).unwrap_or_default();
        let mut items: Vec<_> =
            entries.into_iter().map(|(at, entry)| (at, TimelineItem::Pull(entry))).collect();
        items.extend(
            repo.comments_on(issue)
                .map(|comment| (comment.post.created, TimelineItem::Comment(comment))),
        );
        let events = issue.timeline.iter().filter(|event| self.can_see_event(event));
        items.extend(events.map(|event| (event.at, TimelineItem::Event(event))));
        // Within one second, ids tell what came first.
        items.sort_by_key(|(at, item)| match item {
            TimelineItem::Comment(comment) => (*at, comment.post.id),
            TimelineItem::Event(event) => (*at, event.id),
            TimelineItem::Pull(PullEntry::Review(review)) => (*at, review.post.id),
            TimelineItem::Pull(PullEntry::Commit(_)) => (*at, 0),
        });
        items
    }

    /// A reference from a place that the actor may not see is hidden too.
    pub fn can_see_event(&self, event: &TimelineEvent) -> bool {
        match event.what {
            Happening::CrossReferenced { source } | Happening::Connected { other: source } => {
                self.readable_issue(source).is_some()
            }
            Happening::Referenced { repo, .. } => self.visible_repo(repo).is_ok(),
            _ => true,
        }
    }

    pub(crate) fn record(&mut self, repo: Id, number: Number, what: Happening) -> Result<()> {
        self.record_with(repo, number, what, &Intent::default())
    }

    pub(super) fn record_with(
        &mut self,
        repo: Id,
        number: Number,
        what: Happening,
        intent: &Intent,
    ) -> Result<()> {
        self.issue_mut(repo, number)?;
        self.append(IssueRef { repo, number }, self.me()?, what, intent.clone())
    }

    /// For what happens elsewhere, and so leaves `updated_at` alone.
    pub(super) fn record_quietly(
        &mut self,
        at: IssueRef,
        actor: Id,
        what: Happening,
    ) -> Result<()> {
        self.append(at, actor, what, Intent::default())
    }

    fn append(&mut self, at: IssueRef, actor: Id, what: Happening, intent: Intent) -> Result<()> {
        let event = TimelineEvent { id: self.world.new_id(), actor, at: self.now, what, intent };
        self.repo_mut(at.repo)?.issues.holders.insert(event.id, at.number);
        self.issue_mut_quietly(at.repo, at.number)?.timeline.push(event);
        Ok(())
    }
}
