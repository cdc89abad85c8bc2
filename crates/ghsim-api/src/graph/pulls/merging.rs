//! The mutations that merge a pull request, or move its commits otherwise.

use ghsim_core::{
    Id, Number,
    pulls::{MergeMethod, MergeRequest, NewPull},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::{At, locate_pull};
use crate::graph::{Node, Result, Writer};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MergeInput {
    pull_request_id: String,
    merge_method: Option<MergeMethod>,
    commit_headline: Option<String>,
    commit_body: Option<String>,
    author_email: Option<String>,
    expected_head_oid: Option<String>,
    /// No pull request is in a stack.
    #[serde(rename = "includeStack")]
    _include_stack: Option<bool>,
}

pub(super) fn merge<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, number, request) = read(writer, field)?;
    writer.tx.merge_pull(repo, number, request)?;
    Ok(At::new(writer.graph(), repo, number)?.payload("MergePullRequestPayload").into())
}

pub(super) fn enable_auto_merge<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, number, request) = read(writer, field)?;
    writer.tx.enable_auto_merge(repo, number, request)?;
    Ok(At::new(writer.graph(), repo, number)?.payload("EnablePullRequestAutoMergePayload").into())
}

pub(super) fn disable_auto_merge<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, number, _) = read(writer, field)?;
    writer.tx.disable_auto_merge(repo, number)?;
    Ok(At::new(writer.graph(), repo, number)?.payload("DisablePullRequestAutoMergePayload").into())
}

pub(super) fn update_branch<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: String,
        expected_head_oid: Option<String>,
        update_method: Option<MergeMethod>,
    }
    let Input { pull_request_id, expected_head_oid, update_method } = field.input()?;
    let (repo, number) = locate_pull(writer.graph(), &pull_request_id)?;
    let by_rebase = update_method == Some(MergeMethod::Rebase);
    writer.tx.update_pull_branch(repo, number, expected_head_oid.as_deref(), by_rebase)?;
    Ok(At::new(writer.graph(), repo, number)?.payload("UpdatePullRequestBranchPayload").into())
}

pub(super) fn revert<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: String,
        title: Option<String>,
        body: Option<String>,
        draft: Option<bool>,
    }
    let Input { pull_request_id, title, body, draft } = field.input()?;
    let (repo, number) = locate_pull(writer.graph(), &pull_request_id)?;
    let (title, body, draft) =
        (title.unwrap_or_default(), body.unwrap_or_default(), draft.unwrap_or(false));
    let revert = writer.tx.revert_pull(
        repo,
        number,
        NewPull { title, body, draft, ..NewPull::default() },
    )?;
    let payload = At::new(writer.graph(), repo, number)?.payload("RevertPullRequestPayload");
    Ok(payload.with("revertPullRequest", At::new(writer.graph(), repo, revert)?.value()).into())
}

fn read(writer: &Writer, field: &Field) -> Result<(Id, Number, MergeRequest)> {
    let input: MergeInput = field.input()?;
    let (repo, number) = locate_pull(writer.graph(), &input.pull_request_id)?;
    let request = MergeRequest {
        method: input.merge_method.unwrap_or_default(),
        title: input.commit_headline,
        message: input.commit_body,
        author_email: input.author_email,
        expected_head: input.expected_head_oid,
        obey_rules: false,
    };
    Ok((repo, number, request))
}
