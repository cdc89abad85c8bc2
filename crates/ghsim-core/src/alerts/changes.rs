use super::Scanner;
use crate::{Effect, Event, Id, Number};

#[derive(Clone, Debug)]
pub struct AlertChange {
    pub scanner: Scanner,
    /// 0 where the change is about no one alert.
    pub number: Number,
    pub action: AlertAction,
}

/// What an analysis did to a code scanning alert names that analysis.
#[derive(Clone, Copy, Debug)]
pub enum AlertAction {
    Created(Option<Id>),
    AppearedInBranch(Id),
    Fixed(Option<Id>),
    /// It was fixed, and is back.
    Returned(Option<Id>),
    Dismissed,
    /// Its dismissal was taken back.
    Reopened,
    Assigned(Id),
    Unassigned(Id),
    Validated,
    /// GitHub sends no webhook for this and the one below.
    Uploaded,
    Turned {
        on: bool,
    },
}

impl AlertChange {
    /// The webhook's event and action. Each scanner has its own words.
    pub fn name(&self) -> (&'static str, &'static str) {
        use {AlertAction::*, Scanner::*};
        let event = match (self.scanner, self.action) {
            (_, Uploaded) => "sarif",
            (Code, Turned { .. }) => "code_scanning",
            (Dependabot, Turned { .. }) => "vulnerability_alerts",
            (Secret, Turned { .. }) => "secret_scanning",
            (Code, _) => "code_scanning_alert",
            (Dependabot, _) => "dependabot_alert",
            (Secret, _) => "secret_scanning_alert",
        };
        let action = match (self.scanner, self.action) {
            (_, Created(_)) => "created",
            (_, AppearedInBranch(_)) => "appeared_in_branch",
            (_, Fixed(_)) => "fixed",
            (Dependabot, Returned(_)) => "reintroduced",
            (Code, Dismissed) => "closed_by_user",
            (Dependabot, Dismissed) => "dismissed",
            (Secret, Dismissed) => "resolved",
            (Code, Reopened) => "reopened_by_user",
            (_, Returned(_) | Reopened) => "reopened",
            (_, Assigned(_)) => "assigned",
            (_, Unassigned(_)) => "unassigned",
            (_, Validated) => "validated",
            (_, Uploaded) => "uploaded",
            (_, Turned { on: true }) => "enabled",
            (_, Turned { on: false }) => "disabled",
        };
        (event, action)
    }

    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let (name, action) = self.name();
        let effect = Effect::new(format!("{name}.{action}"));
        let Ok(repo) = event.world.repo(event.repo) else { return effect };
        let Ok(alert) = repo.alert(self.scanner, self.number) else { return effect };
        let (alerts, number) = (&repo.alerts, &self.number);
        let (fact, subject) = match self.scanner {
            Scanner::Code => ("rule", alerts.code.get(number).map(|own| &*own.rule.id)),
            Scanner::Dependabot => {
                ("package", alerts.dependabot.get(number).map(|own| &*own.advisory.package))
            }
            Scanner::Secret => {
                ("secret_type", alerts.secrets.get(number).map(|own| &*own.leak.secret_type))
            }
        };
        let effect = effect.with("number", self.number).with(fact, subject);
        match (self.action, &alert.dismissal) {
            (AlertAction::Dismissed, Some(why)) => {
                effect.with("reason", &*why.reason).with("comment", why.comment.as_deref())
            }
            (AlertAction::Assigned(user) | AlertAction::Unassigned(user), _) => {
                effect.with("assignee", &*event.world.account(user).login)
            }
            _ => effect,
        }
    }
}
