use ghsim_core::{
    Result,
    actions::{Workflow, WorkflowState},
};
use ghsim_spec::ApiVersion;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let all = repo.actions.workflows.values();
    let mut workflows: Vec<_> = all.filter(|it| it.state != WorkflowState::Deleted).collect();
    workflows.sort_by_key(|workflow| &workflow.path);
    call.counted_list("workflows", workflows, |out, workflow| views::workflow(out, repo, workflow))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, workflow) = (call.repo()?, named_workflow(call)?);
    call.ok(|out| views::workflow(out, repo, workflow))
}

pub(super) fn usage(call: &mut Call) -> Reply {
    let (repo, id) = (call.repo()?, named_workflow(call)?.id);
    let runs = repo.actions.runs.values().filter(|run| run.workflow == id);
    call.ok(|out| views::billable(out, repo, runs.collect(), false))
}

pub(super) fn enable(call: &mut Call) -> Reply {
    call.tx.enable_workflow(call.repo()?.id, named_workflow(call)?.id)?;
    Ok(no_content())
}

pub(super) fn disable(call: &mut Call) -> Reply {
    call.tx.disable_workflow(call.repo()?.id, named_workflow(call)?.id)?;
    Ok(no_content())
}

pub(super) fn dispatch(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        r#ref: String,
        inputs: Option<Map<String, Value>>,
        return_run_details: Option<bool>,
    }
    let Body { r#ref: name, inputs, return_run_details } = call.body()?;
    let (workflow, inputs) = (named_workflow(call)?.id, inputs.unwrap_or_default());
    let run = call.tx.dispatch_workflow(call.repo()?.id, workflow, &name, &inputs)?;
    if call.version < ApiVersion::V2026_03_10 && return_run_details != Some(true) {
        return Ok(no_content());
    }
    let path = format!("{}/actions/runs/{run}", call.repo()?.full_name);
    call.ok(|out| {
        out.put("workflow_run_id", run);
        out.put("run_url", format_args!("{}/repos/{path}", call.site.api));
        out.put("html_url", format_args!("{}/{path}", call.site.web));
    })
}

pub(super) fn dispatch_event(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        event_type: String,
        #[serde(default)]
        client_payload: Value,
    }
    let Body { event_type, client_payload } = call.body()?;
    call.tx.dispatch_event(call.repo()?.id, event_type, client_payload)?;
    Ok(no_content())
}

pub(super) fn named_workflow<'c>(call: &'c Call) -> Result<&'c Workflow> {
    call.repo()?.workflow_named(call.param("workflow_id"))
}
