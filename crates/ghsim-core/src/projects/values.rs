//! What an item has in a field.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{
    DraftEdit, FieldKind, FieldOption, Item, ItemAction, Project, ProjectField, ProjectHappening,
    ProjectRole,
};
use crate::{Error, Id, Result, Time, Tx};

const MAX_TEXT: usize = 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub id: Id,
    pub value: CellValue,
    pub creator: Id,
    pub created: Time,
    pub updated: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CellValue {
    Text(String),
    Number(f64),
    Date(Date),
    /// The ids of options, or of one iteration.
    Options(Vec<String>),
}

impl CellValue {
    pub fn options<'f>(&self, field: &'f ProjectField) -> Vec<&'f FieldOption> {
        let Self::Options(ids) = self else { return Vec::new() };
        ids.iter().filter_map(|id| field.option(id)).collect()
    }

    /// As people read it. Only several options make several.
    pub fn texts(&self, field: &ProjectField) -> Vec<String> {
        match self {
            Self::Text(text) => vec![text.clone()],
            Self::Number(number) => vec![number.to_string()],
            Self::Date(date) => vec![date.to_string()],
            Self::Options(_) => self.options(field).iter().map(|own| own.name.clone()).collect(),
        }
    }

    fn check(&self, field: &ProjectField) -> Result<()> {
        let kind = <&str>::from(field.kind);
        let why = match (self, field.kind) {
            (Self::Text(text), FieldKind::Text) if text.len() > MAX_TEXT => {
                format!("Column value must be at most {MAX_TEXT} bytes")
            }
            (Self::Number(number), FieldKind::Number) if !number.is_finite() => {
                "Column value must be a valid number".into()
            }
            (Self::Text(_), FieldKind::Text)
            | (Self::Number(_), FieldKind::Number)
            | (Self::Date(_), FieldKind::Date) => return Ok(()),
            (Self::Options(ids), _) if field.kind.has_options() => {
                let is_too_many = ids.len() > 1 && field.kind != FieldKind::MultiSelect;
                if !is_too_many && ids.iter().all(|id| field.option(id).is_some()) {
                    return Ok(());
                }
                let noun = if field.kind == FieldKind::Iteration {
                    "iteration"
                } else {
                    "single select option"
                };
                format!("The {noun} Id does not belong to the field")
            }
            _ => format!("Did not receive a value to update a field of type {kind}"),
        };
        Err(Error::invalid(why))
    }
}

impl Item {
    pub fn value(&self, field: &ProjectField) -> Option<&CellValue> {
        self.cells.get(&field.id).map(|cell| &cell.value)
    }
}

impl Project {
    /// Empties the field in every item whose value `keep` refuses.
    pub(super) fn keep_cells(&mut self, field: Id, keep: impl Fn(&mut CellValue) -> bool) {
        let filled = self.items.values().filter(|item| item.cells.contains_key(&field));
        for id in filled.map(|item| item.id).collect::<Vec<_>>() {
            if let Some(item) = self.items.get_mut(&id) {
                item.cells.retain(|own, cell| *own != field || keep(&mut cell.value));
            }
        }
    }
}

impl Tx {
    /// Sets the item's value, or with `None` clears it.
    pub fn set_cell(
        &mut self,
        project: Id,
        item: Id,
        field: Id,
        to: Option<CellValue>,
    ) -> Result<()> {
        let stored = self.require_on_project(project, ProjectRole::Write)?;
        let (row, column) = (stored.item(item)?, stored.field(field)?);
        match (column.kind, to) {
            _ if row.archived.is_some() => {
                Err(Error::invalid("The item is archived and cannot be updated"))
            }
            (FieldKind::Title, Some(CellValue::Text(title))) if row.draft().is_some() => self
                .edit_draft(
                    project,
                    item,
                    DraftEdit { title: Some(title), ..DraftEdit::default() },
                ),
            (kind, _) if !kind.is_custom() => Err(Error::invalid(format!(
                "The field of type {} is currently not supported.",
                <&str>::from(kind)
            ))),
            (_, to) => self.store_cell(project, item, field, to, false),
        }
    }

    pub(super) fn store_cell(
        &mut self,
        project: Id,
        item: Id,
        field: Id,
        to: Option<CellValue>,
        automated: bool,
    ) -> Result<()> {
        let stored = self.world.project(project)?;
        let column = stored.field(field)?.clone();
        to.as_ref().map_or(Ok(()), |value| value.check(&column))?;
        let before = stored.item(item)?.value(&column).cloned();
        let to = to.filter(|value| !value.texts(&column).concat().is_empty());
        if before == to {
            return Ok(());
        }
        let stamp = self.stamp()?;
        let cells = &mut self.item_mut(project, item)?.cells;
        let first = cells.remove(&field).map(|cell| (cell.id, cell.creator, cell.created));
        let (id, creator, created) = first.unwrap_or((stamp.id, stamp.by, stamp.at));
        let cell = |value| (field, Cell { id, value, creator, created, updated: stamp.at });
        cells.extend(to.clone().map(cell));
        if column.is_status() {
            let [from, to] = [&before, &to].map(|value| {
                value.as_ref().map(|own| own.texts(&column).concat()).unwrap_or_default()
            });
            self.record_on_item(
                project,
                item,
                ProjectHappening::StatusChanged { from, to, automated },
            )?;
        }
        self.emit_item(project, item, ItemAction::Edited { field, before })
    }
}
