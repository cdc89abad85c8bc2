mod cell;
mod field;
mod item;
mod lists;
mod mutations;
mod project;

use ghsim_core::{
    identity::Level,
    projects::{Project, ProjectField},
    repos::Repo,
};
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
        Kind::ProjectValue,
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
    let home = || graph.tx.visible_project(node.within?).ok();
    match node.kind {
        Kind::Project => graph.project_named(node).map(|project| graph.project(project)),
        Kind::ProjectItem => Some(graph.project_item(home()?, home()?.item(node.id()?).ok()?)),
        Kind::DraftIssue => graph.draft(home()?, home()?.item(node.id()?).ok()?),
        Kind::ProjectValue => graph.cell_with_id(home()?, node.id()?),
        _ => graph.column_named(node).map(|(project, column)| graph.project_field(project, column)),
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

    fn project_named(self, node: &NodeId) -> Option<&'w Project> {
        self.tx.visible_project(node.id().filter(|_| node.kind == Kind::Project)?).ok()
    }

    fn column_named(self, node: &NodeId) -> Option<(&'w Project, &'w ProjectField)> {
        let project = self.tx.visible_project(node.within?).ok()?;
        let column = project.field(node.id()?).ok()?;
        (NodeId::of_project_field(project, column) == *node).then_some((project, column))
    }
}
