use std::{collections::HashSet, sync::LazyLock};

use serde_json::{Value, json};

use crate::{
    ApiVersion, UnknownKey,
    catalog::{REST, Schemas},
    keys::{Keys, likely},
    schema::Schema,
    validate::violations,
    wording,
};

include!(concat!(env!("OUT_DIR"), "/routes.rs"));

#[derive(Debug, PartialEq, Eq)]
pub struct Operation {
    /// Such as `issues/create`.
    pub id: &'static str,
    /// In capitals.
    pub method: &'static str,
    /// Such as `/repos/{owner}/{repo}/issues`.
    pub path: &'static str,
    pub docs_url: &'static str,
    /// The operation that has the same URLs, and that [`route`](crate::route) gives in its place.
    pub routed_as: Option<&'static str>,
    deprecation: Option<Deprecation>,
}

/// Dates are `YYYY-MM-DD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deprecation {
    pub since: Option<&'static str>,
    pub removal: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryParameter {
    pub name: &'static str,
    pub deprecated: bool,
    /// Empty where the description lists none.
    pub values: Vec<&'static str>,
}

pub fn operation(id: &str) -> Option<&'static Operation> {
    OPERATIONS.binary_search_by_key(&id, |operation| operation.id).ok().map(|at| &OPERATIONS[at])
}

/// Sorted by id.
pub fn operations() -> &'static [Operation] {
    OPERATIONS
}

/// Later versions only drop keys from requests, and GitHub ignores a key that it does not know.
fn requests() -> Schemas {
    REST.at(ApiVersion::default())
}

impl Operation {
    pub fn deprecation(&self) -> Option<Deprecation> {
        self.deprecation
    }

    pub fn query_parameters(&self) -> Vec<QueryParameter> {
        let query = requests().get(&self.record("query"));
        let parameters = query.into_iter().flat_map(|query| &query.properties);
        parameters
            .map(|(name, schema)| {
                let members = &schema.items.as_deref().unwrap_or(schema).members;
                let values = members.iter().filter_map(Value::as_str).collect();
                QueryParameter { name, deprecated: schema.deprecated, values }
            })
            .collect()
    }

    /// The query parameter that was probably meant by one that the operation lacks.
    pub fn likely_parameter(&self, name: &str) -> Option<&'static str> {
        likely(name, self.query_parameters().into_iter().map(|parameter| parameter.name))
    }

    pub fn takes_json_body(&self) -> bool {
        self.body().is_some()
    }

    /// Whether the body may be a bare array, where most operations want an object.
    pub fn takes_array_body(&self) -> bool {
        let mut parts = self.body().into_iter().flat_map(|body| requests().flatten(body));
        parts.any(|part| part.has_type("array"))
    }

    /// Gives the `message` of GitHub's 422 for a body that breaks the schema. No body is `Null`.
    pub fn check_body(&self, body: &Value) -> Result<(), String> {
        let Some(schema) = self.body() else { return Ok(()) };
        wording::refusal(&violations(requests(), self.id, schema, body))
    }

    /// The keys of a request's body that GitHub ignores, at any depth.
    pub fn unknown_keys(&self, body: &Value) -> Vec<UnknownKey> {
        Keys::of(requests(), &self.record("body"), body).unknown
    }

    /// The paths of the deprecated keys in a request's body.
    pub fn deprecated_keys(&self, body: &Value) -> Vec<String> {
        Keys::of(requests(), &self.record("body"), body).deprecated
    }

    /// The paths of the keys in a request's body that an older version took and this one ignores.
    pub fn removed_keys(&self, version: ApiVersion, body: &Value) -> Vec<String> {
        if version == ApiVersion::default() {
            return Vec::new();
        }
        let never_known: HashSet<_> =
            self.unknown_keys(body).into_iter().map(|key| key.path).collect();
        let unknown = Keys::of(REST.at(version), &self.record("body"), body).unknown;
        unknown.into_iter().map(|key| key.path).filter(|path| !never_known.contains(path)).collect()
    }

    /// Holds an answer against the contract. No body is `Null`.
    ///
    /// A success must have a status that the operation lists. The description lists few of the
    /// redirects and errors that GitHub gives, so any may come, and errors share one shape.
    pub fn check_response(
        &self,
        version: ApiVersion,
        status: u16,
        body: &Value,
    ) -> Result<(), Vec<String>> {
        static ERROR: LazyLock<Schema> = LazyLock::new(|| {
            let properties = json!({
                "message": "string",
                "documentation_url": "string",
                "status": "string",
                "errors": { "type": "array|string", "items": "object|string" },
            });
            Schema::read(
                &json!({ "type": "object", "properties": properties, "required": ["message"] }),
            )
        });
        let schemas = REST.at(version);
        let record = self.record(&status.to_string());
        let schema = match (schemas.get(&record), status) {
            (Some(schema), _) => schema,
            (None, 300..400) => return Ok(()),
            (None, 400..) => &*ERROR,
            (None, _) => {
                return Err(vec![format!("{} never answers {status} in {version}", self.id)]);
            }
        };
        wording::report(&violations(schemas, &record, schema, body))
    }

    fn body(&self) -> Option<&'static Schema> {
        requests().get(&self.record("body"))
    }

    fn record(&self, part: &str) -> String {
        format!("{}:{part}", self.id)
    }
}
