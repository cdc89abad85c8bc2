//! One call of the `gh` that `ghsim shim` wrote: a world is served for as long as the real gh runs.

use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use ghsim_process::{Environment, gh};
use ghsim_server::{Call, Child, FindingKind, Options, Server, SharedFile, Sim};
use ghsim_world::{Seed, is_state};

use crate::exit::Exit;
use crate::{findings, foreground, launch, terminal};

pub(crate) fn run() -> Result<Exit> {
    let path = path_in("GH_SIM_WORLD").context(
        "this `gh` is ghsim's shim, and GH_SIM_WORLD is not set; set it to a world or state file",
    )?;
    if let Err(error) = gh::find_real() {
        return Ok(Exit::after(error));
    }
    let content = ghsim_yaml::read_bytes(&path)?;
    let seed = Seed::from_bytes(&path, &content)?;

    let shared_file = is_state(&content).then(|| Arc::new(SharedFile::new(&path, content)));
    let mut options = Options {
        wrapper: Some(this_program()?),
        read_only: shared_file.is_none().then(|| how_to_keep_writes(&path)),
        shared_file: shared_file.clone(),
        ..launch::options()
    };
    if let Some(log) = path_in("GH_SIM_LOG") {
        let log = Mutex::new(Log::open(log, &path)?);
        let append =
            move |call: &Call| log.lock().unwrap_or_else(PoisonError::into_inner).add(call);
        options.on_call = Some(Arc::new(append));
    }

    let runtime = launch::runtime()?;
    let server = Server::start(runtime.handle(), seed, options)?;
    let environment = environment(&server)?;
    let mut gh = environment.command("gh");
    gh.args(env::args_os().skip(1));
    let exit = runtime.block_on(foreground::run_and_settle(&server, gh))?;
    server.log_unfinished();
    let calls = server.calls()?;
    if let Some(file) = shared_file
        && calls.iter().any(|call| !call.effects.is_empty())
    {
        runtime.block_on(file.save(&server))?;
    }
    // The subject reads this stderr as gh's, so other findings go to the log alone.
    let gaps = calls.iter().flat_map(|call| &call.findings);
    let gaps: Vec<_> = gaps.filter(|finding| finding.kind == FindingKind::Unsupported).collect();
    for gap in &gaps {
        terminal::say(format!("ghsim: {}", findings::line(gap)));
    }
    Ok(if exit == Exit::GOOD && !gaps.is_empty() { Exit::BLOCKED } else { exit })
}

/// On macOS `current_exe` is the link by which the program was started.
pub(crate) fn this_program() -> io::Result<PathBuf> {
    env::current_exe()?.canonicalize()
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}

fn how_to_keep_writes(world: &Path) -> String {
    let state = world.with_extension("state.json");
    let (world, state) = (world.display(), state.display());
    format!(
        "ghsim: {world} is a world file, which keeps no writes; \
         run `ghsim world build {world} -o {state}` and set GH_SIM_WORLD={state}"
    )
}

/// The caller's repository stands, and so does their token if it is one of the world's.
fn environment(sim: &Sim) -> Result<Environment> {
    let child = Child { repo: env::var_os("GH_REPO").is_none(), ..Child::default() };
    let mut environment = sim.environment(child)?;
    let tokens = sim.world().identities.tokens;
    let mut given = ["GH_TOKEN", "GITHUB_TOKEN"].into_iter().flat_map(env::var);
    if let Some(token) = given.find(|token| tokens.get(token).is_some()) {
        environment.set("GH_TOKEN", &token).set("GITHUB_TOKEN", token);
    }
    Ok(environment)
}

/// A call log that several processes add to. A line's `seq` is its number in the file.
struct Log {
    path: PathBuf,
    file: File,
    /// How many lines lie before the file's position.
    lines: u64,
}

impl Log {
    fn open(path: PathBuf, world: &Path) -> Result<Self> {
        if path.canonicalize().ok() == world.canonicalize().ok() {
            bail!("GH_SIM_LOG names the world's file {}; name another file", path.display());
        }
        let file = File::options().create(true).read(true).append(true).open(&path);
        let file = file.with_context(|| format!("cannot write {} (GH_SIM_LOG)", path.display()))?;
        Ok(Self { path, file, lines: 0 })
    }

    fn add(&mut self, call: &Call) {
        let added = self.file.lock().and_then(|()| self.append(call));
        if let Err(error) = added.and(self.file.unlock()) {
            terminal::warning(format_args!("cannot write {}: {error}", self.path.display()));
        }
    }

    fn append(&mut self, call: &Call) -> io::Result<()> {
        if self.file.metadata()?.is_file() {
            let mut others = BufReader::new(&self.file);
            while others.skip_until(b'\n')? > 0 {
                self.lines += 1;
            }
        }
        self.lines += 1;
        let line = serde_json::to_string(&Call { seq: self.lines, ..call.clone() })? + "\n";
        self.file.write_all(line.as_bytes())
    }
}
