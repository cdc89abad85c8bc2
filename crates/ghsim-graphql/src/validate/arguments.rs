//! Arguments and input objects: that they exist, are complete and have values of the right type.

use apollo_compiler::ast::{self, Argument, Directive, InputValueDefinition, Type, Value};
use apollo_compiler::parser::SourceSpan;
use apollo_compiler::schema::{ExtendedType, InputObjectType};
use apollo_compiler::{Name, Node};
use serde_json::Map;

use super::variables::{Position, VariableUse};
use super::{Validator, repeated};
use crate::deprecation::Notice;
use crate::input::{coerce_scalar, literal};
use crate::problem::did_you_mean;

/// A field, a directive or an input object, as what takes arguments.
#[derive(Clone, Copy)]
pub(super) struct Owner<'d> {
    kind: &'static str,
    name: &'d Name,
    parent_type: Option<&'d Name>,
    span: Option<SourceSpan>,
}

impl<'d> Owner<'d> {
    pub(super) fn field(parent_type: &'d Name, field: &'d Node<ast::Field>) -> Self {
        Self {
            kind: "Field",
            name: &field.name,
            parent_type: Some(parent_type),
            span: field.location(),
        }
    }

    pub(super) fn directive(directive: &'d Node<Directive>) -> Self {
        Self {
            kind: "Directive",
            name: &directive.name,
            parent_type: None,
            span: directive.location(),
        }
    }

    fn coordinate(self, argument: &Name) -> String {
        match self.parent_type {
            Some(parent) => format!("{parent}.{}({argument})", self.name),
            None => format!("{}.{argument}", self.name),
        }
    }
}

impl<'d> Validator<'d> {
    pub(super) fn arguments(
        &mut self,
        owner: Owner<'d>,
        arguments: &'d [Node<Argument>],
        definitions: &'d [Node<InputValueDefinition>],
    ) {
        for name in repeated(arguments.iter().map(|argument| &argument.name)) {
            let message = format!("There can be only one argument named \"{name}\"");
            self.report("argumentNotUnique", name.location(), message).with("name", name);
        }
        let missing = definitions.iter().filter(|definition| {
            definition.is_required()
                && !arguments.iter().any(|argument| argument.name == definition.name)
        });
        let missing =
            missing.map(|definition| definition.name.as_str()).collect::<Vec<_>>().join(", ");
        if !missing.is_empty() {
            let message =
                format!("{} '{}' is missing required arguments: {missing}", owner.kind, owner.name);
            self.report("missingRequiredArguments", owner.span, message)
                .with("className", owner.kind)
                .with("name", owner.name)
                .with("arguments", missing);
        }
        for argument in arguments {
            let definitions = definitions.iter().map(|definition| &**definition);
            self.within(&argument.name, |this| {
                this.argument(owner, &argument.name, &argument.value, definitions)
            });
        }
    }

    fn argument(
        &mut self,
        owner: Owner<'d>,
        name: &'d Name,
        value: &'d Node<Value>,
        definitions: impl Iterator<Item = &'d InputValueDefinition> + Clone,
    ) {
        let Owner { kind, name: owner_name, span, .. } = owner;
        let Some(definition) = definitions.clone().find(|definition| definition.name == *name)
        else {
            self.report(
                "argumentNotAccepted",
                name.location(),
                format!("{kind} '{owner_name}' doesn't accept argument '{name}'"),
            )
            .with("name", owner_name)
            .with("typeName", kind)
            .with("argumentName", name)
            .hint = did_you_mean(name, definitions.map(|definition| definition.name.as_str()));
            return self.untyped_value(value);
        };
        self.deprecated(Notice::of_input(definition), name.location(), || owner.coordinate(name));
        let ty = &*definition.ty;
        if !self.value(
            value,
            Position { argument: name, ty, has_default: definition.default_value.is_some() },
        ) {
            let (text, hint) = (value.serialize().no_indent(), self.value_hint(value, ty));
            let message = format!(
                "Argument '{name}' on {kind} '{owner_name}' has an invalid value ({text}). Expected type '{ty}'."
            );
            self.report("argumentLiteralsIncompatible", span, message)
                .with("typeName", kind)
                .with("argumentName", name)
                .hint = hint;
        }
    }

