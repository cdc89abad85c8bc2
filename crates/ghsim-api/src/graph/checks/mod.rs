mod mutations;
mod rollup;
mod run;
mod status;
mod suite;

use ghsim_core::{checks::Progress, identity::Permission, repos::Repo};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Value};

use super::{Area, Failure, Graph, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area {
    kinds: &[
        Kind::CheckRun,
        Kind::CheckSuite,
        Kind::Status,
        Kind::StatusCheckRollup,
        Kind::StatusContext,
    ],
    node,
    mutations: &[
        ("createCheckRun", mutations::create_run),
        ("updateCheckRun", mutations::update_run),
        ("createCheckSuite", mutations::create_suite),
        ("rerequestCheckSuite", mutations::rerequest_suite),
        ("updateCheckSuitePreferences", mutations::update_preferences),
    ],
    ..Area::EMPTY
};

impl<'w> Graph<'w> {
    /// The fields of a `Commit` that are about CI.
    pub(in crate::graph) fn commit_checks_field(
        self,
        repo: &'w Repo,
        oid: Oid,
        field: &Field,
    ) -> Result<Option<Value<'w>>> {
        Ok(Some(match field.name() {
            "statusCheckRollup" => self.rollup(repo, oid),
            "status" => {
                self.tx.require_read(repo.id, Permission::Statuses)?;
                self.combined_status(repo, oid)
            }
            "checkSuites" => self.check_suites(repo, oid, field)?,
            _ => return Ok(None),
        }))
    }

    /// For `isRequired`: the base of the pull request that the arguments name.
    fn named_base(self, repo: &'w Repo, field: &Field) -> Result<(&'w Repo, &'w str)> {
        let id = field.arg::<Option<String>>("pullRequestId")?;
        let (repo, pull) = match (id, field.arg("pullRequestNumber")?) {
            (Some(id), _) => self.find(&id, |id| {
                let repo = self
                    .home_of(id, Permission::Metadata)
                    .filter(|_| id.kind == Kind::PullRequest)?;
                Some((
                    repo,
                    repo.pull_holding(id.id()?).ok().filter(|pull| Some(pull.id) == id.id())?,
                ))
            })?,
            (None, Some(number)) => {
                let missing =
                    format!("Could not resolve to a PullRequest with the number of {number}.");
                (repo, repo.pull(number).map_err(|_| Failure::not_found(missing))?)
            }
            (None, None) => {
                let message = "A pull request ID or pull request number is required.";
                return Err(ghsim_core::Error::invalid(message).into());
            }
        };
        Ok((repo, pull.base.branch.as_str()))
    }
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let (checks, statuses) =
        (|| graph.home_of(id, Permission::Checks), || graph.home_of(id, Permission::Statuses));
    let commit = || id.name()?.parse().ok();
    Some(match id.kind {
        Kind::CheckRun => graph.check_run(checks()?, checks()?.check_run(id.id()?).ok()?),
        Kind::CheckSuite => graph.check_suite(checks()?, checks()?.suite(id.id()?).ok()?),
        Kind::StatusCheckRollup => {
            graph.rollup(graph.home_of(id, Permission::Contents)?, commit()?)
        }
        Kind::Status => graph.combined_status(statuses()?, commit()?),
        Kind::StatusContext => {
            let (sha, status) = statuses()?.checks.statuses.iter().find_map(|(sha, all)| {
                Some((*sha, all.iter().find(|status| Some(status.id) == id.id())?))
            })?;
            graph.status_context(statuses()?, sha, status)
        }
        _ => return None,
    })
}

/// One of core's names as an enum's value.
pub(super) fn upper<'w>(name: impl Into<&'static str>) -> Value<'w> {
    name.into().to_uppercase().into()
}

fn conclusion<'w>(progress: Progress) -> Value<'w> {
    progress.conclusion().map(upper).into()
}
