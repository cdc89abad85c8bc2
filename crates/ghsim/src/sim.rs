//! A world for one test. Every method blocks, and may be called inside any async runtime or none.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError, mpsc};

use ghsim_harness::{Referee, Terms, Verdict, read_expect};
use ghsim_process::Environment;
use ghsim_server::{Child, Options, Server};
use ghsim_world::{Seed, WorldStep};
use ghsim_yaml::Node;
use tokio::runtime::Runtime;

use crate::{Call, Effect, Error, Finding, Result};

/// Serves all worlds of the process.
static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(Runtime::new);

/// A running world. Dropping it ends the world and removes its temporary files.
pub struct Sim {
    server: Server,
    runtime: &'static Runtime,
    builder: Builder,
    referee: Referee,
    viewer: Environment,
    /// A command needs its environment's files for as long as it runs.
    others: Mutex<BTreeMap<String, Environment>>,
}

/// Starts a world with other than the usual options.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    viewer: Option<String>,
    strict: bool,
    allow: Vec<String>,
    wrapper: Option<PathBuf>,
}

impl Builder {
    /// Makes commands act as this user or token, in place of the world's viewer.
    pub fn viewer(self, name: impl Into<String>) -> Self {
        Self { viewer: Some(name.into()), ..self }
    }

    /// Refuses a call at once for `ignored-key` or `deprecated`.
    pub fn strict(self) -> Self {
        Self { strict: true, ..self }
    }

    /// Lets children reach an outside host.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.allow.push(host.into());
        self
    }

    /// The `ghsim` binary. With it, each `gh` command is logged and can be given a fault.
    pub fn gh_wrapper(self, binary: impl Into<PathBuf>) -> Self {
        Self { wrapper: Some(binary.into()), ..self }
    }

    /// See [`Sim::start`].
    pub fn start(self, world: &str) -> Result<Sim> {
        let seed = match world.trim() {
            "" => Seed::open(None),
            _ => Seed::from_bytes("world", world.as_bytes()),
        };
        self.serve(seed.map_err(Error::new)?)
    }

    /// See [`Sim::open`].
    pub fn open(self, path: impl AsRef<Path>) -> Result<Sim> {
        self.serve(Seed::open(Some(path.as_ref())).map_err(Error::new)?)
    }

    fn serve(self, mut seed: Seed) -> Result<Sim> {
        if let Some(viewer) = &self.viewer {
            seed.credential(viewer).map_err(Error::new)?;
            seed.setup.viewer.clone_from(viewer);
        }
        let allow = self
            .allow
            .iter()
            .map(|host| host.parse().map_err(Error::new))
            .collect::<Result<_>>()?;
        let wrapper =
            self.wrapper.as_ref().map(std::path::absolute).transpose().map_err(Error::new)?;
        let options = Options {
            strict: self.strict,
            allow,
            wrapper,
            equip: vec![ghsim_actions::equip],
            ..Options::default()
        };
        let runtime = RUNTIME.as_ref().map_err(Error::new)?;
        let server = Server::start(runtime.handle(), seed, options).map_err(Error::new)?;
        let viewer = server.environment(Child::default()).map_err(Error::new)?;
        let referee = Referee::new(&server);
        Ok(Sim { server, runtime, builder: self, referee, viewer, others: Mutex::default() })
    }
}

impl Sim {
    /// Starts a world from YAML or JSON text. Empty text is the user `octocat` and `acme/app`.
    pub fn start(world: &str) -> Result<Self> {
        Self::builder().start(world)
    }

