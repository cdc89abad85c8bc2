mod code;
mod dependabot;
mod secrets;

use ghsim_core::{alerts::Alert, repos::Repo};

pub(crate) use self::{code::*, dependabot::*, secrets::*};
use crate::{Site, json::Json, views::simple_user};

/// What every alert has. `section` is its scanner's name in URLs. Returns its URL.
fn alert_basics(out: &mut Json, repo: &Repo, alert: &Alert, section: &str) -> String {
    let (Site { api, web, .. }, name, number) = (out.site(), &repo.full_name, alert.number);
    let url = format!("{api}/repos/{name}/{section}/alerts/{number}");
    out.put("number", number);
    out.put("created_at", alert.created);
    out.put("updated_at", alert.updated);
    out.put("url", &url);
    out.put("html_url", format_args!("{web}/{name}/security/{section}/{number}"));
    url
}

/// As code scanning and Dependabot put it.
fn alert_triage(out: &mut Json, alert: &Alert) {
    let dismissal = alert.dismissal.as_ref();
    out.object_or_null("dismissed_by", dismissal.map(|own| own.by), simple_user);
    out.put("dismissed_at", dismissal.map(|own| own.at));
    out.put("dismissed_reason", dismissal.map(|own| &own.reason));
    out.put("dismissed_comment", dismissal.and_then(|own| own.comment.as_ref()));
    out.list("assignees", alert.assignees.iter().copied(), simple_user);
}
