use ghsim_core::issues::{Closing, IssueEdit, IssueRef, NewIssue, NewState, StateReason};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::{
    fields::{FieldInput, FieldUpdate},
    payload, showing,
};
use crate::{
    graph::{
        Graph, Result, Writer,
        issues::inputs::{Explained, from_constant, intent},
    },
    rest::nullable,
};

/// The input of `closeIssue`, and the `stateInput` of `updateIssue`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StateInput {
    issue_id: Option<String>,
    value: Option<String>,
    state_reason: Option<String>,
    duplicate_issue_id: Option<String>,
    rationale: Option<String>,
    confidence: Option<String>,
    #[serde(alias = "isSuggestion")]
    suggest: Option<bool>,
}

impl StateInput {
    fn closing(self, graph: Graph) -> Result<Closing> {
        let duplicate_of =
            self.duplicate_issue_id.map(|id| graph.find_issue_ref(&id)).transpose()?;
        let reason =
            from_constant(self.state_reason).or(duplicate_of.map(|_| StateReason::Duplicate));
        Ok(Closing {
            reason,
            duplicate_of,
            intent: intent(self.rationale, self.confidence, self.suggest),
        })
    }
}

pub(in crate::graph) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        title: String,
        body: Option<String>,
        label_ids: Option<Vec<String>>,
        assignee_ids: Option<Vec<String>>,
        milestone_id: Option<String>,
        issue_type_id: Option<String>,
        parent_issue_id: Option<String>,
        issue_template: Option<String>,
        project_ids: Option<Vec<String>>,
        project_v2_ids: Option<Vec<String>>,
        issue_fields: Option<Vec<FieldInput>>,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let home = graph.find_repo(&input.repository_id)?;
    let repo = home.id;
    graph.find_no_projects(input.project_ids)?;
    let projects = input.project_v2_ids.iter().flatten().map(|id| Ok(graph.find_project(id)?.id));
    let projects: Vec<_> = projects.collect::<Result<_>>()?;
    let fields = input.issue_fields.into_iter().flatten().map(|own| own.choice(graph, repo));
    let labels =
        input.label_ids.iter().flatten().map(|id| Ok(graph.find_label(repo, id)?.name.clone()));
    let template = input.issue_template.and_then(|name| {
        let mut all = graph.issue_templates(home).into_iter();
        all.find(|known| known.text("name").as_ref() == Some(&name))
    });
    let new = NewIssue {
        number: None,
        title: input.title,
        body: input.body.unwrap_or_default(),
        labels: labels.collect::<Result<_>>()?,
        assignees: input
            .assignee_ids
            .iter()
            .flatten()
            .map(|id| graph.find_assignee(id))
            .collect::<Result<_>>()?,
        milestone: input.milestone_id.map(|id| graph.find_milestone(repo, &id)).transpose()?,
        issue_type: graph.chosen_type(Explained::plain(input.issue_type_id))?.value,
        fields: fields.collect::<Result<_>>()?,
        parent: input.parent_issue_id.map(|id| graph.find_plain_issue(&id)).transpose()?,
        preset: template.map(|template| template.preset()).unwrap_or_default(),
    };
    let number = writer.tx.open_issue(repo, new)?;
    for project in projects {
        writer.tx.add_to_project(project, IssueRef { repo, number })?;
    }
    showing(writer, &[("issue", IssueRef { repo, number })])
}

pub(in crate::graph) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        id: String,
        title: Option<String>,
        body: Option<String>,
        state: Option<String>,
        state_input: Option<StateInput>,
        label_ids: Option<Vec<String>>,
        labels: Option<Vec<Explained>>,
        assignee_ids: Option<Vec<String>>,
        assignees: Option<Vec<Explained>>,
        #[serde(default, deserialize_with = "nullable")]
        milestone_id: Option<Option<String>>,
        #[serde(default, deserialize_with = "nullable")]
        issue_type_id: Option<Option<String>>,
        issue_type: Option<Explained>,
        issue_field_updates: Option<Vec<FieldUpdate>>,
        project_ids: Option<Vec<String>>,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let at @ IssueRef { repo, number } = graph.find_plain_issue(&input.id)?;
    graph.find_no_projects(input.project_ids)?;
    let state = input.state_input.as_ref().and_then(|state| state.value.clone()).or(input.state);
    let closing =
        input.state_input.map(|state| state.closing(graph)).transpose()?.unwrap_or_default();
    let milestone = |id: Option<String>| id.map(|id| graph.find_milestone(repo, &id)).transpose();
    let issue_type = input.issue_type.or(input.issue_type_id.map(Explained::plain));
    let edit = IssueEdit {
        title: input.title,
        body: input.body,
        state: state
            .map(|state| if state == "OPEN" { NewState::Open } else { NewState::Closed(closing) }),
        labels: Explained::all(input.label_ids, input.labels)
            .map(|all| graph.chosen_labels(repo, all))
            .transpose()?,
        assignees: Explained::all(input.assignee_ids, input.assignees)
            .map(|all| graph.chosen_users(all))
            .transpose()?,
        milestone: input.milestone_id.map(milestone).transpose()?,
        issue_type: issue_type.map(|choice| graph.chosen_type(choice)).transpose()?,
        fields: Vec::new(),
    };
    writer.tx.update_issue(repo, number, edit)?;
    // Each builds on the one before.
    for update in input.issue_field_updates.into_iter().flatten() {
        let choice = update.choice(writer.graph(), at)?;
        writer.tx.set_issue_fields(at, &[choice], false)?;
    }
    showing(writer, &[("issue", at)])
}

pub(in crate::graph) fn set_type<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
        issue_type_id: Option<String>,
    }
    let Input { issue_id, issue_type_id } = field.input()?;
    let at = writer.graph().find_plain_issue(&issue_id)?;
    let choice = writer.graph().chosen_type(Explained::plain(issue_type_id))?;
    writer.tx.set_issue_type(at.repo, at.number, &choice)?;
    showing(writer, &[("issue", at)])
}

pub(in crate::graph) fn close<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let input: StateInput = field.input()?;
    let at = writer.graph().find_plain_issue(input.issue_id.as_deref().unwrap_or_default())?;
    let closing = input.closing(writer.graph())?;
    writer.tx.close_issue_as(at.repo, at.number, closing)?;
    showing(writer, &[("issue", at)])
}

pub(in crate::graph) fn reopen<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let at = subject(writer.graph(), field)?;
    writer.tx.reopen_issue(at.repo, at.number)?;
    showing(writer, &[("issue", at)])
}

pub(in crate::graph) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let at = subject(writer.graph(), field)?;
    writer.tx.delete_issue(at.repo, at.number)?;
    let graph = writer.graph();
    Ok(payload().with("repository", graph.repository(graph.world().repo(at.repo)?)).into())
}

pub(in crate::graph) fn transfer<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
        repository_id: String,
        create_labels_if_missing: Option<bool>,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let (from, repo) =
        (graph.find_plain_issue(&input.issue_id)?, graph.find_repo(&input.repository_id)?.id);
    let number =
        writer.tx.transfer_issue(from, repo, input.create_labels_if_missing == Some(true))?;
    showing(writer, &[("issue", IssueRef { repo, number })])
}

/// `pinIssue` and `unpinIssue`.
pub(in crate::graph) fn pin<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let at = subject(writer.graph(), field)?;
    writer.tx.pin_issue(at.repo, at.number, field.name() == "pinIssue")?;
    showing(writer, &[("issue", at)])
}

fn subject(graph: Graph, field: &Field) -> Result<IssueRef> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
    }
    graph.find_plain_issue(&field.input::<Input>()?.issue_id)
}
