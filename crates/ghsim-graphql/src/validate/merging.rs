//! Selections that share a key in the answer must be the same field with the same arguments.
//!
//! Unlike the specification, GitHub lets their types differ when no object can have both.

use std::collections::BTreeMap;

use apollo_compiler::ast::{self, Selection};
use apollo_compiler::{Name, Node};

use super::Validator;

struct Occurrence<'d> {
    /// The type that it is selected on, after those of the fields above it.
    parents: Vec<&'d Name>,
    field: &'d Node<ast::Field>,
}

type ByKey<'d> = BTreeMap<&'d str, Vec<Occurrence<'d>>>;

impl<'d> Validator<'d> {
    pub(super) fn fields_merge(&mut self, root_type: &'d Name, selections: &'d [Selection]) {
        let mut fields = ByKey::new();
        self.path.clear();
        self.gather(&mut fields, &[], root_type, selections);
        self.compare(fields);
    }

    fn gather(
        &self,
        fields: &mut ByKey<'d>,
        above: &[&'d Name],
        parent: &'d Name,
        selections: &'d [Selection],
    ) {
        for selection in selections {
            let (condition, selections) = match selection {
                Selection::Field(field) => {
                    let parents = [above, &[parent]].concat();
                    fields
                        .entry(field.response_name())
                        .or_default()
                        .push(Occurrence { parents, field });
                    continue;
                }
                Selection::InlineFragment(inline) => {
                    (inline.type_condition.as_ref(), &inline.selection_set)
                }
                Selection::FragmentSpread(spread) => {
                    let Some(fragment) = self.document.fragment(&spread.fragment_name) else {
                        continue;
                    };
                    (Some(&fragment.type_condition), &fragment.selection_set)
                }
            };
            // A fragment on an interface does not widen an object type.
            let narrowed = condition.filter(|_| !self.schema.is_object(parent)).unwrap_or(parent);
            self.gather(fields, above, narrowed, selections);
        }
    }

    fn compare(&mut self, fields: ByKey<'d>) {
        for (key, occurrences) in fields {
            if occurrences.len() > 1 && self.report_conflict(key, &occurrences) {
                continue;
            }
            let mut children = ByKey::new();
            for Occurrence { parents, field } in &occurrences {
                if let Some(definition) =
                    parents.last().and_then(|parent| self.schema.field(parent, &field.name))
                {
                    self.gather(
                        &mut children,
                        parents,
                        definition.ty.inner_named_type(),
                        &field.selection_set,
                    );
                }
            }
            self.compare(children);
        }
    }

    fn report_conflict(&mut self, key: &str, occurrences: &[Occurrence<'d>]) -> bool {
        let mut distinct: Vec<(&Occurrence<'d>, String)> = Vec::new();
        for this in occurrences {
            let arguments = describe_arguments(this.field);
            let is_same = |(other, others): &(&Occurrence<'d>, String)| {
                other.field.name == this.field.name && *others == arguments
            };
            let can_meet = |other: &Occurrence<'d>| {
                other
                    .parents
                    .iter()
                    .zip(&this.parents)
                    .all(|(one, other)| self.schema.overlap(one, other))
            };
            if let Some((other, others)) =
                distinct.iter().find(|known| !is_same(known) && can_meet(known.0))
            {
                let (kind, conflicts) = if other.field.name == this.field.name {
                    ("an argument", format!("{others} or {arguments}"))
                } else {
                    ("a field", format!("{} or {}", other.field.name, this.field.name))
                };
                let second = self.document.locate(this.field.location());
                self.report(
                    "fieldConflict",
                    other.field.location(),
                    format!("Field '{key}' has {kind} conflict: {conflicts}?"),
                )
                .at(second)
                .with("fieldName", key)
                .with("conflicts", conflicts)
                .hint = Some("give one of them an alias".to_owned());
                return true;
            }
            if !distinct.iter().any(|known| is_same(known) && known.0.parents == this.parents) {
                distinct.push((this, arguments));
            }
        }
        false
    }
}

fn describe_arguments(field: &ast::Field) -> String {
    let describe = |argument: &Node<ast::Argument>| {
        format!("{}:{}", argument.name, argument.value.serialize().no_indent())
    };
    let mut arguments: Vec<_> = field.arguments.iter().map(describe).collect();
    arguments.sort();
    format!("{{{}}}", arguments.join(","))
}
