//! From a request to an operation that is ready to run.

use std::collections::{BTreeSet, HashSet};

use apollo_compiler::ast::OperationDefinition;
use apollo_compiler::{Name, Node};

use crate::cost::{self, Cost};
use crate::document::Document;
use crate::input::{Variables, coerce_variables};
use crate::problem::did_you_mean;
use crate::schema::split_coordinate;
use crate::validate::validate;
use crate::{Deprecation, Problem, Rejected, Request, Schema, weight};

/// A valid operation with its variables.
pub struct Prepared {
    pub(crate) schema: Schema,
    pub(crate) document: Document,
    pub(crate) operation: Node<OperationDefinition>,
    pub(crate) root_type: Name,
    pub(crate) variables: Variables,
    fields: Vec<(Name, Name)>,
    deprecations: Vec<Deprecation>,
    misspelt: Vec<(String, String)>,
    cost: Cost,
}

/// Parses and validates a request, and checks its variables and its node limit.
pub fn prepare(schema: &Schema, request: &Request) -> Result<Prepared, Rejected> {
    let document = Document::parse(&request.query)?;
    let validated = validate(schema, &document);
    if !validated.problems.is_empty() {
        return Err(validated.problems.into());
    }
    let wanted = request.operation_name.as_deref();
    let mut operations = validated.operations;
    operations.retain(|usage| wanted.is_none() || usage.operation.name.as_deref() == wanted);
    let Some(usage) = operations.pop().filter(|_| operations.is_empty()) else {
        let missing = |name| format!("No operation named \"{name}\"");
        return Err(Problem::new(
            wanted.map_or_else(|| "An operation name is required".to_owned(), missing),
        )
        .into());
    };
    let mut deprecations = usage.deprecations;
    let variables = coerce_variables(
        schema,
        &document,
        &usage.operation,
        &request.variables,
        &mut deprecations,
    )?;
    let mut seen = HashSet::new();
    deprecations.retain(|deprecation| seen.insert(deprecation.name.clone()));
    let mut prepared = Prepared {
        misspelt: misspelt(&usage.operation, request),
        schema: schema.clone(),
        document,
        operation: usage.operation,
        root_type: usage.root_type,
        variables,
        fields: usage.fields,
        deprecations,
        cost: Cost::default(),
    };
    weight::check(&prepared)?;
    prepared.cost = cost::measure(&prepared)?;
    Ok(prepared)
}

/// Clients send spare variables on purpose, so only one that resembles an unsent one counts.
fn misspelt(operation: &OperationDefinition, request: &Request) -> Vec<(String, String)> {
    const MAX_COMPARED: usize = 100;
    let declared: BTreeSet<_> = operation.variables.iter().map(|it| it.name.as_str()).collect();
    let unsent = || declared.iter().copied().filter(|name| !request.variables.contains_key(*name));
    let spare = request
        .variables
        .keys()
        .filter(|sent| !declared.contains(sent.as_str()))
        .take(MAX_COMPARED);
    spare.filter_map(|sent| Some((sent.clone(), did_you_mean(sent, unsent())?))).collect()
}

impl Prepared {
    /// The variables that were sent under a name that the operation nearly has, each with a suggestion.
    pub fn misspelt_variables(&self) -> &[(String, String)] {
        &self.misspelt
    }

    pub fn is_mutation(&self) -> bool {
        self.operation.operation_type.is_mutation()
    }

    /// The names of the top-level fields, in order.
    pub fn root_fields(&self) -> Vec<&str> {
        let fields = self.collect(&self.operation.selection_set, Some(&self.root_type));
        fields.iter().map(|(_, field)| field.name.as_str()).collect()
    }

    /// Whether the operation asks anywhere for a field, given as `Type.field` or `mutation.field`.
    pub fn selects(&self, coordinate: &str) -> bool {
        split_coordinate(coordinate).is_some_and(|(type_name, field_name)| {
            self.fields.iter().any(|(parent, field)| {
                field == field_name && self.schema.overlap(parent, type_name)
            })
        })
    }

    /// The points that the operation takes from the primary rate limit.
    pub fn cost(&self) -> u64 {
        self.cost.points()
    }

    /// How many nodes the operation could return, by its arguments.
    pub fn node_count(&self) -> u64 {
        self.cost.nodes
    }

    /// The first use of each deprecated name, in the document or in its variables.
    pub fn deprecations(&self) -> &[Deprecation] {
        &self.deprecations
    }
}

/// What is wrong with a document, whatever its variables.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub problems: Vec<Problem>,
    pub deprecations: Vec<Deprecation>,
}

/// Checks every operation and fragment of a document without running it.
pub fn check(schema: &Schema, document: &str) -> Report {
    match Document::parse(document) {
        Ok(document) => {
            let validated = validate(schema, &document);
            Report { problems: validated.problems, deprecations: validated.deprecations }
        }
        Err(problems) => Report { problems, deprecations: Vec::new() },
    }
}
