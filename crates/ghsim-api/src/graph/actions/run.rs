use ghsim_core::{
    actions::{Run, Workflow},
    repos::Repo,
};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Graph, Node, Order, Result, checks::upper},
    node_id::Kind,
    site::escaped,
};

struct WorkflowNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    workflow: &'w Workflow,
}

struct RunNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    run: &'w Run,
}

impl<'w> Graph<'w> {
    pub(super) fn workflow(self, repo: &'w Repo, workflow: &'w Workflow) -> Value<'w> {
        WorkflowNode { graph: self, repo, workflow }.value()
    }

    pub(in crate::graph) fn workflow_run(self, repo: &'w Repo, run: &'w Run) -> Value<'w> {
        RunNode { graph: self, repo, run }.value()
    }
}

impl<'w> Node<'w> for WorkflowNode<'w> {
    fn type_name(&self) -> &'static str {
        "Workflow"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, workflow } = *self;
        let path =
            || format!("/{}/actions/workflows/{}", repo.full_name, escaped(workflow.file_name()));
        Ok(match field.name() {
            "id" => Kind::Workflow.id_in(repo.id, workflow.id).into(),
            "databaseId" => workflow.id.into(),
            "name" => workflow.name.as_str().into(),
            "state" => upper(workflow.state),
            "createdAt" => graph.time(workflow.created),
            "updatedAt" => graph.time(workflow.updated),
            "runs" => {
                let runs = repo.actions.runs.values().filter(|run| run.workflow == workflow.id);
                let mut runs: Vec<_> = runs.collect();
                runs.sort_by_key(|run| run.created);
                field.connection(Order::of(field)?.directed(runs), |run| {
                    graph.workflow_run(repo, run)
                })?
            }
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            _ => field.unsupported()?,
        })
    }
}

impl<'w> Node<'w> for RunNode<'w> {
    fn type_name(&self) -> &'static str {
        "WorkflowRun"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, run } = *self;
        let path = || format!("/{}/actions/runs/{}", repo.full_name, run.id);
        Ok(match field.name() {
            "id" => Kind::WorkflowRun.id_in(repo.id, run.id).into(),
            "databaseId" => run.id.into(),
            "displayTitle" => run.title.as_str().into(),
            "event" => run.event.as_str().into(),
            "runNumber" => run.number.into(),
            "runAttempt" => run.attempt.number.into(),
            "createdAt" => graph.time(run.created),
            "updatedAt" => graph.time(run.attempt.updated),
            "checkSuite" => graph.check_suite(repo, repo.suite(run.suite)?),
            "workflow" => graph.workflow(repo, repo.workflow(run.workflow)?),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            _ => field.unsupported()?,
        })
    }
}
