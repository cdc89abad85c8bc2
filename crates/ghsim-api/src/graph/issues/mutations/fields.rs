use ghsim_core::{
    Error, Id,
    issues::{Choice, FieldChoice, FieldValue, IssueField, IssueRef},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::payload;
use crate::{
    graph::{Failure, Graph, Result, Writer, issues::inputs::intent},
    node_id::Kind,
};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FieldInput {
    field_id: String,
    text_value: Option<String>,
    date_value: Option<String>,
    number_value: Option<f64>,
    single_select_option_id: Option<String>,
    multi_select_option_ids: Option<Vec<String>>,
    delete: Option<bool>,
    rationale: Option<String>,
    confidence: Option<String>,
    suggest: Option<bool>,
}

/// By names, where [`FieldInput`] goes by ids.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FieldUpdate {
    field_name: String,
    operation: String,
    value: Option<String>,
}

impl FieldInput {
    pub(super) fn choice(self, graph: Graph, repo: Id) -> Result<FieldChoice> {
        let owner = graph.world().repo(repo)?.owner;
        let own = graph.find(&self.field_id, |id| {
            graph.world().issue_field(owner, id.id().filter(|_| id.kind == Kind::IssueField)?).ok()
        })?;
        let names = |ids: Vec<String>| {
            ids.iter().map(|id| option_name(graph, own, id)).collect::<Result<_>>()
        };
        let single =
            self.single_select_option_id.map(|id| option_name(graph, own, &id)).transpose()?;
        let value = (self.text_value.or(self.date_value).or(single).map(FieldValue::Text))
            .or(self.number_value.map(FieldValue::Number))
            .or(self.multi_select_option_ids.map(names).transpose()?.map(FieldValue::Options));
        if value.is_some() == (self.delete == Some(true)) {
            return Err(Error::invalid("Give either a value or `delete`").into());
        }
        Ok(Choice {
            value: (own.id, value),
            intent: intent(self.rationale, self.confidence, self.suggest),
        })
    }
}

impl FieldUpdate {
    pub(super) fn choice(self, graph: Graph, at: IssueRef) -> Result<FieldChoice> {
        let (repo, issue) = graph.world().issue_at(at).ok_or_else(Error::not_found)?;
        let missing = || {
            Failure::not_found(format!(
                "Could not resolve to an issue field with the name '{}'.",
                self.field_name
            ))
        };
        let own =
            graph.world().issue_field_named(repo.owner, &self.field_name).ok_or_else(missing)?;
        let given = self.value.unwrap_or_default();
        let mut names =
            issue.fields.get(&own.id).map(|held| held.value.names().to_vec()).unwrap_or_default();
        names.retain(|name| !name.eq_ignore_ascii_case(&given));
        let value = match &*self.operation {
            "CLEAR" => None,
            "SET" => Some(FieldValue::Text(given)),
            "ADD" => Some(FieldValue::Options(names.into_iter().chain([given]).collect())),
            _ => Some(FieldValue::Options(names)),
        };
        Ok(Choice::plain((own.id, value)))
    }
}

/// `setIssueFieldValue`, and the three that create, update and delete one.
pub(in crate::graph) fn set<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
        issue_fields: Option<Vec<FieldInput>>,
        issue_field: Option<FieldInput>,
        field_id: Option<String>,
    }
    let (Input { issue_id, issue_fields, issue_field, field_id }, graph) =
        (field.input()?, writer.graph());
    let at = graph.find_plain_issue(&issue_id)?;
    let deleted = field_id.map(|field_id| FieldInput {
        field_id,
        delete: Some(true),
        ..FieldInput::default()
    });
    let inputs = issue_fields.into_iter().flatten().chain(issue_field).chain(deleted);
    let choices: Vec<_> = inputs.map(|own| own.choice(graph, at.repo)).collect::<Result<_>>()?;
    writer.tx.set_issue_fields(at, &choices, false)?;

    let graph = writer.graph();
    let (repo, issue) = graph.world().issue_at(at).ok_or_else(Error::not_found)?;
    let all = graph.world().field_values(repo, issue);
    let set = all.filter(|(own, _)| choices.iter().any(|choice| choice.value.0 == own.id));
    let set: Vec<_> = set.map(|own| graph.field_value(own)).collect();
    Ok(payload()
        .with("issue", graph.issue(repo, issue))
        .with("issueFieldValue", set.first().cloned())
        .with("issueFieldValues", set)
        .with("success", true)
        .into())
}

fn option_name(graph: Graph, own: &IssueField, id: &str) -> Result<String> {
    graph.find(id, |id| {
        let is_named = |option: Id| *id == Kind::IssueFieldOption.id_in(own.org, option);
        own.options.iter().find(|option| is_named(option.id)).map(|option| option.name.clone())
    })
}
