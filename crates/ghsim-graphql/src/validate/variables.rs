//! Variables: that each is declared, used, and of the type that its position wants.

use std::collections::{HashMap, HashSet};

use apollo_compiler::Name;
use apollo_compiler::ast::{DirectiveLocation, OperationDefinition, Type, VariableDefinition};
use apollo_compiler::parser::SourceSpan;

use super::{Validator, repeated};
use crate::problem::did_you_mean;

/// Where a value stands.
#[derive(Clone, Copy)]
pub(super) struct Position<'d> {
    pub(super) argument: &'d Name,
    pub(super) ty: &'d Type,
    pub(super) has_default: bool,
}

pub(super) struct VariableUse<'d> {
    pub(super) name: &'d Name,
    pub(super) position: Option<Position<'d>>,
    pub(super) span: Option<SourceSpan>,
    pub(super) path: Vec<String>,
}

impl<'d> Validator<'d> {
    pub(super) fn variable_definitions(&mut self, operation: &'d OperationDefinition) {
        let schema = self.schema;
        for name in repeated(operation.variables.iter().map(|variable| &variable.name)) {
            let message = format!("There can only be one variable named \"{name}\"");
            self.report("variableNotUnique", name.location(), message).with("variableName", name);
        }
        for variable in &operation.variables {
            if self.has_enough() {
                return;
            }
            let (name, ty, type_name) =
                (&variable.name, &*variable.ty, variable.ty.inner_named_type());
            self.directives(&variable.directives, DirectiveLocation::VariableDefinition);
            if !schema.is_input_type(ty) {
                let is_defined = schema.get(type_name).is_some();
                let message = format!(
                    "{type_name} isn't a {} input type (on ${name})",
                    if is_defined { "valid" } else { "defined" }
                );
                self.report("variableRequiresValidType", variable.location(), message)
                    .with("typeName", type_name)
                    .with("variableName", name)
                    .hint = did_you_mean(type_name, schema.type_names()).filter(|_| !is_defined);
            } else if let Some(default) = &variable.default_value
                && !self.value(default, Position { argument: name, ty, has_default: false })
            {
                let message = format!("Default value for ${name} doesn't match type {ty}");
                self.report("defaultValueInvalidType", variable.location(), message)
                    .with("variableName", name)
                    .with("typeName", ty);
            }
        }
    }

    pub(super) fn variable_uses<'u>(
        &mut self,
        operation: &OperationDefinition,
        uses: impl Iterator<Item = &'u VariableUse<'u>>,
    ) {
        let by = operation
            .name
            .as_ref()
            .map_or_else(|| format!("anonymous {}", operation.operation_type), Name::to_string);
        let declared: HashMap<_, _> =
            operation.variables.iter().map(|variable| (variable.name.as_str(), variable)).collect();
        let operation_path = self.path.clone();
        let mut used = HashSet::new();
        for VariableUse { name, position, span, path } in uses {
            if self.has_enough() {
                break;
            }
            self.path.clone_from(path);
            let is_first = used.insert(name.as_str());
            match (declared.get(name.as_str()), position) {
                (Some(variable), Some(position)) => self.variable_fits(variable, *position, *span),
                (None, _) if is_first => {
                    self.report(
                        "variableNotDefined",
                        *span,
                        format!("Variable ${name} is used by {by} but not declared"),
                    )
                    .with("variableName", name)
                    .hint = did_you_mean(
                        name,
                        operation.variables.iter().map(|variable| variable.name.as_str()),
                    );
                }
                _ => {}
            }
        }
        self.path = operation_path;
        for unused in
            operation.variables.iter().filter(|variable| !used.contains(variable.name.as_str()))
        {
            let message = format!("Variable ${} is declared by {by} but not used", unused.name);
            self.report("variableNotUsed", unused.location(), message)
                .with("variableName", &unused.name);
        }
    }

    fn variable_fits(
        &mut self,
        variable: &VariableDefinition,
        position: Position<'_>,
        span: Option<SourceSpan>,
    ) {
        let Position { argument, ty: wanted, has_default } = position;
        let mut ty = (*variable.ty).clone();
        if has_default || variable.default_value.as_ref().is_some_and(|default| !default.is_null())
        {
            ty = ty.non_null();
        }
        if ty.is_assignable_to(wanted) || !self.schema.is_input_type(&ty) {
            return;
        }
        let fault = if ty.inner_named_type() != wanted.inner_named_type() {
            "Type mismatch"
        } else if dimensions(&ty) != dimensions(wanted) {
            "List dimension mismatch"
        } else {
            "Nullability mismatch"
        };
        let (name, ty) = (&variable.name, &variable.ty);
        self.report(
            "variableMismatch",
            span,
            format!("{fault} on variable ${name} and argument {argument} ({ty} / {wanted})"),
        )
        .with("variableName", name)
        .with("typeName", ty)
        .with("argumentName", argument)
        .with("errorMessage", fault)
        .hint = Some(format!("declare it as `${name}: {wanted}`"));
    }
}

fn dimensions(ty: &Type) -> usize {
    if ty.is_list() { 1 + dimensions(ty.item_type()) } else { 0 }
}
