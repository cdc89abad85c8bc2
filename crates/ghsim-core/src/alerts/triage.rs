//! Dismissing, reopening and assigning, for every kind of alert.

use super::{AlertAction, Dismissal, Scanner};
use crate::{Error, ErrorKind, Id, Number, Result, Tx, identity::Role};

const MAX_COMMENT: usize = 280;

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct AlertEdit {
    pub dismissed: Option<bool>,
    pub reason: Option<String>,
    pub comment: Option<String>,
    /// Logins, in place of those that it has.
    pub assignees: Option<Vec<String>>,
}

impl Tx {
    pub fn triage_alert(
        &mut self,
        repo: Id,
        scanner: Scanner,
        number: Number,
        edit: AlertEdit,
    ) -> Result<()> {
        self.require_to_change_alerts(repo, scanner)?;
        self.world.repo(repo)?.alert(scanner, number)?;
        // Code scanning answers 400 where the others answer 422.
        let kind = if scanner == Scanner::Code { ErrorKind::Malformed } else { ErrorKind::Invalid };
        let refusal = |message: String| Err(Error::new(kind, message));
        match (edit.dismissed, edit.reason) {
            (Some(true), Some(reason)) if scanner.reasons().contains(&&*reason) => {
                if edit.comment.as_ref().is_some_and(|text| text.chars().count() > MAX_COMMENT) {
                    return refusal(format!(
                        "The comment is longer than {MAX_COMMENT} characters."
                    ));
                }
                let dismissal =
                    Dismissal { by: self.me()?, at: self.now, reason, comment: edit.comment };
                self.set_dismissal(repo, scanner, number, Some(dismissal))?;
            }
            (Some(true), _) => {
                let reasons = scanner.reasons().join(", ");
                return refusal(format!("Closing an alert needs one of these reasons: {reasons}."));
            }
            (_, Some(_)) => return refusal("A reason is only for an alert that is closed.".into()),
            (Some(false), None) => self.set_dismissal(repo, scanner, number, None)?,
            (None, None) => {}
        }
        match edit.assignees {
            Some(logins) => self.assign_alert(repo, scanner, number, &logins),
            None => Ok(()),
        }
    }

    fn set_dismissal(
        &mut self,
        repo: Id,
        scanner: Scanner,
        number: Number,
        dismissal: Option<Dismissal>,
    ) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let is_fixed = match scanner {
            Scanner::Code => stored.alerts.code.get(&number).is_some_and(|own| own.is_fixed()),
            Scanner::Dependabot => {
                stored.alerts.dependabot.get(&number).is_some_and(|own| own.fixed.is_some())
            }
            Scanner::Secret => false,
        };
        let alert = stored.alert(scanner, number)?;
        let is_same = match (&alert.dismissal, &dismissal) {
            (Some(old), Some(new)) => scanner != Scanner::Secret || old.reason == new.reason,
            (old, new) => old.is_none() && new.is_none(),
        };
        if is_fixed || is_same {
            let (kind, state) = match (scanner, alert.state(is_fixed)) {
                (Scanner::Dependabot, state) => (ErrorKind::Conflict, state),
                (Scanner::Secret, "dismissed") => (ErrorKind::Malformed, "resolved"),
                (_, state) => (ErrorKind::Malformed, state),
            };
            return Err(Error::new(kind, format!("Alert is already {state}.")));
        }
        let action =
            if dismissal.is_some() { AlertAction::Dismissed } else { AlertAction::Reopened };
        self.alert_mut(repo, scanner, number)?.dismissal = dismissal;
        self.emit_alert(repo, scanner, number, action)
    }

    fn assign_alert(
        &mut self,
        repo: Id,
        scanner: Scanner,
        number: Number,
        logins: &[String],
    ) -> Result<()> {
        let (stored, mut users) = (self.world.repo(repo)?, Vec::new());
        for login in logins {
            let user = self.world.account_named(login).map(|account| account.id);
            let user = user.filter(|user| self.world.role(*user, stored) >= Some(Role::Write));
            let refusal =
                || Error::invalid(format!("{login} does not have write access to the repository."));
            let user = user.ok_or_else(refusal)?;
            if !users.contains(&user) {
                users.push(user);
            }
        }
        let before = stored.alert(scanner, number)?.assignees.clone();
        let gone = before.iter().filter(|user| !users.contains(user)).copied();
        let new = users.iter().filter(|user| !before.contains(user)).copied();
        for action in gone.map(AlertAction::Unassigned).chain(new.map(AlertAction::Assigned)) {
            self.alert_mut(repo, scanner, number)?.assignees.clone_from(&users);
            self.emit_alert(repo, scanner, number, action)?;
        }
        Ok(())
    }
}
