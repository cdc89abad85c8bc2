//! One call of the wrapper. It uses no async runtime, since every gh command pays for its start.

use std::ffi::OsString;
use std::io::{self, IsTerminal, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use super::wire::{self, Answer, Report};
use super::{Link, find_real, refusal};
use crate::environment::{LOOPBACK_NAMES, NO_SESSION_BUS};
use crate::family::die_with_parent;
use crate::foreground::Forwarding;
use crate::{Error, Exit, Result};

impl Link {
    /// Runs the real gh with this process's arguments and streams, and reports the call.
    pub fn run(&self) -> Result<Exit> {
        let args: Vec<OsString> = env::args_os().skip(1).collect();
        let argv: Vec<String> = args.iter().map(|arg| arg.to_string_lossy().into()).collect();
        let stdin = read_stdin(&argv).map_err(Error::Child)?;
        let Answer { call, injected } = self.start(&argv, stdin.as_deref())?;
        // A script may swallow this error, so the log must have it.
        let real = find_real().inspect_err(|error| {
            let _ = self.post(&Report::End { call, exit: error.exit_status(), refusal: None });
        })?;
        let gh = || self.command(&real, &args, call);

        let (exit, refusal) = if let Some(injected) = injected {
            if injected.applied {
                let mut unheard = gh();
                unheard.stdout(Stdio::null()).stderr(Stdio::null());
                self.watch(unheard, call, stdin, None)?;
            }
            if !injected.stdout.is_empty() {
                let _ = writeln!(io::stdout(), "{}", injected.stdout.trim_end_matches('\n'));
            }
            if !injected.stderr.is_empty() {
                let _ = writeln!(io::stderr(), "{}", injected.stderr.trim_end_matches('\n'));
            }
            (Exit::Code(injected.exit), None)
        } else if io::stderr().is_terminal() {
            let repeatable = stdin.is_none();
            let (exit, _) = self.watch(gh(), call, stdin, None)?;
            let failed = exit == Exit::Code(1) && repeatable;
            (exit, failed.then(|| refusal::by_repeating(gh(), &argv)).flatten())
        } else {
            let mut gh = gh();
            let pipe = intercept_stderr(&mut gh).map_err(Error::Child)?;
            let (exit, stderr) = self.watch(gh, call, stdin, Some(pipe))?;
            (exit, refusal::in_stderr(&stderr).filter(|_| exit == Exit::Code(1)))
        };
        // gh's outcome stands even if the world has ended meanwhile.
        let _ = self.post(&Report::End { call, exit: exit.status(), refusal });
        Ok(exit)
    }

    fn start(&self, argv: &[String], stdin: Option<&[u8]>) -> Result<Answer> {
        let token = |name| env::var(name).ok().filter(|token| !token.is_empty());
        let report = Report::Start {
            argv: argv.to_vec(),
            stdin: stdin.map(|bytes| String::from_utf8_lossy(bytes).into()),
            token: token("GH_TOKEN").or_else(|| token("GITHUB_TOKEN")),
        };
        let answer = self.post(&report).and_then(|body| Ok(serde_json::from_str(&body)?));
        answer.map_err(|cause| Error::NoWorld { port: self.port, cause })
    }

    fn post(&self, report: &Report) -> io::Result<String> {
        wire::post(self.port, &self.key, report)
    }

    fn command(&self, real: &Path, args: &[OsString], call: u64) -> Command {
        let mut gh = Command::new(real);
        gh.args(args);
        // gh prefers the upper-case name. The git or curl that it starts prefers the other, so
        // their requests do not pass for gh's own.
        gh.env("HTTPS_PROXY", wire::marked_proxy(self.port, call));
        gh.env("https_proxy", format!("http://127.0.0.1:{}", self.port));
        gh.env("NO_PROXY", LOOPBACK_NAMES).env("no_proxy", LOOPBACK_NAMES);
        gh.env("SSL_CERT_FILE", &self.bundle).env("DBUS_SESSION_BUS_ADDRESS", NO_SESSION_BUS);
        if env::var_os("GH_CONFIG_DIR").is_none() {
            gh.env("GH_CONFIG_DIR", &self.config);
        }
        if args.first().is_some_and(|command| command == "auth") {
            // These read and write the keychain of macOS, which is found through the home folder.
            gh.env("HOME", &self.config);
        }
        gh
    }

    /// Runs gh to its end, and returns the start of what came through `pipe`.
    fn watch(
        &self,
        mut gh: Command,
        call: u64,
        stdin: Option<Vec<u8>>,
        pipe: Option<PipeReader>,
    ) -> Result<(Exit, Vec<u8>)> {
        if stdin.is_some() {
            gh.stdin(Stdio::piped());
        }
        die_with_parent(&mut gh);
        let forwarding = Forwarding::start();
        let mut child = gh.spawn().map_err(|cause| Error::spawning(&gh, cause))?;
        // It holds the pipe's writing end.
        drop(gh);
        forwarding.aim_at(child.id() as i32);
        if self.uses_socket {
            let _ = self.post(&Report::Running { call, pid: child.id() });
        }
        if let (Some(bytes), Some(mut input)) = (stdin, child.stdin.take()) {
            thread::spawn(move || input.write_all(&bytes));
        }
        let relay = pipe.map(|pipe| thread::spawn(|| relay_to_stderr(pipe)));
        let status = child.wait().map_err(Error::Child)?;
        drop(forwarding);
        Ok((status.into(), relay.and_then(|relay| relay.join().ok()).unwrap_or_default()))
    }
}

/// Reads stdin only if gh would: in a `while read` loop it belongs to the loop. What `auth` and
/// `secret` read is a credential, and stays out of the log.
fn read_stdin(argv: &[String]) -> io::Result<Option<Vec<u8>>> {
    let takes_file = |flag: &str| matches!(flag, "-F" | "--input") || flag.ends_with("-file");
    let names_stdin = |arg: &String| {
        arg == "-F-" || arg.ends_with("=@-") || arg.strip_suffix("=-").is_some_and(takes_file)
    };
    let words: Vec<&str> = argv.iter().map(String::as_str).collect();
    let is_read = match words[..] {
        ["auth" | "secret", ..] => false,
        ["gist", "create", ..] => words.contains(&"-"),
        ["workflow", "run", ..] if words.contains(&"--json") => true,
        _ => {
            argv.iter().any(names_stdin)
                || words.windows(2).any(|pair| takes_file(pair[0]) && pair[1] == "-")
        }
    };
    if !is_read || io::stdin().is_terminal() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// After `2>&1` stdout takes the same way, or the two would lose their order.
fn intercept_stderr(gh: &mut Command) -> io::Result<PipeReader> {
    let (reader, writer) = io::pipe()?;
    let file = |fd| nix::sys::stat::fstat(fd).ok().map(|stat| (stat.st_dev, stat.st_ino));
    let (stdout, stderr) = (io::stdout(), io::stderr());
    if file(stdout.as_fd()) == file(stderr.as_fd()) {
        gh.stdout(writer.try_clone()?);
    }
    gh.stderr(writer);
    Ok(reader)
}

fn relay_to_stderr(mut pipe: PipeReader) -> Vec<u8> {
    const KEPT: usize = 4096;
    let mut start = Vec::new();
    let mut chunk = [0; 16 << 10];
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        start.extend(chunk[..length].iter().take(KEPT - start.len()));
        if io::stderr().write_all(&chunk[..length]).is_err() {
            // Closing the pipe gives gh the SIGPIPE that it would have had.
            break;
        }
    }
    start
}
