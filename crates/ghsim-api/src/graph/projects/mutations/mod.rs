pub(super) mod field;
pub(super) mod item;
pub(super) mod project;

use ghsim_core::{Error, Id, identity::Level};
use ghsim_graphql::Field;
use jiff::civil::Date;
use serde::de::DeserializeOwned;

use crate::{
    graph::{Graph, Result, Writer},
    node_id::Kind,
};

/// A mutation's input, once the token is known to have the scope for it.
fn input<T: DeserializeOwned>(writer: &Writer, field: &Field) -> Result<T> {
    writer.tx.require_project_scope(Level::Write, field.name())?;
    Ok(field.input()?)
}

/// A `Date`, which gh sends with a time.
fn date(text: &str) -> Result<Date> {
    let day = text.get(..10).and_then(|day| day.parse().ok());
    Ok(day.ok_or_else(|| Error::invalid(format!("{text} is not a valid date")))?)
}

impl Graph<'_> {
    /// The project and the item, by the id of an item or of a draft.
    fn find_item(self, id: &str, kind: Kind) -> Result<(Id, Id)> {
        self.find(id, |id| {
            let project = self.tx.visible_project(id.within.filter(|_| id.kind == kind)?).ok()?;
            Some((project.id, project.item(id.id()?).ok()?.id))
        })
    }

    /// As [`Self::find_item`], where the client names the project too.
    fn find_item_in(self, project: &str, id: &str) -> Result<(Id, Id)> {
        let (project, found) =
            (self.find_project(project)?.id, self.find_item(id, Kind::ProjectItem)?);
        if found.0 == project {
            Ok(found)
        } else {
            Err(Error::invalid("The item does not exist in the project").into())
        }
    }

    /// The project and the field.
    fn find_project_field(self, id: &str) -> Result<(Id, Id)> {
        self.find(id, |id| self.column_named(id).map(|(project, column)| (project.id, column.id)))
    }
}
