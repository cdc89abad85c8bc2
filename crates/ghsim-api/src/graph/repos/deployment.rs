//! Deployments and their statuses, and the mutations that make them.

use ghsim_core::{
    Error,
    identity::Permission,
    repos::{
        Deployment, DeploymentOrder, DeploymentReport, DeploymentState, DeploymentStatus, Repo,
    },
};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::ref_mutations::find_ref;
use crate::{
    graph::{Graph, Node, Order, Result, Writer},
    node_id::{Kind, NodeId},
};

#[derive(Clone, Copy)]
struct DeploymentNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    deployment: &'w Deployment,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn deployment(
        self,
        repo: &'w Repo,
        deployment: &'w Deployment,
    ) -> Value<'w> {
        DeploymentNode { graph: self, repo, deployment }.value()
    }

    /// Those of a repository, or of one of its commits.
    pub(super) fn deployments(
        self,
        repo: &'w Repo,
        commit: Option<Oid>,
        field: &Field,
    ) -> Result<Value<'w>> {
        self.tx.require_read(repo.id, Permission::Deployments)?;
        let environments = field.arg::<Option<Vec<String>>>("environments")?;
        let found = repo.deployments.values().filter(|deployment| {
            commit.is_none_or(|commit| commit == deployment.sha)
                && environments
                    .as_ref()
                    .is_none_or(|names| names.iter().any(|name| name == deployment.environment()))
        });
        let found = Order::of(field)?.directed(found.collect());
        Ok(field.connection(found, |deployment| self.deployment(repo, deployment))?)
    }
}

pub(super) fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let repo = graph.home_of(id, Permission::Deployments)?;
    let own = id.id()?;
    if id.kind == Kind::Deployment {
        return Some(graph.deployment(repo, repo.deployment(own).ok()?));
    }
    repo.deployments.values().find_map(|deployment| {
        let status = deployment.statuses.iter().find(|status| status.id == own)?;
        Some(DeploymentNode { graph, repo, deployment }.status(status))
    })
}

impl<'w> Node<'w> for DeploymentNode<'w> {
    fn type_name(&self) -> &'static str {
        "Deployment"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, deployment } = *self;
        let order = &deployment.order;
        Ok(match field.name() {
            "id" => Kind::Deployment.id_in(repo.id, deployment.id).into(),
            "databaseId" => deployment.id.into(),
            "repository" => graph.repository(repo),
            "commit" => graph.commit(repo, deployment.sha),
            "commitOid" => deployment.sha.to_string().into(),
            "ref" => {
                repo.find_ref(&order.revision).map(|(name, _)| graph.git_ref(repo, name)).into()
            }
            "creator" => graph.account(deployment.creator),
            "createdAt" => graph.time(deployment.created),
            "updatedAt" => graph.time(deployment.updated()),
            "description" => order.description.as_ref().into(),
            "task" => order.task.as_str().into(),
            "payload" => order
                .payload
                .as_str()
                .map_or_else(|| order.payload.to_string(), String::from)
                .into(),
            "environment" | "originalEnvironment" => order.environment.as_str().into(),
            "latestEnvironment" => deployment.environment().into(),
            "latestStatus" => deployment.statuses.last().map(|status| self.status(status)).into(),
            "statuses" => {
                field.connection(deployment.statuses.iter().rev(), |status| self.status(status))?
            }
            "state" => match deployment.state().map_or("pending", <&str>::from) {
                "success" => "ACTIVE".into(),
                "inactive" if order.is_transient => "DESTROYED".into(),
                state => state.to_uppercase().into(),
            },
            _ => field.unsupported()?,
        })
    }
}

