use ghsim_core::{
    Error, Id,
    projects::{CellValue, DraftEdit, Project},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::{date, input};
use crate::{
    graph::{Graph, Node, Result, Writer, issues::payload},
    node_id::Kind,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ItemInput {
    project_id: String,
    item_id: String,
    after_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DraftInput {
    #[serde(rename = "draftIssueId", alias = "projectId")]
    id: String,
    title: Option<String>,
    body: Option<String>,
    assignee_ids: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ValueInput {
    text: Option<String>,
    number: Option<f64>,
    date: Option<String>,
    single_select_option_id: Option<String>,
    iteration_id: Option<String>,
    multi_select_option_ids: Option<Vec<String>>,
}

impl DraftInput {
    fn edit(self, graph: Graph) -> Result<DraftEdit> {
        let users =
            |ids: Vec<String>| ids.iter().map(|id| graph.find_assignee(id)).collect::<Result<_>>();
        let assignees = self.assignee_ids.map(users).transpose()?;
        Ok(DraftEdit { title: self.title, body: self.body, assignees })
    }
}

impl ValueInput {
    fn value(self) -> Result<CellValue> {
        let one = |id| CellValue::Options(vec![id]);
        let given = [
            self.text.map(CellValue::Text),
            self.number.map(CellValue::Number),
            self.date.as_deref().map(date).transpose()?.map(CellValue::Date),
            self.single_select_option_id.map(one),
            self.iteration_id.map(one),
            self.multi_select_option_ids.map(CellValue::Options),
        ];
        let mut given = given.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(value), None) => Ok(value),
            _ => Err(Error::invalid("ProjectV2FieldValue must include exactly one value.").into()),
        }
    }
}

pub(in crate::graph) fn add<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        project_id: String,
        content_id: String,
    }
    let (Input { project_id, content_id }, graph) = (input(writer, field)?, writer.graph());
    let (project, issue) =
        (graph.find_project(&project_id)?.id, graph.find_issue_ref(&content_id)?);
    let id = writer.tx.add_to_project(project, issue)?;
    showing(writer, "item", (project, id))
}

pub(in crate::graph) fn add_draft<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (input, graph): (DraftInput, _) = (input(writer, field)?, writer.graph());
    let project = graph.find_project(&input.id)?.id;
    let DraftEdit { title, body, assignees } = input.edit(graph)?;
    let [title, body] = [title, body].map(Option::unwrap_or_default);
    let id = writer.tx.add_draft(project, &title, &body, assignees.unwrap_or_default())?;
    showing(writer, "projectItem", (project, id))
}

pub(in crate::graph) fn update_draft<'w>(
    writer: &'w mut Writer,
    field: &Field,
) -> Result<Value<'w>> {
    let (input, graph): (DraftInput, _) = (input(writer, field)?, writer.graph());
    let ((project, id), global_id) =
        (graph.find_item(&input.id, Kind::DraftIssue)?, input.id.clone());
    let edit = input.edit(graph)?;
    writer.tx.edit_draft(project, id, edit)?;
    Ok(payload().with("draftIssue", writer.graph().node(&global_id)?).into())
}

pub(in crate::graph) fn convert<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        item_id: String,
        repository_id: String,
    }
    let (Input { item_id, repository_id }, graph) = (input(writer, field)?, writer.graph());
    let (at, repo) =
        (graph.find_item(&item_id, Kind::ProjectItem)?, graph.find_repo(&repository_id)?.id);
    writer.tx.convert_draft(at.0, at.1, repo)?;
    showing(writer, "item", at)
}

/// `updateProjectV2ItemFieldValue`, and without a value `clearProjectV2ItemFieldValue`.
pub(in crate::graph) fn set_value<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        project_id: String,
        item_id: String,
        field_id: String,
        value: Option<ValueInput>,
    }
    let (input, graph): (Input, _) = (input(writer, field)?, writer.graph());
    let at @ (project, item) = graph.find_item_in(&input.project_id, &input.item_id)?;
    let (home, column) = graph.find_project_field(&input.field_id)?;
    if home != project {
        return Err(Error::invalid("The field does not exist in the project").into());
    }
    writer.tx.set_cell(project, item, column, input.value.map(ValueInput::value).transpose()?)?;
    showing(writer, "projectV2Item", at)
}

pub(in crate::graph) fn reorder<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (ItemInput { project_id, item_id, after_id }, graph) =
        (input(writer, field)?, writer.graph());
    let (project, item) = graph.find_item_in(&project_id, &item_id)?;
    let after = after_id.map(|id| graph.find_item_in(&project_id, &id)).transpose()?;
    writer.tx.move_item(project, item, after.map(|(_, item)| item))?;
    let graph = writer.graph();
    Ok(Reordered { graph, project: graph.world().project(project)? }.value())
}

struct Reordered<'w> {
    graph: Graph<'w>,
    project: &'w Project,
}

impl<'w> Node<'w> for Reordered<'w> {
    fn type_name(&self) -> &'static str {
        "UpdateProjectV2ItemPositionPayload"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        match field.name() {
            "items" => self.graph.project_items(self.project, field),
            _ => Ok(field.unsupported()?),
        }
    }
}

/// `archiveProjectV2Item` and `unarchiveProjectV2Item`.
pub(in crate::graph) fn archive<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let ItemInput { project_id, item_id, .. } = input(writer, field)?;
    let at = writer.graph().find_item_in(&project_id, &item_id)?;
    writer.tx.archive_item(at.0, at.1, field.name().starts_with("archive"))?;
    showing(writer, "item", at)
}

pub(in crate::graph) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let ItemInput { project_id, item_id, .. } = input(writer, field)?;
    let (project, item) = writer.graph().find_item_in(&project_id, &item_id)?;
    writer.tx.delete_item(project, item)?;
    Ok(payload().with("deletedItemId", item_id).into())
}

fn showing<'w>(
    writer: &'w Writer,
    key: &'static str,
    (project, id): (Id, Id),
) -> Result<Value<'w>> {
    let graph = writer.graph();
    let project = graph.world().project(project)?;
    Ok(payload().with(key, graph.project_item(project, project.item(id)?)).into())
}
