//! Fields and directives: that they exist, and select what their types have.
//!
//! Below an unknown field or type the walk goes on without a type, to learn which variables and fragments are used.

use apollo_compiler::ast::{
    self, DirectiveList, DirectiveLocation, FragmentSpread, InlineFragment, Selection,
};
use apollo_compiler::schema::ExtendedType;
use apollo_compiler::{Name, Node};

use super::arguments::Owner;
use super::{Validator, repeated};
use crate::deprecation::Notice;
use crate::problem::did_you_mean;

impl<'d> Validator<'d> {
    pub(super) fn selections(&mut self, parent: Option<&'d Name>, selections: &'d [Selection]) {
        for selection in selections {
            match selection {
                Selection::Field(field) => {
                    self.within(field.response_name(), |this| this.field(parent, field))
                }
                Selection::FragmentSpread(spread) => {
                    self.within(format_args!("... {}", spread.fragment_name), |this| {
                        this.spread(parent, spread)
                    });
                }
                Selection::InlineFragment(inline) => {
                    let step = inline
                        .type_condition
                        .as_ref()
                        .map_or_else(|| "...".to_owned(), |ty| format!("... on {ty}"));
                    self.within(step, |this| this.inline_fragment(parent, inline));
                }
            }
        }
    }

    fn field(&mut self, parent: Option<&'d Name>, field: &'d Node<ast::Field>) {
        let schema = self.schema;
        self.directives(&field.directives, DirectiveLocation::Field);
        let Some((parent, definition)) =
            parent.and_then(|parent| Some((parent, schema.field(parent, &field.name)?)))
        else {
            if let Some(parent) = parent {
                self.undefined_field(parent, field);
            }
            field.arguments.iter().for_each(|argument| self.untyped_value(&argument.value));
            return self.selections(None, &field.selection_set);
        };
        self.usage.fields.push((parent.clone(), field.name.clone()));
        self.deprecated(Notice::of(&definition.directives), field.location(), || {
            format!("{parent}.{}", field.name)
        });
        self.arguments(Owner::field(parent, field), &field.arguments, &definition.arguments);
        let ty = definition.ty.inner_named_type();
        let is_composite = schema.is_composite(ty);
        if is_composite == field.selection_set.is_empty() {
            self.selection_mismatch(field, ty);
        }
        self.selections(is_composite.then_some(ty), &field.selection_set);
    }

    fn undefined_field(&mut self, parent: &Name, field: &Node<ast::Field>) {
        let (schema, name) = (self.schema, &field.name);
        let holder = schema
            .possible_types(parent)
            .into_iter()
            .find(|object| schema.field(object, name).is_some());
        let hint = holder.map(|object| format!("select it inside `... on {object} {{ }}`"));
        let problem = if schema.get(parent).is_some_and(ExtendedType::is_union) {
            let message =
                format!("Selections can't be made directly on unions (see selections on {parent})");
            self.report("selectionMismatch", field.location(), message).with("nodeName", parent)
        } else {
            let message = format!("Field '{name}' doesn't exist on type '{parent}'");
            self.report("undefinedField", field.location(), message)
                .with("typeName", parent)
                .with("fieldName", name)
        };
        problem.hint = hint.or_else(|| did_you_mean(name, schema.fields(parent)));
    }

    fn selection_mismatch(&mut self, field: &Node<ast::Field>, ty: &Name) {
        let (name, node) = (&field.name, format!("field '{}'", field.name));
        let message = if field.selection_set.is_empty() {
            format!(
                "Field must have selections ({node} returns {ty} but has no selections. Did you mean '{name} {{ ... }}'?)"
            )
        } else {
            let kind = if self.schema.get(ty).is_some_and(ExtendedType::is_enum) {
                "enums"
            } else {
                "scalars"
            };
            let selected = field.selection_set.iter().filter_map(Selection::as_field);
            let selected: Vec<_> = selected.map(|field| field.name.as_str()).collect();
            format!(
                "Selections can't be made on {kind} ({node} returns {ty} but has selections {selected:?})"
            )
        };
        self.report("selectionMismatch", field.location(), message)
            .with("nodeName", node)
            .with("typeName", ty);
    }

    fn spread(&mut self, parent: Option<&Name>, spread: &'d Node<FragmentSpread>) {
        let (document, name) = (self.document, &spread.fragment_name);
        self.directives(&spread.directives, DirectiveLocation::FragmentSpread);
        self.usage.spreads.push(name);
        let Some(fragment) = document.fragment(name) else {
            self.report(
                "useAndDefineFragment",
                spread.location(),
                format!("Fragment {name} was used, but not defined"),
            )
            .with("fragmentName", name)
            .hint = did_you_mean(name, document.fragments().map(|fragment| fragment.name.as_str()));
            return;
        };
        if let Some(parent) = parent {
            self.spread_is_possible(
                Some(name),
                &fragment.type_condition,
                parent,
                spread.location(),
            );
        }
    }

    fn inline_fragment(&mut self, parent: Option<&'d Name>, inline: &'d Node<InlineFragment>) {
        self.directives(&inline.directives, DirectiveLocation::InlineFragment);
        let ty = inline
            .type_condition
            .as_ref()
            .map_or(parent, |name| self.type_condition(name, inline.location()));
        if let Some((ty, parent)) = ty.zip(parent) {
            self.spread_is_possible(None, ty, parent, inline.location());
        }
        self.selections(ty, &inline.selection_set);
    }

    pub(super) fn directives(&mut self, directives: &'d DirectiveList, place: DirectiveLocation) {
        for name in repeated(directives.iter().map(|directive| &directive.name)) {
            let message =
                format!("The directive \"{name}\" can only be used once at this location.");
            self.report("directiveNotUniqueForLocation", name.location(), message)
                .with("directiveName", name);
        }
        for directive in directives.iter() {
            let (name, span) = (&directive.name, directive.location());
            let Some(definition) = self.schema.directive(name) else {
                self.report(
                    "undefinedDirective",
                    span,
                    format!("Directive @{name} is not defined"),
                )
                .with("directiveName", name);
                directive.arguments.iter().for_each(|argument| self.untyped_value(&argument.value));
                continue;
            };
            if !definition.locations.contains(&place) {
                let allowed: Vec<_> = definition.locations.iter().copied().map(plural).collect();
                let message = format!(
                    "'@{name}' can't be applied to {} (allowed: {})",
                    plural(place),
                    allowed.join(", ")
                );
                self.report("directiveCannotBeApplied", span, message)
                    .with("targetName", plural(place))
                    .with("name", name);
            }
            self.arguments(
                Owner::directive(directive),
                &directive.arguments,
                &definition.arguments,
            );
        }
    }
}

fn plural(place: DirectiveLocation) -> String {
    match place {
        DirectiveLocation::Query => "queries".to_owned(),
        _ => format!("{}s", place.name().to_lowercase().replace('_', " ")),
    }
}
