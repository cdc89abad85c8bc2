use std::{
    fmt, fs,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

/// An npm package in the `@octokit` scope.
pub(super) struct Package {
    pub(super) name: &'static str,
    pub(super) version: &'static str,
    pub(super) licence: &'static str,
}

impl Package {
    pub(super) fn download(&self, into: &Path) -> Result<()> {
        let stem = self.stem();
        fs::create_dir(into.join(&stem))?;
        run(into, "npm", &["pack", "--loglevel=error", &self.to_string()])?;
        run(into, "tar", &["-xzf", &format!("{stem}.tgz"), "-C", &stem, "--strip-components=1"])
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

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@octokit/{}@{}", self.name, self.version)
    }
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<()> {
    let status = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .stdout(Stdio::null())
        .status()
        .with_context(|| format!("cannot run {program}: install it, or use --from"))?;
    ensure!(status.success(), "`{program} {}` failed", arguments.join(" "));
    Ok(())
}
