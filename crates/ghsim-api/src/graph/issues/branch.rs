use ghsim_core::{
    Error,
    issues::{IssueRef, LinkedBranch},
    repos::{Repo, branch_ref},
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::payload;
use crate::{
    graph::{Graph, Result, Writer},
    node_id::Kind,
};

impl<'w> Graph<'w> {
    pub(super) fn linked_branches(self, issue: IssueRef, field: &Field) -> Result<Value<'w>> {
        Ok(field.connection(self.tx.branches_for(issue), |(repo, branch)| {
            self.linked_branch(repo, branch)
        })?)
    }

    pub(super) fn linked_branch(self, repo: &'w Repo, branch: &LinkedBranch) -> Value<'w> {
        Record::new("LinkedBranch")
            .with("id", Kind::LinkedBranch.id_in(repo.id, branch.id))
            .with("ref", self.git_ref(repo, &branch_ref(&branch.name)))
            .into()
    }
}

pub(super) fn link<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
        repository_id: Option<String>,
        name: Option<String>,
        oid: String,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let issue = graph.find_plain_issue(&input.issue_id)?;
    let repo = input
        .repository_id
        .map(|id| graph.find_repo(&id))
        .transpose()?
        .map_or(issue.repo, |repo| repo.id);
    let tip = input.oid.parse().map_err(|_| Error::invalid("Object does not exist"))?;
    let branch = writer.tx.link_branch(issue, repo, input.name, tip)?;
    let graph = writer.graph();
    let branch = graph.linked_branch(graph.world().repo(repo)?, &branch);
    Ok(payload().with("issue", graph.issue_at(issue)).with("linkedBranch", branch).into())
}

pub(super) fn unlink<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        linked_branch_id: String,
    }
    let Input { linked_branch_id } = field.input()?;
    let (&Repo { id: repo, .. }, id) =
        writer.graph().find_in_repo(&linked_branch_id, Kind::LinkedBranch)?;
    let issue = writer.tx.unlink_branch(repo, id)?;
    Ok(payload().with("issue", writer.graph().issue_at(issue)).into())
}
