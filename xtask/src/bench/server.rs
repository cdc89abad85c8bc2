//! A running ghsim or emulate, and what the system knows of its process.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::Bench;
use super::sample::Sample;

pub(super) struct Server {
    child: Child,
    /// The plainest client, so that it adds next to nothing in an unoptimized build.
    connection: BufReader<TcpStream>,
    host: String,
    token: String,
    control_key: String,
}

impl Server {
    pub(super) fn ghsim(bench: &Bench, world: &Path) -> Result<Self> {
        let mut command = bench.command(&bench.ghsim);
        command.args(["serve", "--json", "--until-stdin-closes"]).arg(world);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut line = String::new();
        BufReader::new(child.stdout.take().context("no stdout")?).read_line(&mut line)?;
        let ready: Value = serde_json::from_str(&line).context("ghsim serve did not start")?;
        let text = |pointer| ready.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let host = text("/url").trim_start_matches("http://");
        Self::connect(child, host, text("/env/GH_TOKEN"), text("/control_key"))
    }

    /// With the repository `acme/app`, and no issues.
    pub(super) fn emulate(bench: &Bench) -> Result<Self> {
        let seed = json!({
            "tokens": {"bench": {"login": "acme", "scopes": ["repo"]}},
            "github": {"users": [{"login": "acme"}], "repos": [{"owner": "acme", "name": "app"}]},
        });
        let seed = bench.write("emulate.json", &seed.to_string())?;
        let free = free_address()?;
        let mut command = bench.command("emulate");
        command.args(["--service", "github", "--port", &free.port().to_string(), "--seed"]);
        let child = command.arg(seed).stdout(Stdio::null()).spawn()?;
        Self::connect(child, &free.to_string(), "bench", "")
    }

    fn connect(mut child: Child, host: &str, token: &str, control_key: &str) -> Result<Self> {
        let deadline = Instant::now() + Duration::from_secs(30);
        let stream = loop {
            match TcpStream::connect(host) {
                Ok(stream) => break stream,
                Err(_) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
                Err(error) => {
                    child.kill()?;
                    bail!("nothing listens on {host}: {error}");
                }
            }
        };
        stream.set_nodelay(true)?;
        let [host, token, control_key] = [host, token, control_key].map(String::from);
        Ok(Self { child, connection: BufReader::new(stream), host, token, control_key })
    }

    /// As the viewer, or under `/_sim/` with the control key. Gives the body of a success.
    pub(super) fn call(&mut self, method: &str, path: &str, body: &str) -> Result<String> {
        let (status, answer) = self.send(method, path, body)?;
        ensure!(status.starts_with("HTTP/1.1 2"), "{method} {path} failed: {status}{answer}");
        Ok(answer)
    }

    /// Gives the status line and the body.
    pub(super) fn send(
        &mut self,
        method: &str,
        path: &str,
        body: &str,
    ) -> Result<(String, String)> {
        let secret = if path.starts_with("/_sim/") { &self.control_key } else { &self.token };
        let (host, length) = (&self.host, body.len());
        let request = format!(
            "{method} {path} HTTP/1.1\r\nHost: {host}\r\nUser-Agent: bench\r\nAuthorization: Bearer {secret}\r\n\
             Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        self.connection.get_mut().write_all(request.as_bytes())?;

        let (status, mut answer, mut length, mut chunked) = (self.line()?, Vec::new(), 0, false);
        while let Some((name, value)) = self.line()?.to_lowercase().split_once(':') {
            chunked |= name == "transfer-encoding";
            if name == "content-length" {
                length = value.trim().parse()?;
            }
        }
        self.connection.by_ref().take(length).read_to_end(&mut answer)?;
        while chunked {
            let length = u64::from_str_radix(self.line()?.trim(), 16)?;
            self.connection.by_ref().take(length).read_to_end(&mut answer)?;
            self.line()?;
            chunked = length > 0;
        }
        Ok((status, String::from_utf8(answer)?))
    }

    fn line(&mut self) -> Result<String> {
        let mut line = String::new();
        self.connection.read_line(&mut line)?;
        Ok(line)
    }

    /// The CPU time that each server spends on one such call, in batches that follow one to warm up.
    /// They take turns, so that a change in the machine's speed meets them all.
    pub(super) fn cpu_of(
        servers: &mut [Self],
        method: &str,
        path: &str,
        body: &str,
    ) -> Result<Vec<Sample>> {
        // Two measures stay below the 5,000 requests after which emulate refuses.
        const BATCHES: u32 = 10;
        const CALLS: u32 = 200;
        let mut samples: Vec<_> = servers.iter().map(|_| Sample::default()).collect();
        for batch in 0..=BATCHES {
            for (server, sample) in servers.iter_mut().zip(&mut samples) {
                let before = server.cpu()?;
                (0..CALLS).try_for_each(|_| server.call(method, path, body).map(drop))?;
                if batch > 0 {
                    sample.add_time(server.cpu()?.saturating_sub(before) / CALLS);
                }
            }
        }
        Ok(samples)
    }

    /// User and system time of all threads.
    fn cpu(&self) -> Result<Duration> {
        let mut nanoseconds = 0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            let figures = fs::read_to_string(thread?.path().join("schedstat")).unwrap_or_default();
            nanoseconds += figures.split(' ').next().and_then(|it| it.parse().ok()).unwrap_or(0);
        }
        Ok(Duration::from_nanos(nanoseconds))
    }

    /// `VmRSS` is what is resident now, and `VmHWM` its peak.
    pub(super) fn megabytes(&self, field: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find(|line| line.starts_with(field)).unwrap_or_default();
        let kibibytes: f64 = line.split_whitespace().nth(1).unwrap_or_default().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }
}

pub(super) fn free_address() -> Result<SocketAddr> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?)
}

impl Drop for Server {
    fn drop(&mut self) {
        // ghsim tidies up and ends when waiting closes its stdin.
        if self.child.stdin.is_none() {
            let _ = self.child.kill();
        }
        let _ = self.child.wait();
    }
}
