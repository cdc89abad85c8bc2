use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{
    records::{Records, entries, items, resolve, text, to_lines},
    versions::{LATER_VERSIONS, upgrade},
};

/// One line an operation, with the columns that `ghsim-spec` reads in its `build.rs`.
pub(super) fn routes(document: &Value) -> Result<String> {
    let mut lines = Vec::new();
    for (path, method, operation) in operations(document) {
        let mut spanning = Vec::new();
        for parameter in parameters(document, operation, "path")? {
            if parameter["x-multi-segment"] == true {
                spanning.push(text(parameter, "/name")?);
            }
        }
        let date = |key: &str| operation["x-github"][key].as_str().unwrap_or_default();
        let columns = [
            text(operation, "/operationId")?,
            &method.to_uppercase(),
            path,
            text(operation, "/externalDocs/url")?,
            &spanning.join(","),
            if operation["deprecated"] == true { "deprecated" } else { "" },
            date("deprecationDate"),
            date("removalDate"),
        ];
        lines.push(format!("{}\n", columns.join("\t").trim_end()));
    }
    lines.sort();
    Ok(lines.concat())
}

pub(super) fn schemas(document: &Value) -> Result<String> {
    let mut previous = schemas_of(document)?;
    let mut all = previous.clone();
    let mut document = document.clone();
    for version in LATER_VERSIONS {
        upgrade(&mut document, version)?;
        let current = schemas_of(&document)?;
        for name in previous.keys().chain(current.keys()) {
            if previous.get(name) != current.get(name) {
                all.insert(format!("{name}@{version}"), json!(current.get(name)));
            }
        }
        previous = current;
    }
    Ok(to_lines(&all))
}

fn schemas_of(document: &Value) -> Result<BTreeMap<String, Value>> {
    let mut records = Records::new(document);
    for (_, _, operation) in operations(document) {
        let id = text(operation, "/operationId")?;

        let mut query = Map::new();
        for parameter in parameters(document, operation, "query")? {
            let mut schema = resolve(document, &parameter["schema"])?.clone();
            if parameter["deprecated"] == true {
                schema["deprecated"] = json!(true);
            }
            query.insert(text(parameter, "/name")?.into(), schema);
        }
        if !query.is_empty() {
            records.add(format!("{id}:query"), &json!({ "properties": query }))?;
        }

        let body = resolve(document, &operation["requestBody"])?;
        if let Some(schema) = body["content"]["application/json"].get("schema") {
            let mut schema = resolve(document, schema)?.clone();
            if body["required"] != true {
                schema["nullable"] = json!(true);
            }
            records.add(format!("{id}:body"), &schema)?;
        }

        // Errors share one shape, and any operation may give any of them.
        for (status, response) in entries(&operation["responses"]) {
            if status.starts_with('2') {
                records
                    .add(format!("{id}:{status}"), &json_answer(resolve(document, response)?))?;
            }
        }
    }
    Ok(records.schemas)
}

/// What fits any of the response's JSON media types. One that has none is not constrained.
fn json_answer(response: &Value) -> Value {
    let schemas: Vec<_> = entries(&response["content"])
        .filter(|(media, _)| {
            ["application/json", "application/vnd.github.object"].contains(&media.as_str())
        })
        .filter_map(|(_, content)| content.get("schema"))
        .collect();
    match schemas[..] {
        [] => json!({}),
        [only] => only.clone(),
        _ => json!({ "anyOf": schemas }),
    }
}

fn operations(document: &Value) -> impl Iterator<Item = (&String, &String, &Value)> {
    entries(&document["paths"]).flat_map(|(path, methods)| {
        entries(methods).map(move |(method, operation)| (path, method, operation))
    })
}

fn parameters<'a>(
    document: &'a Value,
    operation: &'a Value,
    place: &str,
) -> Result<Vec<&'a Value>> {
    let all = items(&operation["parameters"]).map(|parameter| resolve(document, parameter));
    let mut all = all.collect::<Result<Vec<_>>>()?;
    all.retain(|parameter| parameter["in"] == place);
    Ok(all)
}
