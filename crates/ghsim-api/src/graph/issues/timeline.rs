use ghsim_core::{
    Id,
    identity::Level,
    issues::{Closer, Happening, Issue, IssueRef, Link, Relation, TimelineEvent, TimelineItem},
    projects::ProjectHappening,
    repos::Repo,
};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Record, Value};
use jiff::Timestamp;

use super::{
    constant,
    field::{timeline_color, timeline_options},
};
use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

const OLD_ITEMS: &str = "AssignedEvent ClosedEvent CrossReferencedEvent DemilestonedEvent IssueComment \
    LabeledEvent LockedEvent MilestonedEvent ReferencedEvent RenamedTitleEvent ReopenedEvent SubscribedEvent \
    TransferredEvent UnassignedEvent UnlabeledEvent UnlockedEvent";

struct EventNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    issue: &'w Issue,
    event: &'w TimelineEvent,
    type_name: &'static str,
}

impl<'w> Graph<'w> {
    pub(super) fn timeline_items(
        self,
        repo: &'w Repo,
        issue: &'w Issue,
        field: &Field,
    ) -> Result<Value<'w>> {
        let types: Option<Vec<String>> = field.arg("itemTypes")?;
        let types =
            types.map(|types| types.iter().map(|name| name.replace('_', "")).collect::<Vec<_>>());
        let since = field.arg::<Option<Timestamp>>("since")?.map(|since| self.read_time(since));
        let skip =
            field.arg::<Option<i64>>("skip")?.and_then(|skip| skip.try_into().ok()).unwrap_or(0);

        let all = self.tx.timeline(repo, issue).into_iter();
        let all: Vec<_> = all
            .filter_map(|(at, item)| Some((at, self.timeline_item(repo, issue, item)?)))
            .collect();
        let is_wanted = |item: &Value| match (&types, item) {
            (Some(types), Value::Object(item)) => {
                types.iter().any(|name| name.eq_ignore_ascii_case(item.type_name()))
            }
            _ => true,
        };
        let total = all.len();
        let items: Vec<_> = all
            .into_iter()
            .filter(|(at, item)| Some(*at) >= since && is_wanted(item))
            .skip(skip)
            .collect();
        let (filtered, size) =
            (items.len(), field.arg::<Option<i64>>("first")?.or(field.arg("last")?));
        // As on GitHub, the total takes no notice of the filters.
        Ok(field
            .page(items, |(_, item)| item)?
            .with("totalCount", total)
            .with("filteredCount", filtered)
            .with(
                "pageCount",
                size.and_then(|size| usize::try_from(size).ok()).unwrap_or(filtered).min(filtered),
            )
            .with("updatedAt", self.time(issue.post.updated))
            .into())
    }

    /// An event whose label was deleted is gone from GraphQL, where that field cannot be null.
    pub(super) fn event(
        self,
        repo: &'w Repo,
        issue: &'w Issue,
        event: &'w TimelineEvent,
    ) -> Option<Value<'w>> {
        let type_name = match &event.what {
            Happening::Pull(happening) => {
                return Some(self.pull_happening(
                    repo,
                    repo.pull(issue.number).ok()?,
                    event,
                    happening,
                ));
            }
            Happening::Labeled { label, .. } | Happening::Unlabeled { label, .. }
                if repo.label(*label).is_err() =>
            {
                return None;
            }
            _ if !self.tx.can_see_event(event) => return None,
            other => type_of(other)?,
        };
        Some(EventNode { graph: self, repo, issue, event, type_name }.value())
    }

    /// The deprecated `Issue.timeline`, which has only the kinds of item of its day.
    pub(super) fn old_timeline(
        self,
        repo: &'w Repo,
        issue: &'w Issue,
        field: &Field,
    ) -> Result<Value<'w>> {
        let since = field.arg::<Option<Timestamp>>("since")?.map(|since| self.read_time(since));
        let recent = self.tx.timeline(repo, issue).into_iter().filter(|(at, _)| Some(*at) >= since);
        let items = recent.filter_map(|(_, item)| self.timeline_item(repo, issue, item));
        let is_old = |item: &Value| match item {
            Value::Object(item) => {
                OLD_ITEMS.split_whitespace().any(|name| name == item.type_name())
            }
            _ => false,
        };
        Ok(field.connection(items.filter(is_old), |item| item)?)
    }

    fn timeline_item(
        self,
        repo: &'w Repo,
        issue: &'w Issue,
        item: TimelineItem<'w>,
    ) -> Option<Value<'w>> {
        match item {
            TimelineItem::Comment(comment) => Some(self.comment(repo, issue, comment)),
            TimelineItem::Event(event) => self.event(repo, issue, event),
            TimelineItem::Pull(entry) => {
                Some(self.pull_entry(repo, repo.pull(issue.number).ok()?, entry))
            }
        }
    }
}

