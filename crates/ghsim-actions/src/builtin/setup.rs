//! `actions/setup-*`, which installs nothing: the job uses the tool that this machine has.

use std::{os::unix::fs::symlink, process::Command};

use ghsim_process::Io;

use crate::{
    error::{Result, Trouble},
    files::text,
    job::{Inputs, Invocation, Worker},
};

pub(super) fn inputs(tool: &str) -> Option<&'static [&'static str]> {
    Some(match tool {
        "node" => &[
            "always-auth",
            "node-version",
            "node-version-file",
            "architecture",
            "check-latest",
            "registry-url",
            "scope",
            "token",
            "cache",
            "package-manager-cache",
            "cache-dependency-path",
            "mirror",
            "mirror-token",
        ],
        "python" => &[
            "python-version",
            "python-version-file",
            "cache",
            "architecture",
            "check-latest",
            "token",
            "cache-dependency-path",
            "update-environment",
            "allow-prereleases",
            "freethreaded",
            "pip-version",
            "pip-install",
        ],
        _ => return None,
    })
}

pub(super) async fn run(
    worker: &mut Worker<'_>,
    tool: &str,
    inputs: &Inputs,
    invocation: &Invocation,
) -> Result<()> {
    let names = if tool == "python" { vec!["python3", "python"] } else { vec![tool] };
    let program = names.iter().find_map(|name| worker.find_program(name, &invocation.env));
    let program = program.ok_or_else(|| Trouble::Unsupported(format!("actions/setup-{tool} uses this machine's `{tool}`, which is not on PATH; install it, or stub the action")))?;
    if worker.find_program(tool, &invocation.env).is_none() {
        symlink(&program, worker.machine.bin().join(tool))?;
    }

    let mut command: Command = worker.machine.plain_command(&program);
    command.arg(if tool == "go" { "version" } else { "--version" });
    let (_, output) =
        ghsim_process::run(command, Io::default().merged(), invocation.deadline).await?;
    let mut words = output.combined.split(|c: char| !c.is_ascii_digit() && c != '.');
    let version = words.find(|word| word.contains('.')).unwrap_or_default();
    let asked = inputs.get(&format!("{tool}-version")).unwrap_or_default();
    worker.log.line(&format!("Using this machine's {tool} {version} at {}", program.display()));
    if asked.starts_with(|c: char| c.is_ascii_digit())
        && !version.starts_with(asked.trim_end_matches(".x"))
    {
        worker.log.line(&format!("The workflow asks for {asked}, which ghsim does not install."));
    }
    worker.output(
        &format!("{tool}-version"),
        if tool == "node" { format!("v{version}") } else { version.into() },
    );
    worker.output(&format!("{tool}-path"), text(&program));
    Ok(())
}
