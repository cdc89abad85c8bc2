//! The alerts of code scanning, Dependabot and secret scanning.
//!
//! Nothing here scans. Alerts come from the world file, or from an analysis that is uploaded.

mod analyses;
mod changes;
mod code;
mod dependabot;
mod manifests;
mod secrets;
mod triage;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use analyses::{Analysis, NewAnalysis, ScanResult, Upload};
pub use changes::{AlertAction, AlertChange};
pub use code::{CodeAlert, Instance, Location, Rule, RuleLevel, Tool};
pub(crate) use dependabot::follow;
pub use dependabot::{Advisory, DependabotAlert, DependencyChange, Ecosystem, Scope};
pub use manifests::Dependency;
pub use secrets::{Leak, SecretAlert, Validity};
use strum::IntoStaticStr;
pub use triage::AlertEdit;

use crate::{
    Error, ErrorKind, Id, Number, Result, Table, Time, Tx,
    identity::{Permission, Role},
    repos::Repo,
};

/// Each kind of alert has its own numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Alerts {
    pub code: Table<Number, CodeAlert>,
    pub dependabot: Table<Number, DependabotAlert>,
    pub secrets: Table<Number, SecretAlert>,
    pub analyses: Table<Id, Analysis>,
    pub uploads: Table<String, Upload>,
    turned_on: BTreeSet<Scanner>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scanner {
    Code,
    Dependabot,
    Secret,
}

/// What every kind of alert has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alert {
    pub number: Number,
    pub created: Time,
    pub updated: Time,
    /// Secret scanning calls this resolved.
    pub dismissal: Option<Dismissal>,
    pub assignees: Vec<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dismissal {
    pub by: Id,
    pub at: Time,
    /// One of [`Scanner::reasons`].
    pub reason: String,
    pub comment: Option<String>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Low,
    #[serde(alias = "moderate")]
    Medium,
    High,
    Critical,
}

impl Scanner {
    /// Why one of its alerts can be dismissed.
    pub fn reasons(self) -> &'static [&'static str] {
        match self {
            Self::Code => &["false positive", "won't fix", "used in tests", "mitigated"],
            Self::Dependabot => {
                &["fix_started", "inaccurate", "no_bandwidth", "not_used", "tolerable_risk"]
            }
            Self::Secret => &["false_positive", "wont_fix", "revoked", "used_in_tests"],
        }
    }

    fn permission(self) -> Permission {
        match self {
            Self::Code => Permission::SecurityEvents,
            Self::Dependabot => Permission::VulnerabilityAlerts,
            Self::Secret => Permission::SecretScanningAlerts,
        }
    }

    fn refusal_while_off(self) -> Error {
        let (kind, message) = match self {
            Self::Code => (
                ErrorKind::Forbidden,
                "Advanced Security must be enabled for this repository to use code scanning.",
            ),
            Self::Dependabot => {
                (ErrorKind::Forbidden, "Dependabot alerts are disabled for this repository.")
            }
            Self::Secret => {
                (ErrorKind::NotFound, "Secret scanning is disabled on this repository.")
            }
        };
        Error::new(kind, message)
    }

    fn refusal_of_outsider(self) -> Error {
        let (kind, message) = match self {
            Self::Code => {
                (ErrorKind::Denied, "You are not authorized to read code scanning alerts.")
            }
            Self::Dependabot => {
                (ErrorKind::Denied, "You are not authorized to perform this operation.")
            }
            Self::Secret => (ErrorKind::Concealed, "Not Found"),
        };
        Error::new(kind, message)
    }
}

impl Alert {
    fn new(number: Number, now: Time) -> Self {
        Self { number, created: now, updated: now, dismissal: None, assignees: Vec::new() }
    }

    /// A fix outranks a dismissal.
    fn state(&self, is_fixed: bool) -> &'static str {
        match self.dismissal {
            _ if is_fixed => "fixed",
            Some(_) => "dismissed",
            None => "open",
        }
    }
}

impl Repo {
    /// A public repository has code and secret scanning for free.
    pub fn scans_with(&self, scanner: Scanner) -> bool {
        self.alerts.turned_on.contains(&scanner)
            || (scanner != Scanner::Dependabot && !self.settings.private)
    }

    pub fn alert(&self, scanner: Scanner, number: Number) -> Result<&Alert> {
        let found = match scanner {
            Scanner::Code => self.alerts.code.get(&number).map(|own| &own.alert),
            Scanner::Dependabot => self.alerts.dependabot.get(&number).map(|own| &own.alert),
            Scanner::Secret => self.alerts.secrets.get(&number).map(|own| &own.alert),
        };
        found.ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Requires the right to read these alerts, and that the repository has them.
    pub fn require_alerts(&self, repo: Id, scanner: Scanner) -> Result<()> {
        self.require_read(repo, scanner.permission())?;
        let repo = self.world.repo(repo)?;
        let is_for_admins = scanner == Scanner::Secret && self.actor.app().is_none();
        if !self.has_role(repo, if is_for_admins { Role::Admin } else { Role::Write }) {
            return Err(scanner.refusal_of_outsider());
        }
        if repo.scans_with(scanner) { Ok(()) } else { Err(scanner.refusal_while_off()) }
    }

    /// The setting, which among people only an admin may read.
    pub fn is_scanner_on(&self, repo: &Repo, scanner: Scanner) -> Result<bool> {
        if self.actor.app().is_none() && !self.has_role(repo, Role::Admin) {
            return Err(Error::new(ErrorKind::Concealed, "Not Found"));
        }
        Ok(repo.scans_with(scanner))
    }

    pub fn turn_scanner(&mut self, repo: Id, scanner: Scanner, on: bool) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let turned_on = &mut self.repo_mut(repo)?.alerts.turned_on;
        let changed = if on { turned_on.insert(scanner) } else { turned_on.remove(&scanner) };
        if changed { self.emit_alert(repo, scanner, 0, AlertAction::Turned { on }) } else { Ok(()) }
    }

    fn require_to_change_alerts(&self, repo: Id, scanner: Scanner) -> Result<()> {
        self.require_alerts(repo, scanner)?;
        self.require_write(repo, scanner.permission(), Role::Write)
    }

    /// The alert, to be changed: it counts as updated.
    fn alert_mut(&mut self, repo: Id, scanner: Scanner, number: Number) -> Result<&mut Alert> {
        let now = self.now;
        let alerts = &mut self.repo_mut(repo)?.alerts;
        let found = match scanner {
            Scanner::Code => alerts.code.get_mut(&number).map(|own| &mut own.alert),
            Scanner::Dependabot => alerts.dependabot.get_mut(&number).map(|own| &mut own.alert),
            Scanner::Secret => alerts.secrets.get_mut(&number).map(|own| &mut own.alert),
        };
        let alert = found.ok_or_else(Error::not_found)?;
        alert.updated = alert.updated.max(now);
        Ok(alert)
    }

    fn emit_alert(
        &mut self,
        repo: Id,
        scanner: Scanner,
        number: Number,
        action: AlertAction,
    ) -> Result<()> {
        self.emit(repo, AlertChange { scanner, number, action })
    }
}

fn next_number<T: Clone>(alerts: &Table<Number, T>) -> Number {
    alerts.iter().next_back().map_or(1, |(last, _)| last.saturating_add(1))
}
