//! A `ghsim serve`, spoken to by the plainest client, so that the client adds next to nothing.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Bench;

pub(super) struct Served {
    child: Child,
    ready: Value,
}

impl Served {
    pub(super) fn start(bench: &Bench, world: &Path) -> Result<Self> {
        let mut command = bench.command(&bench.ghsim);
        command.args(["serve", "--json", "--until-stdin-closes"]).arg(world);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut line = String::new();
        BufReader::new(child.stdout.take().context("no stdout")?).read_line(&mut line)?;
        Ok(Self { child, ready: serde_json::from_str(&line).context("ghsim serve did not start")? })
    }

    /// As the viewer, or under `/_sim/` with the control key. Gives the whole response.
    pub(super) fn call(&self, method: &str, path: &str, body: &str) -> Result<String> {
        let host = self.ready["url"].as_str().unwrap_or_default().trim_start_matches("http://");
        let secret = if path.starts_with("/_sim/") {
            &self.ready["control_key"]
        } else {
            &self.ready["env"]["GH_TOKEN"]
        };
        let (secret, length) = (secret.as_str().unwrap_or_default(), body.len());
        let request = format!(
            "{method} {path} HTTP/1.1\r\nHost: {host}\r\nUser-Agent: bench\r\nAuthorization: Bearer {secret}\r\n\
             Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        let (mut stream, mut response) = (TcpStream::connect(host)?, String::new());
        stream.write_all(request.as_bytes())?;
        stream.read_to_string(&mut response)?;
        ensure!(response.starts_with("HTTP/1.1 2"), "{method} {path} failed: {response}");
        Ok(response)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // Waiting closes its stdin first, which ends it.
        let _ = self.child.wait();
    }
}
