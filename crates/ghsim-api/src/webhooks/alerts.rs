use ghsim_core::{
    alerts::{AlertAction, AlertChange, Scanner},
    repos::Repo,
};

use super::Webhook;
use crate::views;

pub(super) fn of<'e>(repo: &'e Repo, change: &'e AlertChange) -> Option<Webhook<'e>> {
    use AlertAction::*;
    let ((name, action), alerts) = (change.name(), &repo.alerts);
    let webhook = Webhook::new(name, action);
    match (change.scanner, change.action) {
        (_, Uploaded | Turned { .. }) => None,
        (Scanner::Secret, action) => {
            let own = alerts.secrets.get(&change.number)?;
            Some(webhook.with(move |out| {
                out.object("alert", |out| views::secret_scanning_alert_webhook(out, repo, own));
                if let Assigned(user) | Unassigned(user) = action {
                    out.object("assignee", |out| views::simple_user(out, user));
                }
            }))
        }
        // GitHub's description has no payload for these.
        (_, Assigned(_) | Unassigned(_)) => None,
        (Scanner::Dependabot, _) => {
            let own = alerts.dependabot.get(&change.number)?;
            Some(webhook.with_object("alert", move |out| views::dependabot_alert(out, repo, own)))
        }
        (Scanner::Code, action) => {
            let own = alerts.code.get(&change.number)?;
            let analysis = match action {
                Created(id) | Fixed(id) | Returned(id) => id,
                AppearedInBranch(id) => Some(id),
                _ => None,
            };
            let analysis = analysis.and_then(|id| alerts.analyses.get(&id));
            let shown = analysis.map_or(&own.main_instance(repo)?.git_ref, |own| &own.git_ref);
            Some(webhook.with(move |out| {
                out.object("alert", |out| views::code_scanning_alert(out, repo, own, shown));
                // What a person did has neither.
                out.put("ref", analysis.map_or("", |own| &own.git_ref));
                out.put(
                    "commit_oid",
                    analysis.map(|own| own.commit.to_string()).unwrap_or_default(),
                );
            }))
        }
    }
}
