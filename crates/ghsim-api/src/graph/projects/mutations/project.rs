use ghsim_core::{
    Error, Id,
    identity::AccountKind,
    projects::{ProjectEdit, ProjectRole},
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::input;
use crate::{
    graph::{
        Graph, Node, Result, Writer,
        issues::{from_constant, payload},
    },
    node_id::Kind,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ById {
    project_id: String,
}

pub(in crate::graph) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        owner_id: String,
        title: String,
        repository_id: Option<String>,
        team_id: Option<String>,
    }
    let (Input { owner_id, title, repository_id, team_id }, graph) =
        (input(writer, field)?, writer.graph());
    let (owner, links) =
        (find_owner(graph, &owner_id)?, find_links(graph, repository_id, team_id)?);
    let id = writer.tx.create_project(owner, &title)?;
    links.into_iter().try_for_each(|link| writer.tx.link_project(id, link, true))?;
    showing(writer.graph(), id)
}

pub(in crate::graph) fn copy<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        project_id: String,
        owner_id: String,
        title: String,
        include_draft_issues: Option<bool>,
    }
    let (input, graph): (Input, _) = (input(writer, field)?, writer.graph());
    let (source, owner) =
        (graph.find_project(&input.project_id)?.id, find_owner(graph, &input.owner_id)?);
    let drafts = input.include_draft_issues == Some(true);
    let id = writer.tx.copy_project(source, owner, &input.title, drafts)?;
    showing(writer.graph(), id)
}

pub(in crate::graph) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        project_id: String,
        title: Option<String>,
        short_description: Option<String>,
        readme: Option<String>,
        public: Option<bool>,
        closed: Option<bool>,
    }
    let Input { project_id, title, short_description: description, readme, public, closed } =
        input(writer, field)?;
    let id = writer.graph().find_project(&project_id)?.id;
    writer.tx.edit_project(id, ProjectEdit { title, description, readme, public, closed })?;
    showing(writer.graph(), id)
}

pub(in crate::graph) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let id = writer.graph().find_project(&input::<ById>(writer, field)?.project_id)?.id;
    writer.tx.delete_project(id)?;
    showing(writer.graph_before(), id)
}

/// `markProjectV2AsTemplate` and `unmarkProjectV2AsTemplate`.
pub(in crate::graph) fn mark<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let id = writer.graph().find_project(&input::<ById>(writer, field)?.project_id)?.id;
    writer.tx.mark_template(id, field.name().starts_with("mark"))?;
    showing(writer.graph(), id)
}

/// Links and unlinks, both repositories and teams.
pub(in crate::graph) fn link<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        project_id: String,
        repository_id: Option<String>,
        team_id: Option<String>,
    }
    let (Input { project_id, repository_id, team_id }, graph) =
        (input(writer, field)?, writer.graph());
    let (id, links) =
        (graph.find_project(&project_id)?.id, find_links(graph, repository_id, team_id)?);
    let target = *links.first().ok_or_else(Error::not_found)?;
    writer.tx.link_project(id, target, field.name().starts_with("link"))?;
    let graph = writer.graph();
    let repo = graph.world().repo(target).ok().map(|repo| graph.repository(repo));
    Ok(payload().with("repository", repo).with("team", graph.team(target)).into())
}

pub(in crate::graph) fn share<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        project_id: String,
        collaborators: Vec<Collaborator>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Collaborator {
        user_id: Option<String>,
        team_id: Option<String>,
        role: String,
    }
    let Input { project_id, collaborators } = input(writer, field)?;
    let (id, mut holders) = (writer.graph().find_project(&project_id)?.id, Vec::new());
    for Collaborator { user_id, team_id, role } in collaborators {
        let holder = match (user_id, team_id) {
            (Some(user), None) => writer.graph().find_assignee(&user)?,
            (None, Some(team)) => find_team(writer.graph(), &team)?,
            _ => return Err(Error::invalid("Give either a userId or a teamId").into()),
        };
        writer.tx.share_project(
            id,
            holder,
            from_constant(Some(role)).unwrap_or(ProjectRole::None),
        )?;
        holders.push(holder);
    }
    Ok(Shared { graph: writer.graph(), holders }.value())
}

struct Shared<'w> {
    graph: Graph<'w>,
    holders: Vec<Id>,
}

impl<'w> Node<'w> for Shared<'w> {
    fn type_name(&self) -> &'static str {
        "UpdateProjectV2CollaboratorsPayload"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let graph = self.graph;
        let node = |id: &Id| match graph.team(*id) {
            Value::Null => graph.user(*id),
            team => team,
        };
        Ok(match field.name() {
            "collaborators" => field.connection(&self.holders, node)?,
            _ => field.unsupported()?,
        })
    }
}

fn find_owner(graph: Graph, id: &str) -> Result<Id> {
    let owner = graph.find_assignee(id)?;
    graph.find(id, |_| (graph.world().account(owner).kind != AccountKind::Bot).then_some(owner))
}

fn find_team(graph: Graph, id: &str) -> Result<Id> {
    graph.node(id)?;
    graph.find(id, |id| id.id().filter(|_| id.kind == Kind::Team))
}

fn find_links(graph: Graph, repo: Option<String>, team: Option<String>) -> Result<Vec<Id>> {
    let repo = repo.map(|id| graph.find_repo(&id).map(|repo| repo.id));
    repo.into_iter().chain(team.map(|id| find_team(graph, &id))).collect()
}

fn showing(graph: Graph<'_>, id: Id) -> Result<Value<'_>> {
    Ok(payload().with("projectV2", graph.project(graph.world().project(id)?)).into())
}
