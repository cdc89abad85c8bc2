//! Fragments: that spreading them ends, and that their types exist and can apply.

use std::collections::HashMap;

use apollo_compiler::ast::{FragmentDefinition, Selection};
use apollo_compiler::parser::SourceSpan;
use apollo_compiler::{Name, Node};

use super::Validator;
use crate::document::{Document, MAX_DEPTH, MAX_SELECTIONS, too_large};
use crate::problem::did_you_mean;

impl<'d> Validator<'d> {
    /// Every other walk of the document relies on this one.
    pub(super) fn expansion_is_bounded(&mut self) -> bool {
        let document = self.document;
        let mut expansion = Expansion { document, known: HashMap::new() };
        let mut total = 0;
        let measured = document.operations().try_for_each(|operation| {
            total += expansion.selections(&operation.selection_set, 0)?.selections;
            if total > MAX_SELECTIONS { Err(Unbounded::TooLarge) } else { Ok(()) }
        });
        match measured {
            Ok(()) => return true,
            Err(Unbounded::TooLarge) => self.problems.push(too_large()),
            Err(Unbounded::Loop(fragment)) => {
                self.path = vec![format!("fragment {}", fragment.name)];
                let message = format!("Fragment {} contains an infinite loop", fragment.name);
                self.report("infiniteLoop", fragment.location(), message)
                    .with("fragmentName", &fragment.name);
            }
        }
        false
    }

    /// The type that a fragment is on, if it can have one.
    pub(super) fn type_condition(
        &mut self,
        name: &'d Name,
        span: Option<SourceSpan>,
    ) -> Option<&'d Name> {
        let schema = self.schema;
        if schema.is_composite(name) {
            return Some(name);
        }
        if schema.get(name).is_some() {
            let message =
                format!("Invalid fragment on type {name} (must be Union, Interface or Object)");
            self.report("fragmentOnNonCompositeType", span, message).with("typeName", name);
        } else {
            let message = format!("No such type {name}, so it can't be a fragment condition");
            self.report("undefinedType", span, message).with("typeName", name).hint =
                did_you_mean(name, schema.type_names());
        }
        None
    }

    pub(super) fn spread_is_possible(
        &mut self,
        name: Option<&Name>,
        ty: &Name,
        parent: &Name,
        span: Option<SourceSpan>,
    ) {
        if self.schema.is_composite(ty) && !self.schema.overlap(ty, parent) {
            let name = name.map(|name| format!(" {name}")).unwrap_or_default();
            self.report(
                "cannotSpreadFragment",
                span,
                format!("Fragment{name} on {ty} can't be spread inside {parent}"),
            )
            .with("typeName", ty)
            .with("fragmentName", if name.is_empty() { "unknown" } else { &name })
            .with("parentName", parent);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Size {
    depth: usize,
    selections: usize,
}

enum Unbounded<'d> {
    Loop(&'d Node<FragmentDefinition>),
    TooLarge,
}

struct Expansion<'d> {
    document: &'d Document,
    /// A fragment has no size yet while it is being measured.
    known: HashMap<&'d Name, Option<Size>>,
}

impl<'d> Expansion<'d> {
    fn selections(
        &mut self,
        selections: &'d [Selection],
        above: usize,
    ) -> Result<Size, Unbounded<'d>> {
        let mut size = Size::default();
        for selection in selections {
            let inner = match selection {
                _ if above >= MAX_DEPTH => return Err(Unbounded::TooLarge),
                Selection::Field(field) => self.selections(&field.selection_set, above + 1)?,
                Selection::InlineFragment(inline) => {
                    self.selections(&inline.selection_set, above + 1)?
                }
                Selection::FragmentSpread(spread) => {
                    self.fragment(&spread.fragment_name, above + 1)?
                }
            };
            size = Size {
                depth: size.depth.max(inner.depth + 1),
                selections: size.selections + inner.selections + 1,
            };
            if above + size.depth > MAX_DEPTH || size.selections > MAX_SELECTIONS {
                return Err(Unbounded::TooLarge);
            }
        }
        Ok(size)
    }

    fn fragment(&mut self, name: &'d Name, above: usize) -> Result<Size, Unbounded<'d>> {
        let Some(fragment) = self.document.fragment(name) else { return Ok(Size::default()) };
        if let Some(known) = self.known.get(name) {
            return known.ok_or(Unbounded::Loop(fragment));
        }
        self.known.insert(name, None);
        let size = self.selections(&fragment.selection_set, above)?;
        self.known.insert(name, Some(size));
        Ok(size)
    }
}
