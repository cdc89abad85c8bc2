//! Secret scanning alerts.

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Alert, AlertAction, Location, Scanner, next_number};
use crate::{Error, Id, Number, Result, Tx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SecretAlert {
    pub alert: Alert,
    pub leak: Leak,
    /// What a person said, against [`Leak::validity`].
    pub declared: Option<Validity>,
    /// The commit, the blob and the place in it.
    pub found_at: Option<(Oid, Oid, Location)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Leak {
    pub secret_type: String,
    pub display_name: String,
    pub provider: Option<String>,
    pub secret: String,
    pub validity: Validity,
    pub publicly_leaked: bool,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Validity {
    Active,
    Inactive,
    #[default]
    Unknown,
}

impl SecretAlert {
    pub fn state(&self) -> &'static str {
        if self.alert.dismissal.is_some() { "resolved" } else { "open" }
    }

    pub fn validity(&self) -> Validity {
        self.declared.unwrap_or(self.leak.validity)
    }

    pub fn provider_slug(&self) -> Option<String> {
        self.leak.provider.as_ref().map(|name| name.to_lowercase().replace([' ', '-'], "_"))
    }
}

impl Tx {
    /// Only a seed calls this. The file at `path` must hold the secret.
    pub fn raise_secret_alert(
        &mut self,
        repo: Id,
        leak: Leak,
        path: Option<&str>,
    ) -> Result<Number> {
        let absent = |path| {
            Error::invalid(format!("No file `{path}` on the default branch holds the secret"))
        };
        let found_at = path
            .map(|path| self.locate_secret(repo, path, &leak.secret).ok_or_else(|| absent(path)))
            .transpose()?;
        let now = self.now;
        let alerts = &mut self.repo_mut(repo)?.alerts.secrets;
        let number = next_number(alerts);
        let alert = Alert::new(number, now);
        alerts.insert(number, SecretAlert { alert, leak, declared: None, found_at });
        self.emit_alert(repo, Scanner::Secret, number, AlertAction::Created(None))?;
        Ok(number)
    }

    /// With `None`, what the scan found holds again.
    pub fn declare_validity(
        &mut self,
        repo: Id,
        number: Number,
        to: Option<Validity>,
    ) -> Result<()> {
        self.require_to_change_alerts(repo, Scanner::Secret)?;
        let own =
            self.repo_mut(repo)?.alerts.secrets.get_mut(&number).ok_or_else(Error::not_found)?;
        if std::mem::replace(&mut own.declared, to) == to {
            return Ok(());
        }
        self.alert_mut(repo, Scanner::Secret, number)?;
        self.emit_alert(repo, Scanner::Secret, number, AlertAction::Validated)
    }

    fn locate_secret(&self, repo: Id, path: &str, secret: &str) -> Option<(Oid, Oid, Location)> {
        let (objects, commit) =
            (self.world.objects(repo).ok()?, self.world.repo(repo).ok()?.head()?);
        let blob = objects.entry_at(objects.commit(commit).ok()?.tree, path).ok()??.oid;
        let text = String::from_utf8_lossy(objects.blob(blob).ok()?);
        let start = text.find(secret)?;
        let position = |offset: usize| {
            let before = &text[..offset];
            let column = before.chars().rev().take_while(|c| *c != '\n').count();
            (before.matches('\n').count() as u32 + 1, column as u32 + 1)
        };
        let (first, last) = (position(start), position(start + secret.len()));
        let (lines, columns) = ((first.0, last.0), (first.1, last.1));
        Some((commit, blob, Location { path: path.into(), lines, columns }))
    }
}
