mod cell;
mod field;
mod item;
mod lists;
mod mutations;
mod project;

use ghsim_core::{Id, identity::Level, projects::Project, repos::Repo};
use ghsim_graphql::{Field, Value};

pub(super) use self::lists::Holder;
use super::{Area, Graph, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area {
    repository,
    kinds: &[
        Kind::DraftIssue,
        Kind::Project,
        Kind::ProjectField,
        Kind::ProjectItem,
        Kind::ProjectIterationField,
        Kind::ProjectMultiSelectField,
        Kind::ProjectSingleSelectField,
    ],
    node,
    mutations: &[
        ("createProjectV2", mutations::project::create),
        ("copyProjectV2", mutations::project::copy),
        ("updateProjectV2", mutations::project::update),
        ("deleteProjectV2", mutations::project::delete),
        ("markProjectV2AsTemplate", mutations::project::mark),
        ("unmarkProjectV2AsTemplate", mutations::project::mark),
        ("linkProjectV2ToRepository", mutations::project::link),
        ("unlinkProjectV2FromRepository", mutations::project::link),
        ("linkProjectV2ToTeam", mutations::project::link),
        ("unlinkProjectV2FromTeam", mutations::project::link),
        ("updateProjectV2Collaborators", mutations::project::share),
        ("createProjectV2Field", mutations::field::create),
        ("updateProjectV2Field", mutations::field::update),
        ("deleteProjectV2Field", mutations::field::delete),
        ("addProjectV2ItemById", mutations::item::add),
        ("addProjectV2DraftIssue", mutations::item::add_draft),
        ("updateProjectV2DraftIssue", mutations::item::update_draft),
        ("convertProjectV2DraftIssueItemToIssue", mutations::item::convert),
        ("updateProjectV2ItemFieldValue", mutations::item::set_value),
        ("clearProjectV2ItemFieldValue", mutations::item::set_value),
        ("updateProjectV2ItemPosition", mutations::item::reorder),
        ("archiveProjectV2Item", mutations::item::archive),
        ("unarchiveProjectV2Item", mutations::item::archive),
        ("deleteProjectV2Item", mutations::item::delete),
    ],
    ..Area::EMPTY
};

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    match field.name() {
        "projectV2" | "projectsV2" | "recentProjects" => {
            graph.projects_of(Holder::Link(repo.id), field).map(Some)
        }
        _ => Ok(None),
    }
}

fn node<'w>(graph: Graph<'w>, node: &NodeId) -> Option<Value<'w>> {
    if node.kind == Kind::Project {
        return graph.project_named(node).map(|project| graph.project(project));
    }
    let (project, id) = (graph.visible_project(node.within?)?, node.id()?);
    match node.kind {
        Kind::ProjectItem => Some(graph.project_item(project, project.item(id).ok()?)),
        Kind::DraftIssue => graph.draft(project, project.item(id).ok()?),
        _ => {
            let column = project
                .field(id)
                .ok()
                .filter(|own| NodeId::of_project_field(project, own) == *node)?;
            Some(graph.project_field(project, column))
        }
    }
}

impl<'w> Graph<'w> {
    /// A classic token without the scope is told so, where any other finds nothing.
    pub(super) fn require_scope_for(self, id: &str) -> Result<()> {
        let is_of_projects = id.starts_with("PVT") || id.starts_with("DI_");
        if is_of_projects { Ok(self.tx.require_project_scope(Level::Read, "id")?) } else { Ok(()) }
    }

    pub(super) fn find_project(self, id: &str) -> Result<&'w Project> {
        self.require_scope_for(id)?;
        self.find(id, |id| self.project_named(id))
    }

    pub(super) fn visible_project(self, id: Id) -> Option<&'w Project> {
        self.world().project(id).ok().filter(|project| self.tx.can_see_project(project))
    }

    fn project_named(self, node: &NodeId) -> Option<&'w Project> {
        self.visible_project(node.id().filter(|_| node.kind == Kind::Project)?)
    }
}
