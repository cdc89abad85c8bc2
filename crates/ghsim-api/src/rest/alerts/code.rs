use ghsim_core::{
    Error, ErrorKind, Result,
    alerts::{AlertEdit, CodeAlert, Scanner, Tool},
    repos::{Repo, branch_ref},
};
use http::StatusCode;
use serde::Deserialize;

use super::{sarif, scanned, sort_key, sorted};
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, is_by_tool, key) = (analysed(call)?, by_tool(call)?, sort_key(call));
    let git_ref = wanted_ref(call).unwrap_or_else(|| repo.default_ref());
    let (state, severity) = (call.query("state"), call.query("severity"));
    let is_wanted = |own: &&CodeAlert| {
        let Some(now) = own.instance_on(&git_ref).map(|here| own.state_of(here)) else {
            return false;
        };
        let rated = own.rule.security_severity.map_or(own.rule.level.into(), <&str>::from);
        state.is_none_or(|state| state == now || (state == "closed" && now != "open"))
            && severity.is_none_or(|severity| severity == rated)
            && is_by_tool(&own.tool)
    };
    let alerts = sorted(call, repo.alerts.code.values().filter(is_wanted), |own| key(&own.alert));
    call.list(alerts, |out, own| views::code_scanning_alert(out, repo, own, &git_ref))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, own) = named_alert(call)?;
    call.ok(|out| views::code_scanning_alert(out, repo, own, &repo.default_ref()))
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        state: Option<String>,
        dismissed_reason: Option<String>,
        dismissed_comment: Option<String>,
        assignees: Option<Vec<String>>,
        /// It matters only where dismissals need approval, and in a world none does.
        #[serde(rename = "create_request")]
        _create_request: Option<bool>,
    }
    let (body, (repo, own)): (Body, _) = (call.body()?, named_alert(call)?);
    let edit = AlertEdit {
        dismissed: body.state.map(|state| state == "dismissed"),
        reason: body.dismissed_reason,
        comment: body.dismissed_comment,
        assignees: body.assignees,
    };
    let (repo, number) = (repo.id, own.alert.number);
    call.tx.triage_alert(repo, Scanner::Code, number, edit)?;
    get(call)
}

pub(super) fn instances(call: &mut Call) -> Reply {
    let ((_, own), is_on_ref) = (named_alert(call)?, on_ref(call));
    let instances = own.instances.iter().rev().filter(|instance| is_on_ref(&instance.git_ref));
    call.list(instances, |out, instance| {
        let state = if instance.fixed.is_some() { "fixed" } else { "open" };
        views::code_scanning_instance(out, instance, state)
    })
}

pub(super) fn analyses(call: &mut Call) -> Reply {
    let (repo, is_by_tool, is_on_ref) = (analysed(call)?, by_tool(call)?, on_ref(call));
    // There is one thing to sort by.
    let (upload, _) = (call.query("sarif_id"), call.query("sort"));
    let all = repo.alerts.analyses.values().filter(|own| {
        is_by_tool(&own.tool) && is_on_ref(&own.git_ref) && upload.is_none_or(|id| id == own.upload)
    });
    let all = sorted(call, all, |own| (own.created, own.id));
    call.list(all, |out, own| views::code_scanning_analysis(out, repo, own))
}

pub(super) fn analysis(call: &mut Call) -> Reply {
    let repo = scanned(call, Scanner::Code)?;
    if call.request.header("accept").is_some_and(|accept| accept.contains("sarif")) {
        return Err(Error::unsupported("code-scanning/get-analysis as SARIF"));
    }
    let own = repo.alerts.analyses.get(&call.parsed::<u64>("analysis_id")?);
    let own = own.ok_or_else(Error::not_found)?;
    call.ok(|out| views::code_scanning_analysis(out, repo, own))
}

