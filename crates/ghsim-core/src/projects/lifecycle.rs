//! Making, copying, editing, linking and deleting projects.

use super::{Content, Draft, Project, ProjectAction, ProjectChange, ProjectRole};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    identity::{AccountKind, Level},
    issues::checked_title,
};

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct ProjectEdit {
    pub title: Option<String>,
    pub description: Option<String>,
    pub readme: Option<String>,
    pub public: Option<bool>,
    pub closed: Option<bool>,
}

impl Tx {
    pub fn create_project(&mut self, owner: Id, title: &str) -> Result<Id> {
        let id = self.add_project(owner, title)?;
        self.create_default_fields(id)?;
        self.emit_project(id, ProjectAction::Created)?;
        Ok(id)
    }

    /// Fields come along, and drafts if asked for. Issues, links and collaborators do not.
    pub fn copy_project(&mut self, source: Id, owner: Id, title: &str, drafts: bool) -> Result<Id> {
        let source = self.visible_project(source)?.clone();
        let id = self.add_project(owner, title)?;
        let mut fields = source.fields.clone();
        for field in &mut fields {
            (field.id, field.created, field.updated) = (self.world.new_id(), self.now, self.now);
        }
        let copy = self.project_mut(id)?;
        copy.fields.clone_from(&fields);
        (copy.description, copy.readme) = (source.description.clone(), source.readme.clone());
        self.emit_project(id, ProjectAction::Created)?;

        for item in source.items().filter(|item| drafts && item.archived.is_none()) {
            let Content::Draft(Draft { title, body, .. }) = &item.content else { continue };
            self.in_consequence(self.me()?, |tx| {
                let new = tx.add_draft(id, title, body, Vec::new())?;
                for (old, field) in source.fields.iter().zip(&fields) {
                    if let Some(cell) = item.cells.get(&old.id) {
                        tx.set_cell(id, new, field.id, Some(cell.value.clone()))?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(id)
    }

    pub fn edit_project(&mut self, id: Id, edit: ProjectEdit) -> Result<()> {
        let role = if edit.public.is_some() { ProjectRole::Admin } else { ProjectRole::Write };
        let before = Box::new(self.require_on_project(id, role)?.clone());
        let (title, now) = (edit.title.as_deref().map(checked_title).transpose()?, self.now);
        let after = (
            title.unwrap_or_else(|| before.title.clone()),
            edit.description.or_else(|| before.description.clone()),
            edit.readme.or_else(|| before.readme.clone()),
            edit.public.unwrap_or(before.public),
        );
        let was_closed = before.closed.is_some();
        if (&after.0, &after.1, &after.2, after.3)
            != (&before.title, &before.description, &before.readme, before.public)
        {
            let project = self.project_mut(id)?;
            (project.title, project.description, project.readme, project.public) = after;
            self.emit_project(id, ProjectAction::Edited { before })?;
        }
        let Some(closes) = edit.closed.filter(|closes| *closes != was_closed) else {
            return Ok(());
        };
        self.project_mut(id)?.closed = closes.then_some(now);
        self.emit_project(id, if closes { ProjectAction::Closed } else { ProjectAction::Reopened })
    }

    pub fn mark_template(&mut self, id: Id, is_template: bool) -> Result<()> {
        let project = self.require_on_project(id, ProjectRole::Admin)?;
        if self.world.account(project.owner).kind != AccountKind::Organization {
            let why = "Only projects owned by an Organization can be marked as a template.";
            return Err(Error::invalid(why));
        } else if project.template == is_template {
            return Ok(());
        }
        self.project_mut(id)?.template = is_template;
        self.emit_project(id, ProjectAction::Marked)
    }

    /// Lists the project in a repository or a team of its owner's, or takes it off that list.
    pub fn link_project(&mut self, id: Id, target: Id, linked: bool) -> Result<()> {
        let project = self.require_on_project(id, ProjectRole::Write)?;
        let (owner, name) = match self.world.identities.teams.get(&target) {
            Some(team) => (team.org, team.slug.clone()),
            None => self.visible_repo(target).map(|repo| (repo.owner, repo.full_name.clone()))?,
        };
        if owner != project.owner {
            let why =
                "Only projects owned by the same owner as the repository or team can be linked.";
            return Err(Error::invalid(why));
        } else if project.links.contains(&target) == linked {
            return Ok(());
        }
        let links = &mut self.project_mut(id)?.links;
        links.retain(|other| *other != target);
        links.extend(linked.then_some(target));
        self.emit_project(id, ProjectAction::Linked { name, linked })
    }

    pub fn delete_project(&mut self, id: Id) -> Result<()> {
        let project = Box::new(self.require_on_project(id, ProjectRole::Admin)?.clone());
        self.world.projects.by_id.remove(&id);
        self.emit(project.owner, ProjectChange { project, action: ProjectAction::Deleted })
    }

    pub fn may_create_projects(&self, owner: Id) -> bool {
        (self.actor.account == Some(owner) || self.is_inside(owner))
            && self.token_reaches_projects(owner, Level::Write)
    }

    /// Without fields, and without an event.
    fn add_project(&mut self, owner: Id, title: &str) -> Result<Id> {
        let (me, now) = (self.me()?, self.now);
        if !self.may_create_projects(owner) {
            let login = &self.world.account(me).login;
            let why = format!("{login} does not have permission to create projects on this owner.");
            return Err(Error::new(ErrorKind::Denied, why));
        }
        let (title, id) = (checked_title(title)?, self.world.new_id());
        let last = self.world.projects.last_numbers.entry(owner).or_insert(0);
        *last = last.saturating_add(1);
        let project = Project {
            id,
            owner,
            number: *last,
            title,
            creator: me,
            created: now,
            updated: now,
            roles: [(me, ProjectRole::Admin)].into(),
            ..Project::default()
        };
        self.world.projects.by_id.insert(id, project);
        Ok(id)
    }
}
