//! A loaded schema, and the questions that validation and execution ask of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use apollo_compiler::Name;
use apollo_compiler::ast::{DirectiveDefinition, FieldDefinition, OperationType, Type};
use apollo_compiler::schema::{Component, ExtendedType};

use crate::definitions::Definitions;
use crate::deprecation::Notice;

/// A GraphQL schema. Clones share it.
#[derive(Clone)]
pub struct Schema {
    pub(crate) definitions: Arc<Definitions>,
}

/// Why a text is not a schema.
#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    #[error("line {line}, column {column}: {message}")]
    Malformed { line: usize, column: usize, message: String },
    #[error("the schema has no `Query` type; give the whole schema, in GraphQL's schema language")]
    NoQueryType,
}

impl Schema {
    /// Reads a schema. It is not validated: that is slow, and GitHub's own breaks some rules.
    pub fn parse(sdl: &str) -> Result<Self, SchemaError> {
        let definitions = match apollo_compiler::Schema::parse(sdl, "schema.graphql") {
            Ok(definitions) => definitions,
            Err(failure) => {
                // Some of GitHub's published schemas define a field twice.
                let mut errors = failure.errors.iter().map(|error| error.to_json());
                if let Some(error) =
                    errors.find(|error| !error.message.starts_with("duplicate definitions"))
                {
                    let (line, column) =
                        error.locations.first().map_or((1, 1), |at| (at.line, at.column));
                    return Err(SchemaError::Malformed { line, column, message: error.message });
                }
                drop(errors);
                failure.partial
            }
        };
        definitions.root_operation(OperationType::Query).ok_or(SchemaError::NoQueryType)?;
        Ok(Self { definitions: Arc::new(Definitions::of(definitions)) })
    }

    /// A schema whose types are parsed as queries meet them. The text is as `cargo xtask spec` prints
    /// it: nothing but types, without descriptions, and a blank line between them and nowhere else.
    pub fn compacted(sdl: &'static str) -> Self {
        Self { definitions: Arc::new(Definitions::indexed(sdl)) }
    }

    /// The names of the object types, without those of introspection.
    pub fn object_types(&self) -> impl Iterator<Item = &str> {
        self.own_types().filter(|ty| ty.is_object()).map(|ty| ty.name().as_str())
    }

    /// The names of the fields of an object type, an interface or an input type.
    pub fn fields(&self, type_name: &str) -> Vec<&str> {
        match self.get(type_name) {
            Some(ExtendedType::Object(ty)) => ty.fields.keys().map(Name::as_str).collect(),
            Some(ExtendedType::Interface(ty)) => ty.fields.keys().map(Name::as_str).collect(),
            Some(ExtendedType::InputObject(ty)) => ty.fields.keys().map(Name::as_str).collect(),
            _ => Vec::new(),
        }
    }

    /// Every name in the schema, and whether it is deprecated: `Type`, `Type.field`,
    /// `Type.field(argument)` and `Enum.VALUE`.
    pub fn members(&self) -> BTreeMap<String, bool> {
        let mut members = BTreeMap::new();
        for ty in self.own_types() {
            let name = ty.name();
            let mut add = |member: String, notice: Option<Notice>| {
                members.insert(format!("{name}{member}"), notice.is_some());
            };
            add(String::new(), None);
            for field in self.fields(name).into_iter().filter_map(|it| self.field(name, it)) {
                add(format!(".{}", field.name), Notice::of(&field.directives));
                for argument in &field.arguments {
                    add(format!(".{}({})", field.name, argument.name), Notice::of_input(argument));
                }
            }
            match ty {
                ExtendedType::Enum(choices) => (choices.values.iter())
                    .for_each(|(value, it)| add(format!(".{value}"), Notice::of(&it.directives))),
                ExtendedType::InputObject(input) => (input.fields.iter())
                    .for_each(|(field, it)| add(format!(".{field}"), Notice::of_input(it))),
                _ => {}
            }
        }
        members
    }

    fn own_types(&self) -> impl Iterator<Item = &ExtendedType> {
        self.type_names().filter_map(|name| self.get(name)).filter(|ty| !ty.is_built_in())
    }

    pub(crate) fn get(&self, type_name: &str) -> Option<&ExtendedType> {
        self.definitions.get(type_name)
    }

    pub(crate) fn field(
        &self,
        type_name: &str,
        field_name: &str,
    ) -> Option<&Component<FieldDefinition>> {
        let declared = match self.get(type_name)? {
            ExtendedType::Object(ty) => ty.fields.get(field_name),
            ExtendedType::Interface(ty) => ty.fields.get(field_name),
            ExtendedType::Union(_) => None,
            _ => return None,
        };
        // `__typename` is the same field on every type, and the frame holds few of them.
        let owner = if field_name == "__typename" { "__Type" } else { type_name };
        declared.or_else(|| self.definitions.frame.type_field(owner, field_name).ok())
    }

    pub(crate) fn root_type(&self, operation: OperationType) -> Option<&Name> {
        self.definitions.frame.root_operation(operation)
    }

    pub(crate) fn directive(&self, name: &str) -> Option<&DirectiveDefinition> {
        self.definitions.frame.directive_definitions.get(name).map(|definition| &**definition)
    }

    pub(crate) fn type_names(&self) -> impl Iterator<Item = &str> {
        self.definitions.names().map(Name::as_str)
    }

    pub(crate) fn is_object(&self, type_name: &str) -> bool {
        self.get(type_name).is_some_and(ExtendedType::is_object)
    }

    pub(crate) fn is_input_type(&self, ty: &Type) -> bool {
        self.get(ty.inner_named_type()).is_some_and(ExtendedType::is_input_type)
    }

    pub(crate) fn is_composite(&self, type_name: &str) -> bool {
        self.get(type_name).is_some_and(|ty| ty.is_object() || ty.is_interface() || ty.is_union())
    }

    /// Whether an object of type `object` is a `condition`.
    pub(crate) fn is_a(&self, object: &str, condition: &str) -> bool {
        object == condition
            || self.definitions.implements(object, condition)
            || matches!(self.get(condition), Some(ExtendedType::Union(ty)) if ty.members.contains(object))
    }

    /// The object types that a value of this type can have, and the interfaces that narrow it.
    pub(crate) fn possible_types(&self, type_name: &str) -> Vec<&str> {
        match self.get(type_name) {
            Some(ExtendedType::Object(ty)) => vec![ty.name.as_str()],
            Some(ExtendedType::Union(ty)) => {
                ty.members.iter().map(|member| member.name.as_str()).collect()
            }
            _ => self.definitions.implementers(type_name).map(Name::as_str).collect(),
        }
    }

    /// Whether one object can be of both types.
    pub(crate) fn overlap(&self, one: &str, other: &str) -> bool {
        self.is_a(one, other)
            || self.is_a(other, one)
            || self.possible_types(one).iter().any(|object| self.is_a(object, other))
    }
}

/// Splits `Type.field`, where `query` and `mutation` stand for the root types as they do in the call log.
pub(crate) fn split_coordinate(coordinate: &str) -> Option<(&str, &str)> {
    coordinate.split_once('.').map(|(type_name, field)| match type_name {
        "query" => ("Query", field),
        "mutation" => ("Mutation", field),
        _ => (type_name, field),
    })
}
