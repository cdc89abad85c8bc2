use ghsim_core::{
    Error, ErrorKind,
    pulls::{MergeMethod, MergeRequest},
};
use ghsim_git::Oid;
use http::StatusCode;
use serde::Deserialize;

use super::{named_pull, pull_key};
use crate::{
    exchange::no_content,
    json::Json,
    rest::{Call, Reply},
};

const MERGED: &str = "Pull Request successfully merged";

pub(super) fn check(call: &mut Call) -> Reply {
    named_pull(call)?.1.merged.map(|_| no_content()).ok_or_else(Error::not_found)
}

pub(super) fn merge(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        commit_title: Option<String>,
        commit_message: Option<String>,
        sha: Option<String>,
        merge_method: Option<MergeMethod>,
    }
    let Body { commit_title: title, commit_message: message, sha, merge_method } = call.body()?;
    let (repo, number) = pull_key(call)?;
    let method = merge_method.unwrap_or_default();
    let request =
        MergeRequest { method, title, message, expected_head: sha, ..MergeRequest::default() };
    let tip = call.tx.merge_pull(repo, number, request)?;
    call.ok(|out| {
        out.put("sha", tip);
        out.put("merged", true);
        out.put("message", MERGED);
    })
}

pub(super) fn merge_async(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        commit_title: Option<String>,
        commit_message: Option<String>,
        sha: Option<String>,
        merge_method: Option<MergeMethod>,
        merge_action: Option<String>,
        bypass_rules: Option<bool>,
    }
    let Body {
        commit_title: title,
        commit_message: message,
        sha,
        merge_method,
        merge_action,
        bypass_rules,
    } = call.body()?;
    let (repo, pull) = named_pull(call)?;
    if let Some(tip) = pull.merged {
        return call.ok(|out| outcome(out, &Ok(Some(tip))));
    } else if repo.queue_entry(pull).is_some() {
        return call.ok(|out| outcome(out, &Ok(None)));
    }
    let action = merge_action.as_deref().unwrap_or("default");
    let by_queue = (action != "default").then_some(action == "merge_queue");
    let head = sha.unwrap_or_else(|| pull.head.sha.to_string());
    let request = MergeRequest {
        method: merge_method.unwrap_or_default(),
        title,
        message,
        author_email: None,
        expected_head: Some(head.clone()),
        obey_rules: bypass_rules != Some(true),
    };
    let uuid = match call.tx.merge_pull_async(repo.id, pull.number, request, by_queue) {
        Err(error) if error.kind == ErrorKind::Malformed => {
            return call.reply(StatusCode::BAD_REQUEST, |out| outcome(out, &Err(error.message)));
        }
        other => other?,
    };
    call.reply(StatusCode::ACCEPTED, |out| {
        out.put("status", "pending");
        out.object("details", |out| {
            out.put("message", "Merge request enqueued.");
            out.put("uuid", uuid);
            out.put("merge_method", merge_method.map_or("default", <&str>::from));
            out.put("merge_action", action);
            out.put("expected_head_sha", head);
            out.put("bypass_rules", bypass_rules == Some(true));
        });
    })
}

pub(super) fn async_result(call: &mut Call) -> Reply {
    let (repo, number) = pull_key(call)?;
    let merge = call.tx.async_merge(repo, number, call.param("uuid"))?;
    call.ok(|out| outcome(out, &merge.outcome))
}

pub(super) fn update_branch(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        expected_head_sha: Option<String>,
    }
    let Body { expected_head_sha } = call.body()?;
    let (repo, number) = pull_key(call)?;
    call.tx.update_pull_branch(repo, number, expected_head_sha.as_deref(), false)?;
    let name = &call.repo()?.full_name;
    call.reply(StatusCode::ACCEPTED, |out| {
        out.put("message", "Updating pull request branch.");
        out.put("url", format_args!("{}/repos/{name}/pulls/{number}", call.site.api));
    })
}

fn outcome(out: &mut Json, outcome: &Result<Option<Oid>, String>) {
    out.put(
        "status",
        match outcome {
            Ok(Some(_)) => "merged",
            Ok(None) => "enqueued",
            Err(_) => "failed",
        },
    );
    out.object("details", |out| match outcome {
        Ok(None) => out.put("message", "Pull request was added to the merge queue."),
        Ok(Some(tip)) => {
            out.put("message", MERGED);
            out.put("sha", tip);
        }
        Err(message) => out.put("message", message),
    });
}
