//! What `exec` and `serve` share: the options of a world, and its log file.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use ghsim_api::{Api, Schema};
use ghsim_net::HostPattern;
use ghsim_server::{Call, Options, Sim};
use ghsim_world::Seed;
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};

#[derive(clap::Args)]
pub(crate) struct WorldArgs {
    /// A world, scenario or state file [default: the user octocat and the repository acme/app]
    world: Option<PathBuf>,
    /// Act as this user or token instead of the world's viewer
    #[arg(long = "as", value_name = "NAME")]
    actor: Option<String>,
    /// Write the call log to this file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Write the world to this state file at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Refuse a call that sends an ignored key or uses something deprecated
    #[arg(long)]
    strict: bool,
    /// Let traffic through to an outside host, such as api.example.com or *.example.com; may be repeated
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<HostPattern>,
    /// Check GraphQL against this schema (SDL) instead of the built-in one
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
}

/// What is written when the world ends.
pub(crate) struct Records {
    log: Option<(PathBuf, Arc<File>)>,
    save: Option<PathBuf>,
    /// The viewer of the world's file, which `--as` does not change for a saved state.
    viewer: String,
}

impl WorldArgs {
    /// Checks all arguments before anything runs or is overwritten.
    pub(crate) fn open(self) -> Result<(Seed, Options, Records)> {
        self.open_with(Seed::open)
    }

    /// Like [`WorldArgs::open`], with a seed that `load` makes of the world's path.
    pub(crate) fn open_with(
        self,
        load: impl FnOnce(Option<&Path>) -> ghsim_yaml::Result<Seed>,
    ) -> Result<(Seed, Options, Records)> {
        let schema = self.schema.as_deref().map(read_schema).transpose()?;
        let mut seed = load(self.world.as_deref())?;
        let viewer = seed.setup.viewer.clone();
        if let Some(actor) = self.actor {
            seed.credential(&actor)?;
            seed.setup.viewer = actor;
        }
        self.save.as_deref().map(Seed::check_save).transpose()?;
        let inputs = [&self.world, &self.schema, &self.save];
        let log = self
            .log
            .map(|path| anyhow::Ok((Arc::new(create_log(&path, &inputs)?), path)))
            .transpose()?;

        let mut options = Options {
            api: Api { schema, ..Api::default() },
            strict: self.strict,
            allow: self.allow_host,
            ..options()
        };
        if let Some((file, _)) = &log {
            let file = file.clone();
            // A failure here shows again when the log is written whole.
            options.on_call = Some(Arc::new(move |call| drop(write_line(&*file, call))));
        }
        Ok((
            seed,
            options,
            Records { log: log.map(|(file, path)| (path, file)), save: self.save, viewer },
        ))
    }
}

impl Records {
    pub(crate) fn write(&self, sim: &Sim) -> Result<()> {
        if let Some(path) = &self.save {
            let mut seed = sim.snapshot();
            seed.setup.viewer.clone_from(&self.viewer);
            seed.save(path)?;
        }
        if let Some((path, file)) = &self.log {
            complete_log(file, sim).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

/// Lines are written as they happen, but that a page stays unread is known only at the end.
fn complete_log(file: &File, sim: &Sim) -> Result<()> {
    if !can_rewrite(file) {
        return Ok(());
    }
    let mut calls = sim.calls_after(0)?;
    file.set_len(0)?;
    let mut buffer = io::BufWriter::new(file);
    while let Some(last) = calls.last() {
        calls.iter().try_for_each(|call| write_line(&mut buffer, call))?;
        calls = sim.calls_after(last.seq)?;
    }
    Ok(buffer.flush()?)
}

/// Not a pipe, nor a file that holds more than the log, as with `--log /dev/stderr 2>FILE`.
fn can_rewrite(file: &File) -> bool {
    let Ok(own) = file.metadata() else { return false };
    let is_same = |stream| {
        std::fs::metadata(stream).is_ok_and(|it| (it.dev(), it.ino()) == (own.dev(), own.ino()))
    };
    own.is_file() && !["/dev/stdout", "/dev/stderr"].into_iter().any(is_same)
}

fn write_line(mut to: impl Write, call: &Call) -> io::Result<()> {
    let mut line = serde_json::to_vec(call)?;
    line.push(b'\n');
    to.write_all(&line)
}

fn create_log(path: &Path, others: &[&Option<PathBuf>]) -> Result<File> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    if others.iter().copied().flatten().any(|other| real(other) == real(path)) {
        return Err(anyhow!("--log would overwrite {}; name another file", path.display()));
    }
    let create = || {
        let file = File::options().create(true).append(true).open(path)?;
        if can_rewrite(&file) {
            file.set_len(0)?;
        }
        io::Result::Ok(file)
    };
    create().with_context(|| format!("cannot write {}", path.display()))
}

fn read_schema(path: &Path) -> Result<Schema> {
    Schema::parse(&ghsim_yaml::read_text(path)?)
        .with_context(|| format!("{} is not a GraphQL schema", path.display()))
}

/// What every world of this command has.
pub(crate) fn options() -> Options {
    Options {
        wrapper: std::env::current_exe().ok(),
        equip: vec![ghsim_actions::equip, ghsim_harness::equip],
        ..Options::default()
    }
}

pub(crate) const WITHOUT_TOKEN: &str = "without GH_TOKEN, GitHub allows 60 reads an hour and shows \
    only what is public; to use gh's login, set GH_TOKEN=$(gh auth token)";

/// The user's own token for the real GitHub, as gh would pick it from the environment.
pub(crate) fn users_token() -> Option<String> {
    let tokens =
        ["GH_TOKEN", "GITHUB_TOKEN"].into_iter().filter_map(|name| std::env::var(name).ok());
    tokens.map(|token| token.trim().to_owned()).find(|token| !token.is_empty())
}

pub(crate) fn runtime() -> Result<Runtime> {
    Runtime::new().context("cannot start the server's threads")
}

/// Listens from now on for the signals that ask a program to end. The future gives the number.
pub(crate) fn interruption() -> Result<impl Future<Output = i32>> {
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let [interrupt, terminate, hangup] = kinds.map(signal);
    let (mut interrupt, mut terminate, mut hangup) = (interrupt?, terminate?, hangup?);
    Ok(async move {
        let kind = tokio::select! {
            _ = interrupt.recv() => kinds[0],
            _ = terminate.recv() => kinds[1],
            _ = hangup.recv() => kinds[2],
        };
        kind.as_raw_value()
    })
}
