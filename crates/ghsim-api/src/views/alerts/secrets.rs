use ghsim_core::{
    alerts::{Location, SecretAlert},
    repos::Repo,
};
use ghsim_git::Oid;

use super::alert_basics;
use crate::{
    json::{Json, Null},
    views::simple_user,
};

/// Without the secret itself, as a webhook has it.
pub(crate) fn secret_scanning_alert_webhook(out: &mut Json, repo: &Repo, own: &SecretAlert) {
    let url = alert_basics(out, repo, &own.alert, "secret-scanning");
    let resolution = own.alert.dismissal.as_ref();
    out.put("locations_url", format_args!("{url}/locations"));
    out.put("resolution", resolution.map(|own| &own.reason));
    out.put("resolved_at", resolution.map(|own| own.at));
    out.object_or_null("resolved_by", resolution.map(|own| own.by), simple_user);
    out.put("resolution_comment", resolution.and_then(|own| own.comment.as_ref()));
    out.put("secret_type", &own.leak.secret_type);
    out.put("secret_type_display_name", &own.leak.display_name);
    out.put("provider", &own.leak.provider);
    out.put("provider_slug", own.provider_slug());
    out.put("validity", <&str>::from(own.validity()));
    out.put("publicly_leaked", own.leak.publicly_leaked);
    out.put("multi_repo", false);
    out.put("push_protection_bypassed", false);
    out.put("push_protection_bypassed_by", Null);
    out.put("push_protection_bypassed_at", Null);
    out.object_or_null("assigned_to", own.alert.assignees.first().copied(), simple_user);
}

pub(crate) fn secret_scanning_alert(out: &mut Json, repo: &Repo, own: &SecretAlert, hidden: bool) {
    secret_scanning_alert_webhook(out, repo, own);
    out.put("state", own.state());
    if !hidden {
        out.put("secret", &own.leak.secret);
    }
    out.put("is_base64_encoded", false);
    out.object_or_null("first_location_detected", own.found_at.as_ref(), |out, place| {
        secret_scanning_location_commit(out, repo, place)
    });
    out.put("has_more_locations", false);
}

pub(crate) fn secret_scanning_location_commit(
    out: &mut Json,
    repo: &Repo,
    (commit, blob, location): &(Oid, Oid, Location),
) {
    let git = format!("{}/repos/{}/git", out.site().api, repo.full_name);
    out.put("path", &location.path);
    out.put("start_line", location.lines.0);
    out.put("end_line", location.lines.1);
    out.put("start_column", location.columns.0);
    out.put("end_column", location.columns.1);
    out.put("blob_sha", blob);
    out.put("blob_url", format_args!("{git}/blobs/{blob}"));
    out.put("commit_sha", commit);
    out.put("commit_url", format_args!("{git}/commits/{commit}"));
}
