//! Coerces variables and arguments to their types.

use apollo_compiler::ast::{self, InputValueDefinition, OperationDefinition, Type};
use apollo_compiler::schema::{ExtendedType, InputObjectType};
use jiff::Timestamp;
use jiff::tz::Offset;
use serde_json::{Map, Value as Json, json};

use crate::deprecation::Notice;
use crate::document::Document;
use crate::problem::did_you_mean;
use crate::{Deprecation, PathSegment, Problem, Schema};

pub(crate) type Variables = Map<String, Json>;

/// Gives each declared variable its value. One that is sent but not declared is dropped, as on GitHub.
pub(crate) fn coerce_variables(
    schema: &Schema,
    document: &Document,
    operation: &OperationDefinition,
    sent: &Variables,
    deprecations: &mut Vec<Deprecation>,
) -> Result<Variables, Vec<Problem>> {
    let (mut variables, mut problems) = (Map::new(), Vec::new());
    for variable in &operation.variables {
        let default = || literal(variable.default_value.as_ref()?, &Map::new());
        let value = sent.get(variable.name.as_str()).cloned().or_else(default);
        if value.is_none() && !variable.ty.is_non_null() {
            continue;
        }
        let value = value.unwrap_or_default();
        let mut coercion = Coercion::new(schema);
        variables.insert(variable.name.to_string(), coercion.coerce(&value, &variable.ty));
        let location = || document.locate(variable.location());
        deprecations
            .extend(coercion.notices.drain(..).map(|(name, notice)| notice.used(name, location())));
        if !coercion.faults.is_empty() {
            let mut problem = coercion.into_problem(&variable.name, &variable.ty, value);
            problem.at(location());
            problems.push(problem);
        }
    }
    if problems.is_empty() { Ok(variables) } else { Err(problems) }
}

/// A literal as JSON, or nothing where it is a variable without a value.
pub(crate) fn literal(value: &ast::Value, variables: &Variables) -> Option<Json> {
    Some(match value {
        ast::Value::Null => Json::Null,
        ast::Value::Variable(name) => variables.get(name.as_str())?.clone(),
        ast::Value::Enum(name) => name.as_str().into(),
        ast::Value::String(text) => text.as_str().into(),
        ast::Value::Boolean(value) => (*value).into(),
        ast::Value::Int(number) => number.as_str().parse().unwrap_or_default(),
        ast::Value::Float(number) => number.as_str().parse().unwrap_or_default(),
        ast::Value::List(items) => {
            items.iter().map(|item| literal(item, variables).unwrap_or_default()).collect()
        }
        ast::Value::Object(fields) => fields
            .iter()
            .filter_map(|(name, value)| Some((name.as_str(), literal(value, variables)?)))
            .collect(),
    })
}

pub(crate) fn default_value(schema: &Schema, definition: &InputValueDefinition) -> Option<Json> {
    let value = literal(definition.default_value.as_ref()?, &Map::new())?;
    Some(Coercion::new(schema).coerce(&value, &definition.ty))
}

/// The value as resolvers read it, if the scalar type takes it. Times become UTC, and ids text.
pub(crate) fn coerce_scalar(type_name: &str, value: &Json) -> Option<Json> {
    let fits = match type_name {
        "Int" => value.as_i64().is_some_and(|number| i32::try_from(number).is_ok()),
        "Float" => value.is_number(),
        "Boolean" => value.is_boolean(),
        "ID" | "BigInt" if value.is_i64() => return Some(value.to_string().into()),
        "DateTime" | "PreciseDateTime" | "GitTimestamp" => {
            return Some(timestamp(value.as_str()?)?.to_string().into());
        }
        "GitObjectID" => value
            .as_str()
            .is_some_and(|id| id.len() == 40 && id.bytes().all(|c| c.is_ascii_hexdigit())),
        "CustomPropertyValue" | "_Any" => true,
        _ => value.is_string(),
    };
    fits.then(|| value.clone())
}

fn timestamp(text: &str) -> Option<Timestamp> {
    let without_offset = || Offset::UTC.to_timestamp(text.parse().ok()?).ok();
    text.parse().ok().or_else(without_offset).filter(|_| text.contains(['T', 't']))
}

pub(crate) struct Coercion<'s> {
    schema: &'s Schema,
    path: Vec<PathSegment>,
    pub(crate) faults: Vec<(Vec<PathSegment>, String)>,
    hint: Option<String>,
    notices: Vec<(String, Notice)>,
}

