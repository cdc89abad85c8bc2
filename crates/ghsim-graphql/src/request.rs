//! The body of `POST /graphql`.

use serde_json::{Map, Value as Json, json};

use crate::document::Document;
use crate::{Problem, Rejected};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub query: String,
    pub variables: Map<String, Json>,
    pub operation_name: Option<String>,
}

impl Request {
    pub fn from_json(body: &[u8]) -> Result<Self, Rejected> {
        let mut body = match body.trim_ascii() {
            [] => Map::new(),
            body => serde_json::from_slice(body).map_err(|error| not_json("the body", &error))?,
        };
        let Some(Json::String(query)) = body.remove("query") else {
            return Err(
                Problem::new("A query attribute must be specified and must be a string.").into()
            );
        };
        let variables = match body.remove("variables") {
            None | Some(Json::Null) => Ok(None),
            Some(Json::String(text)) if text.trim().is_empty() => Ok(None),
            Some(Json::String(text)) => serde_json::from_str(&text),
            Some(Json::Array(items)) if items.is_empty() => Ok(None),
            Some(variables) => serde_json::from_value(variables),
        };
        let variables =
            variables.map_err(|error| not_json("`variables`", &error))?.unwrap_or_default();
        let operation_name =
            body.get("operationName").and_then(Json::as_str).filter(|name| !name.is_empty());
        Ok(Self { query, variables, operation_name: operation_name.map(str::to_owned) })
    }

    /// Whether every operation in the document is a query, under whatever schema.
    pub fn only_reads(&self) -> Result<bool, Rejected> {
        let document = Document::parse(&self.query)?;
        Ok(document.operations().all(|operation| operation.operation_type.is_query()))
    }

    /// A body that no other parser can read differently, as it could one with a repeated key.
    pub fn to_json(&self) -> String {
        let Self { query, variables, operation_name } = self;
        json!({"query": query, "variables": variables, "operationName": operation_name}).to_string()
    }
}

fn not_json(what: &str, error: &serde_json::Error) -> Rejected {
    let message = "Problems parsing JSON";
    let body = json!({ "message": message, "documentation_url": "https://docs.github.com/graphql", "status": "400" });
    let problem = Problem {
        hint: Some(format!("{what} must be a JSON object: {error}")),
        ..Problem::new(message)
    };
    Rejected { status: 400, body: body.to_string().into_bytes(), problems: vec![problem] }
}
