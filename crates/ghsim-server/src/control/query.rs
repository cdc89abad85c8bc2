//! The query of a control request.

use std::str::FromStr;
use std::time::Duration;

use ghsim_net::Request;
use ghsim_yaml::{Diagnostic, Result};

const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);

pub struct Query(String);

impl Query {
    pub fn of(request: &Request) -> Self {
        Self(request.uri.query().unwrap_or_default().to_owned())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        let mut pairs = form_urlencoded::parse(self.0.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, text)| text.into_owned())
    }

    pub fn parsed<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let parsed = self.text(name).map(|text| text.parse()).transpose();
        parsed.map_err(|_| Diagnostic::new(format!("`{name}` must be {expected}")))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.parsed(name, "`true` or `false`")
    }

    /// What messages call the body. Paths in the body are relative to this name's folder.
    pub fn source(&self) -> String {
        self.text("source").unwrap_or_else(|| "request".to_owned())
    }

    /// How long to wait for the world to settle.
    pub fn patience(&self) -> Result<Duration> {
        let seconds = self.parsed("timeout", "a number of seconds")?;
        Ok(seconds.map_or(DEFAULT_PATIENCE, Duration::from_secs))
    }
}
