//! A job's `GITHUB_TOKEN`.

use ghsim_core::identity::{ACTIONS_APP, ACTIONS_BOT, Grant, Level, Permissions, Token};
use ghsim_workflow::Access;
use std::sync::Arc;

use super::Assignment;
use crate::{error::Result, run::Run};

/// It dies on drop, which is when the job ends.
pub(super) struct JobToken {
    run: Arc<Run>,
    pub secret: String,
    permissions: Permissions,
}

impl JobToken {
    pub(super) fn mint(assignment: &Assignment) -> Result<Self> {
        let run = assignment.run().clone();
        let most = if run.is_untrusted() { Level::Read } else { Level::Write };
        let granted = |(scope, access): (&&str, &Access)| {
            let level = match access {
                Access::None => return None,
                Access::Read => Level::Read,
                Access::Write => most,
            };
            // A scope such as `id-token` guards nothing that is simulated.
            Some((scope.replace('-', "_").parse().ok()?, level))
        };
        let permissions: Permissions = assignment
            .frame
            .plan
            .permissions_of(&assignment.job)
            .iter()
            .filter_map(granted)
            .collect();
        let grant = Grant::Installation {
            app: ACTIONS_APP,
            installation: None,
            repos: Some(vec![run.repo]),
            permissions: permissions.clone(),
        };
        let (mut token, secret) =
            (Token::new("GITHUB_TOKEN", ACTIONS_BOT, grant), ghsim_world::random_token("ghs_"));
        token.origin.run = Some(run.record.id);
        run.act(|tx, _| {
            tx.world.identities.tokens.insert(secret.clone(), token);
            Ok(())
        })?;
        run.runner.sim.hide("GITHUB_TOKEN", &secret);
        Ok(Self { run, secret, permissions })
    }

    /// The lines with which GitHub's log of a job begins.
    pub(super) fn describe(&self) -> impl Iterator<Item = String> {
        let lines = self
            .permissions
            .iter()
            .map(|(permission, level)| format!("{permission:?}: {}", <&str>::from(level)));
        ["##[group]GITHUB_TOKEN Permissions".into()]
            .into_iter()
            .chain(lines)
            .chain(["##[endgroup]".into()])
    }
}

impl Drop for JobToken {
    fn drop(&mut self) {
        self.run.report(|tx, _| Ok(tx.world.identities.tokens.remove(&self.secret)));
    }
}
