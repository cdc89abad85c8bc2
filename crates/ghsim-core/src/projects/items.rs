//! A project's rows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cell, ItemAction, Project, ProjectAction, ProjectHappening, ProjectRole};
use crate::{
    Error, Id, Result, Time, Tx, World,
    issues::{Happening, IssueRef, NewIssue, check_body_length, checked_title},
};

const MAX_ITEMS: usize = 50_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub id: Id,
    pub content: Content,
    pub creator: Id,
    pub created: Time,
    pub updated: Time,
    pub archived: Option<Time>,
    /// By field.
    pub cells: BTreeMap<Id, Cell>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// Or a pull request. Its id is kept for the event that tells of its deletion.
    Issue {
        at: IssueRef,
        id: Id,
        is_pull: bool,
    },
    Draft(Draft),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub title: String,
    pub body: String,
    pub assignees: Vec<Id>,
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct DraftEdit {
    pub title: Option<String>,
    pub body: Option<String>,
    pub assignees: Option<Vec<Id>>,
}

impl Item {
    pub fn issue(&self) -> Option<IssueRef> {
        match self.content {
            Content::Issue { at, .. } => Some(at),
            Content::Draft(_) => None,
        }
    }

    pub fn draft(&self) -> Option<&Draft> {
        match &self.content {
            Content::Draft(draft) => Some(draft),
            Content::Issue { .. } => None,
        }
    }

    pub fn title<'w>(&'w self, world: &'w World) -> &'w str {
        match &self.content {
            Content::Draft(draft) => &draft.title,
            Content::Issue { at, .. } => world.issue_at(*at).map_or("", |(_, issue)| &issue.title),
        }
    }

    pub fn assignees<'w>(&'w self, world: &'w World) -> &'w [Id] {
        match &self.content {
            Content::Draft(draft) => &draft.assignees,
            Content::Issue { at, .. } => {
                world.issue_at(*at).map_or(&[], |(_, issue)| &issue.assignees)
            }
        }
    }
}

impl Content {
    pub(super) fn of_issue(world: &World, at: IssueRef) -> Result<Self> {
        let (repo, issue) = world.issue_at(at).ok_or_else(Error::not_found)?;
        let id = repo.pull(at.number).map_or(issue.post.id, |pull| pull.id);
        Ok(Self::Issue { at, id, is_pull: issue.is_pull })
    }
}

impl Draft {
    fn checked(self) -> Result<Self> {
        check_body_length(&self.body)?;
        Ok(Self { title: checked_title(&self.title)?, ..self })
    }
}

impl Project {
    /// The item that comes before this one.
    pub fn item_before(&self, id: Id) -> Option<Id> {
        self.order.get(self.order.index_of(&id)?.checked_sub(1)?).copied()
    }

    pub(super) fn set_content(&mut self, id: Id, content: Content) {
        let Some(item) = self.items.get_mut(&id) else { return };
        if let Some(old) = item.issue() {
            self.by_issue.entry(old.repo).or_default().remove(&old.number);
        }
        item.content = content;
        if let Some(new) = item.issue() {
            self.by_issue.entry(new.repo).or_default().insert(new.number, id);
        }
    }
}

impl Tx {
    /// For an issue that the project has, it returns the item that is there.
    pub fn add_to_project(&mut self, project: Id, issue: IssueRef) -> Result<Id> {
        if let Some(item) = self.require_on_project(project, ProjectRole::Write)?.item_of(issue) {
            return Ok(item.id);
        }
        self.readable_issue(issue).ok_or_else(Error::not_found)?;
        let id = self.push_item(project, Content::of_issue(&self.world, issue)?)?;
        self.record_on_item(project, id, ProjectHappening::Added)?;
        Ok(id)
    }

    pub fn add_draft(
        &mut self,
        project: Id,
        title: &str,
        body: &str,
        assignees: Vec<Id>,
    ) -> Result<Id> {
        self.require_on_project(project, ProjectRole::Write)?;
        let draft = Draft { title: title.into(), body: body.into(), assignees };
        self.push_item(project, Content::Draft(draft.checked()?))
    }

    pub fn edit_draft(&mut self, project: Id, id: Id, edit: DraftEdit) -> Result<()> {
        let before = self.require_draft(project, id)?;
        let draft = Draft {
            title: edit.title.unwrap_or_else(|| before.title.clone()),
            body: edit.body.unwrap_or_else(|| before.body.clone()),
            assignees: edit.assignees.unwrap_or_else(|| before.assignees.clone()),
        };
        let draft = draft.checked()?;
        if draft == before {
            return Ok(());
        }
        self.item_mut(project, id)?.content = Content::Draft(draft);
        self.emit_item(project, id, ItemAction::DraftEdited { before })
    }

