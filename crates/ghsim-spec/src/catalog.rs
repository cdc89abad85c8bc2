//! A file of schemas has one record a line: a name, a tab and JSON. The lines are sorted, so one
//! is found by bisection and the rest are never read.
//!
//! | File | Names |
//! |---|---|
//! | `rest.tsv` | `OPERATION:query`, `OPERATION:body`, `OPERATION:STATUS`, and shared schemas such as `issue` |
//! | `webhooks.tsv` | `EVENT:ACTION`, `EVENT:` for an event without a list of actions, and shared schemas |
//!
//! `NAME@VERSION` replaces `NAME` from that API version on, or removes it if the JSON is `null`.

use std::{
    cmp::Ordering,
    collections::BTreeMap,
    sync::{PoisonError, RwLock},
};

use serde_json::Value;

use crate::{ApiVersion, exceptions, schema::Schema};

pub(crate) static REST: Catalog = Catalog::new("rest", include_str!("../contracts/rest.tsv"));
pub(crate) static WEBHOOKS: Catalog =
    Catalog::new("webhook", include_str!("../contracts/webhooks.tsv"));

/// Absence is kept too, as most requests ask for a body or a query that their operation lacks.
type Cache = BTreeMap<String, Option<&'static Schema>>;

pub(crate) struct Catalog {
    /// The first word of its lines in `exceptions.txt`.
    kind: &'static str,
    records: &'static str,
    caches: [RwLock<Cache>; ApiVersion::ALL.len()],
}

impl Catalog {
    const fn new(kind: &'static str, records: &'static str) -> Self {
        Self { kind, records, caches: [const { RwLock::new(Cache::new()) }; _] }
    }

    pub(crate) fn at(&'static self, version: ApiVersion) -> Schemas {
        Schemas { catalog: self, version }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.records.lines().filter_map(|line| Some(line.split_once('\t')?.0))
    }

    fn record(&self, name: &str) -> Option<&'static str> {
        let mut lines = self.records;
        while !lines.is_empty() {
            let middle = lines.floor_char_boundary((lines.len() - 1) / 2);
            let (before, rest) = lines.split_at(lines[..middle].rfind('\n').map_or(0, |at| at + 1));
            let (line, after) = rest.split_once('\n')?;
            let (key, json) = line.split_once('\t')?;
            match name.cmp(key) {
                Ordering::Less => lines = before,
                Ordering::Equal => return Some(json),
                Ordering::Greater => lines = after,
            }
        }
        None
    }

    fn published(&self, name: &str, version: ApiVersion) -> Option<Schema> {
        let later = ApiVersion::ALL[1..].iter().rev().filter(|later| **later <= version);
        let mut replacements = later.filter_map(|later| self.record(&format!("{name}@{later}")));
        let json = replacements.next().or_else(|| self.record(name))?;
        let value: Value = serde_json::from_str(json).ok()?;
        (!value.is_null()).then(|| Schema::read(&value))
    }
}

/// The schemas of one file in one API version, with their exceptions applied.
#[derive(Clone, Copy)]
pub(crate) struct Schemas {
    catalog: &'static Catalog,
    version: ApiVersion,
}

impl Schemas {
    pub(crate) fn get(self, name: &str) -> Option<&'static Schema> {
        let cache = &self.catalog.caches[self.version as usize];
        if let Some(schema) = cache.read().unwrap_or_else(PoisonError::into_inner).get(name) {
            return *schema;
        }
        let mut schema = self.catalog.published(name, self.version);
        for exception in exceptions::of(self.catalog.kind).filter(|e| e.covers(name)) {
            exception.apply(&mut schema);
        }
        let mut cache = cache.write().unwrap_or_else(PoisonError::into_inner);
        *cache.entry(name.into()).or_insert_with(|| schema.map(|it| &*Box::leak(Box::new(it))))
    }

    /// The schema itself and all that it refers to or combines, without their properties or items.
    pub(crate) fn flatten(self, schema: &'static Schema) -> Vec<&'static Schema> {
        let target = schema.reference.as_ref().and_then(|name| self.get(name));
        let parts = target.into_iter().chain(schema.branches()).flat_map(|s| self.flatten(s));
        [schema].into_iter().chain(parts).collect()
    }
}

/// The lines of `exceptions.txt` that cannot be read or that find nothing to correct.
pub fn faulty_exceptions() -> Vec<&'static str> {
    let mut faulty: Vec<_> = exceptions::unreadable().collect();
    for catalog in [&REST, &WEBHOOKS] {
        for exception in exceptions::of(catalog.kind) {
            let names = catalog.names().chain([exception.record]);
            let mut covered = names.filter(|name| exception.covers(name));
            let version = ApiVersion::default();
            if !covered.any(|name| exception.apply(&mut catalog.published(name, version))) {
                faulty.push(exception.line);
            }
        }
    }
    faulty
}