impl<'w> DeploymentNode<'w> {
    fn status(self, status: &'w DeploymentStatus) -> Value<'w> {
        let (graph, report) = (self.graph, &status.report);
        let given = |text: &'w String| Some(text).filter(|text| !text.is_empty());
        Record::new("DeploymentStatus")
            .with("id", Kind::DeploymentStatus.id_in(self.repo.id, status.id))
            .with("state", <&str>::from(report.state).to_uppercase())
            .with("description", given(&report.description))
            .with("environment", &report.environment)
            .with("environmentUrl", given(&report.environment_url))
            .with("logUrl", given(&report.log_url))
            .with("creator", graph.account(status.creator))
            .with("createdAt", graph.time(status.created))
            .with("updatedAt", graph.time(status.created))
            .with("deployment", self.value())
            .into()
    }
}

pub(super) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_id: String,
        ref_id: String,
        auto_merge: Option<bool>,
        required_contexts: Option<Vec<String>>,
        description: Option<String>,
        environment: Option<String>,
        payload: Option<String>,
        task: Option<String>,
    }
    let input: Input = field.input()?;
    let (repo, (_, name)) = (
        writer.graph().find_repo(&input.repository_id)?.id,
        find_ref(writer.graph(), &input.ref_id)?,
    );
    let revision = name.splitn(3, '/').last().unwrap_or_default();
    let payload = Record::new("CreateDeploymentPayload");
    if input.auto_merge != Some(false)
        && writer.tx.catch_up_for_deployment(repo, revision)?.is_some()
    {
        return Ok(payload.with("autoMerged", true).with("deployment", Value::Null).into());
    }
    let usual = DeploymentOrder::new(revision.into(), input.environment);
    // As by REST, a payload is an object within the limits of a body, or else text.
    let read = |text: String| {
        let bounded = Some(&text).filter(|text| crate::excess_in(text.as_bytes()).is_none());
        let object = bounded.and_then(|text| serde_json::from_str(text).ok());
        object.map_or(serde_json::Value::String(text), serde_json::Value::Object)
    };
    let order = DeploymentOrder {
        task: input.task.unwrap_or(usual.task),
        description: input.description.filter(|text| !text.is_empty()),
        payload: input.payload.map_or(usual.payload, read),
        ..usual
    };
    let id = writer.tx.create_deployment(repo, order, input.required_contexts.as_deref())?;
    Ok(payload
        .with("autoMerged", false)
        .with("deployment", node(writer.graph(), &Kind::Deployment.id_in(repo, id)))
        .into())
}

pub(super) fn report<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        deployment_id: String,
        state: String,
        auto_inactive: Option<bool>,
        description: Option<String>,
        environment: Option<String>,
        environment_url: Option<String>,
        log_url: Option<String>,
    }
    let input: Input = field.input()?;
    let (repo, id) = writer
        .graph()
        .find_in_repo(&input.deployment_id, Kind::Deployment)
        .map(|(repo, id)| (repo.id, id))?;
    let state = DeploymentState::deserialize(serde_json::json!(input.state.to_lowercase()));
    let report = DeploymentReport {
        state: state.map_err(|_| Error::field("DeploymentStatus", "state", "invalid"))?,
        description: input.description.unwrap_or_default(),
        environment: input.environment.unwrap_or_default(),
        environment_url: input.environment_url.unwrap_or_default(),
        log_url: input.log_url.unwrap_or_default(),
    };
    writer.tx.report_deployment(repo, id, report, input.auto_inactive != Some(false))?;
    let (graph, repo) = (writer.graph(), writer.tx.world.repo(repo)?);
    let deployment = repo.deployment(id)?;
    let status = deployment
        .statuses
        .last()
        .map(|status| DeploymentNode { graph, repo, deployment }.status(status));
    Ok(Record::new("CreateDeploymentStatusPayload").with("deploymentStatus", status).into())
}

pub(super) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    struct Input {
        id: String,
    }
    let (repo, id) = writer
        .graph()
        .find_in_repo(&field.input::<Input>()?.id, Kind::Deployment)
        .map(|(repo, id)| (repo.id, id))?;
    writer.tx.delete_deployment(repo, id)?;
    Ok(Record::new("DeleteDeploymentPayload").into())
}