    /// Opens an issue, which takes the draft's place.
    pub fn convert_draft(&mut self, project: Id, id: Id, repo: Id) -> Result<()> {
        let Draft { title, body, mut assignees } = self.require_draft(project, id)?;
        let stored = self.visible_repo(repo)?;
        assignees.retain(|user| self.world.is_assignable(stored, *user));
        let number =
            self.open_issue(repo, NewIssue { title, body, assignees, ..NewIssue::default() })?;
        self.item_mut(project, id)?;
        let content = Content::of_issue(&self.world, IssueRef { repo, number })?;
        self.project_mut(project)?.set_content(id, content);
        self.record_on_item(project, id, ProjectHappening::ConvertedFromDraft)?;
        self.emit_item(project, id, ItemAction::Converted)
    }

    pub fn archive_item(&mut self, project: Id, id: Id, archives: bool) -> Result<()> {
        let before = self.require_on_project(project, ProjectRole::Write)?.item(id)?.archived;
        if before.is_some() == archives {
            return Ok(());
        }
        self.item_mut(project, id)?.archived = archives.then_some(self.now);
        self.emit_item(project, id, before.map_or(ItemAction::Archived, ItemAction::Restored))
    }

    /// Puts it after another, or with `None` first.
    pub fn move_item(&mut self, project: Id, id: Id, after: Option<Id>) -> Result<()> {
        let stored = self.require_on_project(project, ProjectRole::Write)?;
        let was_after = stored.item_before(stored.item(id)?.id);
        after.map(|other| stored.item(other)).transpose()?;
        if after == was_after || after == Some(id) {
            return Ok(());
        }
        let order = &mut self.project_mut(project)?.order;
        order.retain(|other| *other != id);
        let place = after.and_then(|other| order.index_of(&other)).map_or(0, |place| place + 1);
        order.insert(place, id);
        self.emit_item(project, id, ItemAction::Reordered { was_after })
    }

    pub fn delete_item(&mut self, project: Id, id: Id) -> Result<()> {
        let item =
            Box::new(self.require_on_project(project, ProjectRole::Write)?.item(id)?.clone());
        self.record_on_item(project, id, ProjectHappening::Removed)?;
        let stored = self.project_mut(project)?;
        stored.items.remove(&id);
        stored.order.retain(|other| *other != id);
        if let Some(issue) = item.issue() {
            stored.by_issue.entry(issue.repo).or_default().remove(&issue.number);
        }
        self.emit_project(project, ProjectAction::Item { item, action: ItemAction::Deleted })
    }

    /// The item, to be changed: it and its project count as updated.
    pub(super) fn item_mut(&mut self, project: Id, id: Id) -> Result<&mut Item> {
        let now = self.now;
        let item = self.project_mut(project)?.items.get_mut(&id).ok_or_else(Error::not_found)?;
        item.updated = item.updated.max(now);
        Ok(item)
    }

    pub(super) fn emit_item(&mut self, project: Id, id: Id, action: ItemAction) -> Result<()> {
        let item = Box::new(self.world.project(project)?.item(id)?.clone());
        self.emit_project(project, ProjectAction::Item { item, action })
    }

    /// In the timeline of the item's issue, if it has one.
    pub(super) fn record_on_item(
        &mut self,
        project: Id,
        id: Id,
        what: ProjectHappening,
    ) -> Result<()> {
        match self.world.project(project)?.item(id)?.issue() {
            Some(at) if self.world.issue_at(at).is_some() => {
                self.record(at.repo, at.number, Happening::Project { project, what })
            }
            _ => Ok(()),
        }
    }

    fn require_draft(&self, project: Id, id: Id) -> Result<Draft> {
        let item = self.require_on_project(project, ProjectRole::Write)?.item(id)?;
        item.draft().cloned().ok_or_else(|| Error::invalid("The item is not a draft issue"))
    }

    fn push_item(&mut self, project: Id, content: Content) -> Result<Id> {
        let stamp = self.stamp()?;
        let (id, stored) = (stamp.id, self.project_mut(project)?);
        if stored.items.len() >= MAX_ITEMS {
            return Err(Error::invalid(format!(
                "Projects cannot have more than {MAX_ITEMS} items."
            )));
        }
        let item = Item {
            id,
            content: content.clone(),
            creator: stamp.by,
            created: stamp.at,
            updated: stamp.at,
            archived: None,
            cells: BTreeMap::new(),
        };
        stored.items.insert(id, item);
        stored.order.push_back(id);
        stored.set_content(id, content);
        self.emit_item(project, id, ItemAction::Created)?;
        Ok(id)
    }
}
