//! Works out once what a selection asks of a type, however many objects of that type follow.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use apollo_compiler::ast::{self, DirectiveList, FieldDefinition, InputValueDefinition, Selection};
use apollo_compiler::schema::ExtendedType;
use apollo_compiler::{Name, Node};
use serde_json::{Map, Value as Json};

use crate::input::{Coercion, default_value, literal};
use crate::{FieldError, Prepared};

/// A selected field, with the innermost object type that a fragment narrowed it to.
pub(crate) type Collected<'d> = (Option<&'d Name>, &'d Node<ast::Field>);

/// One key of an object in the answer.
pub(crate) struct PlannedField {
    pub(crate) parent_type: Name,
    pub(crate) definition: Node<FieldDefinition>,
    /// The first selection of this key, and those that merge with it.
    pub(crate) first: Node<ast::Field>,
    merged: Vec<Node<ast::Field>>,
    pub(crate) arguments: Map<String, Json>,
    /// The dotted paths of the sent values that differ from saying nothing.
    pub(crate) demands: Vec<String>,
    /// Set when a variable put null where validation could not rule it out.
    pub(crate) invalid: Option<FieldError>,
    selected: OnceCell<Vec<Name>>,
    children: RefCell<Vec<(Name, Rc<[PlannedField]>)>>,
}

impl PlannedField {
    pub(crate) fn coordinate(&self) -> String {
        format!("{}.{}", self.parent_type, self.definition.name)
    }

    pub(crate) fn occurrences(&self) -> impl Iterator<Item = &Node<ast::Field>> {
        std::iter::once(&self.first).chain(&self.merged)
    }

    fn selections(&self) -> impl Iterator<Item = &Selection> {
        self.occurrences().flat_map(|field| &field.selection_set)
    }

    pub(crate) fn selects(&self, prepared: &Prepared, name: &str) -> bool {
        let names = || {
            prepared
                .collect(self.selections(), None)
                .iter()
                .map(|(_, field)| field.name.clone())
                .collect()
        };
        self.selected.get_or_init(names).iter().any(|selected| selected == name)
    }

    /// What is asked of this field's value when that has the given type.
    pub(crate) fn children(&self, prepared: &Prepared, object_type: &Name) -> Rc<[PlannedField]> {
        let mut known = self.children.borrow_mut();
        if let Some((_, fields)) = known.iter().find(|(name, _)| name == object_type) {
            return Rc::clone(fields);
        }
        let fields: Rc<[PlannedField]> = prepared.plan(self.selections(), object_type).into();
        known.push((object_type.clone(), Rc::clone(&fields)));
        fields
    }
}

impl Prepared {
    /// The fields that selections ask of an object type, or of any type, with fragments spread and `@skip` obeyed.
    pub(crate) fn collect<'d>(
        &'d self,
        selections: impl IntoIterator<Item = &'d Selection>,
        object_type: Option<&Name>,
    ) -> Vec<Collected<'d>> {
        let mut fields = Vec::new();
        for selection in selections {
            self.collect_into(&mut fields, selection, object_type, None);
        }
        fields
    }

    fn collect_into<'d>(
        &'d self,
        fields: &mut Vec<Collected<'d>>,
        selection: &'d Selection,
        object_type: Option<&Name>,
        narrowed: Option<&'d Name>,
    ) {
        let (condition, selections) = match selection {
            Selection::Field(field) if self.includes(&field.directives) => {
                return fields.push((narrowed, field));
            }
            Selection::InlineFragment(inline) if self.includes(&inline.directives) => {
                (inline.type_condition.as_ref(), &inline.selection_set)
            }
            Selection::FragmentSpread(spread) if self.includes(&spread.directives) => {
                let Some(fragment) = self.document.fragment(&spread.fragment_name) else { return };
                (Some(&fragment.type_condition), &fragment.selection_set)
            }
            _ => return,
        };
        if object_type
            .zip(condition)
            .is_none_or(|(object, condition)| self.schema.is_a(object, condition))
        {
            let narrowed =
                condition.filter(|condition| self.schema.is_object(condition)).or(narrowed);
            for selection in selections {
                self.collect_into(fields, selection, object_type, narrowed);
            }
        }
    }

    fn includes(&self, directives: &DirectiveList) -> bool {
        let condition = |name| {
            literal(directives.get(name)?.specified_argument_by_name("if")?, &self.variables)
        };
        condition("skip").is_none_or(|skip| skip != true)
            && condition("include").is_none_or(|include| include == true)
    }

    pub(crate) fn plan<'d>(
        &'d self,
        selections: impl IntoIterator<Item = &'d Selection>,
        object_type: &Name,
    ) -> Vec<PlannedField> {
        let mut planned: Vec<PlannedField> = Vec::new();
        let mut positions: HashMap<&Name, usize> = HashMap::new();
        for (_, field) in self.collect(selections, Some(object_type)) {
            if let Some(&position) = positions.get(field.response_name()) {
                planned[position].merged.push(field.clone());
            } else if let Some(definition) = self.schema.field(object_type, &field.name) {
                positions.insert(field.response_name(), planned.len());
                planned.push(self.plan_field(object_type, &definition.node, field));
            }
        }
        planned
    }

    fn plan_field(
        &self,
        parent: &Name,
        definition: &Node<FieldDefinition>,
        field: &Node<ast::Field>,
    ) -> PlannedField {
        let (mut arguments, mut demands, mut invalid) = (Map::new(), Vec::new(), None);
        for argument in &definition.arguments {
            let Some(sent) = self.sent_argument(field, &argument.name) else {
                arguments.extend(
                    default_value(&self.schema, argument)
                        .map(|value| (argument.name.to_string(), value)),
                );
                continue;
            };
            let mut coercion = Coercion::new(&self.schema);
            let value = coercion.coerce(&sent, &argument.ty);
            if !coercion.faults.is_empty() {
                let (name, field, ty) = (&argument.name, &field.name, &argument.ty);
                let message = format!(
                    "Argument '{name}' on Field '{field}' has an invalid value ({sent}). Expected type '{ty}'."
                );
                invalid = Some(FieldError::new("", message));
            }
            self.find_demands(&mut demands, argument.name.to_string(), &value, argument);
            arguments.insert(argument.name.to_string(), value);
        }
        // The executor echoes it.
        demands.retain(|path| path != "input.clientMutationId");
        PlannedField {
            parent_type: parent.clone(),
            definition: definition.clone(),
            first: field.clone(),
            merged: Vec::new(),
            arguments,
            demands,
            invalid,
            selected: OnceCell::new(),
            children: RefCell::default(),
        }
    }

    pub(crate) fn sent_argument(&self, field: &ast::Field, name: &str) -> Option<Json> {
        literal(
            &field.arguments.iter().find(|argument| argument.name == name)?.value,
            &self.variables,
        )
    }

    fn find_demands(
        &self,
        demands: &mut Vec<String>,
        path: String,
        value: &Json,
        definition: &InputValueDefinition,
    ) {
        if value.is_null() || default_value(&self.schema, definition).as_ref() == Some(value) {
            return;
        }
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        match self.schema.get(definition.ty.inner_named_type()) {
            Some(ExtendedType::InputObject(input)) if !items.is_empty() => {
                for (name, value) in items.iter().filter_map(Json::as_object).flatten() {
                    if let Some(definition) = input.fields.get(name.as_str()) {
                        self.find_demands(demands, format!("{path}.{name}"), value, definition);
                    }
                }
            }
            _ if demands.contains(&path) => {}
            _ => demands.push(path),
        }
    }
}
