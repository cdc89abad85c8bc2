//! The token permission that an operation declares.

use ghsim_core::{
    Result,
    identity::{Grant, Level, Permission},
};

use super::Call;

/// Refuses a call on a repository unless its token has one of the sets of permissions in `needs`.
///
/// This guards reads. Writes are checked again, and more closely, by the rules of the core.
pub(super) fn check(call: &mut Call<'_>, needs: &str) -> Result<()> {
    if needs.is_empty() || !call.route.operation.path.starts_with("/repos/") {
        return Ok(());
    }
    if matches!(*call.tx.actor.grant, Grant::App { .. }) {
        return Err(call.tx.token_refusal());
    }
    if let Some((permission, _)) = needs.split([';', ',']).next().and_then(parse) {
        call.tx.purpose = permission;
    }
    let repo = call.repo()?;
    let holds = |need: &str| {
        parse(need).is_some_and(|(permission, level)| call.tx.token_allows(repo, permission, level))
    };
    if needs.split(';').any(|set| set.split(',').all(holds)) {
        Ok(())
    } else {
        Err(call.tx.token_refusal())
    }
}

fn parse(need: &str) -> Option<(Permission, Level)> {
    let (permission, level) = need.trim().split_once('=')?;
    Some((permission.parse().ok()?, level.parse().ok()?))
}
