//! Issue fields and their values.

use ghsim_core::{
    Id, World,
    issues::{DataType, FieldEntry, FieldValue, IssueField, IssueFieldOption},
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::constant;
use crate::{
    graph::{Graph, Order, Result},
    node_id::Kind,
};

/// An entry of a list's `filterBy`.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FieldFilter {
    field_id: Option<String>,
    field_name: Option<String>,
    text_value: Option<String>,
    date_value: Option<String>,
    number_value: Option<f64>,
    single_select_option_id: Option<String>,
    single_select_option_value: Option<String>,
    multi_select_option_ids: Option<Vec<String>>,
    multi_select_option_values: Option<Vec<String>>,
}

impl FieldFilter {
    /// A field or an option that the owner lacks becomes one that no issue has.
    pub(super) fn wanted(self, world: &World, owner: Id) -> Vec<(Id, String)> {
        let is_named = |sent: &String, kind: Kind, id| *sent == kind.id_in(owner, id).to_string();
        let by_id = self.field_id.and_then(|sent| {
            world
                .issue_fields_of(owner)
                .iter()
                .find(|own| is_named(&sent, Kind::IssueField, own.id))
        });
        let Some(own) = by_id.or_else(|| world.issue_field_named(owner, self.field_name.as_ref()?))
        else {
            return vec![(0, String::new())];
        };
        let ids =
            self.multi_select_option_ids.into_iter().flatten().chain(self.single_select_option_id);
        let options = ids.map(|sent| {
            let found =
                own.options.iter().find(|one| is_named(&sent, Kind::IssueFieldOption, one.id));
            found.map_or(sent, |one| one.name.clone())
        });
        let number = self.number_value.map(|number| number.to_string());
        let texts = [self.text_value, self.date_value, number, self.single_select_option_value];
        let names = self.multi_select_option_values.into_iter().flatten();
        texts
            .into_iter()
            .flatten()
            .chain(names)
            .chain(options)
            .map(|value| (own.id, value))
            .collect()
    }
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn issue_fields(self, owner: Id, field: &Field) -> Result<Value<'w>> {
        let (mut all, order) =
            (Vec::from_iter(self.world().issue_fields_of(owner)), Order::of(field)?);
        if order.field == "NAME" {
            all.sort_by_cached_key(|own| own.name.to_lowercase());
        }
        Ok(field.connection(order.directed(all), |own| self.field_definition(own))?)
    }

    pub(super) fn field_definition(self, own: &'w IssueField) -> Value<'w> {
        Record::new(type_names(own)[0])
            .with("id", Kind::IssueField.id_in(own.org, own.id))
            .with("fullDatabaseId", own.id.to_string())
            .with("name", &own.name)
            .with("description", own.description.as_ref())
            .with("dataType", constant(Some(own.data_type)))
            .with("visibility", "ALL")
            .with("createdAt", self.time(own.created))
            .with("options", Value::list(own.options.iter().map(|one| option(own, one))))
            .into()
    }

    pub(super) fn field_value(self, (own, entry): (&'w IssueField, &'w FieldEntry)) -> Value<'w> {
        let record = Record::new(type_names(own)[1])
            .with("id", Kind::IssueFieldValue.id_in(own.org, entry.id))
            .with("field", self.field_definition(own))
            .with("value", entry.value.to_string());
        let options = own.options_in(&entry.value);
        match (&entry.value, &options[..]) {
            (FieldValue::Number(number), _) => record.with("value", *number),
            (FieldValue::Text(_), &[one]) => record
                .with("name", &one.name)
                .with("color", constant(Some(one.color)))
                .with("description", Value::Null)
                .with("optionId", Kind::IssueFieldOption.id_in(own.org, one.id)),
            _ => record.with("options", Value::list(options.iter().map(|one| option(own, one)))),
        }
        .into()
    }
}

/// The options of a value as an event shows them.
pub(super) fn timeline_options<'w>(own: &'w IssueField, value: Option<&FieldValue>) -> Value<'w> {
    let record = |one: &'w IssueFieldOption| {
        Record::new("IssueFieldTimelineOption")
            .with("name", &one.name)
            .with("color", <&str>::from(one.color))
    };
    let value = value.filter(|_| own.data_type == DataType::MultiSelect);
    value.map(|value| Value::list(own.options_in(value).into_iter().map(record))).into()
}

/// The colour of a single option.
pub(super) fn timeline_color<'w>(own: &IssueField, value: Option<&FieldValue>) -> Value<'w> {
    let value = value.filter(|_| own.data_type == DataType::SingleSelect);
    value.and_then(|value| Some(<&str>::from(own.options_in(value).first()?.color))).into()
}

pub(super) fn option<'w>(own: &IssueField, one: &'w IssueFieldOption) -> Record<'w> {
    Record::new("IssueFieldSingleSelectOption")
        .with("id", Kind::IssueFieldOption.id_in(own.org, one.id))
        .with("databaseId", one.id)
        .with("fullDatabaseId", one.id.to_string())
        .with("name", &one.name)
        .with("color", constant(Some(one.color)))
        .with("description", Value::Null)
        .with(
            "priority",
            own.options.iter().position(|other| other.id == one.id).map(|place| place + 1),
        )
}

/// Of the field, and of its values.
fn type_names(own: &IssueField) -> [&'static str; 2] {
    match own.data_type {
        DataType::Text => ["IssueFieldText", "IssueFieldTextValue"],
        DataType::Number => ["IssueFieldNumber", "IssueFieldNumberValue"],
        DataType::Date => ["IssueFieldDate", "IssueFieldDateValue"],
        DataType::SingleSelect => ["IssueFieldSingleSelect", "IssueFieldSingleSelectValue"],
        DataType::MultiSelect => ["IssueFieldMultiSelect", "IssueFieldMultiSelectValue"],
    }
}
