use ghsim_core::{
    Error, Id,
    checks::{Annotation, CheckAction, CheckRunEdit, Image, OutputEdit, no_commit},
    repos::Repo,
};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Record, Value};
use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    graph::{Graph, Result, Writer},
    node_id::Kind,
};

/// The fields of the inputs of all these mutations together.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Input {
    repository_id: String,
    head_sha: String,
    check_run_id: String,
    check_suite_id: String,
    name: Option<String>,
    status: Option<String>,
    conclusion: Option<String>,
    started_at: Option<Timestamp>,
    completed_at: Option<Timestamp>,
    details_url: Option<String>,
    external_id: Option<String>,
    output: Option<OutputInput>,
    actions: Option<Vec<CheckAction>>,
    auto_trigger_preferences: Vec<Preference>,
}

#[derive(Deserialize)]
struct OutputInput {
    title: String,
    summary: String,
    text: Option<String>,
    annotations: Option<Vec<AnnotationInput>>,
    images: Option<Vec<ImageInput>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AnnotationInput {
    path: String,
    location: Location,
    annotation_level: String,
    message: String,
    title: Option<String>,
    raw_details: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    start_line: u32,
    end_line: u32,
    start_column: Option<u32>,
    end_column: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ImageInput {
    alt: String,
    image_url: String,
    caption: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Preference {
    app_id: String,
    setting: bool,
}

pub(super) fn create_run<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (input, repo) = read(writer.graph(), field)?;
    let (app, sha, edit) = (writer.tx.checking_app()?, input.sha()?, input.edit(writer.graph())?);
    let run = writer.tx.create_check_run(repo, app, sha, edit)?;
    run_payload("CreateCheckRunPayload", writer.graph(), repo, run)
}

pub(super) fn update_run<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (input, repo) = read(writer.graph(), field)?;
    let (_, run) = writer.graph().find_in_repo(&input.check_run_id, Kind::CheckRun)?;
    let edit = input.edit(writer.graph())?;
    writer.tx.update_check_run(repo, run, edit)?;
    run_payload("UpdateCheckRunPayload", writer.graph(), repo, run)
}

pub(super) fn create_suite<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (input, repo) = read(writer.graph(), field)?;
    let (suite, _) = writer.tx.create_suite(repo, input.sha()?)?;
    suite_payload("CreateCheckSuitePayload", writer.graph(), repo, suite)
}

pub(super) fn rerequest_suite<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (input, repo) = read(writer.graph(), field)?;
    let (_, suite) = writer.graph().find_in_repo(&input.check_suite_id, Kind::CheckSuite)?;
    writer.tx.rerequest_suite(repo, suite)?;
    suite_payload("RerequestCheckSuitePayload", writer.graph(), repo, suite)
}

pub(super) fn update_preferences<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let (input, repo) = read(writer.graph(), field)?;
    let preferences =
        input.auto_trigger_preferences.iter().map(|Preference { app_id, setting }| {
            let app = writer.graph().find(app_id, |id| id.id().filter(|_| id.kind == Kind::App))?;
            Ok((app, *setting))
        });
    let preferences = preferences.collect::<Result<Vec<_>>>()?;
    writer.tx.set_suite_preferences(repo, &preferences)?;
    let graph = writer.graph();
    let repository = graph.repository(graph.world().repo(repo)?);
    Ok(Record::new("UpdateCheckSuitePreferencesPayload").with("repository", repository).into())
}

fn read(graph: Graph<'_>, field: &Field) -> Result<(Input, Id)> {
    let input: Input = field.input()?;
    let &Repo { id, .. } = graph.find_repo(&input.repository_id)?;
    Ok((input, id))
}

fn run_payload<'w>(name: &'static str, graph: Graph<'w>, repo: Id, run: Id) -> Result<Value<'w>> {
    let repo = graph.world().repo(repo)?;
    Ok(Record::new(name).with("checkRun", graph.check_run(repo, repo.check_run(run)?)).into())
}

fn suite_payload<'w>(name: &'static str, graph: Graph<'w>, repo: Id, id: Id) -> Result<Value<'w>> {
    let repo = graph.world().repo(repo)?;
    Ok(Record::new(name).with("checkSuite", graph.check_suite(repo, repo.suite(id)?)).into())
}

impl Input {
    fn sha(&self) -> Result<Oid> {
        Ok(self.head_sha.parse().map_err(|_| no_commit(&self.head_sha))?)
    }

    fn edit(self, graph: Graph<'_>) -> Result<CheckRunEdit> {
        let edit = CheckRunEdit {
            name: self.name,
            progress: None,
            started: self.started_at.map(|time| graph.read_time(time)),
            completed: self.completed_at.map(|time| graph.read_time(time)),
            details_url: self.details_url,
            external_id: self.external_id,
            output: self.output.map(OutputInput::edit).transpose()?.unwrap_or_default(),
            actions: self.actions,
        };
        Ok(edit.with_progress(self.status.as_deref(), self.conclusion.as_deref())?)
    }
}

impl OutputInput {
    fn edit(self) -> Result<OutputEdit> {
        let annotations = self.annotations.into_iter().flatten().map(|note| {
            let Location { start_line, end_line, start_column, end_column } = note.location;
            let AnnotationInput { path, annotation_level, message, title, raw_details, .. } = note;
            let invalid = |_| Error::field("CheckRun", "annotations", "invalid");
            let level = annotation_level.parse().map_err(invalid)?;
            Ok(Annotation {
                path,
                start_line,
                end_line,
                start_column,
                end_column,
                level,
                message,
                title,
                raw_details,
            })
        });
        let images = self.images.into_iter().flatten();
        Ok(OutputEdit {
            title: Some(self.title),
            summary: Some(self.summary),
            text: self.text,
            annotations: annotations.collect::<Result<_>>()?,
            images: images
                .map(|ImageInput { alt, image_url, caption }| Image { alt, image_url, caption })
                .collect(),
        })
    }
}
