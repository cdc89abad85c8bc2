use ghsim_core::{
    Id,
    issues::{IssueFilter, Label, LabelEdit},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use crate::{
    graph::{Graph, Node, Order, Result, Writer},
    node_id::Kind,
    site::escaped,
};

struct LabelNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    label: &'w Label,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn label(self, repo: &'w Repo, label: &'w Label) -> Value<'w> {
        LabelNode { graph: self, repo, label }.value()
    }

    /// A `LabelConnection` of labels that come oldest first.
    pub(in crate::graph) fn labels(
        self,
        repo: &'w Repo,
        labels: impl Iterator<Item = &'w Label>,
        field: &Field,
    ) -> Result<Value<'w>> {
        let query = field.arg::<Option<String>>("query")?.unwrap_or_default().to_lowercase();
        let has_query = |text: &String| text.to_lowercase().contains(&query);
        let mut labels: Vec<_> = labels
            .filter(|l| has_query(&l.name) || l.description.as_ref().is_some_and(has_query))
            .collect();
        let order = Order::of(field)?;
        match order.field.as_str() {
            "NAME" => labels.sort_by_cached_key(|label| label.name.to_lowercase()),
            "ISSUE_COUNT" => {
                let counts = repo.label_counts();
                labels.sort_by_key(|label| counts.get(&label.id).copied());
            }
            _ => {}
        }
        Ok(field.connection(order.directed(labels), |label| self.label(repo, label))?)
    }
}

impl<'w> Node<'w> for LabelNode<'w> {
    fn type_name(&self) -> &'static str {
        "Label"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, label } = *self;
        let path = || format!("/{}/labels/{}", repo.full_name, escaped(&label.name));
        Ok(match field.name() {
            "id" => Kind::Label.id_in(repo.id, label.id).into(),
            "name" => label.name.as_str().into(),
            "color" => label.color.as_str().into(),
            "description" => label.description.as_ref().into(),
            "isDefault" => label.is_default().into(),
            "createdAt" => graph.time(label.created),
            "updatedAt" => graph.time(label.updated),
            "repository" => graph.repository(repo),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            "issues" => {
                let scope =
                    IssueFilter { labels: vec![vec![label.name.clone()]], ..Default::default() };
                graph.issues_of(repo, scope, field)?
            }
            "pullRequests" => {
                graph.pulls_where(repo, |issue| issue.labels.contains(&label.id), field)?
            }
            _ => field.unsupported()?,
        })
    }
}

pub(super) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        name: Option<String>,
        color: Option<String>,
        description: Option<String>,
    }
    let Input { repository_id, name, color, description } = field.input()?;
    let repo = writer.graph().find_repo(&repository_id)?.id;
    let label = writer.tx.create_label(repo, LabelEdit { name, color, description })?;
    payload("CreateLabelPayload", writer.graph(), repo, label)
}

pub(super) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    struct Input {
        id: String,
        name: Option<String>,
        color: Option<String>,
        description: Option<String>,
    }
    let Input { id, name, color, description } = field.input()?;
    let (&Repo { id: repo, .. }, label) = writer.graph().find_in_repo(&id, Kind::Label)?;
    writer.tx.edit_label(repo, label, LabelEdit { name, color, description })?;
    payload("UpdateLabelPayload", writer.graph(), repo, label)
}

pub(super) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    struct Input {
        id: String,
    }
    let Input { id } = field.input()?;
    let (&Repo { id: repo, .. }, label) = writer.graph().find_in_repo(&id, Kind::Label)?;
    writer.tx.delete_label(repo, label)?;
    Ok(Record::new("DeleteLabelPayload").into())
}

fn payload<'w>(name: &'static str, graph: Graph<'w>, repo: Id, label: Id) -> Result<Value<'w>> {
    let repo = graph.world().repo(repo)?;
    Ok(Record::new(name).with("label", graph.label(repo, repo.label(label)?)).into())
}
