//! A job's share of this machine: fresh folders, a fresh home and a clean environment.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use ghsim_core::Id;
use ghsim_process::{Base, Environment, Process};
use ghsim_workflow::{Host, Strings, Value};

use crate::{
    contexts::{Contexts, object, properties},
    error::Result,
    files::{self, text},
    run::Run,
};

const BIN: &str = "_bin";
const SUDO: &str = "#!/bin/sh\n\
    echo 'sudo is refused: this job runs on your own machine. Set `actions.sudo: true` in the world, or stub the step.' >&2\n\
    exit 1\n";

pub(crate) struct Machine {
    /// First, so that they are ended before their folders go.
    pub processes: Vec<Process>,
    environment: Environment,
    root: PathBuf,
    pub workspace: PathBuf,
    pub temp: PathBuf,
    /// For the artifact and cache services. Only actions get them, not `run` steps.
    pub services: Strings,
    /// Before the rest of `PATH`, the newest first.
    pub paths: Vec<String>,
    files_made: usize,
}

impl Machine {
    pub(super) fn new(run: &Run, job: Id, wants_id_token: bool) -> Result<Self> {
        let sim = &run.runner.sim;
        let mut environment = Environment::new(sim.routing(), Base::Clean, None)?;
        let root = environment.folder().canonicalize()?.join("work");
        let name = &run.world.repo(run.repo)?.name;
        let (workspace, temp, bin) =
            (root.join(name).join(name), root.join("_temp"), root.join(BIN));
        [&workspace, &temp, &bin, &root.join("_tool")]
            .into_iter()
            .try_for_each(fs::create_dir_all)?;
        fs::write(temp.join("event.json"), run.record.payload.to_string())?;
        if !sim.setup().actions.sudo {
            files::write_file(&bin.join("sudo"), SUDO.as_bytes(), 0o755)?;
        }
        environment
            .set("CI", "true")
            .set("GITHUB_ACTIONS", "true")
            .set("TMPDIR", &temp)
            .set("GH_SIM_NOW", sim.now().to_string());
        for (name, value) in sim.job_variables() {
            environment.set(name, value);
        }
        let services: Strings = ghsim_api::service_env(run.repo, run.record.id, job)
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect();
        // The request is answered as `unsupported`, where without these the step would just fail.
        if let (true, Some(url), Some(token)) = (
            wants_id_token,
            services.get("ACTIONS_RESULTS_URL"),
            services.get("ACTIONS_RUNTIME_TOKEN"),
        ) {
            environment
                .set("ACTIONS_ID_TOKEN_REQUEST_URL", format!("{url}twirp/id-token?api-version=2.0"))
                .set("ACTIONS_ID_TOKEN_REQUEST_TOKEN", token);
        }
        Ok(Self {
            processes: Vec::new(),
            environment,
            root,
            workspace,
            temp,
            services,
            paths: vec![text(&bin)],
            files_made: 0,
        })
    }

    /// The `runner` context.
    pub(super) fn context(&self, is_debugging: bool) -> Value {
        let os = if cfg!(target_os = "macos") { "macOS" } else { "Linux" };
        let arch = if cfg!(target_arch = "aarch64") { "ARM64" } else { "X64" };
        let (temp, tools) = (text(&self.temp), text(&self.root.join("_tool")));
        let always = [
            ("name", "ghsim"),
            ("os", os),
            ("arch", arch),
            ("environment", "github-hosted"),
            ("temp", &temp),
            ("tool_cache", &tools),
        ];
        let around = text(self.workspace.parent().unwrap_or(&self.root));
        object(
            always
                .into_iter()
                .chain([("workspace", &*around)])
                .chain(is_debugging.then_some(("debug", "1"))),
        )
    }

    /// Its part of the `github` context.
    pub(super) fn github(&self) -> [(&'static str, String); 2] {
        [("workspace", text(&self.workspace)), ("event_path", text(&self.temp.join("event.json")))]
    }

    /// Holds all of the job's folders, which have the same places in it for every job.
    pub(crate) fn folder(&self) -> &Path {
        self.root.parent().unwrap_or(&self.root)
    }

    pub(crate) fn home(&self) -> PathBuf {
        let home =
            self.environment.get("HOME").and_then(|home| Path::new(home).canonicalize().ok());
        home.unwrap_or_else(|| self.root.clone())
    }

    /// A folder on the job's `PATH`.
    pub(crate) fn bin(&self) -> PathBuf {
        self.root.join(BIN)
    }

    pub(crate) fn plain_command(&self, program: &Path) -> Command {
        self.environment.command(program)
    }

    pub(crate) fn action_folder(&self, name: &str) -> PathBuf {
        self.root.join("_actions").join(name)
    }

    /// A path in the job's temporary folder that nothing has used.
    pub(super) fn fresh_path(&mut self, suffix: &str) -> PathBuf {
        self.files_made += 1;
        self.temp.join(format!("step_{}{suffix}", self.files_made))
    }

    pub(crate) fn search_path(&self, env: &Strings) -> String {
        let inherited =
            || self.environment.get("PATH").map(|path| path.to_string_lossy().into_owned());
        self.paths
            .iter()
            .cloned()
            .chain(env.get("PATH").cloned().or_else(inherited))
            .collect::<Vec<_>>()
            .join(":")
    }

    /// `env` cannot replace the `GITHUB_*` and `RUNNER_*` variables that the contexts give.
    pub(super) fn command(&self, program: &str, contexts: &Contexts, env: &Strings) -> Command {
        let mut command = self.environment.command(program);
        command.envs(env).env("PATH", self.search_path(env));
        for (context, prefix) in [("github", "GITHUB"), ("runner", "RUNNER")] {
            let shown = properties(&contexts.context(context)).filter(|(name, _)| {
                !matches!(&**name, "event" | "token" | "repositoryUrl" | "secret_source")
            });
            command.envs(shown.map(|(name, value)| {
                (format!("{prefix}_{}", name.to_uppercase()), value.to_string())
            }));
        }
        command
    }
}
