use ghsim_core::{
    Error, Id,
    issues::TypeColor,
    projects::{FieldDefinition, FieldKind, FieldOption, Span},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::{date, input};
use crate::graph::{
    Graph, Result, Writer,
    issues::{from_constant, payload},
};

/// Of all three mutations.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Input {
    #[serde(rename = "fieldId", alias = "projectId")]
    id: String,
    data_type: Option<String>,
    name: Option<String>,
    single_select_options: Option<Vec<OptionInput>>,
    multi_select_options: Option<Vec<OptionInput>>,
    iteration_configuration: Option<Iterations>,
}

#[derive(Deserialize)]
struct OptionInput {
    id: Option<String>,
    name: String,
    color: String,
    description: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Iterations {
    start_date: String,
    duration: i64,
    iterations: Vec<Iteration>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Iteration {
    id: Option<String>,
    title: String,
    start_date: String,
    duration: i64,
}

impl Input {
    fn definition(self, kind: FieldKind) -> Result<FieldDefinition> {
        let option = |own: OptionInput| FieldOption {
            id: own.id.unwrap_or_default(),
            color: from_constant(Some(own.color)).unwrap_or(TypeColor::Gray),
            description: own.description,
            ..FieldOption::named(own.name)
        };
        let iteration = |own: Iteration| {
            let (id, span) =
                (own.id.unwrap_or_default(), Some(span(&own.start_date, own.duration)?));
            Ok(FieldOption { id, span, ..FieldOption::named(own.title) })
        };
        let select =
            |all: Option<Vec<OptionInput>>| all.map(|all| all.into_iter().map(option).collect());
        let (options, cadence) = match (kind, self.iteration_configuration) {
            (FieldKind::Iteration, Some(Iterations { start_date, duration, iterations })) => {
                let mut all: Vec<_> =
                    iterations.into_iter().map(iteration).collect::<Result<_>>()?;
                all.sort_by_key(|own| own.span.map(|span| span.start));
                (Some(all), Some(span(&start_date, duration)?))
            }
            (FieldKind::SingleSelect, _) => (select(self.single_select_options), None),
            (FieldKind::MultiSelect, _) => (select(self.multi_select_options), None),
            _ => (None, None),
        };
        Ok(FieldDefinition { name: self.name, options, cadence })
    }
}

pub(in crate::graph) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let input: Input = input(writer, field)?;
    let project = writer.graph().find_project(&input.id)?.id;
    let kind = from_constant(input.data_type.clone()).unwrap_or(FieldKind::Text);
    let id = writer.tx.create_project_field(project, kind, input.definition(kind)?)?;
    showing(writer.graph(), project, id)
}

pub(in crate::graph) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let input: Input = input(writer, field)?;
    let (project, id) = writer.graph().find_project_field(&input.id)?;
    let kind = writer.tx.world.project(project)?.field(id)?.kind;
    writer.tx.edit_project_field(project, id, input.definition(kind)?)?;
    showing(writer.graph(), project, id)
}

pub(in crate::graph) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (project, id) = writer.graph().find_project_field(&input::<Input>(writer, field)?.id)?;
    writer.tx.delete_project_field(project, id)?;
    showing(writer.graph_before(), project, id)
}

fn span(start: &str, days: i64) -> Result<Span> {
    let days = u16::try_from(days).ok().filter(|days| *days > 0);
    Ok(Span {
        start: date(start)?,
        days: days.ok_or_else(|| Error::invalid("Duration is invalid"))?,
    })
}

fn showing(graph: Graph<'_>, project: Id, id: Id) -> Result<Value<'_>> {
    let project = graph.world().project(project)?;
    Ok(payload().with("projectV2Field", graph.project_field(project, project.field(id)?)).into())
}
