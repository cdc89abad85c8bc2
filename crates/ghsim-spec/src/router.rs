//! A pattern reads `GET/repos/{}/{}/contents/{*}/`. Sorted by segments, the patterns form a trie
//! in which each node is a slice.

use std::cmp::Ordering;

use percent_encoding::percent_decode_str;

use crate::operation::{OPERATIONS, Operation, PATTERNS};

#[derive(Clone, Debug)]
pub struct Route {
    pub operation: &'static Operation,
    /// The path's parameters in order, percent-decoded.
    pub params: Vec<(&'static str, String)>,
}

/// Finds the operation for a path that has no query. `HEAD` finds what `GET` does.
///
/// A literal segment beats a parameter, and a parameter that spans slashes takes as few as it can.
pub fn route(method: &str, path: &str) -> Option<Route> {
    let method = if method == "HEAD" { "GET" } else { method };
    let path = if path == "/" { "" } else { path };
    if !path.is_empty() && !path.starts_with('/') {
        return None;
    }
    let root = Node { patterns: PATTERNS, offset: 0 };
    let by = |method| root.child(method)?.find(path);
    // GitHub takes POST for PATCH, and gh edits gists that way.
    let (operation, values) = by(method).or_else(|| by("PATCH").filter(|_| method == "POST"))?;
    let names = operation.path.split('/').filter_map(|s| s.strip_prefix('{')?.strip_suffix('}'));
    let values = values.iter().rev().map(|v| percent_decode_str(v).decode_utf8_lossy().into());
    Some(Route { operation, params: names.zip(values).collect() })
}

/// The patterns that share their first `offset` bytes.
#[derive(Clone, Copy)]
struct Node {
    patterns: &'static [(&'static str, usize)],
    offset: usize,
}

/// An operation and the values of its parameters, last first.
type Found<'a> = (&'static Operation, Vec<&'a str>);

impl Node {
    fn child(self, segment: &str) -> Option<Self> {
        let order = |pattern: &str| match &pattern.as_bytes()[self.offset..] {
            [] => Ordering::Less,
            rest => rest.iter().take_while(|byte| **byte != b'/').cmp(segment.as_bytes()),
        };
        let rest = &self.patterns[self.patterns.partition_point(|p| order(p.0).is_lt())..];
        let patterns = &rest[..rest.partition_point(|p| order(p.0).is_eq())];
        (!patterns.is_empty()).then_some(Self { patterns, offset: self.offset + segment.len() + 1 })
    }

    /// `path` is empty, or starts with a slash.
    fn find(self, path: &str) -> Option<Found<'_>> {
        let Some(path) = path.strip_prefix('/') else {
            let here = self.patterns.first().filter(|(pattern, _)| pattern.len() == self.offset);
            return here
                .map(|(_, index)| (&OPERATIONS[*index], Vec::new()))
                .or_else(|| self.tail(""));
        };
        let (segment, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        if segment.is_empty() {
            return if rest.is_empty() { self.tail("") } else { None };
        }
        let literal = self.child(segment).filter(|_| !segment.starts_with('{'));
        literal
            .and_then(|node| node.find(rest))
            .or_else(|| self.child("{}")?.after(segment, rest))
            .or_else(|| self.child("{+}")?.after_segments(path))
            .or_else(|| self.tail(path))
    }

    fn after<'a>(self, value: &'a str, rest: &'a str) -> Option<Found<'a>> {
        let (operation, mut values) = self.find(rest)?;
        values.push(value);
        Some((operation, values))
    }

    fn after_segments(self, path: &str) -> Option<Found<'_>> {
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.map(|end| path.split_at(end))
            .take_while(|(value, _)| !value.ends_with('/'))
            .find_map(|(value, rest)| self.after(value, rest))
    }

    /// A last parameter that may be empty. `{**}` may also end in a slash.
    fn tail(self, value: &str) -> Option<Found<'_>> {
        let node = self.child("{*}").filter(|_| !value.ends_with('/'));
        node.or_else(|| self.child("{**}"))?.after(value, "")
    }
}
