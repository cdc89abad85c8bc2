use ghsim_core::{
    Error, Result,
    alerts::{AlertEdit, Scanner, SecretAlert, Validity},
    repos::Repo,
};
use serde::Deserialize;

use super::{among, assigned_as_asked, list_between_cursors, scanned, sort_key, sorted};
use crate::{
    json::Json,
    rest::{Call, Reply, nullable},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = scanned(call, Scanner::Secret)?;
    for (one, other) in
        [("secret_type", "exclude_secret_types"), ("providers", "exclude_providers")]
    {
        if call.query(one).is_some() && call.query(other).is_some() {
            return Err(Error::invalid(format!("{one} cannot be combined with {other}.")));
        }
    }
    let [state, kind, provider, resolution, validity] =
        ["state", "secret_type", "providers", "resolution", "validity"]
            .map(|name| among(call, name));
    let [left_kind, left_provider] = ["exclude_secret_types", "exclude_providers"]
        .map(|name| call.query(name).map(|_| among(call, name)));
    let [only_leaked, only_shared, only_bypassed] =
        ["is_publicly_leaked", "is_multi_repo", "is_bypassed"].map(|name| is_set(call, name));
    // No alert of a world has metadata, spans repositories or got past push protection.
    let metadata = [call.query("included_metadata"), call.query("owner_email_hash")];
    let finds_none = only_shared || only_bypassed || metadata.iter().any(Option::is_some);
    let is_assigned = assigned_as_asked(call);
    let wanted = repo.alerts.secrets.values().filter(|own| {
        let (slug, leak) = (own.provider_slug().unwrap_or_default(), &own.leak);
        !finds_none
            && state(own.state())
            && kind(&leak.secret_type)
            && provider(&slug)
            && resolution(own.alert.dismissal.as_ref().map_or("", |own| &own.reason))
            && validity(own.validity().into())
            && !left_kind.as_ref().is_some_and(|is_left| is_left(&leak.secret_type))
            && !left_provider.as_ref().is_some_and(|is_left| is_left(&slug))
            && (!only_leaked || leak.publicly_leaked)
            && is_assigned(&own.alert)
    });
    let (key, hidden) = (sort_key(call), is_set(call, "hide_secret"));
    let view = |out: &mut Json, own| views::secret_scanning_alert(out, repo, own, hidden);
    // Even an empty cursor asks for cursors.
    if call.query.iter().any(|(name, _)| name == "before" || name == "after") {
        list_between_cursors(call, wanted, |own| key(&own.alert), view)
    } else {
        call.list(sorted(call, wanted, |own| key(&own.alert)), view)
    }
}

pub(super) fn get(call: &mut Call) -> Reply {
    let ((repo, own), hidden) = (named_alert(call)?, is_set(call, "hide_secret"));
    call.ok(|out| views::secret_scanning_alert(out, repo, own, hidden))
}

pub(super) fn locations(call: &mut Call) -> Reply {
    let (repo, own) = named_alert(call)?;
    call.list(&own.found_at, |out, place| {
        out.put("type", "commit");
        out.object("details", |out| views::secret_scanning_location_commit(out, repo, place));
    })
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        state: Option<String>,
        resolution: Option<String>,
        resolution_comment: Option<String>,
        #[serde(default, deserialize_with = "nullable")]
        assignee: Option<Option<String>>,
        #[serde(default, deserialize_with = "nullable")]
        validity: Option<Option<Validity>>,
    }
    let body: Body = call.body()?;
    let edit = AlertEdit {
        dismissed: body.state.map(|state| state == "resolved"),
        reason: body.resolution,
        comment: body.resolution_comment,
        assignees: body.assignee.map(Vec::from_iter),
    };
    let (repo, number) = (call.repo()?.id, call.parsed("alert_number")?);
    call.tx.triage_alert(repo, Scanner::Secret, number, edit)?;
    if let Some(validity) = body.validity {
        call.tx.declare_validity(repo, number, validity)?;
    }
    get(call)
}

fn named_alert<'c>(call: &'c Call) -> Result<(&'c Repo, &'c SecretAlert)> {
    let (repo, number): (_, u32) = (scanned(call, Scanner::Secret)?, call.parsed("alert_number")?);
    Ok((repo, repo.alerts.secrets.get(&number).ok_or_else(Error::not_found)?))
}

fn is_set(call: &Call, name: &'static str) -> bool {
    call.query(name) == Some("true")
}
