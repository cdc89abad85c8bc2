use ghsim_core::projects::{Draft, Item, Project};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Graph, Node, Order, Result},
    markdown,
    node_id::Kind,
};

struct ItemNode<'w> {
    graph: Graph<'w>,
    project: &'w Project,
    item: &'w Item,
}

struct DraftNode<'w> {
    graph: Graph<'w>,
    project: &'w Project,
    item: &'w Item,
    draft: &'w Draft,
}

impl<'w> Graph<'w> {
    pub(super) fn project_item(self, project: &'w Project, item: &'w Item) -> Value<'w> {
        ItemNode { graph: self, project, item }.value()
    }

    pub(super) fn draft(self, project: &'w Project, item: &'w Item) -> Option<Value<'w>> {
        item.draft().map(|draft| DraftNode { graph: self, project, item, draft }.value())
    }
}

impl<'w> Node<'w> for ItemNode<'w> {
    fn type_name(&self) -> &'static str {
        "ProjectV2Item"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, project, item } = *self;
        Ok(match field.name() {
            "id" => Kind::ProjectItem.id_in(project.id, item.id).into(),
            "databaseId" => item.id.into(),
            "fullDatabaseId" => item.id.to_string().into(),
            "project" => graph.project(project),
            "creator" => graph.account(item.creator),
            "createdAt" => graph.time(item.created),
            "updatedAt" => graph.time(item.updated),
            "isArchived" => item.archived.is_some().into(),
            "type" => match item.issue().map(|at| graph.tx.readable_issue(at)) {
                None => "DRAFT_ISSUE",
                Some(None) => "REDACTED",
                Some(Some((_, issue))) if issue.is_pull => "PULL_REQUEST",
                Some(Some(_)) => "ISSUE",
            }
            .into(),
            "content" => graph.draft(project, item).unwrap_or_else(|| graph.issue_at(item.issue())),
            "fieldValueByName" => {
                let column = project.field_named(&field.arg::<String>("name")?);
                column.and_then(|column| graph.cell(project, item, column)).into()
            }
            "fieldValues" => {
                let cells =
                    project.fields.iter().filter_map(|column| graph.cell(project, item, column));
                field.connection(Order::of(field)?.directed(cells.collect()), |cell| cell)?
            }
            _ => field.unsupported()?,
        })
    }
}

impl<'w> Node<'w> for DraftNode<'w> {
    fn type_name(&self) -> &'static str {
        "DraftIssue"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, project, item, draft } = *self;
        Ok(match field.name() {
            "id" => Kind::DraftIssue.id_in(project.id, item.id).into(),
            "title" => draft.title.as_str().into(),
            "body" => draft.body.as_str().into(),
            "bodyHTML" => markdown::html(&draft.body).into(),
            "bodyText" => markdown::text(&draft.body).into(),
            "assignees" => field.connection(&draft.assignees, |user| graph.user(*user))?,
            "creator" => graph.account(item.creator),
            "createdAt" => graph.time(item.created),
            "updatedAt" => graph.time(item.updated),
            "projectV2Items" => {
                field.connection([item], |item| graph.project_item(project, item))?
            }
            "projectsV2" => field.connection([project], |project| graph.project(project))?,
            _ => field.unsupported()?,
        })
    }
}
