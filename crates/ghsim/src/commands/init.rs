use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use crate::exit::Exit;
use crate::terminal::{self, BOLD};

const FILES: [(&str, &str); 2] = [
    ("world.yaml", include_str!("starter/world.yaml")),
    ("triage.scenario.yaml", include_str!("starter/triage.yaml")),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to write to [default: .]
    dir: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let dir = args.dir.unwrap_or_default();
    let [world, scenario] = FILES.map(|(name, _)| dir.join(name));
    if let Some(taken) =
        [&world, &scenario].into_iter().find(|path| path.symlink_metadata().is_ok())
    {
        bail!(
            "{} exists, so nothing was written; name another folder, as in `ghsim init DIR`",
            taken.display()
        );
    }
    fs::create_dir_all(&dir)
        .with_context(|| format!("cannot make the folder {}", dir.display()))?;
    for (name, content) in FILES {
        let path = dir.join(name);
        let written =
            File::create_new(&path).and_then(|mut file| file.write_all(content.as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        terminal::wrote(&path, "");
    }
    terminal::say(format_args!(
        "\nNext:\n  {BOLD}ghsim test {}{BOLD:#}\n  {BOLD}ghsim exec {} -- gh issue list{BOLD:#}",
        scenario.display(),
        world.display()
    ));
    Ok(Exit::GOOD)
}