impl<'w> Node<'w> for EventNode<'w> {
    fn type_name(&self) -> &'static str {
        self.type_name
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        use Happening::*;
        let Self { graph, repo, issue, event, .. } = *self;
        let (world, here) = (graph.world(), IssueRef::of(repo, issue));
        let path = || format!("{}#event-{}", issue.web_path(repo), event.id);
        let issue_type = |id: Option<Id>| {
            id.and_then(|id| world.issue_type(repo.owner, id)).map(|known| graph.issue_type(known))
        };
        let repository = |id| graph.tx.visible_repo(id).ok().map(|other| graph.repository(other));
        Ok(match (field.name(), &event.what) {
            ("id", _) => Kind::TimelineEvent.id_in(repo.id, event.id).into(),
            ("databaseId", _) => event.id.into(),
            ("actor", _) => graph.account(event.actor),
            ("createdAt" | "referencedAt", _) => graph.time(event.at),
            ("resourcePath", _) => path().into(),
            ("url", _) => format!("{}{}", graph.site.web, path()).into(),
            ("intent", _) => self.intent(),
            ("source", Connected { .. }) => graph.issue(repo, issue),
            ("subject", Connected { other }) => graph.issue_at(*other),
            ("isCrossRepository", Connected { other }) => (other.repo != repo.id).into(),
            (
                "assignable" | "closable" | "labelable" | "lockable" | "subscribable" | "subject"
                | "target" | "issue" | "duplicate",
                _,
            ) => graph.issue(repo, issue),
            ("stateReason", Closed { reason, .. }) => constant(*reason),
            ("stateReason", Reopened) => (!issue.is_pull).then_some("REOPENED").into(),
            ("duplicateOf", Closed { duplicate_of, .. }) => graph.issue_at(*duplicate_of),
            ("closer", Closed { closer, .. }) => match *closer {
                Some(Closer::Pull(pull)) => graph.issue_at(pull),
                Some(Closer::Commit { repo, sha }) => self.commit(repo, sha),
                None => Value::Null,
            },
            ("previousTitle", Renamed { from: title, .. })
            | ("currentTitle", Renamed { to: title, .. })
            | ("milestoneTitle", Milestoned { title } | Demilestoned { title }) => title.into(),
            ("label", Labeled { label, .. } | Unlabeled { label, .. }) => {
                graph.label(repo, repo.label(*label)?)
            }
            ("assignee", Assigned { user } | Unassigned { user })
            | ("deletedCommentAuthor", CommentDeleted { author: user }) => graph.account(*user),
            ("user", Assigned { user } | Unassigned { user }) => graph.user(*user),
            ("issueType", Typed { before, after }) => issue_type(after.or(*before)).into(),
            ("prevIssueType", Typed { before, .. }) => issue_type(*before).into(),
            (name, Happening::Field { field: id, before, after }) => {
                let (own, before, after) =
                    (world.issue_field(repo.owner, *id)?, before.as_ref(), after.as_ref());
                let value = if name.starts_with("previous") { before } else { after.or(before) };
                match name {
                    "issueField" => graph.field_definition(own),
                    "value" | "newValue" | "previousValue" => value.map(ToString::to_string).into(),
                    "color" | "newColor" | "previousColor" => timeline_color(own, value),
                    "options" | "newOptions" | "previousOptions" => timeline_options(own, value),
                    _ => field.unsupported()?,
                }
            }
            ("project", Project { project, .. }) => {
                graph.tx.require_project_scope(Level::Read, "id")?;
                graph.tx.visible_project(*project).ok().map(|own| graph.project(own)).into()
            }
            ("wasAutomated", Project { what, .. }) => {
                matches!(what, ProjectHappening::StatusChanged { automated: true, .. }).into()
            }
            (
                "previousStatus",
                Project { what: ProjectHappening::StatusChanged { from: status, .. }, .. },
            )
            | (
                "status",
                Project { what: ProjectHappening::StatusChanged { to: status, .. }, .. },
            ) => status.into(),
            ("lockReason", Locked { reason }) => constant(*reason),
            ("issueComment", CommentPinned { comment } | CommentUnpinned { comment }) => {
                graph.post_with_id(repo.id, *comment).ok().into()
            }
            (
                "subIssue" | "parent" | "blockingIssue" | "blockedIssue",
                Linked { link: Link { other, .. }, .. },
            )
            | ("canonical", Duplicate { canonical: other, .. })
            | ("source", CrossReferenced { source: other }) => graph.issue_at(*other),
            (
                "isCrossRepository",
                Duplicate { canonical: other, .. } | CrossReferenced { source: other },
            ) => (other.repo != repo.id).into(),
            ("willCloseTarget", CrossReferenced { source }) => {
                let source = world.issue_at(*source).filter(|(_, source)| source.is_open());
                source
                    .is_some_and(|(home, source)| {
                        world.issues_closed_by(home, source).contains(&here)
                    })
                    .into()
            }
            ("fromRepository", Transferred { from: other })
            | ("commitRepository", Referenced { repo: other, .. }) => repository(*other).into(),
            ("commit", Referenced { repo, sha }) => self.commit(*repo, *sha),
            ("isCrossRepository", Referenced { repo: other, .. }) => (*other != repo.id).into(),
            ("isDirectReference", _) => true.into(),
            _ => field.unsupported()?,
        })
    }
}

