//! An agent's command line outside any scenario, for `ghsim check` to try without a key.

use std::{io, path::Path, process::Command};

use serde_json::Value;

use super::{Harness, Launch};

const PROMPT: &str = "Say hello";

/// What a CLI does when it has no key.
#[derive(Debug)]
pub(super) struct WithoutKey {
    pub says: &'static str,
    /// Arguments that make it refuse a setting that it does not know.
    pub strictly: &'static [&'static str],
    /// Those that ghsim gives it as JSON.
    pub settings: Option<fn() -> Value>,
}

impl Harness {
    /// Words that only its complaint of a missing key has.
    pub fn missing_key(&self) -> Option<&'static str> {
        self.cli.without_key.as_ref().map(|known| known.says)
    }

    /// The settings that ghsim itself gives it.
    pub fn settings(&self) -> Option<Value> {
        self.cli.without_key.as_ref()?.settings.map(|settings| settings())
    }

    /// Adds to its program the arguments and variables of an `agent` step on a real model. Gives
    /// the command and its standard input.
    pub fn keyless(
        &self,
        mut command: Command,
        workspace: &Path,
        scratch: &Path,
    ) -> io::Result<(Command, Option<String>)> {
        command.envs(self.variables());
        let mut launch = Launch {
            harness: self,
            command,
            stdin: None,
            prompt: PROMPT,
            model: self.default_model(),
            scripted: None,
            workspace,
            scratch,
        };
        launch.complete()?;
        launch.command.args(self.cli.without_key.iter().flat_map(|known| known.strictly));
        Ok((launch.command, launch.stdin.map(str::to_owned)))
    }
}
