use ghsim_core::projects::{FieldKind, FieldOption, Project, ProjectField};
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Node, Result, issues::constant},
    markdown,
    node_id::NodeId,
};

struct FieldNode<'w> {
    graph: Graph<'w>,
    project: &'w Project,
    column: &'w ProjectField,
}

impl<'w> Graph<'w> {
    pub(super) fn project_field(self, project: &'w Project, column: &'w ProjectField) -> Value<'w> {
        FieldNode { graph: self, project, column }.value()
    }
}

impl<'w> Node<'w> for FieldNode<'w> {
    fn type_name(&self) -> &'static str {
        match self.column.kind {
            FieldKind::SingleSelect => "ProjectV2SingleSelectField",
            FieldKind::MultiSelect => "ProjectV2MultiSelectField",
            FieldKind::Iteration => "ProjectV2IterationField",
            _ => "ProjectV2Field",
        }
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, project, column } = *self;
        Ok(match field.name() {
            "id" => NodeId::of_project_field(project, column).into(),
            "databaseId" => column.id.into(),
            "name" => column.name.as_str().into(),
            "dataType" => constant(Some(column.kind)),
            "createdAt" => graph.time(column.created),
            "updatedAt" => graph.time(column.updated),
            "project" => graph.project(project),
            "isIssueField" => false.into(),
            "issueField" => Value::Null,
            "options" | "multiSelectOptions" => {
                let names: Option<Vec<String>> = field.arg("names")?;
                let is_named = |own: &&FieldOption| {
                    names.as_ref().is_none_or(|all| {
                        all.iter().any(|name| name.eq_ignore_ascii_case(&own.name))
                    })
                };
                Value::list(column.options.iter().filter(is_named).map(|own| option(column, own)))
            }
            "configuration" => {
                let today = graph.tx.today();
                let (past, coming): (Vec<_>, Vec<_>) = column
                    .options
                    .iter()
                    .partition(|own| own.span.is_some_and(|span| span.end() <= today));
                let start_day =
                    column.cadence.map(|own| own.start.weekday().to_monday_one_offset());
                Record::new("ProjectV2IterationFieldConfiguration")
                    .with("duration", u32::from(column.cadence.map_or(14, |own| own.days)))
                    .with("startDay", i32::from(start_day.unwrap_or(1)))
                    .with(
                        "iterations",
                        Value::list(coming.into_iter().map(|own| option(column, own))),
                    )
                    .with(
                        "completedIterations",
                        Value::list(past.into_iter().rev().map(|own| option(column, own))),
                    )
                    .into()
            }
            _ => field.unsupported()?,
        })
    }
}

pub(super) fn option<'w>(column: &ProjectField, option: &'w FieldOption) -> Record<'w> {
    let type_name = match column.kind {
        FieldKind::Iteration => "ProjectV2IterationFieldIteration",
        FieldKind::MultiSelect => "ProjectV2MultiSelectFieldOption",
        _ => "ProjectV2SingleSelectFieldOption",
    };
    with_option(Record::new(type_name).with("id", &option.id), option)
}

/// The fields that tell of an option or an iteration, wherever it is shown.
pub(super) fn with_option<'w>(record: Record<'w>, option: &'w FieldOption) -> Record<'w> {
    match option.span {
        Some(span) => record
            .with("title", &option.name)
            .with("titleHTML", markdown::escaped(&option.name))
            .with("startDate", span.start.to_string())
            .with("duration", u32::from(span.days)),
        None => record
            .with("name", &option.name)
            .with("nameHTML", markdown::escaped(&option.name))
            .with("color", constant(Some(option.color)))
            .with("description", &option.description)
            .with("descriptionHTML", markdown::escaped(&option.description)),
    }
}
