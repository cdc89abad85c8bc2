//! Projects: a user's or an organization's tables of issues, pull requests and drafts.

mod access;
mod automation;
mod changes;
mod fields;
mod filter;
mod items;
mod lifecycle;
mod values;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use access::{INSUFFICIENT_SCOPES, ProjectRole};
pub(crate) use automation::follow;
pub use changes::{ItemAction, ProjectAction, ProjectChange, ProjectHappening};
pub use fields::{FieldDefinition, FieldKind, FieldOption, ProjectField, Span};
pub use filter::filter_projects;
pub use items::{Content, Draft, DraftEdit, Item};
pub use lifecycle::ProjectEdit;
pub use values::{Cell, CellValue};

use crate::{
    Error, Id, Number, Result, Table, Time, Tx, World, identity::AccountKind, issues::IssueRef,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Projects {
    pub by_id: Table<Id, Project>,
    /// By owner. The number of a deleted project is not used again.
    last_numbers: imbl::OrdMap<Id, Number>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub id: Id,
    pub owner: Id,
    pub number: Number,
    pub title: String,
    pub description: Option<String>,
    pub readme: Option<String>,
    pub public: bool,
    pub template: bool,
    pub closed: Option<Time>,
    pub creator: Id,
    pub created: Time,
    pub updated: Time,
    pub fields: Vec<ProjectField>,
    /// The repositories and teams that list it.
    pub links: Vec<Id>,
    /// By user or team.
    pub roles: BTreeMap<Id, ProjectRole>,
    items: Table<Id, Item>,
    order: imbl::Vector<Id>,
    /// The item of each issue, by repository and number.
    by_issue: imbl::OrdMap<Id, imbl::OrdMap<Number, Id>>,
}

impl Project {
    pub fn web_path(&self, world: &World) -> String {
        let owner = world.account(self.owner);
        let section = if owner.kind == AccountKind::Organization { "orgs" } else { "users" };
        format!("/{section}/{}/projects/{}", owner.login, self.number)
    }

    /// In their order, archived ones too.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.order.iter().filter_map(|id| self.items.get(id))
    }

    pub fn item(&self, id: Id) -> Result<&Item> {
        self.items.get(&id).ok_or_else(Error::not_found)
    }

    pub fn item_of(&self, issue: IssueRef) -> Option<&Item> {
        self.items.get(self.by_issue.get(&issue.repo)?.get(&issue.number)?)
    }
}

impl World {
    pub fn project(&self, id: Id) -> Result<&Project> {
        self.projects.by_id.get(&id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// The project, to be changed: it counts as updated.
    fn project_mut(&mut self, id: Id) -> Result<&mut Project> {
        let project = self.world.projects.by_id.get_mut(&id).ok_or_else(Error::not_found)?;
        project.updated = project.updated.max(self.now);
        Ok(project)
    }

    /// A project belongs to no repository, so its events bear its owner's id.
    fn emit_project(&mut self, id: Id, action: ProjectAction) -> Result<()> {
        let project = Box::new(self.world.project(id)?.clone());
        self.emit(project.owner, ProjectChange { project, action })
    }
}
