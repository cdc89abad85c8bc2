use base64::{Engine, prelude::BASE64_STANDARD};
use ghsim_core::{Error, ErrorKind, Id, identity::Permission, repos::branch_ref};
use ghsim_git::Oid;
use ghsim_graphql::{Field, FieldError, Record, Value};
use serde::Deserialize;

use crate::{
    graph::{Failure, Graph, Result, Writer},
    node_id::Kind,
};

pub(super) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        name: String,
        oid: String,
    }
    let Input { repository_id, name, oid } = field.input()?;
    let repo = writer.graph().find_repo(&repository_id)?.id;
    writer.tx.create_ref(repo, &name, full_oid(&oid)?)?;
    Ok(payload("CreateRefPayload", writer.graph(), repo, &name)?.into())
}

pub(super) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        ref_id: String,
        oid: String,
        force: Option<bool>,
    }
    let Input { ref_id, oid, force } = field.input()?;
    let (repo, name) = find_ref(writer.graph(), &ref_id)?;
    writer.tx.move_existing_ref(repo, &name, full_oid(&oid)?, force == Some(true))?;
    Ok(payload("UpdateRefPayload", writer.graph(), repo, &name)?.into())
}

pub(super) fn update_many<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        ref_updates: Vec<Update>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Update {
        name: String,
        before_oid: Option<String>,
        after_oid: String,
        force: Option<bool>,
    }
    let Input { repository_id, ref_updates } = field.input()?;
    let repo = writer.graph().find_repo(&repository_id)?.id;
    for Update { name, before_oid, after_oid, force } in ref_updates {
        let before = before_oid.as_deref().map(full_oid).transpose()?;
        let swap =
            writer.tx.swap_ref(repo, &name, before, full_oid(&after_oid)?, force == Some(true));
        swap.map_err(stale_if_conflict)?;
    }
    Ok(Record::new("UpdateRefsPayload").into())
}

pub(super) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        ref_id: String,
    }
    let (repo, name) = find_ref(writer.graph(), &field.input::<Input>()?.ref_id)?;
    writer.tx.update_ref(repo, &name, None, false)?;
    Ok(Record::new("DeleteRefPayload").into())
}

pub(super) fn merge<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        base: String,
        head: String,
        commit_message: Option<String>,
    }
    let Input { repository_id, base, head, commit_message } = field.input()?;
    let repo = writer.graph().find_repo(&repository_id)?.id;
    let merge = writer.tx.merge_branch(repo, &base, &head, commit_message)?;
    let merge = merge.ok_or_else(|| Error::invalid("Failed to merge: \"Already merged\""))?;
    let graph = writer.graph();
    Ok(Record::new("MergeBranchPayload")
        .with("mergeCommit", graph.commit(graph.world().repo(repo)?, merge))
        .into())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommitInput {
    branch: Branch,
    expected_head_oid: String,
    message: Message,
    file_changes: Option<FileChanges>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Branch {
    id: Option<String>,
    repository_name_with_owner: Option<String>,
    branch_name: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    headline: String,
    body: Option<String>,
}

#[derive(Default, Deserialize)]
struct FileChanges {
    additions: Option<Vec<File>>,
    deletions: Option<Vec<File>>,
}

#[derive(Deserialize)]
struct File {
    path: String,
    contents: Option<String>,
}

pub(super) fn commit<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let CommitInput { branch, expected_head_oid, message, file_changes } = field.input()?;
    let (repo, name) = match branch {
        Branch { id: Some(id), repository_name_with_owner: None, branch_name: None } => find_ref(writer.graph(), &id)?,
        Branch { id: None, repository_name_with_owner: Some(repo), branch_name: Some(name) } => (super::named(writer.graph(), &repo, true)?.id, name),
        _ => return Err(Error::invalid("Either branch.id or both of branch.repositoryNameWithOwner and branch.branchName must be passed").into()),
    };
    let branch = name.strip_prefix("refs/heads/").unwrap_or(&name);
    let FileChanges { additions, deletions } = file_changes.unwrap_or_default();
    let mut files = Vec::new();
    for File { path, contents } in additions.into_iter().chain(deletions).flatten() {
        let content = contents.map(|text| BASE64_STANDARD.decode(text)).transpose();
        files.push((path, content.map_err(|_| Error::invalid("Invalid Base64"))?.map(Into::into)));
    }
    let message =
        format!("{}\n\n{}", message.headline, message.body.unwrap_or_default()).trim_end().into();
    let commit = writer
        .tx
        .commit_on_branch(repo, branch, full_oid(&expected_head_oid)?, files, message)
        .map_err(stale_if_conflict)?;
    let graph = writer.graph();
    let commit = graph.commit(graph.world().repo(repo)?, commit);
    Ok(payload("CreateCommitOnBranchPayload", graph, repo, &branch_ref(branch))?
        .with("commit", commit)
        .into())
}

pub(super) fn find_ref(graph: Graph<'_>, id: &str) -> Result<(Id, String)> {
    graph.find(id, |id| {
        let (repo, name) = (graph.home_of(id, Permission::Metadata)?, id.name()?);
        (id.kind == Kind::Ref && repo.refs.contains_key(name)).then(|| (repo.id, name.into()))
    })
}

fn full_oid(text: &str) -> Result<Oid> {
    Ok(text
        .parse()
        .map_err(|_| Error::invalid(format!("Could not coerce value \"{text}\" to GitObjectID")))?)
}

fn stale_if_conflict(error: Error) -> Failure {
    match error.kind {
        ErrorKind::Conflict => FieldError::new("STALE_DATA", error.message).into(),
        _ => error.into(),
    }
}

fn payload<'w>(
    name: &'static str,
    graph: Graph<'w>,
    repo: Id,
    full_name: &str,
) -> Result<Record<'w>> {
    Ok(Record::new(name).with("ref", graph.git_ref(graph.world().repo(repo)?, full_name)))
}
