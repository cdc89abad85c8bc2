pub(super) mod fields;
pub(super) mod issue;
pub(super) mod links;
pub(super) mod triage;

use ghsim_core::issues::IssueRef;
use ghsim_graphql::Value;

use super::payload;
use crate::graph::{Result, Writer};

/// A payload that shows these issues, and the actor where its type has one.
fn showing<'w>(writer: &'w Writer, issues: &[(&'static str, IssueRef)]) -> Result<Value<'w>> {
    let graph = writer.graph();
    let start = payload().with("actor", graph.account(graph.tx.me()?));
    Ok(issues.iter().fold(start, |record, (key, at)| record.with(key, graph.issue_at(*at))).into())
}