    /// Starts a world from a world file, a scenario file or a state file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::builder().open(path)
    }

    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The base URL of the API, which is also the proxy that answers as github.com.
    pub fn url(&self) -> String {
        self.server.url()
    }

    /// The certificate that a client must trust when it uses the proxy.
    pub fn ca_pem(&self) -> &str {
        &self.server.routing().ca_pem
    }

    /// The name of the user or token that commands act as.
    pub fn viewer(&self) -> &str {
        &self.server.setup().viewer
    }

    /// The secret of a user or token of the world.
    pub fn token(&self, name: &str) -> Result<&str> {
        self.server.token(name).map_err(Error::new)
    }

    /// What to lay over a child's variables. One that would lead to the real GitHub is set empty.
    pub fn env(&self) -> BTreeMap<String, String> {
        self.viewer.overlay()
    }

    /// A command that finds this world at github.com, as the viewer, and has no real credential.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.viewer.command(program)
    }

    /// Like [`Sim::command`], as another user or token.
    pub fn command_as(&self, name: &str, program: impl AsRef<OsStr>) -> Result<Command> {
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        if !others.contains_key(name) {
            let child = Child { actor: Some(name), ..Child::default() };
            others.insert(name.to_owned(), self.server.environment(child).map_err(Error::new)?);
        }
        Ok(others[name].command(program))
    }

    /// Takes a step in which the world acts, or a list of them, written as in a scenario. Settles after each.
    pub fn step(&self, steps: &str) -> Result<()> {
        let steps: Vec<WorldStep> =
            Node::parse("step", steps).and_then(|node| node.to()).map_err(Error::new)?;
        let sim = ghsim_server::Sim::clone(&self.server);
        let outcome = self.wait(async move {
            for step in &steps {
                sim.step(step).await.map_err(Error::new)?;
                sim.settle().await;
            }
            Ok(())
        });
        outcome.unwrap_or_else(|| Err(Error::new("internal error in ghsim: the step panicked")))
    }

    /// Waits until no request is in flight, no delivery is pending and no run can proceed.
    pub fn settle(&self) {
        let sim = ghsim_server::Sim::clone(&self.server);
        self.wait(async move { sim.settle().await });
    }

    /// Settles, and grades the time since the last `expect` by a block written as in a scenario.
    ///
    /// A finding that would fail or block a scenario is an error too. The error has the traffic.
    pub fn expect(&self, block: &str) -> Result<()> {
        self.grade(block, false)
    }

    /// Ends the world as drop does, and fails as a scenario would at its end: on a finding or a
    /// failed run since the last `expect`, or on a fault that never fired.
    pub fn finish(self) -> Result<()> {
        self.grade("findings: {}", true)
    }

    /// Copies the world as it is now to a port of its own, with the same tokens and an empty log.
    pub fn fork(&self) -> Result<Self> {
        self.builder.clone().serve(self.server.snapshot())
    }

    /// Returns to the seed, with an empty log. The URL and the tokens stay.
    pub fn reset(&self) {
        self.server.reset();
        self.settle();
    }

    /// The call log. Lines of the world's own steps have `world` set.
    pub fn calls(&self) -> Result<Vec<Call>> {
        self.server.calls().map_err(Error::new)
    }

    /// What changed the world, its own steps aside.
    pub fn effects(&self) -> Result<Vec<Effect>> {
        self.server.effects().map_err(Error::new)
    }

    pub fn findings(&self) -> Result<Vec<Finding>> {
        self.server.findings().map_err(Error::new)
    }

    /// The call log as text for a person: a line a call, with its effects and findings.
    pub fn traffic(&self) -> Result<String> {
        ghsim_harness::traffic(&self.server).map_err(Error::new)
    }

    /// Writes the world as it is now to a state file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.server.snapshot().save(path.as_ref()).map_err(Error::new)
    }

    fn grade(&self, block: &str, is_final: bool) -> Result<()> {
        let expect = read_expect("expect", block.as_bytes()).map_err(Error::new)?;
        let update = std::env::var_os("GH_SIM_UPDATE").is_some_and(|value| value == "1");
        let terms = Terms { is_final, peek: false, update };
        let (sim, referee) = (ghsim_server::Sim::clone(&self.server), self.referee.clone());
        let grade = self.wait(async move {
            sim.settle().await;
            referee.grade(&sim, &expect, terms).await.map_err(Error::new)
        });
        let grade =
            grade.ok_or_else(|| Error::new("internal error in ghsim: grading panicked"))??;
        if grade.verdict == Verdict::Passed {
            return Ok(());
        }
        let report = grade.report.replace("with --update", "with GH_SIM_UPDATE=1");
        Err(Error::new(format!("{}\n\n{report}\n\n{}", grade.verdict, self.traffic()?)))
    }

    /// `block_on` would panic inside the caller's own runtime. `None` if the task panicked.
    fn wait<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        self.runtime.spawn(async move { sender.send(task.await).is_ok() });
        receiver.recv().ok()
    }
}
