//! Projects have scopes, permissions and roles of their own.

use serde::{Deserialize, Serialize};

use super::{Item, Project, ProjectAction};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    identity::{AccountKind, Grant, Level, OrgRole, Permission},
    issues::IssueRef,
};

/// How the refusal of a classic token starts.
pub const INSUFFICIENT_SCOPES: &str =
    "Your token has not been granted the required scopes to execute this query.";

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum ProjectRole {
    None,
    #[serde(alias = "reader")]
    Read,
    #[serde(alias = "writer")]
    Write,
    Admin,
}

impl Tx {
    /// A classic token needs a scope to so much as ask. `repo` will not do.
    pub fn require_project_scope(&self, level: Level, field: &str) -> Result<()> {
        let Grant::Classic { scopes } = &*self.actor.grant else { return Ok(()) };
        let needed = if level == Level::Read { "read:project" } else { "project" };
        if self.has_scope(&[needed, "project"]) {
            return Ok(());
        }
        let held: Vec<_> = scopes.iter().map(|scope| format!("'{scope}'")).collect();
        let why = format!(
            "{INSUFFICIENT_SCOPES} The '{field}' field requires one of the following scopes: ['{needed}'], \
             but your token has only been granted the: [{}] scopes. \
             Please modify your token's scopes at: https://github.com/settings/tokens.",
            held.join(", ")
        );
        Err(Error::new(ErrorKind::Denied, why))
    }

    fn can_see_project(&self, project: &Project) -> bool {
        project.public
            || (self.token_reaches_projects(project.owner, Level::Read)
                && self.project_role(project) >= ProjectRole::Read)
    }

    pub fn visible_project(&self, id: Id) -> Result<&Project> {
        self.world
            .project(id)
            .ok()
            .filter(|own| self.can_see_project(own))
            .ok_or_else(Error::not_found)
    }

    pub fn visible_projects(&self) -> impl Iterator<Item = &Project> {
        self.world.projects.by_id.values().filter(|project| self.can_see_project(project))
    }

    /// The issue's items in the projects that the actor may see.
    pub fn project_items_of(&self, issue: IssueRef) -> impl Iterator<Item = (&Project, &Item)> {
        self.visible_projects().filter_map(move |project| Some((project, project.item_of(issue)?)))
    }

    /// An organization's members may write. An App that is installed there goes by its permissions.
    pub fn project_role(&self, project: &Project) -> ProjectRole {
        if self.actor.is_unchecked()
            || (self.actor.app().is_some() && self.is_inside(project.owner))
        {
            return ProjectRole::Admin;
        }
        let Some(me) = self.actor.account else { return ProjectRole::None };
        let by_default = match self.world.account(project.owner).members.get(&me) {
            _ if me == project.owner => ProjectRole::Admin,
            Some(OrgRole::Admin) => ProjectRole::Admin,
            Some(OrgRole::Member) => ProjectRole::Write,
            None if project.public => ProjectRole::Read,
            None => ProjectRole::None,
        };
        let teams = self.world.teams_of(project.owner).filter(|team| team.members.contains(&me));
        let given = teams.map(|team| team.id).chain([me]).filter_map(|id| project.roles.get(&id));
        given.copied().fold(by_default, Ord::max)
    }

    /// The check with which every rule that writes to a project starts.
    pub fn require_on_project(&self, id: Id, role: ProjectRole) -> Result<&Project> {
        let project = self.visible_project(id)?;
        if !self.token_reaches_projects(project.owner, Level::Write) {
            Err(self.token_refusal())
        } else if self.project_role(project) < role {
            Err(Error::new(ErrorKind::Concealed, "Not Found"))
        } else {
            Ok(project)
        }
    }

    /// Gives a user or a team a role, or with [`ProjectRole::None`] takes it away.
    pub fn share_project(&mut self, id: Id, holder: Id, role: ProjectRole) -> Result<()> {
        let project = self.require_on_project(id, ProjectRole::Admin)?;
        let team = self.world.identities.teams.get(&holder);
        if team.is_some_and(|team| team.org != project.owner) {
            return Err(Error::invalid("The team must belong to the project's organization"));
        } else if project.roles.get(&holder).unwrap_or(&ProjectRole::None) == &role {
            return Ok(());
        }
        let roles = &mut self.project_mut(id)?.roles;
        roles.insert(holder, role);
        roles.retain(|_, role| *role != ProjectRole::None);
        self.emit_project(id, ProjectAction::Shared)
    }

    /// Fine-grained tokens and Apps reach only an organization's, and `GITHUB_TOKEN` reaches none.
    pub(super) fn token_reaches_projects(&self, owner: Id, level: Level) -> bool {
        let is_org = self.world.account(owner).kind == AccountKind::Organization;
        match *self.actor.grant {
            Grant::Classic { .. } => self.require_project_scope(level, "").is_ok(),
            Grant::Unchecked => true,
            _ => is_org && self.token_holds(Permission::OrganizationProjects, level, &[]),
        }
    }
}
