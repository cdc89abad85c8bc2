//! Validation, in the words and with the leniency of graphql-ruby, which GitHub runs.
//!
//! apollo-compiler's validator keeps the details of its errors private, and is stricter than GitHub.

mod arguments;
mod fragments;
mod merging;
mod selections;
mod variables;

use std::collections::{HashMap, HashSet};

use apollo_compiler::ast::{DirectiveLocation, FragmentDefinition, OperationDefinition};
use apollo_compiler::parser::SourceSpan;
use apollo_compiler::{Name, Node};

use crate::deprecation::Notice;
use crate::document::Document;
use crate::{Deprecation, Problem, Schema};
use variables::VariableUse;

/// The walk stops at so many, since the hint for each may search the whole schema.
const MAX_PROBLEMS: usize = 100;

pub(crate) struct Validated {
    pub(crate) problems: Vec<Problem>,
    /// Those of the whole document.
    pub(crate) deprecations: Vec<Deprecation>,
    pub(crate) operations: Vec<OperationUsage>,
}

/// What an operation uses, itself or through fragments.
pub(crate) struct OperationUsage {
    pub(crate) operation: Node<OperationDefinition>,
    pub(crate) root_type: Name,
    pub(crate) fields: Vec<(Name, Name)>,
    pub(crate) deprecations: Vec<Deprecation>,
}

/// What the text of one operation or fragment uses.
#[derive(Default)]
struct Usage<'d> {
    fields: Vec<(Name, Name)>,
    deprecations: Vec<Deprecation>,
    variables: Vec<VariableUse<'d>>,
    spreads: Vec<&'d Name>,
}

struct Validator<'d> {
    schema: &'d Schema,
    document: &'d Document,
    path: Vec<String>,
    problems: Vec<Problem>,
    deprecations: Vec<Deprecation>,
    usage: Usage<'d>,
}

pub(crate) fn validate(schema: &Schema, document: &Document) -> Validated {
    let mut validator = Validator {
        schema,
        document,
        path: Vec::new(),
        problems: Vec::new(),
        deprecations: Vec::new(),
        usage: Usage::default(),
    };
    let operations = validator.definitions();
    // The rest may come of the walk's early end, such as a variable that seems unused.
    validator.problems.truncate(MAX_PROBLEMS);
    validator
        .problems
        .sort_by_key(|problem| problem.locations.first().map(|at| (at.line, at.column)));
    validator.problems.dedup();
    Validated { problems: validator.problems, deprecations: validator.deprecations, operations }
}

impl<'d> Validator<'d> {
    fn definitions(&mut self) -> Vec<OperationUsage> {
        let document = self.document;
        if !self.expansion_is_bounded() {
            return Vec::new();
        }
        self.names();
        let fragments = document
            .fragments()
            .map_while(|it| (!self.has_enough()).then(|| (&it.name, self.fragment(it))))
            .collect();
        let mut spread = HashSet::new();
        let operations = document
            .operations()
            .filter_map(|operation| self.operation(operation, &fragments, &mut spread));
        let operations = operations.collect();
        for unused in document.fragments().filter(|fragment| !spread.contains(&fragment.name)) {
            self.path = vec![format!("fragment {}", unused.name)];
            let message = format!("Fragment {} was defined, but not used", unused.name);
            self.report("useAndDefineFragment", unused.location(), message)
                .with("fragmentName", &unused.name);
        }
        operations
    }

    fn names(&mut self) {
        let document = self.document;
        if let Some(definition) = document
            .ast
            .definitions
            .iter()
            .find(|definition| !definition.is_executable_definition())
        {
            self.report(
                "queryContainsSchemaDefinitions",
                definition.location(),
                "Query cannot contain schema definitions",
            );
        }
        let anonymous = document.operations().find(|operation| operation.name.is_none());
        if let Some(anonymous) = anonymous.filter(|_| document.operations().count() > 1) {
            let message = "Operation name is required when multiple operations are present";
            self.report("uniquelyNamedOperations", anonymous.location(), message);
        }
        for name in repeated(document.operations().filter_map(|operation| operation.name.as_ref()))
        {
            let message = format!("Operation name \"{name}\" must be unique");
            self.report("uniquelyNamedOperations", name.location(), message)
                .with("operationName", name);
        }
        for name in repeated(document.fragments().map(|fragment| &fragment.name)) {
            let message = format!("Fragment name \"{name}\" must be unique");
            self.report("fragmentNotUnique", name.location(), message).with("fragmentName", name);
        }
    }

