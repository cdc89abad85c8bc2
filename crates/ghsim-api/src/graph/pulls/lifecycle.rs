//! The mutations that open, edit and close a pull request.

use ghsim_core::{
    Id, Number,
    issues::IssueEdit,
    pulls::{NewPull, PullEdit},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::{At, locate_pull};
use crate::{
    graph::{Result, Writer, issues::Explained},
    rest::nullable,
};

pub(super) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        head_repository_id: Option<String>,
        base_ref_name: String,
        head_ref_name: String,
        title: String,
        body: Option<String>,
        draft: Option<bool>,
        maintainer_can_modify: Option<bool>,
    }
    let input: Input = field.input()?;
    let graph = writer.graph();
    let repo = graph.find_repo(&input.repository_id)?.id;
    let chosen =
        input.head_repository_id.map(|id| graph.find_repo(&id)).transpose()?.map(|fork| fork.id);
    let (base, label) = (&input.base_ref_name, &input.head_ref_name);
    let opened = writer.tx.find_head(repo, label, chosen).and_then(|(head_repo, head)| {
        let new = NewPull {
            title: input.title,
            body: input.body.unwrap_or_default(),
            head_repo,
            head,
            base: base.clone(),
            draft: input.draft.unwrap_or(false),
            maintainer_can_modify: input.maintainer_can_modify.unwrap_or(true),
            ..NewPull::default()
        };
        writer.tx.open_pull(repo, new)
    });
    // Where REST names the one field, GraphQL lists all that follows from it.
    let number = opened.map_err(|error| match error.summary().strip_suffix(" is invalid") {
        Some(end @ ("Head" | "Base")) => error.saying(format!(
            "Head sha can't be blank, Base sha can't be blank, No commits between {base} and {label}, \
             {end} ref must be a branch"
        )),
        _ => error,
    })?;
    Ok(At::new(writer.graph(), repo, number)?.payload("CreatePullRequestPayload").into())
}

pub(super) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: String,
        title: Option<String>,
        body: Option<String>,
        state: Option<String>,
        base_ref_name: Option<String>,
        maintainer_can_modify: Option<bool>,
        assignee_ids: Option<Vec<String>>,
        label_ids: Option<Vec<String>>,
        #[serde(default, deserialize_with = "nullable")]
        milestone_id: Option<Option<String>>,
        project_ids: Option<Vec<String>>,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let (repo, number) = locate_pull(graph, &input.pull_request_id)?;
    graph.find_no_projects(input.project_ids)?;
    let milestone = |id: Option<String>| id.map(|id| graph.find_milestone(repo, &id)).transpose();
    let triage = IssueEdit {
        labels: Explained::all(input.label_ids, None)
            .map(|labels| graph.chosen_labels(repo, labels))
            .transpose()?,
        assignees: Explained::all(input.assignee_ids, None)
            .map(|users| graph.chosen_users(users))
            .transpose()?,
        milestone: input.milestone_id.map(milestone).transpose()?,
        ..IssueEdit::default()
    };
    let edit = PullEdit {
        title: input.title,
        body: input.body,
        open: input.state.map(|state| state == "OPEN"),
        base: input.base_ref_name,
        maintainer_can_modify: input.maintainer_can_modify,
    };
    writer.tx.edit_pull(repo, number, edit)?;
    writer.tx.update_issue(repo, number, triage)?;
    Ok(At::new(writer.graph(), repo, number)?.payload("UpdatePullRequestPayload").into())
}

pub(super) fn close<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, number) = named_pull(writer, field)?;
    writer.tx.close_issue(repo, number, None)?;
    Ok(At::new(writer.graph(), repo, number)?.payload("ClosePullRequestPayload").into())
}

pub(super) fn reopen<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, number) = named_pull(writer, field)?;
    writer.tx.reopen_issue(repo, number)?;
    Ok(At::new(writer.graph(), repo, number)?.payload("ReopenPullRequestPayload").into())
}

pub(super) fn mark_ready<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, number) = named_pull(writer, field)?;
    writer.tx.set_draft(repo, number, false)?;
    Ok(At::new(writer.graph(), repo, number)?
        .payload("MarkPullRequestReadyForReviewPayload")
        .into())
}

pub(super) fn convert_to_draft<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (repo, number) = named_pull(writer, field)?;
    writer.tx.set_draft(repo, number, true)?;
    Ok(At::new(writer.graph(), repo, number)?.payload("ConvertPullRequestToDraftPayload").into())
}

fn named_pull(writer: &Writer, field: &Field) -> Result<(Id, Number)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: String,
    }
    locate_pull(writer.graph(), &field.input::<Input>()?.pull_request_id)
}
