//! The node limit and the cost in points, both worked out from arguments alone.
//!
//! <https://docs.github.com/graphql/overview/rate-limits-and-query-limits-for-the-graphql-api>

use std::collections::HashMap;

use apollo_compiler::ast::{self, Selection};
use apollo_compiler::{Name, Node};

use crate::{Location, Prepared, Problem, Rejected};

const MAX_NODES: u64 = 500_000;
const LARGEST_PAGE: u64 = 250;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    pub(crate) nodes: u64,
    /// How many pages would be fetched if every one were full.
    requests: u64,
}

impl Cost {
    pub(crate) fn points(self) -> u64 {
        ((self.requests + 50) / 100).max(1)
    }

    fn plus(self, other: Self) -> Self {
        Self { nodes: self.nodes + other.nodes, requests: self.requests + other.requests }
    }
}

pub(crate) fn measure(prepared: &Prepared) -> Result<Cost, Rejected> {
    let cost = of_selections(prepared, prepared.operation.selection_set.iter().collect(), 1)?;
    if cost.nodes > MAX_NODES {
        return Err(exceeded("This query requests", cost.nodes, None));
    }
    Ok(cost)
}

/// The cost of asking `parents` objects for the selections. An object has one type, so the dearest type counts.
fn of_selections(
    prepared: &Prepared,
    selections: Vec<&Selection>,
    parents: u64,
) -> Result<Cost, Rejected> {
    let mut positions = HashMap::new();
    let mut merged: Vec<(Option<&Name>, &Node<ast::Field>, Vec<&Selection>)> = Vec::new();
    for (narrowed, field) in prepared.collect(selections, None) {
        if !field.selection_set.is_empty() {
            let position =
                *positions.entry((narrowed, field.response_name())).or_insert_with(|| {
                    merged.push((narrowed, field, Vec::new()));
                    merged.len() - 1
                });
            merged[position].2.extend(&field.selection_set);
        }
    }
    let mut by_type: HashMap<Option<&Name>, Cost> = HashMap::new();
    for (narrowed, field, selections) in merged {
        let sum = by_type.entry(narrowed).or_default();
        *sum = sum.plus(of_field(prepared, field, selections, parents)?);
    }
    let common = by_type.remove(&None).unwrap_or_default();
    Ok(common.plus(by_type.into_values().max().unwrap_or_default()))
}

fn of_field(
    prepared: &Prepared,
    field: &Node<ast::Field>,
    selections: Vec<&Selection>,
    parents: u64,
) -> Result<Cost, Rejected> {
    let size =
        ["first", "last"].iter().find_map(|name| prepared.sent_argument(field, name)?.as_u64());
    // A size that no connection takes gets its own error when the field resolves.
    let Some(size) = size.filter(|size| *size <= LARGEST_PAGE) else {
        return of_selections(prepared, selections, parents);
    };
    let nodes = parents * size;
    if nodes > MAX_NODES {
        let opening = format!(
            "By the time this query traverses to the {} connection, it is requesting",
            field.name
        );
        return Err(exceeded(&opening, nodes, prepared.document.locate(field.location())));
    }
    Ok(Cost { nodes, requests: parents }.plus(of_selections(prepared, selections, nodes)?))
}

fn exceeded(opening: &str, nodes: u64, location: Option<Location>) -> Rejected {
    let (nodes, limit) = (with_commas(nodes), with_commas(MAX_NODES));
    Rejected::from(Problem {
        kind: Some("MAX_NODE_LIMIT_EXCEEDED"),
        locations: location.into_iter().collect(),
        hint: Some("ask for smaller pages: the sizes of nested connections multiply".to_owned()),
        ..Problem::new(format!(
            "{opening} up to {nodes} possible nodes which exceeds the maximum limit of {limit}."
        ))
    })
}

fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
