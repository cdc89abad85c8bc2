//! JSON Schema for editors.

use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, Schema};
use serde_json::{Value as Json, json};

/// The schema of a file that is read as a `T`, widened to the spellings that the reader accepts.
///
/// Give structs `#[serde(deny_unknown_fields)]`, so that editors flag what the reader refuses.
pub fn schema_for<T: JsonSchema>() -> Json {
    let generator = SchemaSettings::draft07().with_transform(widen).into_generator();
    generator.into_root_schema_for::<T>().to_value()
}

fn widen(schema: &mut Schema) {
    transform_subschemas(&mut widen, schema);
    let Some(schema) = schema.as_object_mut() else { return };
    if schema.get("additionalProperties") == Some(&Json::Bool(false)) {
        let composing = json!({"^x-": {}, "^(repeat|each)$": {}});
        schema.insert("patternProperties".into(), composing);
    }
    let mut types: Vec<Json> = match schema.get("type") {
        Some(Json::Array(types)) => types.clone(),
        Some(one) => vec![one.clone()],
        None => return,
    };
    let is = |name: &str| types.iter().any(|known| known == name);
    let more: &[&str] = if schema.contains_key("enum") || schema.contains_key("const") {
        &[]
    } else if is("string") {
        &["number", "boolean"]
    } else if is("integer") || is("number") || is("boolean") {
        // A placeholder is text until it is filled.
        schema.entry("pattern").or_insert(r"^\{\{.+\}\}$".into());
        &["string"]
    } else if is("object") {
        &["null"]
    } else if let (true, Some(item)) = (is("array"), schema.get("items").filter(|i| !i.is_array()))
    {
        let one_or_many = json!([{"type": ["array", "null"], "items": item}, item]);
        schema.retain(|key, _| key != "type" && key != "items");
        schema.insert("anyOf".into(), one_or_many);
        return;
    } else {
        &[]
    };
    let missing: Vec<Json> =
        more.iter().filter(|name| !is(name)).map(|&name| name.into()).collect();
    if !missing.is_empty() {
        types.extend(missing);
        schema.insert("type".into(), types.into());
    }
}
