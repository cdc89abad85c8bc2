use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::exit::Exit;
use crate::{shim, terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for `gh`, which is made if need be
    dir: PathBuf,
}

pub(crate) fn run(Args { dir }: Args) -> Result<Exit> {
    let program = shim::this_program().context("cannot tell where this program is")?;
    let gh = dir.join("gh");
    let is_shim = fs::read_link(&gh).is_ok_and(|to| to == program || to.ends_with("ghsim"));
    if !is_shim && gh.symlink_metadata().is_ok() {
        bail!("{} exists and is not a shim; name another folder", gh.display());
    }
    ensure!(!dir.is_file(), "{} is a file; name a folder", dir.display());
    link(&program, &dir).with_context(|| format!("cannot write {}", gh.display()))?;

    if let Err(error) = ghsim_process::gh::find_real() {
        terminal::warning(error);
    }
    let next = "; put its folder first on PATH, and set GH_SIM_WORLD to a world or state file";
    terminal::wrote(&gh, next);
    Ok(Exit::GOOD)
}

/// By a rename, so that a runner which is using an earlier shim never finds none.
fn link(program: &Path, dir: &Path) -> std::io::Result<()> {
    fs::create_dir_all(dir)?;
    let new = dir.join(format!(".gh-{}", std::process::id()));
    std::os::unix::fs::symlink(program, &new)?;
    fs::rename(new, dir.join("gh"))
}
