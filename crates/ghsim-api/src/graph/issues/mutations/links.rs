//! Sub-issues, dependencies, related issues and duplicates.

use ghsim_core::issues::{IssueRef, Position, Relation};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::showing;
use crate::graph::{Failure, Graph, Result, Writer};

pub(in crate::graph) fn add_sub_issue<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
        sub_issue_id: Option<String>,
        sub_issue_url: Option<String>,
        replace_parent: Option<bool>,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let parent = graph.find_plain_issue(&input.issue_id)?;
    let child = match input.sub_issue_url {
        Some(url) => {
            let found = graph
                .world()
                .issue_named_by(parent.repo, &url.replace(&graph.site.web, "https://github.com"));
            found.ok_or_else(|| {
                Failure::not_found(format!("Could not resolve to an Issue with the URL '{url}'."))
            })?
        }
        None => graph.find_plain_issue(&input.sub_issue_id.unwrap_or_default())?,
    };
    writer.tx.add_sub_issue(parent, child, input.replace_parent == Some(true))?;
    showing(writer, &[("issue", parent), ("subIssue", child)])
}

pub(in crate::graph) fn remove_sub_issue<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let (parent, child) = pair(writer.graph(), field)?;
    writer.tx.unlink(parent, Relation::SubIssue, child)?;
    showing(writer, &[("issue", parent), ("subIssue", child)])
}

pub(in crate::graph) fn move_sub_issue<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
        sub_issue_id: String,
        after_id: Option<String>,
        before_id: Option<String>,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let find = |id: String| graph.find_plain_issue(&id);
    let (parent, child) = (find(input.issue_id)?, find(input.sub_issue_id)?);
    let position = Position {
        after: input.after_id.map(find).transpose()?,
        before: input.before_id.map(find).transpose()?,
    };
    writer.tx.move_sub_issue(parent, child, position)?;
    showing(writer, &[("issue", parent)])
}

/// `addBlockedBy` and `removeBlockedBy`.
pub(in crate::graph) fn block<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (issue, blocker) = pair(writer.graph(), field)?;
    match field.name() {
        "addBlockedBy" => writer.tx.add_blocker(issue, blocker)?,
        _ => writer.tx.unlink(issue, Relation::BlockedBy, blocker)?,
    }
    showing(writer, &[("issue", issue), ("blockingIssue", blocker)])
}

/// `addRelatesTo` and `removeRelatesTo`.
pub(in crate::graph) fn relate<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (issue, other) = pair(writer.graph(), field)?;
    match field.name() {
        "addRelatesTo" => writer.tx.relate(issue, other)?,
        _ => writer.tx.unlink(issue, Relation::RelatesTo, other)?,
    }
    showing(writer, &[("issue", issue), ("relatedIssue", other)])
}

pub(in crate::graph) fn unmark_duplicate<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        duplicate_id: String,
        canonical_id: String,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let (duplicate, canonical) =
        (graph.find_issue_ref(&input.duplicate_id)?, graph.find_issue_ref(&input.canonical_id)?);
    writer.tx.unmark_duplicate(duplicate, canonical)?;
    showing(writer, &[("duplicate", duplicate)])
}

fn pair(graph: Graph, field: &Field) -> Result<(IssueRef, IssueRef)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
        #[serde(alias = "blockingIssueId", alias = "relatedIssueId")]
        sub_issue_id: String,
    }
    let Input { issue_id, sub_issue_id: other } = field.input()?;
    Ok((graph.find_plain_issue(&issue_id)?, graph.find_plain_issue(&other)?))
}
