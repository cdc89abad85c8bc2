use std::{
    env,
    ops::Deref,
    process::Command,
    sync::atomic::{AtomicUsize, Ordering},
};

use ghsim::{Effect, FindingKind, Sim};

use super::{Client, Folder, GHSIM, Ran, shell::audit_record};

/// A running world, and through `Deref` its viewer as a client.
///
/// Dropping it fails the test if any call was unsupported or any answer broke GitHub's contract.
pub(crate) struct Hub {
    pub sim: Sim,
    /// Where [`Hub::sh`] runs.
    pub folder: Folder,
    viewer: Client,
    gaps_taken: AtomicUsize,
}

impl Hub {
    #[track_caller]
    pub(crate) fn new(world: &str) -> Self {
        ghsim_api::audit::enable(audit_record());
        let sim =
            Sim::builder().gh_wrapper(GHSIM).start(world).unwrap_or_else(|error| panic!("{error}"));
        let viewer = Client::new(&sim.url()).bearer(sim.token(sim.viewer()).unwrap());
        Self { sim, folder: Folder::new(), viewer, gaps_taken: AtomicUsize::new(0) }
    }

    /// A user or token of the world as a client.
    pub(crate) fn user(&self, name: &str) -> Client {
        self.viewer.bearer(self.sim.token(name).unwrap())
    }

    pub(crate) fn anonymous(&self) -> Client {
        Client::new(&self.sim.url())
    }

    /// A script that finds this world at github.com. `GH_TOKEN=$GH_SIM_TOKEN_BOB gh …` acts as bob.
    pub(crate) fn command(&self, script: &str) -> Command {
        let mut command = self.folder.command(script);
        let mut routing = self.sim.env();
        let wrapper = env::split_paths(&routing.remove("PATH").unwrap()).next();
        let path = wrapper.into_iter().chain(Folder::search_path());
        command.envs(routing).env("PATH", env::join_paths(path).unwrap());
        command
    }

    pub(crate) fn sh(&self, script: &str) -> Ran {
        Ran::of(&mut self.command(script))
    }

    pub(crate) fn advance(&self, seconds: u32) {
        self.sim.step(&format!("advance: {seconds}s")).unwrap();
    }

    pub(crate) fn effects(&self) -> Vec<Effect> {
        self.sim.effects().unwrap()
    }

    /// The names of all effects so far, derived ones too.
    pub(crate) fn events(&self) -> Vec<String> {
        self.effects().into_iter().map(|effect| effect.event).collect()
    }

    pub(crate) fn findings(&self, kind: FindingKind) -> Vec<String> {
        let findings = self.sim.findings().unwrap().into_iter();
        findings.filter(|finding| finding.kind == kind).map(|finding| finding.message).collect()
    }

    /// The unsupported calls since this was last asked, for a test that makes one on purpose.
    pub(crate) fn take_unsupported(&self) -> Vec<String> {
        let gaps = self.findings(FindingKind::Unsupported);
        let taken = self.gaps_taken.swap(gaps.len(), Ordering::Relaxed);
        gaps.into_iter().skip(taken).collect()
    }
}

impl Deref for Hub {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.viewer
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        let gaps = self.take_unsupported().join("\n");
        if std::thread::panicking() {
            eprintln!("{gaps}");
        } else {
            assert!(gaps.is_empty(), "{gaps}");
        }
    }
}
