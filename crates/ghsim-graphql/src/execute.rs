//! Runs a prepared operation, and writes the answer as it goes.

use std::collections::{BTreeSet, HashSet};

use apollo_compiler::Name;
use apollo_compiler::ast::Type;
use apollo_compiler::schema::ExtendedType;
use serde::Serialize;
use serde_json::Value as Json;

use crate::introspection::introspect;
use crate::plan::PlannedField;
use crate::schema::split_coordinate;
use crate::value::DECLARED_TYPE;
use crate::{
    ExecutionError, Field, FieldError, Object, Page, PathSegment, Prepared, Resolved, Value,
};

/// Lists that are no connections escape the node limit, and can be nested until no memory is enough.
const MAX_BYTES: usize = 128 << 20;

/// The top-level fields of queries and mutations.
pub trait Roots {
    fn query(&self, field: &Field<'_>) -> Resolved<'_>;
    fn mutate(&mut self, field: &Field<'_>) -> Resolved<'_>;
    /// Follows each `mutate`, once its payload is written. `keep` is false if it failed or left an argument unread.
    fn end_mutation(&mut self, keep: bool);
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Serve at most this many items a page, whatever is asked, in connections that are not inside a list.
    pub page_size: Option<usize>,
    pub injected_errors: Vec<InjectedError>,
    /// Fill [`Outcome::resolved_fields`].
    pub record_fields: bool,
}

/// Makes a field fail without its resolver running.
#[derive(Clone, Debug)]
pub struct InjectedError {
    /// `Type.field` or `mutation.field`.
    pub field: String,
    pub error: FieldError,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The answer, as JSON.
    pub body: Vec<u8>,
    pub errors: Vec<ExecutionError>,
    pub pages: Vec<Page>,
    /// Each `Type.field` that a resolver answered.
    pub resolved_fields: BTreeSet<String>,
}

impl Prepared {
    pub fn execute(&self, roots: &mut dyn Roots, options: &Options) -> Outcome {
        let mut run = Run {
            prepared: self,
            options,
            outcome: Outcome::default(),
            path: Vec::new(),
            client_mutation_id: Json::Null,
            gaps: HashSet::new(),
            aside: 0,
        };
        run.raw("{\"data\":");
        let fields = self.plan(&self.operation.selection_set, &self.root_type);
        let start = run.outcome.body.len();
        let data = run.object(&fields, |run, field| {
            if self.is_mutation() {
                run.mutation(roots, field)
            } else {
                run.field(field, |field| roots.query(field))
            }
        });
        if run.is_spent() {
            let what = format!("an answer of more than {} MiB; ask for less", MAX_BYTES >> 20);
            let FieldError { kind, message } = FieldError::unsupported(what);
            let (path, locations) = Default::default();
            run.outcome.errors = vec![ExecutionError { kind, path, locations, message }];
            run.outcome.pages.clear();
        }
        if data.is_err() || run.is_spent() {
            run.null_from(start);
        }
        let errors = std::mem::take(&mut run.outcome.errors);
        if !errors.is_empty() {
            run.raw(",\"errors\":");
            run.json(&errors);
        }
        run.raw("}");
        Outcome { errors, ..run.outcome }
    }
}

/// A value could not be written. Its error is on record, and the nearest nullable place becomes null.
struct Failed;

type Written = Result<(), Failed>;

enum Step {
    Key(Name),
    Index(usize),
}

struct Run<'r> {
    prepared: &'r Prepared,
    options: &'r Options,
    outcome: Outcome,
    path: Vec<Step>,
    client_mutation_id: Json,
    /// The messages of the `UNSUPPORTED` errors so far.
    gaps: HashSet<String>,
    /// The bytes spent on what is not in the body: errors, pages, and values that became null.
    aside: usize,
}

impl Run<'_> {
    /// Goes on after a field fails, so that one answer names every gap.
    fn object(
        &mut self,
        fields: &[PlannedField],
        mut write: impl FnMut(&mut Self, &PlannedField) -> Written,
    ) -> Written {
        let mut written = Ok(());
        self.raw("{");
        for (index, field) in fields.iter().enumerate() {
            if self.is_spent() {
                return Err(Failed);
            }
            let key = field.first.response_name();
            self.raw(if index == 0 { "\"" } else { ",\"" });
            self.raw(key);
            self.raw("\":");
            self.path.push(Step::Key(key.clone()));
            written = written.and(self.or_null(!field.definition.ty.is_non_null(), |run| {
                run.built_in(field).unwrap_or_else(|| write(run, field))
            }));
            self.path.pop();
        }
        self.raw("}");
        written
    }

