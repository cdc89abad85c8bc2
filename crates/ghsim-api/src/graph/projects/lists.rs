//! The projects of an owner, a repository, a team or an issue.

use ghsim_core::{
    Id,
    identity::Level,
    issues::IssueRef,
    projects::{Project, ProjectRole, filter_projects},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use crate::graph::{Failure, Graph, Order, Result, issues::from_constant};

#[derive(Clone, Copy)]
pub(in crate::graph) enum Holder {
    Owner(Id),
    /// A repository or a team.
    Link(Id),
    Issue(IssueRef),
}

impl<'w> Graph<'w> {
    /// `projectV2`, `projectsV2` and `recentProjects`.
    pub(in crate::graph) fn projects_of(self, holder: Holder, field: &Field) -> Result<Value<'w>> {
        self.tx.require_project_scope(Level::Read, "id")?;
        let mut all = self.tx.visible_projects().filter(|project| match holder {
            Holder::Owner(owner) => project.owner == owner,
            Holder::Link(link) => project.links.contains(&link),
            Holder::Issue(issue) => project.item_of(issue).is_some(),
        });
        if field.name() != "projectV2" {
            return self.projects(all.collect(), field);
        }
        let number: i64 = field.arg("number")?;
        let missing = || {
            Failure::not_found(format!(
                "Could not resolve to a ProjectV2 with the number {number}."
            ))
        };
        Ok(self.project(all.find(|own| i64::from(own.number) == number).ok_or_else(missing)?))
    }

    /// `projectItems`.
    pub(in crate::graph) fn project_items_of(
        self,
        issue: IssueRef,
        field: &Field,
    ) -> Result<Value<'w>> {
        self.tx.require_project_scope(Level::Read, "id")?;
        let with_archived = field.arg::<Option<bool>>("includeArchived")? != Some(false);
        let items = self.tx.project_items_of(issue);
        let items = items.filter(|(_, item)| with_archived || item.archived.is_none());
        Ok(field.connection(items, |(project, item)| self.project_item(project, item))?)
    }

    fn projects(self, mut all: Vec<&'w Project>, field: &Field) -> Result<Value<'w>> {
        #[derive(Deserialize)]
        struct Filters {
            state: Option<String>,
        }
        let state = field.arg::<Option<Filters>>("filterBy")?.and_then(|filters| filters.state);
        let least = from_constant(field.arg("minPermissionLevel")?).unwrap_or(ProjectRole::Read);
        all.retain(|own| {
            state.as_ref().is_none_or(|state| (state == "CLOSED") == own.closed.is_some())
                && self.tx.project_role(own).max(ProjectRole::Read) >= least
        });
        filter_projects(&mut all, &field.arg::<Option<String>>("query")?.unwrap_or_default())?;
        let order = Order::of(field)?;
        match order.field.as_str() {
            "TITLE" => all.sort_by_cached_key(|own| own.title.to_lowercase()),
            "UPDATED_AT" => all.sort_by_key(|own| own.updated),
            "CREATED_AT" => all.sort_by_key(|own| own.created),
            "NUMBER" => all.sort_by_key(|own| own.number),
            _ => all.sort_by_key(|own| std::cmp::Reverse(own.updated)),
        }
        Ok(field.connection(order.directed(all), |own| self.project(own))?)
    }
}
