use ghsim_core::{
    Error, Id,
    repos::{FirstContent, NewRepo, Settings, is_valid_topic},
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use crate::{
    graph::{Graph, Result, Writer},
    node_id::NodeId,
};

/// `createRepository` and `cloneTemplateRepository`, which names its template as `repositoryId`.
pub(super) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        name: String,
        visibility: String,
        owner_id: Option<String>,
        team_id: Option<String>,
        description: Option<String>,
        homepage_url: Option<String>,
        has_issues_enabled: Option<bool>,
        has_wiki_enabled: Option<bool>,
        template: Option<bool>,
        repository_id: Option<String>,
        include_all_branches: Option<bool>,
    }
    let (input, graph): (Input, _) = (field.input()?, writer.graph());
    let account =
        |id: &NodeId| id.id().filter(|key| NodeId::of_account(graph.world().account(*key)) == *id);
    let owner = match &input.owner_id {
        Some(id) => graph.find(id, account)?,
        None => graph.tx.require_user()?,
    };
    let team = input.team_id.map(|id| graph.find(&id, NodeId::id)).transpose()?;
    let (content, name) = match &input.repository_id {
        Some(id) => (
            FirstContent::Template {
                repo: graph.find_repo(id)?.id,
                all_branches: input.include_all_branches == Some(true),
            },
            "CloneTemplateRepositoryPayload",
        ),
        None => (FirstContent::Nothing, "CreateRepositoryPayload"),
    };
    let settings = Settings {
        private: Settings::is_private_visibility(&input.visibility)?,
        description: input.description,
        homepage: input.homepage_url,
        has_issues: input.has_issues_enabled != Some(false),
        has_wiki: input.has_wiki_enabled != Some(false),
        is_template: input.template == Some(true),
        ..Settings::default()
    };
    let repo = writer
        .tx
        .start_repo(NewRepo { owner, name: input.name, settings, team, content })
        .map_err(as_sentence)?;
    Ok(payload(name, writer.graph(), repo)?.into())
}

pub(super) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        name: Option<String>,
        description: Option<String>,
        homepage_url: Option<String>,
        has_discussions_enabled: Option<bool>,
        has_issues_enabled: Option<bool>,
        has_projects_enabled: Option<bool>,
        has_wiki_enabled: Option<bool>,
        template: Option<bool>,
    }
    let input: Input = field.input()?;
    let repo = edit(writer, &input.repository_id, |old| Settings {
        description: input.description.or(old.description),
        homepage: input.homepage_url.or(old.homepage),
        has_discussions: input.has_discussions_enabled.unwrap_or(old.has_discussions),
        has_issues: input.has_issues_enabled.unwrap_or(old.has_issues),
        has_projects: input.has_projects_enabled.unwrap_or(old.has_projects),
        has_wiki: input.has_wiki_enabled.unwrap_or(old.has_wiki),
        is_template: input.template.unwrap_or(old.is_template),
        ..old
    })?;
    if let Some(name) = input.name {
        writer.tx.rename_repo(repo, &name).map_err(as_sentence)?;
    }
    Ok(payload("UpdateRepositoryPayload", writer.graph(), repo)?.into())
}

/// `archiveRepository` and `unarchiveRepository`.
pub(super) fn archive<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
    }
    let archived = field.name() == "archiveRepository";
    let repo =
        edit(writer, &field.input::<Input>()?.repository_id, |old| Settings { archived, ..old })?;
    Ok(payload(
        if archived { "ArchiveRepositoryPayload" } else { "UnarchiveRepositoryPayload" },
        writer.graph(),
        repo,
    )?
    .into())
}

pub(super) fn update_topics<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        topic_names: Vec<String>,
    }
    let Input { repository_id, topic_names } = field.input()?;
    let repo = writer.graph().find_repo(&repository_id)?;
    let invalid: Vec<_> =
        topic_names.iter().filter(|name| !is_valid_topic(name)).cloned().collect();
    // One bad name leaves all as they were.
    let (repo, names) =
        (repo.id, if invalid.is_empty() { topic_names } else { repo.settings.topics.clone() });
    writer.tx.set_topics(repo, &names)?;
    let invalid = Some(invalid).filter(|invalid| !invalid.is_empty());
    Ok(payload("UpdateTopicsPayload", writer.graph(), repo)?
        .with("invalidTopicNames", invalid)
        .into())
}

fn edit(writer: &mut Writer, id: &str, edit: impl FnOnce(Settings) -> Settings) -> Result<Id> {
    let repo = writer.graph().find_repo(id)?;
    let (repo, settings) = (repo.id, edit(repo.settings.clone()));
    writer.tx.update_settings(repo, settings).map_err(as_sentence)?;
    Ok(repo)
}

/// REST's `name already exists` starts with a capital here.
fn as_sentence(error: Error) -> Error {
    let mut summary = error.summary();
    if let Some(initial) = summary.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    error.saying(summary)
}

fn payload<'w>(name: &'static str, graph: Graph<'w>, repo: Id) -> Result<Record<'w>> {
    Ok(Record::new(name).with("repository", graph.repository(graph.world().repo(repo)?)))
}
