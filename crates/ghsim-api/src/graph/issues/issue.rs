use ghsim_core::{
    identity::Role,
    issues::{Issue, IssueRef, Relation},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};

use super::constant;
use crate::{
    graph::{Graph, Node, Order, Result, projects::Holder},
    markdown,
    node_id::Kind,
};

struct IssueNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    issue: &'w Issue,
}

impl<'w> Graph<'w> {
    /// An `Issue`, or a `PullRequest` if that is what it is.
    pub(in crate::graph) fn issue(self, repo: &'w Repo, issue: &'w Issue) -> Value<'w> {
        match repo.pulls.by_number.get(&issue.number) {
            Some(pull) => self.pull(repo, pull),
            None => self.issue_half(repo, issue),
        }
    }

    /// An `Issue` even for a pull request, as a comment's `issue` is.
    pub(super) fn issue_half(self, repo: &'w Repo, issue: &'w Issue) -> Value<'w> {
        IssueNode { graph: self, repo, issue }.value()
    }

    /// Null for one that is gone, or that the caller may not read.
    pub(in crate::graph) fn issue_at(self, at: impl Into<Option<IssueRef>>) -> Value<'w> {
        let found = at.into().and_then(|at| self.tx.readable_issue(at));
        found.map(|(repo, issue)| self.issue(repo, issue)).into()
    }

    /// What `Issue` and `PullRequest` share.
    pub(in crate::graph) fn issue_field(
        self,
        repo: &'w Repo,
        issue: &'w Issue,
        field: &Field,
    ) -> Result<Option<Value<'w>>> {
        let may = |role| self.tx.may_on_issue(repo.id, issue.number, role);
        let is_subscribed =
            || self.tx.actor.account.is_some_and(|me| repo.is_subscribed(issue, me));
        Ok(Some(match field.name() {
            "number" => issue.number.into(),
            "title" => issue.title.as_str().into(),
            "titleHTML" => markdown::escaped(&issue.title).into(),
            "resourcePath" => issue.web_path(repo).into(),
            "url" => format!("{}{}", self.site.web, issue.web_path(repo)).into(),
            "closed" => issue.closed.is_some().into(),
            "closedAt" => self.time(issue.closed.map(|closed| closed.at)),
            "locked" => issue.lock.is_some().into(),
            "activeLockReason" => constant(issue.lock_reason()),
            "labels" => self.labels(repo, repo.labels_on(issue), field)?,
            "milestone" => repo.milestone_of(issue).map(|own| self.milestone(repo, own)).into(),
            "assignees" => field.connection(&issue.assignees, |user| self.user(*user))?,
            "assignedActors" => field.connection(&issue.assignees, |user| self.account(*user))?,
            "suggestedActors" => self.candidates(repo, Some(issue), field)?,
            "participants" => self.participants(repo, issue, field)?,
            "comments" => self.comments(repo, issue, field)?,
            "timelineItems" => self.timeline_items(repo, issue, field)?,
            "closingIssuesReferences" => {
                let closed = self.world().issues_closed_by(repo, issue).into_iter();
                let mut closed: Vec<_> =
                    closed.filter_map(|at| self.tx.readable_issue(at)).collect();
                keep_linked_as_asked(&mut closed, issue, field)?;
                self.ordered_issues(closed, field)?
            }
            "projectItems" => self.project_items_of(IssueRef::of(repo, issue), field)?,
            "projectV2" | "projectsV2" => {
                self.projects_of(Holder::Issue(IssueRef::of(repo, issue)), field)?
            }
            "projectCards" => field.empty_connection()?,
            "viewerCanAssign" | "viewerCanLabel" => may(Role::Triage).into(),
            "viewerCanClose" => may(self.tx.role_to_change(&issue.post, Role::Triage)).into(),
            "viewerCanReopen" => may(self.tx.role_to_reopen(issue)).into(),
            "viewerCanSubscribe" => self.tx.actor.app().is_none().into(),
            "viewerSubscription" => {
                if is_subscribed() { "SUBSCRIBED" } else { "UNSUBSCRIBED" }.into()
            }
            _ => return self.post_field(repo, &issue.post, field),
        }))
    }
}