    fn fragment(&mut self, fragment: &'d Node<FragmentDefinition>) -> Usage<'d> {
        self.path = vec![format!("fragment {}", fragment.name)];
        self.directives(&fragment.directives, DirectiveLocation::FragmentDefinition);
        let ty = self.type_condition(&fragment.type_condition, fragment.location());
        self.selections(ty, &fragment.selection_set);
        std::mem::take(&mut self.usage)
    }

    fn operation(
        &mut self,
        operation: &'d Node<OperationDefinition>,
        fragments: &HashMap<&'d Name, Usage<'d>>,
        spread_anywhere: &mut HashSet<&'d Name>,
    ) -> Option<OperationUsage> {
        let kind = operation.operation_type;
        self.path = vec![
            operation
                .name
                .as_ref()
                .map_or_else(|| kind.to_string(), |name| format!("{kind} {name}")),
        ];
        let root_type = self.schema.root_type(kind);
        if root_type.is_none() {
            let code = if kind.is_mutation() {
                "missingMutationConfiguration"
            } else {
                "missingSubscriptionConfiguration"
            };
            self.report(
                code,
                operation.location(),
                format!("Schema is not configured for {kind}s"),
            );
        }
        self.variable_definitions(operation);
        self.directives(&operation.directives, kind.into());
        self.selections(root_type, &operation.selection_set);

        let own = std::mem::take(&mut self.usage);
        let (mut usages, mut spread, mut pending) =
            (vec![&own], HashSet::new(), own.spreads.clone());
        while let Some(name) = pending.pop() {
            if let Some(usage) = fragments.get(name).filter(|_| spread.insert(name)) {
                usages.push(usage);
                pending.extend(&usage.spreads);
            }
        }
        spread_anywhere.extend(spread);
        self.variable_uses(operation, usages.iter().flat_map(|usage| &usage.variables));
        let root_type = root_type?;
        self.fields_merge(root_type, &operation.selection_set);
        Some(OperationUsage {
            operation: operation.clone(),
            root_type: root_type.clone(),
            fields: usages.iter().flat_map(|usage| &usage.fields).cloned().collect(),
            deprecations: usages.iter().flat_map(|usage| &usage.deprecations).cloned().collect(),
        })
    }

    fn has_enough(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    fn report(
        &mut self,
        code: &str,
        span: Option<SourceSpan>,
        message: impl Into<String>,
    ) -> &mut Problem {
        let index = self.problems.len();
        self.problems.push(Problem { path: Some(self.path.clone()), ..Problem::new(message) });
        self.problems[index].with("code", code).at(self.document.locate(span))
    }

    fn deprecated(
        &mut self,
        notice: Option<Notice>,
        span: Option<SourceSpan>,
        name: impl FnOnce() -> String,
    ) {
        if let Some(notice) = notice {
            let deprecation = notice.used(name(), self.document.locate(span));
            self.usage.deprecations.push(deprecation.clone());
            self.deprecations.push(deprecation);
        }
    }

    fn within(&mut self, step: impl ToString, visit: impl FnOnce(&mut Self)) {
        if self.has_enough() {
            return;
        }
        self.path.push(step.to_string());
        visit(self);
        self.path.pop();
    }
}

/// Each name that has come before.
fn repeated<'n>(names: impl IntoIterator<Item = &'n Name>) -> Vec<&'n Name> {
    let mut seen = HashSet::new();
    names.into_iter().filter(|name| !seen.insert(name.as_str())).collect()
}
