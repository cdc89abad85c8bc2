use ghsim_core::{
    Error, ErrorKind, Result,
    alerts::{AlertEdit, DependabotAlert, Scanner},
    search::split_sign,
};
use http::Method;
use serde::Deserialize;

use super::{among, assigned_as_asked, list_between_cursors, scanned, sort_key};
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = scanned(call, Scanner::Dependabot)?;
    if call.query("page").is_some() {
        let why = "Pagination using the `page` parameter is not supported.";
        return Err(Error::new(ErrorKind::Malformed, why));
    }
    type Fact = fn(&DependabotAlert) -> &str;
    let facts: [(_, Fact); 8] = [
        ("state", |own| own.state()),
        ("severity", |own| own.advisory.severity.into()),
        ("ecosystem", |own| own.advisory.ecosystem.into()),
        ("package", |own| &own.advisory.package),
        ("manifest", |own| &own.manifest),
        ("scope", |own| own.scope.into()),
        ("relationship", |own| views::dependency_relationship(own)),
        ("classification", |own| views::advisory_classification(&own.advisory)),
    ];
    let filters = facts.map(|(name, fact)| (among(call, name), fact));
    let (is_assigned, is_likely) = (assigned_as_asked(call), epss_as_asked(call)?);
    let needs_patch = call.query("has").is_some();
    let wanted = repo.alerts.dependabot.values().filter(|own| {
        filters.iter().all(|(is_among, fact)| is_among(fact(own)))
            && is_assigned(&own.alert)
            && is_likely(own.advisory.epss)
            && (!needs_patch || own.advisory.patched.is_some())
    });
    let (key, by_epss) = (sort_key(call), call.query("sort") == Some("epss_percentage"));
    let key = |own: &&DependabotAlert| match by_epss {
        true => ((own.advisory.epss.unwrap_or_default() * 1e9) as i64, own.alert.number.into()),
        false => key(&own.alert),
    };
    list_between_cursors(call, wanted, key, |out, own| views::dependabot_alert(out, repo, own))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let repo = scanned(call, Scanner::Dependabot)?;
    let own = repo.alerts.dependabot.get(&call.parsed::<u32>("alert_number")?);
    let own = own.ok_or_else(Error::not_found)?;
    call.ok(|out| views::dependabot_alert(out, repo, own))
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        state: Option<String>,
        dismissed_reason: Option<String>,
        dismissed_comment: Option<String>,
        assignees: Option<Vec<String>>,
    }
    let body: Body = call.body()?;
    let edit = AlertEdit {
        dismissed: body.state.map(|state| state == "dismissed"),
        reason: body.dismissed_reason,
        comment: body.dismissed_comment,
        assignees: body.assignees,
    };
    let (repo, number) = (call.repo()?.id, call.parsed("alert_number")?);
    call.tx.triage_alert(repo, Scanner::Dependabot, number, edit)?;
    get(call)
}

pub(super) fn check(call: &mut Call) -> Reply {
    if call.tx.is_scanner_on(call.repo()?, Scanner::Dependabot)? {
        Ok(no_content())
    } else {
        Err(Error::new(ErrorKind::NotFound, "Vulnerability alerts are disabled."))
    }
}

/// On by `PUT`, off by `DELETE`.
pub(super) fn turn(call: &mut Call) -> Reply {
    let on = call.request.method == Method::PUT;
    call.tx.turn_scanner(call.repo()?.id, Scanner::Dependabot, on)?;
    Ok(no_content())
}

pub(super) fn review(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let malformed = || Error::new(ErrorKind::Malformed, "basehead must be in the form BASE...HEAD");
    let (base, head) = call.param("basehead").split_once("...").ok_or_else(malformed)?;
    let commit = |name| call.tx.world.resolve_commit(repo, name).ok_or_else(Error::not_found);
    let range = (commit(base)?, commit(head)?);
    let changes = call.tx.review_dependencies(repo.id, range, call.query("name"))?;
    call.whole_list(&changes, views::dependency_change)
}

/// `0.1`, `>0.1`, `<=0.1` or `0.1..0.5`.
fn epss_as_asked(call: &Call) -> Result<impl Fn(Option<f64>) -> bool + use<>> {
    let bounds = |text: &str| {
        if let Some((low, high)) = text.split_once("..") {
            return Some(low.parse().ok()?..=high.parse().ok()?);
        }
        let (sign, number) = split_sign(text);
        let number: f64 = number.parse().ok()?;
        Some(match sign {
            "" => number..=number,
            ">=" => number..=1.0,
            ">" => number.next_up()..=1.0,
            "<=" => 0.0..=number,
            "<" => 0.0..=number.next_down(),
            _ => return None,
        })
    };
    let invalid = || Error::invalid("epss_percentage must be a number, a comparison or a range");
    let asked =
        call.query("epss_percentage").map(|text| bounds(text).ok_or_else(invalid)).transpose()?;
    Ok(move |own: Option<f64>| {
        asked.as_ref().is_none_or(|range| own.is_some_and(|own| range.contains(&own)))
    })
}
