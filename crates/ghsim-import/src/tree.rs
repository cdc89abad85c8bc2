//! Small tools for reading GitHub's JSON and building the world's.

use serde_json::Value;

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The login of a user who may have been deleted.
pub(crate) fn login(user: &Value) -> &str {
    user["login"].as_str().unwrap_or("ghost")
}

/// Leaves out the keys that say nothing: null, false and whatever is empty.
pub(crate) fn lean(mut map: Value) -> Value {
    if let Some(entries) = map.as_object_mut() {
        entries.retain(|_, value| match value {
            Value::Null | Value::Bool(false) => false,
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(map) => !map.is_empty(),
            _ => true,
        });
    }
    map
}

/// Adds the keys of `more` that say something.
pub(crate) fn extended(mut map: Value, more: Value) -> Value {
    if let (Some(entries), Value::Object(more)) = (map.as_object_mut(), lean(more)) {
        entries.extend(more);
    }
    map
}

/// Shows `visit` each text, with the key that it stands under, directly or in a list.
pub(crate) fn each_text(value: &mut Value, key: &str, visit: &mut impl FnMut(&str, &mut Value)) {
    match value {
        Value::String(_) => visit(key, value),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, key, visit)),
        Value::Object(map) => map.iter_mut().for_each(|(key, value)| each_text(value, key, visit)),
        _ => {}
    }
}