    /// Writes a field for which no resolver runs.
    fn built_in(&mut self, field: &PlannedField) -> Option<Written> {
        if let Some(error) = field.invalid.clone().or_else(|| self.injected_error(field)) {
            return Some(Err(self.fail(field, error)));
        }
        let is_top = self.path.len() == 1;
        match field.definition.name.as_str() {
            "__typename" => self.json(field.parent_type.as_str()),
            "__schema" | "__type" if is_top => match introspect(self.prepared, field) {
                Ok(value) => self.json(&value),
                Err(error) => return Some(Err(self.fail(field, error))),
            },
            "clientMutationId" if self.prepared.is_mutation() => {
                self.json(&self.client_mutation_id.clone())
            }
            _ => return None,
        }
        Some(Ok(()))
    }

    fn injected_error(&self, field: &PlannedField) -> Option<FieldError> {
        let injected = self.options.injected_errors.iter().find(|injected| {
            split_coordinate(&injected.field).is_some_and(|(type_name, name)| {
                field.definition.name == name
                    && self.prepared.schema.is_a(&field.parent_type, type_name)
            })
        });
        injected.map(|injected| injected.error.clone())
    }

    fn mutation(&mut self, roots: &mut dyn Roots, field: &PlannedField) -> Written {
        let id = field.arguments.get("input").and_then(|input| input.get("clientMutationId"));
        self.client_mutation_id = id.cloned().unwrap_or_default();
        // The write stands even if its payload fails, as on GitHub.
        let written = self
            .resolve(field, |field| roots.mutate(field))
            .map(|payload| self.value(field, &field.definition.ty, payload));
        roots.end_mutation(written.is_ok());
        written?
    }

    fn field<'a>(
        &mut self,
        field: &PlannedField,
        resolver: impl FnOnce(&Field<'_>) -> Resolved<'a>,
    ) -> Written {
        let value = self.resolve(field, resolver)?;
        self.value(field, &field.definition.ty, value)
    }

