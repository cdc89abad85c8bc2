use std::{
    fmt, fs,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

/// An npm package in the `@octokit` scope.
#[derive(Clone, Copy)]
pub(super) struct Package<'a> {
    pub(super) name: &'a str,
    pub(super) version: &'a str,
    pub(super) licence: &'a str,
}

impl Package<'_> {
    pub(super) fn newest_version(&self) -> Result<String> {
        let name = format!("@octokit/{}", self.name);
        Ok(run(Path::new("."), "npm", &["view", &name, "version"])?.trim().into())
    }

    pub(super) fn download(&self, into: &Path) -> Result<()> {
        let stem = self.stem();
        fs::create_dir(into.join(&stem))?;
        run(into, "npm", &["pack", "--loglevel=error", &self.to_string()])?;
        run(into, "tar", &["-xzf", &format!("{stem}.tgz"), "-C", &stem, "--strip-components=1"])?;
        Ok(())
    }

    pub(super) fn read(&self, from: &Path, file: &str) -> Result<String> {
        let path = from.join(self.stem()).join(file);
        fs::read_to_string(&path)
            .with_context(|| format!("cannot read {}, a file of {self}", path.display()))
    }

    /// What `npm pack` calls the archive.
    fn stem(&self) -> String {
        format!("octokit-{}-{}", self.name, self.version)
    }
}

impl fmt::Display for Package<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@octokit/{}@{}", self.name, self.version)
    }
}

/// Gives what the program printed.
fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {program}: install it, or use --from"))?;
    ensure!(output.status.success(), "`{program} {}` failed", arguments.join(" "));
    Ok(String::from_utf8(output.stdout)?)
}