pub(super) fn upload(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        commit_sha: String,
        #[serde(rename = "ref")]
        git_ref: String,
        sarif: String,
        checkout_uri: Option<String>,
        tool_name: Option<String>,
        validate: Option<bool>,
        /// No answer shows it.
        #[serde(rename = "started_at")]
        _started_at: Option<String>,
    }
    let (body, repo): (Body, _) = (call.body()?, scanned(call, Scanner::Code)?.id);
    let commit =
        body.commit_sha.parse().map_err(|_| Error::new(ErrorKind::NotFound, "commit not found"))?;
    let tool_name = body.tool_name.as_deref().unwrap_or("API");
    let runs = sarif::runs(&sarif::decode(&body.sarif)?, body.checkout_uri.as_deref(), tool_name);
    if let (Err(why), Some(true)) = (&runs, body.validate) {
        return Err(Error::new(ErrorKind::Malformed, why));
    }
    let id = call.tx.upload_analyses(repo, &body.git_ref, commit, runs)?;
    let (api, name) = (&call.site.api, &call.repo()?.full_name);
    call.reply(StatusCode::ACCEPTED, |out| {
        out.put("id", &id);
        out.put("url", format_args!("{api}/repos/{name}/code-scanning/sarifs/{id}"));
    })
}

pub(super) fn upload_status(call: &mut Call) -> Reply {
    let (repo, id) = (scanned(call, Scanner::Code)?, call.param("sarif_id"));
    let error = &repo.alerts.uploads.get(id).ok_or_else(Error::not_found)?.error;
    let url =
        format!("{}/repos/{}/code-scanning/analyses?sarif_id={id}", call.site.api, repo.full_name);
    call.ok(|out| {
        out.put("processing_status", if error.is_some() { "failed" } else { "complete" });
        out.put("analyses_url", error.is_none().then_some(url));
        out.put("errors", serde_json::json!(error.as_ref().map(|error| [error])));
    })
}

/// A repository that was never analysed has no lists at all.
fn analysed<'c>(call: &'c Call) -> Result<&'c Repo> {
    let repo = scanned(call, Scanner::Code)?;
    if repo.alerts.analyses.is_empty() {
        return Err(Error::new(ErrorKind::NotFound, "no analysis found"));
    }
    Ok(repo)
}

fn named_alert<'c>(call: &'c Call) -> Result<(&'c Repo, &'c CodeAlert)> {
    let (repo, number): (_, u32) = (scanned(call, Scanner::Code)?, call.parsed("alert_number")?);
    let missing =
        || Error::new(ErrorKind::NotFound, format!("No alert found for alert number {number}"));
    Ok((repo, repo.alerts.code.get(&number).ok_or_else(missing)?))
}

fn by_tool<'c>(call: &'c Call) -> Result<impl Fn(&Tool) -> bool + 'c> {
    let (name, guid) = (call.query("tool_name"), call.query("tool_guid"));
    if name.is_some() && guid.is_some() {
        return Err(Error::invalid("Only one of tool_name and tool_guid may be given."));
    }
    Ok(move |tool: &Tool| {
        name.is_none_or(|name| name.eq_ignore_ascii_case(&tool.name))
            && (guid.is_none() || guid == tool.guid.as_deref())
    })
}

/// What `ref` or `pr` names, in full.
fn wanted_ref(call: &Call) -> Option<String> {
    let in_full =
        |name: &str| if name.starts_with("refs/") { name.into() } else { branch_ref(name) };
    let of_pull = call.query("pr").map(|number| format!("refs/pull/{number}/merge"));
    call.query("ref").map(in_full).or(of_pull)
}

/// Without `ref` and `pr`, any will do. A pull request has two.
fn on_ref(call: &Call) -> impl Fn(&str) -> bool + use<> {
    let head = call.query("pr").map(|number| format!("refs/pull/{number}/head"));
    let wanted = wanted_ref(call);
    move |own| wanted.as_ref().is_none_or(|wanted| wanted == own) || head.as_deref() == Some(own)
}
