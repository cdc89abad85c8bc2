use serde::{Deserialize, Serialize};

use super::{CellValue, Draft, Item, Project};
use crate::{Effect, Event, Id, Time};

#[derive(Clone, Debug)]
pub struct ProjectChange {
    /// As it is now, or was when it was deleted.
    pub project: Box<Project>,
    pub action: ProjectAction,
}

#[derive(Clone, Debug)]
pub enum ProjectAction {
    Created,
    Edited {
        before: Box<Project>,
    },
    Closed,
    Reopened,
    Deleted,
    /// With the item as it is now, or was when it was deleted.
    Item {
        item: Box<Item>,
        action: ItemAction,
    },
    /// GitHub sends no webhook for this and those below.
    Field {
        name: String,
        action: &'static str,
    },
    Linked {
        name: String,
        linked: bool,
    },
    Marked,
    Shared,
}

#[derive(Clone, Debug)]
pub enum ItemAction {
    Created,
    Edited {
        field: Id,
        before: Option<CellValue>,
    },
    DraftEdited {
        before: Draft,
    },
    Converted,
    Reordered {
        was_after: Option<Id>,
    },
    Archived,
    /// With when it was archived.
    Restored(Time),
    Deleted,
}

/// What a project leaves in an issue's timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProjectHappening {
    Added,
    Removed,
    ConvertedFromDraft,
    StatusChanged { from: String, to: String, automated: bool },
}

impl ProjectHappening {
    /// As REST calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Added => "added_to_project_v2",
            Self::Removed => "removed_from_project_v2",
            Self::ConvertedFromDraft => "converted_from_draft",
            Self::StatusChanged { .. } => "project_v2_item_status_changed",
        }
    }
}

impl ProjectChange {
    /// The webhook's event and action, or names in that style.
    pub fn name(&self) -> (&'static str, &'static str) {
        let own = |action| ("projects_v2", action);
        match &self.action {
            ProjectAction::Created => own("created"),
            ProjectAction::Edited { .. } => own("edited"),
            ProjectAction::Closed => own("closed"),
            ProjectAction::Reopened => own("reopened"),
            ProjectAction::Deleted => own("deleted"),
            ProjectAction::Linked { linked, .. } => {
                own(if *linked { "linked" } else { "unlinked" })
            }
            ProjectAction::Marked if self.project.template => own("marked_as_template"),
            ProjectAction::Marked => own("unmarked_as_template"),
            ProjectAction::Shared => own("shared"),
            ProjectAction::Field { action, .. } => ("projects_v2_field", *action),
            ProjectAction::Item { action, .. } => {
                let action = match action {
                    ItemAction::Created => "created",
                    ItemAction::Edited { .. } | ItemAction::DraftEdited { .. } => "edited",
                    ItemAction::Converted => "converted",
                    ItemAction::Reordered { .. } => "reordered",
                    ItemAction::Archived => "archived",
                    ItemAction::Restored(_) => "restored",
                    ItemAction::Deleted => "deleted",
                };
                ("projects_v2_item", action)
            }
        }
    }

    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let (world, project, (name, action)) = (&event.world, &self.project, self.name());
        let effect = Effect::new(format!("{name}.{action}"))
            .with("owner", &*world.account(project.owner).login)
            .with("project", &*project.title);
        let (item, action) = match &self.action {
            ProjectAction::Item { item, action } => (item, action),
            ProjectAction::Field { name, .. } => return effect.with("field", &**name),
            ProjectAction::Linked { name, .. } => return effect.with("to", &**name),
            _ => return effect,
        };
        let mut effect = effect.with("title", item.title(world));
        if let Some(at) = item.issue() {
            effect.repo =
                world.repo(at.repo).map(|repo| repo.full_name.clone()).unwrap_or_default();
            effect = effect.with("number", at.number);
        }
        match action {
            ItemAction::Edited { field, .. } => {
                project.field(*field).into_iter().fold(effect, |effect, field| {
                    let value = item.value(field).map(|value| value.texts(field).join(", "));
                    effect.with("field", &*field.name).with("value", value)
                })
            }
            _ => effect,
        }
    }
}
