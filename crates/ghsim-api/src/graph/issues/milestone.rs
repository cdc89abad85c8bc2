use ghsim_core::{
    identity::Role,
    issues::{IssueFilter, Milestone, Wanted},
    repos::Repo,
};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Graph, Node, Order, Result},
    markdown,
    node_id::Kind,
};

struct MilestoneNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    milestone: &'w Milestone,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn milestone(self, repo: &'w Repo, milestone: &'w Milestone) -> Value<'w> {
        MilestoneNode { graph: self, repo, milestone }.value()
    }

    pub(super) fn milestones(self, repo: &'w Repo, field: &Field) -> Result<Value<'w>> {
        let query = field.arg::<Option<String>>("query")?.unwrap_or_default().to_lowercase();
        let states = field.arg::<Option<Vec<String>>>("states")?.unwrap_or_default();
        let mut milestones: Vec<_> = repo.issues.milestones.values().collect();
        milestones.retain(|milestone| {
            milestone.title.to_lowercase().contains(&query)
                && (states.is_empty() || states.iter().any(|wanted| wanted == state(milestone)))
        });
        let order = Order::of(field)?;
        milestones.sort_by_key(|milestone| match order.field.as_str() {
            "DUE_DATE" => milestone.due,
            "CREATED_AT" => Some(milestone.created),
            "UPDATED_AT" => Some(milestone.updated),
            _ => None,
        });
        Ok(field
            .connection(order.directed(milestones), |milestone| self.milestone(repo, milestone))?)
    }
}

impl<'w> Node<'w> for MilestoneNode<'w> {
    fn type_name(&self) -> &'static str {
        "Milestone"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, milestone } = *self;
        let path = || format!("/{}/milestone/{}", repo.full_name, milestone.number);
        Ok(match field.name() {
            "id" => Kind::Milestone.id_in(repo.id, milestone.id).into(),
            "number" => milestone.number.into(),
            "title" => milestone.title.as_str().into(),
            "description" => milestone.description.as_ref().into(),
            "descriptionHTML" => milestone.description.as_deref().map(markdown::html).into(),
            "state" => state(milestone).into(),
            "closed" => milestone.closed.is_some().into(),
            "closedAt" => graph.time(milestone.closed),
            "createdAt" => graph.time(milestone.created),
            "updatedAt" => graph.time(milestone.updated),
            "dueOn" => graph.time(milestone.due),
            "creator" => graph.account(milestone.creator),
            "openIssueCount" => milestone.progress.open.into(),
            "closedIssueCount" => milestone.progress.closed.into(),
            "progressPercentage" => milestone.progress.percent().into(),
            "repository" => graph.repository(repo),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            "viewerCanClose" | "viewerCanReopen" => graph.tx.has_role(repo, Role::Write).into(),
            "issues" => {
                let scope = IssueFilter {
                    milestone: Some(Wanted::Only(milestone.number)),
                    ..Default::default()
                };
                graph.issues_of(repo, scope, field)?
            }
            "pullRequests" => {
                graph.pulls_where(repo, |issue| issue.milestone == Some(milestone.number), field)?
            }
            _ => field.unsupported()?,
        })
    }
}

fn state(milestone: &Milestone) -> &'static str {
    if milestone.closed.is_some() { "CLOSED" } else { "OPEN" }
}