impl<'s> Coercion<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        Self { schema, path: Vec::new(), faults: Vec::new(), hint: None, notices: Vec::new() }
    }

    pub(crate) fn coerce(&mut self, value: &Json, ty: &Type) -> Json {
        if value.is_null() {
            return if ty.is_non_null() {
                self.fault("Expected value to not be null".to_owned())
            } else {
                Json::Null
            };
        }
        if ty.is_list() {
            let items = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
                .iter()
                .enumerate();
            return items
                .map(|(index, item)| {
                    self.coerce_at(PathSegment::Index(index), item, ty.item_type())
                })
                .collect();
        }
        let name = ty.inner_named_type();
        match self.schema.get(name) {
            Some(ExtendedType::InputObject(input)) => match value.as_object() {
                Some(fields) => self.input_object(fields, input),
                None => self.fault(format!("Expected {value} to be a key-value object.")),
            },
            Some(ExtendedType::Enum(choices)) => {
                let word = value.as_str().unwrap_or_default();
                let Some(choice) = choices.values.get(word) else {
                    let names: Vec<_> = choices.values.keys().map(|name| name.as_str()).collect();
                    self.suggest(word, &names);
                    return self
                        .fault(format!("Expected {value} to be one of: {}", names.join(", ")));
                };
                self.notices.extend(
                    Notice::of(&choice.directives).map(|notice| (format!("{name}.{word}"), notice)),
                );
                value.clone()
            }
            _ => coerce_scalar(name, value)
                .unwrap_or_else(|| self.fault(format!("Could not coerce value {value} to {name}"))),
        }
    }

    fn coerce_at(&mut self, step: PathSegment, value: &Json, ty: &Type) -> Json {
        self.path.push(step);
        let value = self.coerce(value, ty);
        self.path.pop();
        value
    }

    fn input_object(&mut self, fields: &Map<String, Json>, input: &InputObjectType) -> Json {
        for unknown in fields.keys().filter(|name| !input.fields.contains_key(name.as_str())) {
            self.suggest(unknown, &self.schema.fields(&input.name));
            self.path.push(PathSegment::Key(unknown.clone()));
            self.fault(format!("Field is not defined on {}", input.name));
            self.path.pop();
        }
        let mut coerced = Map::new();
        for (name, definition) in &input.fields {
            let sent = fields.get(name.as_str());
            if sent.is_some_and(|value| !value.is_null()) {
                let notice = Notice::of_input(definition);
                self.notices
                    .extend(notice.map(|notice| (format!("{}.{name}", input.name), notice)));
            }
            let value = match sent.or(definition.is_required().then_some(&Json::Null)) {
                Some(value) => {
                    Some(self.coerce_at(PathSegment::Key(name.to_string()), value, &definition.ty))
                }
                None => default_value(self.schema, definition),
            };
            coerced.extend(value.map(|value| (name.to_string(), value)));
        }
        coerced.into()
    }

    fn fault(&mut self, explanation: String) -> Json {
        self.faults.push((self.path.clone(), explanation));
        Json::Null
    }

    fn suggest(&mut self, word: &str, candidates: &[&str]) {
        self.hint = self.hint.take().or_else(|| did_you_mean(word, candidates.iter().copied()));
    }

    fn into_problem(self, name: &str, ty: &Type, value: Json) -> Problem {
        let nested =
            self.faults.iter().filter(|(path, _)| !path.is_empty()).map(|(path, explanation)| {
                format!(
                    "{} ({explanation})",
                    path.iter().map(ToString::to_string).collect::<Vec<_>>().join(".")
                )
            });
        let nested = nested.collect::<Vec<_>>().join(", ");
        let mut problem =
            Problem::new(format!("Variable ${name} of type {ty} was provided invalid value"));
        problem.hint = self.hint;
        if nested.is_empty() {
            problem.hint = problem
                .hint
                .or_else(|| self.faults.first().map(|(_, explanation)| explanation.clone()));
        } else {
            problem.message += &format!(" for {nested}");
        }
        let faults = self
            .faults
            .iter()
            .map(|(path, explanation)| json!({ "path": path, "explanation": explanation }));
        problem.extensions.insert("value".to_owned(), value);
        problem.extensions.insert("problems".to_owned(), faults.collect());
        problem
    }
}
