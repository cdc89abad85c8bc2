//! GitHub is several hosts. A client given a base URL finds them all under that one.

use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Api,
    Web,
    Uploads,
    Raw,
    Codeload,
    /// Gists, for git.
    Gist,
    GistFiles,
    /// Logs, artifacts and assets, behind signed URLs.
    Files,
    /// A host of GitHub's for which the simulator has nothing.
    Other,
}

/// Where the URLs in an answer lead: back the way that the request came.
#[derive(Clone, Debug)]
pub struct Site {
    pub api: String,
    pub web: String,
    pub uploads: String,
    pub raw: String,
    pub codeload: String,
    pub files: String,
}

/// Gists have these hosts alone, also for a client that was given a base URL.
pub(crate) const GISTS: &str = "https://gist.github.com";
pub(crate) const GIST_FILES: &str = "https://gist.githubusercontent.com";

const PREFIXES: [(&str, Host); 5] = [
    ("/api/v3", Host::Api),
    ("/api/uploads", Host::Uploads),
    ("/_raw", Host::Raw),
    ("/_codeload", Host::Codeload),
    ("/_files", Host::Files),
];

impl Site {
    pub fn github() -> Self {
        Self {
            api: "https://api.github.com".into(),
            web: "https://github.com".into(),
            uploads: "https://uploads.github.com".into(),
            raw: "https://raw.githubusercontent.com".into(),
            codeload: "https://codeload.github.com".into(),
            files: "https://objects.githubusercontent.com".into(),
        }
    }

    /// The site, the host that is meant, and the path on that host.
    pub fn locate<'a>(origin: &str, path: &'a str) -> (Self, Host, &'a str) {
        let name = origin.split_once("://").map_or(origin, |(_, name)| name);
        let host = match name {
            "api.github.com" => Host::Api,
            "github.com" => Host::Web,
            "uploads.github.com" => Host::Uploads,
            "raw.githubusercontent.com" => Host::Raw,
            "codeload.github.com" => Host::Codeload,
            "gist.github.com" => Host::Gist,
            "gist.githubusercontent.com" => Host::GistFiles,
            "objects.githubusercontent.com" | "results-receiver.actions.githubusercontent.com" => {
                Host::Files
            }
            _ if name.ends_with(".githubusercontent.com") || name.ends_with(".github.com") => {
                Host::Other
            }
            _ => return Self::locate_under(origin, path),
        };
        (Self::github(), host, path)
    }

    fn locate_under<'a>(base: &str, path: &'a str) -> (Self, Host, &'a str) {
        let is_git = ["/info/refs", "/git-upload-pack", "/git-receive-pack"]
            .iter()
            .any(|end| path.strip_suffix(end).is_some_and(|repo| repo.matches('/').count() == 2));
        let prefixed = PREFIXES.iter().find_map(|(prefix, host)| {
            let rest = path
                .strip_prefix(prefix)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some((*host, rest))
        });
        let (host, rest) = match path {
            _ if is_git || (prefixed.is_none() && is_download(path)) => (Host::Web, path),
            "/api/graphql" => (Host::Api, "/graphql"),
            _ => prefixed.unwrap_or((Host::Api, path)),
        };
        let site = Self {
            api: if path.starts_with("/api/") { format!("{base}/api/v3") } else { base.into() },
            web: base.into(),
            uploads: format!("{base}/api/uploads"),
            raw: format!("{base}/_raw"),
            codeload: format!("{base}/_codeload"),
            files: format!("{base}/_files"),
        };
        (site, host, rest)
    }
}

/// Whether a path under a base URL is one of `github.com`'s links to a file.
fn is_download(path: &str) -> bool {
    let [_, owner, _, section, rest] = path.splitn(5, '/').collect::<Vec<_>>()[..] else {
        return false;
    };
    let is_file = match section {
        "archive" | "raw" => true,
        "releases" => rest.contains("download/"),
        "commit" | "compare" | "pull" => rest.ends_with(".diff") || rest.ends_with(".patch"),
        _ => false,
    };
    is_file && !matches!(owner, "repos" | "repositories")
}

/// A name or a path as it stands in a URL. Slashes stay.
pub(crate) fn escaped(text: &str) -> impl Display {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~')
        .remove(b'/')
        .remove(b':');
    utf8_percent_encode(text, UNSAFE)
}
