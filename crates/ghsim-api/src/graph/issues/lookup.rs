//! What `node(id:)` finds in this area.

use ghsim_core::{Id, identity::Permission, repos::Repo};
use ghsim_graphql::Value;

use super::field::option;
use crate::{
    graph::Graph,
    node_id::{Kind, NodeId},
};

pub(super) const KINDS: &[Kind] = &[
    Kind::Issue,
    Kind::IssueComment,
    Kind::IssueField,
    Kind::IssueFieldOption,
    Kind::IssueFieldValue,
    Kind::IssueSuggestion,
    Kind::IssueType,
    Kind::Label,
    Kind::LinkedBranch,
    Kind::Milestone,
    Kind::Pin,
    Kind::Reaction,
    Kind::TimelineEvent,
    Kind::UserContentEdit,
];

pub(super) fn node<'w>(graph: Graph<'w>, node: &NodeId) -> Option<Value<'w>> {
    let home = || graph.home_of(node, Permission::Metadata);
    match node.kind {
        Kind::Issue | Kind::IssueComment => {
            graph.place(node).map(|(repo, place)| graph.post(repo, place))
        }
        Kind::UserContentEdit => graph.version_named(home()?, node.name()?),
        Kind::IssueType | Kind::IssueField | Kind::IssueFieldOption | Kind::IssueFieldValue => {
            in_org(graph, node.kind, node.within?, node.id()?)
        }
        kind => in_repo(graph, kind, home()?, node.id()?),
    }
}

fn in_org(graph: Graph<'_>, kind: Kind, org: Id, id: Id) -> Option<Value<'_>> {
    let world = graph.world();
    match kind {
        Kind::IssueType => world.issue_type(org, id).map(|own| graph.issue_type(own)),
        Kind::IssueField => world.issue_field(org, id).ok().map(|own| graph.field_definition(own)),
        Kind::IssueFieldOption => world.issue_fields_of(org).iter().find_map(|field| {
            Some(option(field, field.options.iter().find(|own| own.id == id)?).into())
        }),
        _ => world.repos.all().filter(|repo| repo.owner == org).find_map(|repo| {
            let issues = graph.tx.readable_issues(repo);
            let mut values = issues.flat_map(|issue| world.field_values(repo, issue));
            values.find(|(_, entry)| entry.id == id).map(|own| graph.field_value(own))
        }),
    }
}

fn in_repo<'w>(graph: Graph<'w>, kind: Kind, repo: &'w Repo, id: Id) -> Option<Value<'w>> {
    let tx = graph.tx;
    match kind {
        Kind::Label => repo.label(id).ok().map(|own| graph.label(repo, own)),
        Kind::Milestone => repo.milestone_with_id(id).map(|own| graph.milestone(repo, own)),
        Kind::Reaction => {
            let (subject, own) = tx.reaction_with_id(repo, id)?;
            Some(graph.reaction(repo, subject, own.clone()))
        }
        Kind::TimelineEvent => {
            let (issue, event) = repo.timeline_event(id)?;
            tx.can_read_issue(repo, issue).then(|| graph.event(repo, issue, event))?
        }
        Kind::Pin => match repo.issues.pinned.iter().find(|pin| pin.id == id) {
            Some(pin) => graph.pinned_issue(repo, *pin),
            None => {
                let mut issues = tx.readable_issues(repo);
                let issue =
                    issues.find(|own| own.pinned_comment.is_some_and(|pin| pin.id == id))?;
                graph.pinned_comment(repo, issue)
            }
        },
        Kind::LinkedBranch => {
            let branch = repo.issues.branches.iter().find(|own| own.id == id)?;
            tx.readable_issue(branch.issue).map(|_| graph.linked_branch(repo, branch))
        }
        Kind::IssueSuggestion if tx.sees_suggestions(repo) => {
            let mut all = tx.readable_issues(repo).flat_map(|issue| issue.pending_suggestions());
            all.find(|own| own.id == id).map(|own| graph.suggestion(repo, own).into())
        }
        _ => None,
    }
}
