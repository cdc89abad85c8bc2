//! What a repository keeps on record: the activity of its branches, and attestations.

use ghsim_core::{Error, repos::branch_ref};
use http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    exchange::json_response,
    rest::{Call, Reply},
    views,
};

const DAY: i64 = 24 * 60 * 60;

pub(super) fn list_activities(call: &mut Call) -> Reply {
    let (world, repo) = (&call.tx.world, call.repo()?);
    let name = call.query("ref").map(|name| branch_ref(name.trim_start_matches("refs/heads/")));
    let (actor, kind) = (call.query("actor"), call.query("activity_type"));
    let days = call.query("time_period").map(|period| match period {
        "day" => Ok(1),
        "week" => Ok(7),
        "month" => Ok(30),
        "quarter" => Ok(90),
        "year" => Ok(365),
        _ => Err(Error::invalid("time_period must be one of day, week, month, quarter, year")),
    });
    let days = days.transpose()?;
    let mut found: Vec<_> = repo
        .activity
        .values()
        .filter(|one| {
            name.as_ref().is_none_or(|name| *name == one.name)
                && actor
                    .is_none_or(|login| world.account(one.actor).login.eq_ignore_ascii_case(login))
                && kind.is_none_or(|kind| kind == <&str>::from(one.kind))
                && days.is_none_or(|days| call.tx.now.seconds_since(one.at) <= days * DAY)
        })
        .collect();
    let descending = call.query("direction") != Some("asc");
    if descending {
        found.reverse();
    }
    call.between_cursors(
        &found,
        |one| (0, one.id),
        descending,
        |page| {
            Ok(json_response(
                StatusCode::OK,
                call.scene().list(page, |out, one| views::activity(out, repo, one)),
            ))
        },
    )
}

pub(super) fn create_attestation(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        bundle: Value,
    }
    let id = call.tx.attest(call.repo()?.id, call.body::<Body>()?.bundle)?;
    call.created(|out| out.put("id", id))
}

pub(super) fn list_attestations(call: &mut Call) -> Reply {
    let (repo, digest, predicate) =
        (call.repo()?, call.param("subject_digest"), call.query("predicate_type"));
    let found: Vec<_> = repo
        .attestations
        .values()
        .filter(|one| {
            one.subjects.iter().any(|subject| subject == digest)
                && predicate.is_none_or(|wanted| one.has_predicate(wanted))
        })
        .collect();
    if found.is_empty() {
        return Err(Error::not_found());
    } else if call.version >= ghsim_spec::ApiVersion::V2026_03_10 {
        return Err(Error::unsupported(
            "an attestation's `bundle_url`, which is all that this API version gives",
        ));
    }
    call.between_cursors(
        &found,
        |one| (0, one.id),
        false,
        |page| {
            call.ok(|out| {
                out.list("attestations", page, |out, one| {
                    out.put("bundle", &one.bundle);
                    out.put("repository_id", repo.id);
                    out.put("initiator", "user");
                })
            })
        },
    )
}