    fn resolve<'a>(
        &mut self,
        planned: &PlannedField,
        resolver: impl FnOnce(&Field<'_>) -> Resolved<'a>,
    ) -> Result<Value<'a>, Failed> {
        let is_outermost = || !self.path.iter().any(|step| matches!(step, Step::Index(_)));
        let field =
            Field::new(self.prepared, planned, self.options.page_size.filter(|_| is_outermost()));
        let resolved = resolver(&field).and_then(|value| field.check_all_read().map(|()| value));
        let value = resolved.map_err(|error| self.fail(planned, error))?;
        if let Some(page) = field.served.take() {
            let path = self.keep_path();
            self.outcome.pages.push(Page { path, ..page });
        }
        if self.options.record_fields {
            self.outcome.resolved_fields.insert(planned.coordinate());
        }
        Ok(value)
    }

    fn value(&mut self, field: &PlannedField, ty: &Type, value: Value<'_>) -> Written {
        let name = ty.inner_named_type().as_str();
        match value {
            Value::Failed(error) => return Err(self.fail(field, *error)),
            Value::Null if !ty.is_non_null() => self.raw("null"),
            Value::List(items) if ty.is_list() => return self.list(field, ty.item_type(), items),
            Value::List(ref items) if name == "CustomPropertyValue" => {
                return self.list(field, ty, items.clone());
            }
            _ if ty.is_list() => return Err(self.misfit(field, ty, &value)),
            Value::Bool(value) if name == "Boolean" => self.json(&value),
            Value::Int(number) if name == "Int" => self.json(&number),
            Value::Int(number) if name == "BigInt" => self.json(&number.to_string()),
            Value::Int(number) if name == "Float" => self.json(&(number as f64)),
            Value::Float(number) if name == "Float" && number.is_finite() => self.json(&number),
            Value::Text(ref text) if self.takes_text(name, text) => self.json(text),
            Value::Object(ref object) => {
                let Some(object_type) = self.object_type(name, object.as_ref()) else {
                    return Err(self.misfit(field, ty, &value));
                };
                let fields = field.children(self.prepared, &object_type);
                return self
                    .object(&fields, |run, field| run.field(field, |field| object.resolve(field)));
            }
            _ => return Err(self.misfit(field, ty, &value)),
        }
        Ok(())
    }

    fn list(&mut self, field: &PlannedField, item_type: &Type, items: Vec<Value<'_>>) -> Written {
        let mut written = Ok(());
        self.raw("[");
        for (index, item) in items.into_iter().enumerate() {
            self.raw(if index == 0 { "" } else { "," });
            self.path.push(Step::Index(index));
            written = written.and(
                self.or_null(!item_type.is_non_null(), |run| run.value(field, item_type, item)),
            );
            self.path.pop();
        }
        self.raw("]");
        written
    }

    fn takes_text(&self, type_name: &str, text: &str) -> bool {
        match type_name {
            "String" | "ID" => true,
            "Int" | "Float" | "Boolean" => false,
            _ => match self.prepared.schema.get(type_name) {
                Some(ExtendedType::Enum(choices)) => choices.values.contains_key(text),
                other => other.is_some_and(ExtendedType::is_scalar),
            },
        }
    }

    fn object_type<'a>(&self, declared: &str, object: &(dyn Object<'a> + 'a)) -> Option<Name> {
        let schema = &self.prepared.schema;
        let name = if object.type_name() == DECLARED_TYPE { declared } else { object.type_name() };
        let ty = schema.get(name).filter(|ty| ty.is_object())?;
        schema.is_a(name, declared).then(|| ty.name().clone())
    }

    fn or_null(&mut self, nullable: bool, write: impl FnOnce(&mut Self) -> Written) -> Written {
        let start = self.outcome.body.len();
        match write(self) {
            Err(Failed) if nullable => {
                self.null_from(start);
                Ok(())
            }
            written => written,
        }
    }

    fn null_from(&mut self, start: usize) {
        self.aside += self.outcome.body.len() - start;
        self.outcome.body.truncate(start);
        self.raw("null");
    }

    fn misfit(&mut self, field: &PlannedField, ty: &Type, value: &Value<'_>) -> Failed {
        let what =
            format!("{} gave {} where the schema says {ty}", field.coordinate(), value.describe());
        self.fail(field, FieldError::internal(what))
    }

    fn fail(&mut self, field: &PlannedField, error: FieldError) -> Failed {
        let FieldError { kind, message } = error;
        // Once is enough for a gap that every item of a list meets.
        if kind == FieldError::UNSUPPORTED && !self.gaps.insert(message.clone()) {
            return Failed;
        }
        let locations = self.prepared.document.locate(field.first.location()).into_iter().collect();
        let path = self.keep_path();
        self.aside += message.len();
        self.outcome.errors.push(ExecutionError { kind, path, locations, message });
        Failed
    }

    /// The current path, for an error or a page, which is counted by it.
    fn keep_path(&mut self) -> Vec<PathSegment> {
        const BYTES_A_STEP: usize = 100;
        let aside = &mut self.aside;
        *aside += self.path.len() * BYTES_A_STEP;
        let segments = self.path.iter().map(|step| match step {
            Step::Key(key) => {
                *aside += key.len();
                PathSegment::Key(key.to_string())
            }
            Step::Index(index) => PathSegment::Index(*index),
        });
        segments.collect()
    }

    fn is_spent(&self) -> bool {
        self.outcome.body.len() + self.aside > MAX_BYTES
    }

    fn raw(&mut self, text: &str) {
        self.outcome.body.extend_from_slice(text.as_bytes());
    }

    fn json(&mut self, value: &(impl Serialize + ?Sized)) {
        serde_json::to_writer(&mut self.outcome.body, value)
            .expect("plain values serialize into memory");
    }
}