impl<'w> EventNode<'w> {
    fn commit(&self, repo: Id, sha: Oid) -> Value<'w> {
        self.graph.tx.visible_repo(repo).ok().map(|repo| self.graph.commit(repo, sha)).into()
    }

    fn intent(&self) -> Value<'w> {
        let intent = Some(&self.event.intent).filter(|intent| !intent.is_empty());
        let record = intent.map(|intent| {
            Record::new("IssueUpdateIntent")
                .with("rationale", intent.rationale.as_ref())
                .with("confidence", constant(intent.confidence))
        });
        record.into()
    }
}

fn type_of(happening: &Happening) -> Option<&'static str> {
    use Happening::*;
    Some(match happening {
        Closed { .. } => "ClosedEvent",
        Reopened => "ReopenedEvent",
        Renamed { .. } => "RenamedTitleEvent",
        Labeled { .. } => "LabeledEvent",
        Unlabeled { .. } => "UnlabeledEvent",
        Assigned { .. } => "AssignedEvent",
        Unassigned { .. } => "UnassignedEvent",
        Milestoned { .. } => "MilestonedEvent",
        Demilestoned { .. } => "DemilestonedEvent",
        Typed { before: None, .. } => "IssueTypeAddedEvent",
        Typed { after: None, .. } => "IssueTypeRemovedEvent",
        Typed { .. } => "IssueTypeChangedEvent",
        Happening::Field { before: None, .. } => "IssueFieldAddedEvent",
        Happening::Field { after: None, .. } => "IssueFieldRemovedEvent",
        Happening::Field { .. } => "IssueFieldChangedEvent",
        Project { what, .. } => match what {
            ProjectHappening::Added => "AddedToProjectV2Event",
            ProjectHappening::Removed => "RemovedFromProjectV2Event",
            ProjectHappening::ConvertedFromDraft => "ConvertedFromDraftEvent",
            ProjectHappening::StatusChanged { .. } => "ProjectV2ItemStatusChangedEvent",
        },
        Locked { .. } => "LockedEvent",
        Unlocked => "UnlockedEvent",
        Pinned => "PinnedEvent",
        Unpinned => "UnpinnedEvent",
        CommentPinned { .. } => "IssueCommentPinnedEvent",
        CommentUnpinned { .. } => "IssueCommentUnpinnedEvent",
        CommentDeleted { .. } => "CommentDeletedEvent",
        Linked { link, added } => match (link.relation, added) {
            (Relation::ParentIssue, true) => "ParentIssueAddedEvent",
            (Relation::ParentIssue, false) => "ParentIssueRemovedEvent",
            (Relation::SubIssue, true) => "SubIssueAddedEvent",
            (Relation::SubIssue, false) => "SubIssueRemovedEvent",
            (Relation::BlockedBy, true) => "BlockedByAddedEvent",
            (Relation::BlockedBy, false) => "BlockedByRemovedEvent",
            (Relation::Blocking, true) => "BlockingAddedEvent",
            (Relation::Blocking, false) => "BlockingRemovedEvent",
            (Relation::RelatesTo, _) => return None,
        },
        Duplicate { marked: true, .. } => "MarkedAsDuplicateEvent",
        Duplicate { .. } => "UnmarkedAsDuplicateEvent",
        Transferred { .. } => "TransferredEvent",
        CrossReferenced { .. } => "CrossReferencedEvent",
        Referenced { .. } => "ReferencedEvent",
        Connected { .. } => "ConnectedEvent",
        Mentioned => "MentionedEvent",
        Subscribed => "SubscribedEvent",
        Pull(_) => return None,
    })
}