    /// Whether a literal fits its position. Faults inside an input object are reported at its own fields instead.
    pub(super) fn value(&mut self, value: &'d Node<Value>, position: Position<'d>) -> bool {
        let ty = position.ty;
        let item = Position { ty: ty.item_type(), has_default: false, ..position };
        match (&**value, self.schema.get(ty.inner_named_type())) {
            (Value::Variable(name), _) => {
                self.use_variable(name, value, Some(position));
                true
            }
            (Value::Null, _) => !ty.is_non_null(),
            (Value::List(items), _) if ty.is_list() => {
                items.iter().filter(|value| !self.value(value, item)).count() == 0
            }
            _ if ty.is_list() => self.value(value, item),
            (Value::Object(fields), Some(ExtendedType::InputObject(input))) => {
                self.input_object(input, fields, value.location());
                true
            }
            (Value::Enum(name), Some(ExtendedType::Enum(choices))) => {
                choices.values.get(name).is_some_and(|choice| {
                    self.deprecated(Notice::of(&choice.directives), value.location(), || {
                        format!("{}.{name}", choices.name)
                    });
                    true
                })
            }
            (other, named) => {
                self.untyped_value(value);
                let json = literal(other, &Map::new()).filter(|_| other.as_enum().is_none());
                named.is_some_and(ExtendedType::is_scalar)
                    && json
                        .is_some_and(|json| coerce_scalar(ty.inner_named_type(), &json).is_some())
            }
        }
    }

    fn input_object(
        &mut self,
        input: &'d InputObjectType,
        fields: &'d [(Name, Node<Value>)],
        span: Option<SourceSpan>,
    ) {
        for name in repeated(fields.iter().map(|(name, _)| name)) {
            let message = format!("There can be only one input field named \"{name}\"");
            self.report("inputFieldNotUnique", name.location(), message).with("name", name);
        }
        for (name, definition) in &input.fields {
            if definition.is_required() && !fields.iter().any(|(sent, _)| sent == name) {
                let (owner, ty) = (&input.name, &definition.ty);
                let message = format!(
                    "Argument '{name}' on InputObject '{owner}' is required. Expected type {ty}"
                );
                self.within(name, |this| {
                    this.report("missingRequiredInputObjectAttribute", span, message)
                        .with("argumentName", name)
                        .with("argumentType", ty)
                        .with("inputObjectType", owner);
                });
            }
        }
        let owner = Owner { kind: "InputObject", name: &input.name, parent_type: None, span };
        for (name, value) in fields {
            let definitions = input.fields.values().map(|definition| &*definition.node);
            self.within(name, |this| this.argument(owner, name, value, definitions));
        }
    }

    /// Notes the variables in a value whose type is not known.
    pub(super) fn untyped_value(&mut self, value: &'d Node<Value>) {
        match &**value {
            Value::Variable(name) => self.use_variable(name, value, None),
            Value::List(items) => items.iter().for_each(|item| self.untyped_value(item)),
            Value::Object(fields) => fields.iter().for_each(|(_, value)| self.untyped_value(value)),
            _ => {}
        }
    }

    fn use_variable(
        &mut self,
        name: &'d Name,
        value: &Node<Value>,
        position: Option<Position<'d>>,
    ) {
        self.usage.variables.push(VariableUse {
            name,
            position,
            span: value.location(),
            path: self.path.clone(),
        });
    }

    fn value_hint(&self, value: &Value, ty: &Type) -> Option<String> {
        let type_name = ty.inner_named_type();
        match (value, self.schema.get(type_name).and_then(ExtendedType::as_enum)) {
            (Value::List(items), _) => items.iter().find_map(|item| self.value_hint(item, ty)),
            (Value::Enum(word), None) if type_name == "String" => {
                Some(format!("did you mean `\"{word}\"`?"))
            }
            (Value::Enum(word), Some(choices)) if !choices.values.contains_key(word) => {
                did_you_mean(word, choices.values.keys().map(Name::as_str))
            }
            (Value::String(word), Some(choices)) => {
                did_you_mean(word, choices.values.keys().map(Name::as_str))
            }
            _ => None,
        }
    }
}
