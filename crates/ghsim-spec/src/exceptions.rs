//! Reads and applies `exceptions.txt`, whose head describes its lines.

use std::{mem, sync::LazyLock};

use crate::schema::Schema;

const FILE: &str = include_str!("../exceptions.txt");

pub(crate) struct Exception {
    pub(crate) line: &'static str,
    pub(crate) record: &'static str,
    kind: &'static str,
    path: &'static str,
    fix: &'static str,
    json: &'static str,
}

enum Fix {
    Nullable,
    Optional,
    Is(Schema),
    Or(Schema),
    And(Schema),
}

pub(crate) fn of(kind: &'static str) -> impl Iterator<Item = &'static Exception> {
    static ALL: LazyLock<Vec<Exception>> =
        LazyLock::new(|| lines().filter_map(Exception::read).collect());
    ALL.iter().filter(move |exception| exception.kind == kind)
}

pub(crate) fn unreadable() -> impl Iterator<Item = &'static str> {
    lines().filter(|line| Exception::read(line).is_none())
}

/// `build.rs` has dealt with the routes.
fn lines() -> impl Iterator<Item = &'static str> {
    FILE.lines().filter(|l| !l.is_empty() && !l.starts_with('#') && !l.starts_with("route "))
}

impl Exception {
    fn read(line: &'static str) -> Option<Self> {
        let (mut rest, _reason) = line.split_once(" # ")?;
        let [kind, record, path, fix] = std::array::from_fn(|_| {
            let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
            rest = after.trim();
            word
        });
        let exception = Self { line, record, kind, path, fix, json: rest };
        ["rest", "webhook"].contains(&kind).then_some(exception)
    }

    pub(crate) fn covers(&self, name: &str) -> bool {
        match self.record.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => name == self.record,
        }
    }

    /// Tells whether the line found something to correct.
    pub(crate) fn apply(&self, record: &mut Option<Schema>) -> bool {
        let Some(fix) = self.fix() else { return false };
        let keys: Vec<_> = self.path.split('.').filter(|key| !key.is_empty()).collect();
        if keys.is_empty() && matches!(fix, Fix::Is(_)) && !self.record.contains('*') {
            record.get_or_insert_default();
        }
        record.as_mut().is_some_and(|schema| fix.apply(schema, &keys))
    }

    fn fix(&self) -> Option<Fix> {
        let schema = || serde_json::from_str(self.json).ok().map(|json| Schema::read(&json));
        match self.fix {
            "nullable" => Some(Fix::Nullable),
            "optional" => Some(Fix::Optional),
            "is" => schema().map(Fix::Is),
            "or" => schema().map(Fix::Or),
            "and" => schema().map(Fix::And),
            _ => None,
        }
    }
}

impl Fix {
    fn apply(&self, schema: &mut Schema, keys: &[&str]) -> bool {
        let Some((key, deeper)) = keys.split_first() else { return self.apply_here(schema) };
        let mut found = false;
        let known = schema.property(key).is_some();
        match (self, deeper) {
            (Self::Optional, []) => {
                found = schema.required.extract_if(.., |name| name == key).count() > 0;
            }
            (Self::Is(_), []) if !known && !schema.properties.is_empty() => {
                schema.properties.push(((*key).into(), Schema::default()));
            }
            _ => {}
        }
        for (_, property) in schema.properties.iter_mut().filter(|(name, _)| name == key) {
            found |= self.apply(property, deeper);
        }
        let Schema { all_of, any_of, one_of, items, .. } = schema;
        for part in all_of.iter_mut().chain(any_of).chain(one_of).chain(items.as_deref_mut()) {
            found |= self.apply(part, keys);
        }
        found
    }

    fn apply_here(&self, schema: &mut Schema) -> bool {
        match self {
            Self::Optional => return false,
            Self::Nullable => return !mem::replace(&mut schema.nullable, true),
            Self::Is(other) => *schema = other.clone(),
            Self::Or(other) => {
                let any_of = vec![mem::take(schema), other.clone()];
                *schema = Schema { any_of, ..Schema::default() };
            }
            Self::And(other) => schema.all_of.push(other.clone()),
        }
        true
    }
}