impl<'w> Node<'w> for IssueNode<'w> {
    fn type_name(&self) -> &'static str {
        "Issue"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, issue } = *self;
        let (world, id) = (graph.world(), issue.post.id);
        let may = |role| graph.tx.may_on_issue(repo.id, issue.number, role);
        let is_subscribed =
            || graph.tx.actor.account.is_some_and(|me| repo.is_subscribed(issue, me));
        let body_path = || format!("{}#issue-{id}", issue.web_path(repo));
        Ok(match field.name() {
            "id" => Kind::Issue.id_in(repo.id, id).into(),
            "state" => if issue.is_open() { "OPEN" } else { "CLOSED" }.into(),
            "stateReason" => {
                // GitHub has retired this argument, and names duplicates without it.
                field.arg::<Option<bool>>("enableDuplicate")?;
                constant(issue.state_reason)
            }
            "bodyResourcePath" => body_path().into(),
            "bodyUrl" => format!("{}{}", graph.site.web, body_path()).into(),
            "duplicateOf" => graph.issue_at(
                issue.duplicate_of.filter(|at| graph.tx.pull(at.repo, at.number).is_err()),
            ),
            "isPinned" => repo.is_pinned(issue).into(),
            "pinnedIssueComment" => graph.pinned_comment(repo, issue).into(),
            "issueType" => world.type_of(repo, issue).map(|own| graph.issue_type(own)).into(),
            "parent" => graph.issue_at(issue.parent()),
            "subIssues" => self.linked(Relation::SubIssue, field)?,
            "blockedBy" => self.linked(Relation::BlockedBy, field)?,
            "blocking" => self.linked(Relation::Blocking, field)?,
            "relatesTo" => self.linked(Relation::RelatesTo, field)?,
            "subIssuesSummary" => {
                let children = world.progress(issue, Relation::SubIssue);
                Record::new("SubIssuesSummary")
                    .with("total", children.total())
                    .with("completed", children.closed)
                    .with("percentCompleted", children.percent() as u32)
                    .into()
            }
            "issueDependenciesSummary" => {
                let [blockers, blocked] = [Relation::BlockedBy, Relation::Blocking]
                    .map(|relation| world.progress(issue, relation));
                Record::new("IssueDependenciesSummary")
                    .with("blockedBy", blockers.open)
                    .with("totalBlockedBy", blockers.total())
                    .with("blocking", blocked.open)
                    .with("totalBlocking", blocked.total())
                    .into()
            }
            "closedByPullRequestsReferences" => self.closing_pulls(field)?,
            "linkedBranches" => graph.linked_branches(IssueRef::of(repo, issue), field)?,
            "issueFieldValues" => {
                field.connection(world.field_values(repo, issue), |own| graph.field_value(own))?
            }
            "pendingSuggestions" => graph.pending_suggestions(repo, issue),
            // GitHub has retired task lists that track issues.
            "trackedIssues" | "trackedInIssues" => field.empty_connection()?,
            "trackedIssuesCount" => {
                field.arg::<Option<Vec<Option<String>>>>("states").map(|_| 0)?.into()
            }
            "timeline" => graph.old_timeline(repo, issue, field)?,
            "viewerThreadSubscriptionStatus" => {
                if is_subscribed() { "SUBSCRIBED_TO_THREAD" } else { "NONE" }.into()
            }
            "viewerThreadSubscriptionFormAction" => {
                if is_subscribed() { "UNSUBSCRIBE" } else { "SUBSCRIBE" }.into()
            }
            "status" => Value::Null,
            "viewerCanSetStatus" => false.into(),
            "viewerCanSetFields" => may(Role::Write).into(),
            "viewerCanDelete" => may(Role::Admin).into(),
            "viewerCanSetMilestone" | "viewerCanType" | "viewerCanUpdateMetadata" => {
                may(Role::Triage).into()
            }
            _ => graph.issue_field(repo, issue, field)?.map_or_else(|| field.unsupported(), Ok)?,
        })
    }
}

impl<'w> IssueNode<'w> {
    fn linked(&self, relation: Relation, field: &Field) -> Result<Value<'w>> {
        let (graph, order) = (self.graph, Order::of(field)?);
        let mut linked = graph.tx.linked_issues(self.issue, relation);
        if order.field == "CREATED_AT" {
            linked.sort_by_key(|(_, issue)| (issue.post.created, issue.post.id));
        }
        Ok(field.connection(order.directed(linked), |(repo, issue)| graph.issue(repo, issue))?)
    }

    fn closing_pulls(&self, field: &Field) -> Result<Value<'w>> {
        let graph = self.graph;
        let flag = |name| field.arg::<Option<bool>>(name).map(Option::unwrap_or_default);
        let with_closed = flag("includeClosedPrs")?;
        let mut pulls = graph.tx.pulls_closing(self.repo, self.issue);
        pulls.retain(|(repo, pull)| {
            let is_merged = repo.pull(pull.number).is_ok_and(|pull| pull.merged.is_some());
            with_closed || pull.is_open() || is_merged
        });
        keep_linked_as_asked(&mut pulls, self.issue, field)?;
        if flag("orderByState")? {
            pulls.sort_by_key(|(_, pull)| !pull.is_open());
        }
        Ok(field.connection(pulls, |(repo, pull)| graph.issue(repo, pull))?)
    }
}

/// GitHub calls a link "user linked" unless a keyword made it.
fn keep_linked_as_asked(
    others: &mut Vec<(&Repo, &Issue)>,
    own: &Issue,
    field: &Field,
) -> Result<()> {
    let flag = |name| field.arg::<Option<bool>>(name).map(Option::unwrap_or_default);
    let (only, exclude) = (flag("userLinkedOnly")?, flag("excludeUserLinked")?);
    others.retain(|(repo, other)| {
        if own.connected().any(|at| at == IssueRef::of(repo, other)) { !exclude } else { !only }
    });
    Ok(())
}
