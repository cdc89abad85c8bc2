use ghsim_core::issues::{DataType, FieldEntry, FieldValue, IssueField, IssueFieldOption};

use crate::{
    json::{Json, Scalar},
    node_id::Kind,
};

pub(crate) fn issue_field(out: &mut Json, field: &IssueField) {
    out.put("id", field.id);
    out.put("node_id", Kind::IssueField.id_in(field.org, field.id));
    out.put("name", &field.name);
    out.put("description", &field.description);
    out.put("data_type", <&str>::from(field.data_type));
    out.put("visibility", "all");
    if !field.options.is_empty() {
        out.list("options", field.options.iter().zip(1u32..), |out, (own, priority)| {
            option(out, own);
            out.put("priority", priority);
        });
    }
    out.put("created_at", field.created);
    out.put("updated_at", field.created);
}

pub(crate) fn issue_field_value(out: &mut Json, (field, entry): (&IssueField, &FieldEntry)) {
    let options = field.options_in(&entry.value);
    out.put("issue_field_id", field.id);
    out.put("issue_field_name", &field.name);
    out.put("node_id", Kind::IssueFieldValue.id_in(field.org, entry.id));
    out.put("data_type", <&str>::from(field.data_type));
    if field.data_type == DataType::MultiSelect {
        out.put("value", entry.value.to_string());
        return out.list("multi_select_options", options, option);
    }
    out.put("value", &entry.value);
    options.into_iter().for_each(|own| out.object("single_select_option", |out| option(out, own)));
}

/// As a webhook has it.
pub(crate) fn issue_field_entry(out: &mut Json, field: &IssueField, entry: &FieldEntry) {
    let options = field.options_in(&entry.value);
    out.put("id", entry.id);
    match (field.data_type, &options[..]) {
        (DataType::SingleSelect, [own]) => {
            out.put("value_id", own.id);
            out.object("option", |out| option(out, own));
        }
        (DataType::MultiSelect, _) => {
            out.values("value_ids", options.iter().map(|own| own.id));
            out.list("options", options, option);
        }
        _ => out.put("value", &entry.value),
    }
}

fn option(out: &mut Json, option: &IssueFieldOption) {
    out.put("id", option.id);
    out.put("name", &option.name);
    out.put("color", <&str>::from(option.color));
}

impl Scalar for FieldValue {
    fn write(&self, out: &mut Json<'_>) {
        match *self {
            Self::Number(number) if number == number as i64 as f64 => (number as i64).write(out),
            _ => serde_json::json!(self).write(out),
        }
    }
}
