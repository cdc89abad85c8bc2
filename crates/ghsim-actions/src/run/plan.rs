//! A run's workflow with all that it calls, loaded and checked before anything starts.

use std::{collections::HashMap, sync::Arc};

use ghsim_core::actions::{DefaultPermissions, ReferencedWorkflow, Resolution};
use ghsim_workflow::{
    Access, Call, Job, JobKind, Permissions, Uses, Workflow, default_permissions,
};
use ghsim_world::Stub;

use super::Run;
use crate::{
    error::{Result, Trouble},
    uses::{self, Source, Target},
};

/// The caller counts as one.
const MAX_LEVELS: usize = 10;
/// Ten levels of ten jobs that each call the next would be a billion.
const MAX_CALLS: usize = 1000;

pub(crate) struct Plan {
    pub workflow: Workflow,
    pub path: String,
    /// By the id of the job that calls.
    pub callees: HashMap<String, Callee>,
    /// For a job that names none.
    default_permissions: Permissions,
    /// What the `uses:` that led here came to.
    pub resolutions: Vec<Resolution>,
}

#[derive(Clone)]
pub(crate) enum Callee {
    Workflow(Arc<Plan>),
    Stub(Stub, Resolution),
}

impl Plan {
    pub(super) fn of_run(run: &Run) -> Result<Arc<Self>> {
        let source = Source::Commit { repo: run.repo, sha: run.record.git_sha };
        let setting = run.world.repo(run.repo)?.settings.actions_default_permissions;
        let may_write = setting == DefaultPermissions::Write && !run.is_dependabots();
        Self::load(run, &source, &run.path, default_permissions(may_write), Vec::new(), &mut 0)
    }

    pub(crate) fn permissions_of<'a>(&'a self, job: &'a Job) -> &'a Permissions {
        job.permissions.as_ref().unwrap_or(&self.default_permissions)
    }

    fn load(
        run: &Run,
        source: &Source,
        path: &str,
        default_permissions: Permissions,
        resolutions: Vec<Resolution>,
        calls: &mut usize,
    ) -> Result<Arc<Self>> {
        let text = source.read(&run.world, path).ok_or_else(|| {
            Trouble::Failed(format!(
                "error parsing called workflow \"{path}\": workflow was not found."
            ))
        })?;
        let workflow = Workflow::parse(&text).map_err(|error| invalid(path, error))?;
        let mut plan = Self {
            workflow,
            path: path.into(),
            callees: HashMap::new(),
            default_permissions,
            resolutions,
        };
        for job in &plan.workflow.jobs {
            if let JobKind::Call(call) = &job.kind {
                let callee = plan.load_callee(run, source, job, call, calls)?;
                plan.callees.insert(job.id.clone(), callee);
            }
        }
        Ok(Arc::new(plan))
    }

    fn load_callee(
        &self,
        run: &Run,
        here: &Source,
        job: &Job,
        call: &Call,
        calls: &mut usize,
    ) -> Result<Callee> {
        *calls += 1;
        if *calls > MAX_CALLS {
            let what = format!("a run with more than {MAX_CALLS} jobs that call workflows");
            return Err(Trouble::Unsupported(what));
        }
        let refusal = |why: String| {
            Trouble::Failed(format!(
                "Invalid workflow file: {}#L{}\n{why}",
                self.path, call.at.line
            ))
        };
        if self.resolutions.len() + 2 > MAX_LEVELS {
            return Err(refusal(format!(
                "Reusable workflows can be nested at most {MAX_LEVELS} levels deep."
            )));
        }
        let (target, resolution) = uses::resolve(run, &call.uses, here.clone())?;
        let (source, path) = match target {
            Target::Files { source, path } => (source, path),
            Target::Stub(stub) => return Ok(Callee::Stub(stub, resolution)),
            Target::Builtin(_) => {
                return Err(refusal(format!(
                    "`{}` is an action, and a job can only call a workflow.",
                    call.uses
                )));
            }
        };
        let allowed = self.permissions_of(job);
        let callee = Self::load(
            run,
            &source,
            &path,
            allowed.clone(),
            [self.resolutions.clone(), vec![resolution]].concat(),
            calls,
        )?;
        callee.workflow.check_call(call).map_err(|error| invalid(&self.path, error))?;
        if let Some(why) = callee.excess_over(allowed) {
            return Err(refusal(format!("Error calling workflow '{}'. {why}", call.uses)));
        }
        if let Source::Commit { repo, sha } = source {
            let git_ref = match &call.uses {
                Uses::Repository { git_ref, .. } => git_ref.clone(),
                _ => sha.to_string(),
            };
            let path = format!("{}/{path}@{git_ref}", run.world.repo(repo)?.full_name);
            run.act(|tx, repo| {
                tx.reference_workflow(
                    repo,
                    run.record.id,
                    ReferencedWorkflow { path, sha, git_ref: None },
                )
            })?;
        }
        Ok(Callee::Workflow(callee))
    }

    /// A called workflow can only lower the permissions of its caller.
    fn excess_over(&self, allowed: &Permissions) -> Option<String> {
        let name = |access: Access| format!("{access:?}").to_lowercase();
        self.workflow.jobs.iter().find_map(|job| {
            let granted = |scope: &str| allowed.get(scope).copied().unwrap_or(Access::None);
            let (scope, asked) = self.permissions_of(job).iter().find(|(scope, asked)| **asked > granted(scope))?;
            Some(format!(
                "The nested job '{}' is requesting '{scope}: {}', but is only allowed '{scope}: {}'.",
                job.id,
                name(*asked),
                name(granted(scope))
            ))
        })
    }
}

fn invalid(path: &str, error: ghsim_workflow::Error) -> Trouble {
    let line = error.problems.iter().find_map(|problem| problem.at).map_or(1, |at| at.line);
    Trouble::Failed(format!("Invalid workflow file: {path}#L{line}\n{error}"))
}
