//! What the wrapper and the server say to each other.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use serde::{Deserialize, Serialize};

/// Where the wrapper posts each [`Report`] as JSON, with its key as a bearer token.
pub const PATH: &str = "/_sim/gh";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Report {
    /// Sent before gh runs, and answered with an [`Answer`]. The others need only a 2xx status.
    Start {
        /// Without the program's name.
        argv: Vec<String>,
        /// What the arguments tell gh to read from stdin.
        stdin: Option<String>,
        /// The token in gh's environment, which tells who acts.
        token: Option<String>,
    },
    /// Sent only where gh uses the unix socket. That carries no mark, but names its peer.
    Running { call: u64, pid: u32 },
    /// Sent last, also after an injected failure. It never comes if the wrapper is killed.
    End {
        call: u64,
        exit: u8,
        /// gh's message, if it refused its arguments.
        refusal: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub call: u64,
    pub injected: Option<Injected>,
}

/// A failure that takes the place of gh's own outcome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Injected {
    pub exit: u8,
    pub stdout: String,
    pub stderr: String,
    /// Whether gh runs first, unheard, so that its write lands.
    pub applied: bool,
}

/// The call that a connection belongs to, from the user name in its `Proxy-Authorization`.
pub fn call_of_proxy_user(user: &str) -> Option<u64> {
    user.strip_prefix("gh-")?.parse().ok()
}

pub(super) fn marked_proxy(port: u16, call: u64) -> String {
    // Given a user alone, git would ask for the password.
    format!("http://gh-{call}:x@127.0.0.1:{port}")
}

/// Returns the answer's body. In HTTP/1.0 that is never chunked, and ends with the connection.
pub(super) fn post(port: u16, key: &str, report: &Report) -> io::Result<String> {
    let body = serde_json::to_string(report)?;
    let request = format!(
        "POST {PATH} HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {key}\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.write_all(request.as_bytes())?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    match answer.split_once("\r\n\r\n") {
        Some((head, body)) if head.get(9..10) == Some("2") => Ok(body.to_owned()),
        _ => Err(io::Error::other(answer.lines().next().unwrap_or("no answer").to_owned())),
    }
}
