use ghsim_core::{
    alerts::{Analysis, CodeAlert, Instance, Rule, Tool},
    repos::Repo,
};

use super::{alert_basics, alert_triage};
use crate::json::{Json, Null};

/// An upload by the API names no workflow and no matrix.
const ANALYSIS_KEY: &str = "(default)";
const ENVIRONMENT: &str = "{}";

/// As it stands on this ref. Where it was never found there, it has no state.
pub(crate) fn code_scanning_alert(out: &mut Json, repo: &Repo, own: &CodeAlert, git_ref: &str) {
    let (url, here) =
        (alert_basics(out, repo, &own.alert, "code-scanning"), own.instance_on(git_ref));
    out.put("instances_url", format_args!("{url}/instances"));
    out.put("state", here.map(|instance| own.state_of(instance)));
    out.put("fixed_at", here.and_then(|instance| instance.fixed));
    alert_triage(out, &own.alert);
    out.put("dismissal_approved_by", Null);
    out.object("rule", |out| rule(out, &own.rule));
    out.object("tool", |out| tool(out, &own.tool));
    out.object_or_null("most_recent_instance", here.or(own.instances.last()), |out, instance| {
        code_scanning_instance(out, instance, own.state_of(instance))
    });
}

pub(crate) fn code_scanning_instance(out: &mut Json, instance: &Instance, state: &str) {
    out.put("ref", &instance.git_ref);
    out.put("analysis_key", ANALYSIS_KEY);
    out.put("environment", ENVIRONMENT);
    out.put("category", &instance.category);
    out.put("state", state);
    out.put("commit_sha", instance.commit);
    out.object("message", |out| out.put("text", &instance.message));
    out.object("location", |out| {
        let location = &instance.location;
        out.put("path", &location.path);
        out.put("start_line", location.lines.0);
        out.put("end_line", location.lines.1);
        out.put("start_column", location.columns.0);
        out.put("end_column", location.columns.1);
    });
    out.values("classifications", None::<&str>);
}

pub(crate) fn code_scanning_analysis(out: &mut Json, repo: &Repo, analysis: &Analysis) {
    let (api, id) = (&out.site().api, analysis.id);
    let latest = repo.alerts.analyses.values().rfind(|other| other.is_alike(analysis));
    out.put("id", id);
    out.put("url", format_args!("{api}/repos/{}/code-scanning/analyses/{id}", repo.full_name));
    out.put("ref", &analysis.git_ref);
    out.put("commit_sha", analysis.commit);
    out.put("analysis_key", ANALYSIS_KEY);
    out.put("environment", ENVIRONMENT);
    out.put("category", &analysis.category);
    out.put("error", "");
    out.put("warning", "");
    out.put("created_at", analysis.created);
    out.put("results_count", analysis.results);
    out.put("rules_count", analysis.rules);
    out.put("sarif_id", &analysis.upload);
    out.object("tool", |out| tool(out, &analysis.tool));
    out.put("deletable", latest.is_some_and(|latest| latest.id == id));
}

fn rule(out: &mut Json, rule: &Rule) {
    out.put("id", &rule.id);
    out.put("name", &rule.name);
    out.put("severity", <&str>::from(rule.level));
    if let Some(severity) = rule.security_severity {
        out.put("security_severity_level", <&str>::from(severity));
    }
    out.put("description", &rule.description);
    out.put("full_description", &rule.full_description);
    out.values("tags", &rule.tags);
    out.put("help", &rule.help);
    out.put("help_uri", &rule.help_uri);
}

fn tool(out: &mut Json, tool: &Tool) {
    out.put("name", &tool.name);
    out.put("version", &tool.version);
    out.put("guid", &tool.guid);
}
