mod code;
mod dependabot;
mod sarif;
mod secrets;

use ghsim_core::{
    Id, Result, World,
    alerts::{Alert, Scanner},
    repos::Repo,
};

use super::{Call, Operation, Reply, op};
use crate::json::Json;

const CODE_READ: &str = "security_events=read";
const CODE_WRITE: &str = "security_events=write";
const SECRETS_READ: &str = "secret_scanning_alerts=read";

pub(super) const OPERATIONS: &[Operation] = &[
    op("code-scanning/list-alerts-for-repo", CODE_READ, code::list),
    op("code-scanning/get-alert", CODE_READ, code::get),
    op("code-scanning/update-alert", CODE_WRITE, code::update),
    op("code-scanning/list-alert-instances", CODE_READ, code::instances),
    op("code-scanning/list-recent-analyses", CODE_READ, code::analyses),
    op("code-scanning/get-analysis", CODE_READ, code::analysis),
    op("code-scanning/upload-sarif", CODE_WRITE, code::upload),
    op("code-scanning/get-sarif", CODE_READ, code::upload_status),
    op("dependabot/list-alerts-for-repo", "vulnerability_alerts=read", dependabot::list),
    op("dependabot/get-alert", "vulnerability_alerts=read", dependabot::get),
    op("dependabot/update-alert", "vulnerability_alerts=write", dependabot::update),
    op("repos/check-vulnerability-alerts", "administration=read", dependabot::check),
    op("repos/enable-vulnerability-alerts", "administration=write", dependabot::turn),
    op("repos/disable-vulnerability-alerts", "administration=write", dependabot::turn),
    op("dependency-graph/diff-range", "contents=read", dependabot::review),
    op("secret-scanning/list-alerts-for-repo", SECRETS_READ, secrets::list),
    op("secret-scanning/get-alert", SECRETS_READ, secrets::get),
    op("secret-scanning/list-locations-for-alert", SECRETS_READ, secrets::locations),
    op("secret-scanning/update-alert", "secret_scanning_alerts=write", secrets::update),
];

/// The repository of the path, if the caller may read these alerts there.
fn scanned<'c>(call: &'c Call, scanner: Scanner) -> Result<&'c Repo> {
    let repo = call.repo()?;
    call.tx.require_alerts(repo.id, scanner).map(|()| repo)
}

/// Whether a value is among those that a parameter lists. Without the parameter, any is.
fn among<'c>(call: &'c Call, name: &'static str) -> impl Fn(&str) -> bool + 'c {
    let listed = call.query(name);
    move |value| listed.is_none_or(|all| all.split(',').any(|one| one.trim() == value))
}

/// The parameter `assignee`: logins, `*` or `none`.
fn assigned_as_asked<'c>(call: &'c Call) -> impl Fn(&Alert) -> bool + 'c {
    let (asked, world): (_, &World) = (call.query("assignee"), &call.tx.world);
    move |alert| match asked {
        None => true,
        Some("*") => !alert.assignees.is_empty(),
        Some("none") => alert.assignees.is_empty(),
        Some(logins) => logins
            .split(',')
            .filter_map(|login| world.account_named(login.trim()))
            .any(|user| alert.assignees.contains(&user.id)),
    }
}

/// What `sort` asks an alert to be ordered by, and then its number.
fn sort_key(call: &Call) -> impl Fn(&Alert) -> (i64, Id) + use<> {
    let sort = call.query("sort").map(String::from);
    move |alert| {
        let time = match sort.as_deref() {
            Some("number") => Default::default(),
            Some("updated") => alert.updated,
            _ => alert.created,
        };
        (time.seconds_since(Default::default()), alert.number.into())
    }
}

/// Largest first, unless `direction` says otherwise.
fn sorted<T, K: Ord>(call: &Call, items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_by_key(key);
    if call.query("direction") != Some("asc") {
        items.reverse();
    }
    items
}

fn list_between_cursors<'w, T: Copy>(
    call: &'w Call,
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> (i64, Id),
    view: impl FnMut(&mut Json<'w>, T),
) -> Reply {
    let (items, descending) = (sorted(call, items, &key), call.query("direction") != Some("asc"));
    call.between_cursors(&items, key, descending, |page| {
        call.whole_list(page.iter().copied(), view)
    })
}
