//! `run` steps, and the stubs that stand in for steps.

use std::fs;

use ghsim_workflow::Strings;
use ghsim_world::Stub;

use super::{Invocation, Worker};
use crate::{
    error::{Result, Trouble},
    files::text,
};

/// The command line for a `shell`, with `{0}` for the script, and the script's extension.
fn command_line(shell: Option<&str>) -> Result<(&str, &str)> {
    Ok(match shell {
        // Only a step that names bash gets `pipefail`.
        None => ("bash -e {0}", ".sh"),
        Some("bash") => ("bash --noprofile --norc -e -o pipefail {0}", ".sh"),
        Some("sh") => ("sh -e {0}", ".sh"),
        Some("python") => ("python {0}", ".py"),
        Some(other @ ("pwsh" | "powershell" | "cmd")) => {
            return Err(Trouble::Unsupported(format!("`shell: {other}`")));
        }
        Some(custom) if custom.contains("{0}") => (custom, ""),
        Some(_) => {
            return Err(Trouble::failed(
                "Invalid shell option. Shell must be a valid built-in (bash, sh, cmd, powershell, pwsh) or a format string containing '{0}'",
            ));
        }
    })
}

impl Worker<'_> {
    pub(super) async fn run_script(
        &mut self,
        script: &str,
        shell: Option<&str>,
        folder: Option<&str>,
        invocation: &Invocation,
    ) -> Result<()> {
        let (line, extension) = command_line(shell)?;
        self.log.line(&format!(
            "##[group]Run {}",
            script.trim_start().lines().next().unwrap_or_default()
        ));
        script.lines().for_each(|line| self.log.line(&format!("\x1b[36;1m{line}\x1b[0m")));
        self.log.line(&format!("shell: {line}"));
        self.log_map("env", &invocation.env);
        self.log.line("##[endgroup]");

        let file = self.machine.fresh_path(extension);
        fs::write(&file, script)?;
        let words = shlex::split(line)
            .ok_or_else(|| Trouble::Failed(format!("The shell `{line}` has an unclosed quote.")))?;
        let mut argv: Vec<_> = words.iter().map(|word| word.replace("{0}", &text(&file))).collect();
        if shell == Some("python") && self.find_program("python", &invocation.env).is_none() {
            argv[0] = "python3".into();
        }
        self.execute(&argv, self.machine.workspace.join(folder.unwrap_or_default()), invocation)
            .await
    }

    /// Gives the stub's outputs, with those that its command set.
    pub(super) async fn run_stub(
        &mut self,
        stub: &Stub,
        invocation: &Invocation,
    ) -> Result<Strings> {
        self.log.line("This step is stubbed.");
        self.said.outputs.extend(stub.outputs.clone());
        if let Some(script) = &stub.run {
            self.run_script(script, Some("bash"), None, invocation).await?;
        }
        match stub.exit {
            0 => Ok(self.said.outputs.clone()),
            code => Err(Trouble::Failed(format!("Process completed with exit code {code}."))),
        }
    }

    pub(crate) fn find_program(&self, name: &str, env: &Strings) -> Option<std::path::PathBuf> {
        which::which_in(name, Some(self.machine.search_path(env)), &self.machine.workspace).ok()
    }

    pub(super) fn log_map(&self, title: &str, map: &Strings) {
        if !map.is_empty() {
            self.log.line(&format!("{title}:"));
            map.iter().for_each(|(name, value)| self.log.line(&format!("  {name}: {value}")));
        }
    }
}
