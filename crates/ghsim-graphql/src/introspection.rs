//! `__schema` and `__type`, which apollo-compiler answers.

use apollo_compiler::ast::{self, Definition, OperationDefinition, Selection};
use apollo_compiler::introspection::{check_max_depth, partial_execute};
use apollo_compiler::response::{JsonMap, JsonValue};
use apollo_compiler::validation::Valid;

use crate::definitions::Introspectable;
use crate::plan::PlannedField;
use crate::{FieldError, Prepared};

/// Runs one introspection field as an operation of its own, so that it can stand among ordinary fields.
pub(crate) fn introspect(
    prepared: &Prepared,
    field: &PlannedField,
) -> Result<JsonValue, FieldError> {
    let selection_set = field.occurrences().cloned().map(Selection::Field).collect();
    let operation = OperationDefinition { selection_set, ..(*prepared.operation).clone() };
    let mut document = ast::Document::new();
    document.definitions.push(Definition::OperationDefinition(operation.into()));
    document
        .definitions
        .extend(prepared.document.fragments().cloned().map(Definition::FragmentDefinition));

    let definitions = &prepared.schema.definitions;
    let alone = only_type_read(prepared, field).map(|name| definitions.with_only([name]));
    let Introspectable { schema, implementers } =
        alone.as_ref().unwrap_or_else(|| definitions.whole());
    let document =
        document.to_executable(schema).map_err(|failure| FieldError::internal(failure.errors))?;
    let document = Valid::assume_valid(document);
    let refused = |error: apollo_compiler::request::RequestError| {
        FieldError::new("", error.message().to_string())
    };
    let operation = document.operations.get(None).map_err(refused)?;
    check_max_depth(&document, operation).map_err(refused)?;
    let variables: JsonMap =
        serde_json::from_value(prepared.variables.clone().into()).map_err(FieldError::internal)?;
    let variables = Valid::assume_valid(variables);
    let response =
        partial_execute(schema, implementers, &document, operation, &variables).map_err(refused)?;
    if let Some(error) = response.errors.first() {
        return Err(FieldError::new("", &error.message));
    }
    Ok(response
        .data
        .and_then(|mut data| data.remove(field.first.response_name().as_str()))
        .unwrap_or(JsonValue::Null))
}

/// The name in a `__type` that leads to no other type, which is how clients ask what a server can do.
fn only_type_read<'f>(prepared: &Prepared, field: &'f PlannedField) -> Option<&'f str> {
    let name = field.arguments.get("name")?.as_str()?;
    let own = field.occurrences().map(|field| &field.selection_set);
    let mut spread = own.chain(prepared.document.fragments().map(|it| &it.selection_set));
    (!spread.any(|selections| leads_to_a_type(selections))).then_some(name)
}

fn leads_to_a_type(selections: &[Selection]) -> bool {
    selections.iter().any(|selection| match selection {
        Selection::Field(field) => {
            ["type", "interfaces", "possibleTypes"].contains(&field.name.as_str())
                || leads_to_a_type(&field.selection_set)
        }
        Selection::InlineFragment(fragment) => leads_to_a_type(&fragment.selection_set),
        Selection::FragmentSpread(_) => false,
    })
}
