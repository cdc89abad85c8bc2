//! Names of hosts: whom a request is for, and who is let through.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use http::Uri;
use http::uri::Authority;

use crate::{Error, Result};

/// Whether the simulator answers in this host's place.
pub fn is_github_host(host: &str) -> bool {
    matches!(
        host,
        "github.com"
            | "api.github.com"
            | "uploads.github.com"
            | "codeload.github.com"
            | "gist.github.com"
    ) || host.ends_with(".githubusercontent.com")
}

/// The scheme, host and port that a client addressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub secure: bool,
    /// In lower case, without a final dot or the brackets of an IPv6 address.
    pub host: String,
    pub port: u16,
}

impl Origin {
    pub fn of_url(url: &Uri) -> Result<Self> {
        match (url.scheme_str(), url.authority()) {
            (Some("https"), Some(authority)) => Ok(Self::new(true, authority)),
            (Some("http"), Some(authority)) => Ok(Self::new(false, authority)),
            _ => Err(Error::BadUrl(url.to_string())),
        }
    }

    pub(crate) fn new(secure: bool, authority: &Authority) -> Self {
        let host = normalize(authority.host());
        Self { secure, host, port: authority.port_u16().unwrap_or(default_port(secure)) }
    }

    pub fn is_loopback(&self) -> bool {
        self.host == "localhost"
            || self.host.ends_with(".localhost")
            || self.host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    /// Whether the host is one that no stranger's DNS record can point elsewhere.
    pub(crate) fn is_address(&self) -> bool {
        self.is_loopback() || self.host.parse::<IpAddr>().is_ok()
    }

    /// The host as a URL spells it, with the port unless it is the scheme's own.
    pub fn authority(&self) -> String {
        if self.port == default_port(self.secure) { self.url_host() } else { self.host_and_port() }
    }

    pub(crate) fn host_and_port(&self) -> String {
        format!("{}:{}", self.url_host(), self.port)
    }

    fn url_host(&self) -> String {
        if self.host.contains(':') { format!("[{}]", self.host) } else { self.host.clone() }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.secure { "https" } else { "http" }, self.authority())
    }
}

fn default_port(secure: bool) -> u16 {
    if secure { 443 } else { 80 }
}

pub(crate) fn normalize(host: &str) -> String {
    host.trim_start_matches('[').trim_end_matches([']', '.']).to_ascii_lowercase()
}

/// `example.com`, `*.example.com` or `*`, each on any port unless one is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostPattern {
    host: String,
    port: Option<u16>,
}

impl HostPattern {
    pub fn matches(&self, origin: &Origin) -> bool {
        self.port.is_none_or(|port| port == origin.port)
            && match self.host.strip_prefix('*') {
                Some(suffix) => origin.host.ends_with(suffix),
                None => origin.host == self.host,
            }
    }

    pub fn port(&self) -> Option<u16> {
        self.port
    }
}

impl FromStr for HostPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bad = || Error::BadHost(text.to_owned());
        let authority: Authority = text.parse().map_err(|_| bad())?;
        let host = normalize(authority.host());
        let name = host.strip_prefix("*.").unwrap_or(&host);
        let is_name = !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.' | ':'));
        let port = authority.port_u16();
        let is_whole = port.is_some() || authority.host() == text;
        if (is_name || authority.host() == "*") && is_whole && !text.contains('@') {
            Ok(Self { host, port })
        } else {
            Err(bad())
        }
    }
}
