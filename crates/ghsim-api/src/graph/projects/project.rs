use ghsim_core::projects::{Item, Project, ProjectRole};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Failure, Graph, Node, Order, Result},
    node_id::Kind,
};

struct ProjectNode<'w> {
    graph: Graph<'w>,
    project: &'w Project,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn project(self, project: &'w Project) -> Value<'w> {
        ProjectNode { graph: self, project }.value()
    }

    pub(super) fn project_items(self, project: &'w Project, field: &Field) -> Result<Value<'w>> {
        let states: Option<Vec<String>> = field.arg("archivedStates")?;
        let filter = field.arg::<Option<String>>("query")?.unwrap_or_default();
        let mut items = self.tx.filter_items(project, &filter)?;
        items.retain(|item: &&Item| {
            let state = if item.archived.is_some() { "ARCHIVED" } else { "NOT_ARCHIVED" };
            states
                .as_ref()
                .map_or(item.archived.is_none(), |all| all.iter().any(|own| own == state))
        });
        let items = Order::of(field)?.directed(items);
        Ok(field.connection(items, |item| self.project_item(project, item))?)
    }
}

impl<'w> Node<'w> for ProjectNode<'w> {
    fn type_name(&self) -> &'static str {
        "ProjectV2"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, project } = *self;
        let (world, links) = (graph.world(), project.links.iter());
        Ok(match field.name() {
            "id" => Kind::Project.id_in(project.owner, project.id).into(),
            "databaseId" => project.id.into(),
            "fullDatabaseId" => project.id.to_string().into(),
            "number" => project.number.into(),
            "title" => project.title.as_str().into(),
            "shortDescription" => project.description.as_ref().into(),
            "readme" => project.readme.as_ref().into(),
            "public" => project.public.into(),
            "template" => project.template.into(),
            "closed" => project.closed.is_some().into(),
            "closedAt" => graph.time(project.closed),
            "createdAt" => graph.time(project.created),
            "updatedAt" => graph.time(project.updated),
            "creator" => graph.account(project.creator),
            "owner" => graph.account(project.owner),
            "resourcePath" => project.web_path(world).into(),
            "url" => format!("{}{}", graph.site.web, project.web_path(world)).into(),
            "items" => graph.project_items(project, field)?,
            "field" => {
                let name: String = field.arg("name")?;
                let missing = || {
                    Failure::not_found(format!(
                        "Could not resolve to a Unions::ProjectV2FieldConfiguration with the name {name}"
                    ))
                };
                graph.project_field(project, project.field_named(&name).ok_or_else(missing)?)
            }
            "fields" => {
                let (order, mut all) = (Order::of(field)?, Vec::from_iter(&project.fields));
                if order.field == "NAME" {
                    all.sort_by_cached_key(|own| own.name.to_lowercase());
                }
                field.connection(order.directed(all), |own| graph.project_field(project, own))?
            }
            "repositories" => {
                let mut all: Vec<_> =
                    links.filter_map(|id| graph.tx.visible_repo(*id).ok()).collect();
                let order = Order::of(field)?;
                match order.field.as_str() {
                    "NAME" => all.sort_by_key(|repo| &repo.name),
                    "UPDATED_AT" => all.sort_by_key(|repo| repo.updated),
                    "STARGAZERS" => all.sort_by_key(|repo| world.stars(repo).len()),
                    "PUSHED_AT" => all.sort_by_key(|repo| repo.pushed),
                    _ => all.sort_by_key(|repo| (repo.created, repo.id)),
                }
                field.connection(order.directed(all), |repo| graph.repository(repo))?
            }
            "teams" => {
                let mut all: Vec<_> =
                    links.filter_map(|id| world.identities.teams.get(id)).collect();
                all.retain(|team| graph.tx.can_see_members(team.org));
                all.sort_by_key(|team| &team.slug);
                field.connection(Order::of(field)?.directed(all), |team| graph.team(team.id))?
            }
            "statusUpdates" => field.empty_connection()?,
            "viewerCanUpdate" | "viewerCanClose" | "viewerCanReopen" => {
                graph.tx.require_on_project(project.id, ProjectRole::Write).is_ok().into()
            }
            _ => field.unsupported()?,
        })
    }
}
