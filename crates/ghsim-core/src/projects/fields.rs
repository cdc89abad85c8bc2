//! A project's columns.

use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{CellValue, Project, ProjectAction, ProjectRole};
use crate::{Error, Id, Result, Time, Tx, issues::TypeColor};

const STATUS: &str = "Status";
const MAX_FIELDS: usize = 50;
const MAX_OPTIONS: usize = 50;

const DEFAULT_FIELDS: [(&str, FieldKind); 10] = [
    ("Title", FieldKind::Title),
    ("Assignees", FieldKind::Assignees),
    (STATUS, FieldKind::SingleSelect),
    ("Labels", FieldKind::Labels),
    ("Linked pull requests", FieldKind::LinkedPullRequests),
    ("Milestone", FieldKind::Milestone),
    ("Repository", FieldKind::Repository),
    ("Reviewers", FieldKind::Reviewers),
    ("Parent issue", FieldKind::ParentIssue),
    ("Sub-issues progress", FieldKind::SubIssuesProgress),
];

/// These ids are the same in every new project on GitHub, and scripts have come to rely on them.
const DEFAULT_STATUSES: [(&str, &str, TypeColor, &str); 3] = [
    ("f75ad846", "Todo", TypeColor::Green, "This item hasn't been started"),
    ("47fc9ee4", "In Progress", TypeColor::Yellow, "This is actively being worked on"),
    ("98236657", "Done", TypeColor::Purple, "This has been completed"),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectField {
    pub id: Id,
    pub name: String,
    pub kind: FieldKind,
    /// Iterations too.
    pub options: Vec<FieldOption>,
    /// When iterations start, and how long a new one is.
    pub cadence: Option<Span>,
    pub created: Time,
    pub updated: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FieldKind {
    Text,
    Number,
    Date,
    SingleSelect,
    MultiSelect,
    Iteration,
    /// This and those below show what the item's issue has.
    Title,
    Assignees,
    Labels,
    LinkedPullRequests,
    Milestone,
    Repository,
    Reviewers,
    ParentIssue,
    SubIssuesProgress,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldOption {
    /// Empty in a definition, for one that is new.
    pub id: String,
    pub name: String,
    pub color: TypeColor,
    pub description: String,
    /// An iteration's days.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub start: Date,
    pub days: u16,
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct FieldDefinition {
    pub name: Option<String>,
    /// In place of all that it has. Items lose an option whose id is not among these.
    pub options: Option<Vec<FieldOption>>,
    pub cadence: Option<Span>,
}

impl FieldKind {
    /// Whether items hold values of their own for it.
    pub fn is_custom(self) -> bool {
        self.has_options() || matches!(self, Self::Text | Self::Number | Self::Date)
    }

    pub fn has_options(self) -> bool {
        matches!(self, Self::SingleSelect | Self::MultiSelect | Self::Iteration)
    }
}

impl FieldOption {
    pub fn named(name: impl Into<String>) -> Self {
        let (id, description) = Default::default();
        Self { id, name: name.into(), color: TypeColor::Gray, description, span: None }
    }
}

impl Span {
    /// The day after its last.
    pub fn end(self) -> Date {
        self.start.saturating_add(i32::from(self.days).days())
    }
}

impl ProjectField {
    pub fn option(&self, id: &str) -> Option<&FieldOption> {
        self.options.iter().find(|option| option.id == id)
    }

    pub fn option_named(&self, name: &str) -> Option<&FieldOption> {
        self.options.iter().find(|option| option.name.to_lowercase() == name.to_lowercase())
    }

    pub fn is_status(&self) -> bool {
        self.name == STATUS
    }
}

impl Project {
    pub fn field(&self, id: Id) -> Result<&ProjectField> {
        self.fields.iter().find(|field| field.id == id).ok_or_else(Error::not_found)
    }

    pub fn field_named(&self, name: &str) -> Option<&ProjectField> {
        self.fields.iter().find(|field| field.name.to_lowercase() == name.trim().to_lowercase())
    }
}

impl Tx {
    pub fn create_project_field(
        &mut self,
        project: Id,
        kind: FieldKind,
        definition: FieldDefinition,
    ) -> Result<Id> {
        if self.require_on_project(project, ProjectRole::Write)?.fields.len() >= MAX_FIELDS {
            return Err(Error::invalid(format!(
                "A project cannot have more than {MAX_FIELDS} fields"
            )));
        }
        let id = self.push_field(project, "", kind)?;
        self.define_field(project, id, definition, "created")?;
        Ok(id)
    }

    pub fn edit_project_field(&mut self, project: Id, id: Id, edit: FieldDefinition) -> Result<()> {
        let field = self.require_on_project(project, ProjectRole::Write)?.field(id)?;
        let is_renamed = edit.name.as_ref().is_some_and(|name| *name != field.name);
        if !field.kind.is_custom() || (field.is_status() && is_renamed) {
            return Err(Error::invalid("Only custom fields can be updated."));
        }
        self.define_field(project, id, edit, "edited")
    }

    pub fn delete_project_field(&mut self, project: Id, id: Id) -> Result<()> {
        let field = self.require_on_project(project, ProjectRole::Write)?.field(id)?;
        if !field.kind.is_custom() || field.is_status() {
            return Err(Error::invalid("Only custom fields can be deleted."));
        }
        let (name, stored) = (field.name.clone(), self.project_mut(project)?);
        stored.fields.retain(|field| field.id != id);
        stored.keep_cells(id, |_| false);
        self.emit_project(project, ProjectAction::Field { name, action: "deleted" })
    }

    pub(super) fn create_default_fields(&mut self, project: Id) -> Result<()> {
        for (name, kind) in DEFAULT_FIELDS {
            self.push_field(project, name, kind)?;
        }
        for field in self.project_mut(project)?.fields.iter_mut().filter(|field| field.is_status())
        {
            field.options.extend(DEFAULT_STATUSES.map(|(id, name, color, description)| {
                FieldOption {
                    id: id.into(),
                    color,
                    description: description.into(),
                    ..FieldOption::named(name)
                }
            }));
        }
        Ok(())
    }

    fn push_field(&mut self, project: Id, name: &str, kind: FieldKind) -> Result<Id> {
        let (id, name, now) = (self.world.new_id(), name.into(), self.now);
        let (options, cadence) = Default::default();
        let field = ProjectField { id, name, kind, options, cadence, created: now, updated: now };
        self.project_mut(project)?.fields.push(field);
        Ok(id)
    }

    fn define_field(
        &mut self,
        project: Id,
        id: Id,
        definition: FieldDefinition,
        action: &'static str,
    ) -> Result<()> {
        let mut field = self.world.project(project)?.field(id)?.clone();
        field.name = definition.name.map_or(field.name, |name| name.trim().into());
        (field.cadence, field.updated) = (definition.cadence.or(field.cadence), self.now);
        if let Some(mut options) = definition.options.filter(|_| field.kind.has_options()) {
            for option in options.iter_mut().filter(|own| field.option(&own.id).is_none()) {
                // Scattered, as GitHub's are, so that nobody counts on their order.
                option.id =
                    format!("{:08x}", (self.world.new_id() as u32).wrapping_mul(0x9e37_79b1));
            }
            field.options = options;
        }
        let stored = self.project_mut(project)?;
        let is_select = matches!(field.kind, FieldKind::SingleSelect | FieldKind::MultiSelect);
        if field.name.is_empty() {
            return Err(Error::invalid("Name can't be blank"));
        } else if stored.field_named(&field.name).is_some_and(|other| other.id != id) {
            return Err(Error::invalid("Name has already been taken"));
        } else if is_select && !(1..=MAX_OPTIONS).contains(&field.options.len()) {
            return Err(Error::invalid(format!(
                "A select field has from 1 to {MAX_OPTIONS} options"
            )));
        } else if field.options.iter().any(|option| option.name.trim().is_empty()) {
            return Err(Error::invalid("Option name can't be blank"));
        }
        stored.keep_cells(id, |value| match value {
            CellValue::Options(ids) => {
                ids.retain(|id| field.option(id).is_some());
                !ids.is_empty()
            }
            _ => true,
        });
        let name = field.name.clone();
        if let Some(own) = stored.fields.iter_mut().find(|own| own.id == id) {
            *own = field;
        }
        self.emit_project(project, ProjectAction::Field { name, action })
    }
}
