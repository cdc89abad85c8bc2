use ghsim_core::{
    Id,
    checks::{CheckRun, CheckSuite},
    identity::Permission,
    repos::{Repo, branch_ref},
};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::{conclusion, upper};
use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

struct CheckSuiteNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    suite: &'w CheckSuite,
}

/// `CheckRunFilter`, of which `CheckSuiteFilter` has the first two fields.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    app_id: Option<Id>,
    check_name: Option<String>,
    check_type: Option<String>,
    status: Option<String>,
    statuses: Option<Vec<String>>,
    conclusions: Option<Vec<String>>,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn check_suite(self, repo: &'w Repo, suite: &'w CheckSuite) -> Value<'w> {
        CheckSuiteNode { graph: self, repo, suite }.value()
    }

    pub(super) fn check_suites(self, repo: &'w Repo, oid: Oid, field: &Field) -> Result<Value<'w>> {
        self.tx.require_read(repo.id, Permission::Checks)?;
        let filter = Filter::of(field)?;
        let suites = repo.suites_on(oid).filter(|suite| {
            filter.app_id.is_none_or(|app| app == suite.app)
                && (filter.check_name.is_none()
                    || repo.runs_of(suite).any(|run| filter.passes(run)))
        });
        Ok(field.connection(suites, |suite| self.check_suite(repo, suite))?)
    }
}

impl<'w> Node<'w> for CheckSuiteNode<'w> {
    fn type_name(&self) -> &'static str {
        "CheckSuite"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, suite } = *self;
        let path = || {
            format!("/{}/commit/{}/checks?check_suite_id={}", repo.full_name, suite.sha, suite.id)
        };
        Ok(match field.name() {
            "id" => Kind::CheckSuite.id_in(repo.id, suite.id).into(),
            "databaseId" => suite.id.into(),
            "app" => graph.app(suite.app),
            "creator" => graph.user(suite.creator),
            "repository" => graph.repository(repo),
            "commit" => graph.commit(repo, suite.sha),
            "branch" => {
                suite.branch.as_ref().map(|name| graph.git_ref(repo, &branch_ref(name))).into()
            }
            "status" => upper(suite.progress),
            "conclusion" => conclusion(suite.progress),
            "createdAt" => graph.time(suite.created),
            "updatedAt" => graph.time(suite.updated),
            "checkRuns" => {
                let filter = Filter::of(field)?;
                let runs = repo.runs_of(suite).filter(|run| filter.passes(run));
                field.connection(runs, |run| graph.check_run(repo, run))?
            }
            "matchingPullRequests" => {
                graph.pulls(repo.pulls_of_suite(suite).map(|pull| (repo, pull)), field)?
            }
            "workflowRun" => match suite.workflow_run {
                Some(run) => {
                    graph.tx.require_read(repo.id, Permission::Actions)?;
                    graph.workflow_run(repo, repo.run(run)?)
                }
                None => Value::Null,
            },
            "push" => {
                let push = repo.activity.values().find(|push| push.after == Some(suite.sha));
                push.map(|push| graph.push(repo, push)).into()
            }
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            _ => field.unsupported()?,
        })
    }
}

impl Filter {
    fn of(field: &Field) -> Result<Self> {
        Ok(field.arg::<Option<Self>>("filterBy")?.unwrap_or_default())
    }

    fn passes(&self, run: &CheckRun) -> bool {
        let is_among = |names: Option<&[String]>, name: &str| {
            names.is_none_or(|names| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
        };
        // `statuses` takes the place of `status`.
        let statuses = self.statuses.as_deref().or(self.status.as_ref().map(std::slice::from_ref));
        self.app_id.is_none_or(|app| app == run.app)
            && self.check_name.as_ref().is_none_or(|name| *name == run.name)
            && (!run.superseded || self.check_type.as_deref() == Some("ALL"))
            && is_among(statuses, run.progress.status())
            && is_among(
                self.conclusions.as_deref(),
                run.progress.conclusion().map_or("", Into::into),
            )
    }
}
