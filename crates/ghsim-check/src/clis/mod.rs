//! Other people's command-line programs, as a project starts them.

mod flags;
mod help;
mod lock;
mod room;
mod settings;

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process::Command,
};

use ghsim_harness::{Config, Harness, checking::CliConfig};
use ghsim_process::Exit;
use ghsim_yaml::{Located, Place, Result};
use regex::Regex;

use self::room::{Ran, Room};
use crate::{Finding, Kind};

pub(crate) struct Cli<'a> {
    name: &'a Located<String>,
    config: &'a CliConfig,
    /// The adapter that supplies the first arguments, for a ready case.
    harness: Option<Harness>,
    missing_key: Option<Regex>,
}

impl<'a> Cli<'a> {
    pub(crate) fn all(config: &'a Config) -> Result<Vec<Self>> {
        let clis = config.check.clis.iter().map(|(name, own)| {
            let harness = Harness::named(name, config).ok();
            let ready = harness.as_ref().and_then(Harness::missing_key).map(regex::escape);
            let written = own.missing_key.clone().or(ready.map(|it| Located::new(it, &name.place)));
            let missing_key = written.map(|pattern| {
                Regex::new(&pattern).map_err(|error| {
                    pattern.error("this is no regular expression").with_note(error.to_string())
                })
            });
            Ok(Self { name, config: own, harness, missing_key: missing_key.transpose()? })
        });
        clis.collect()
    }

    pub(crate) fn check(&self, tell: &dyn Fn(&str)) -> Vec<Finding> {
        tell(&format!("trying {}", self.name));
        let mut findings = Vec::new();
        if let Err(error) = self.try_all(&mut findings) {
            let message = format!("`{}` could not be tried: {error}", self.name);
            let fix = match (error.kind(), &self.harness) {
                (io::ErrorKind::NotFound, Some(harness)) => harness.how_to_install(),
                (io::ErrorKind::NotFound, None) => {
                    "install it, or give it a `lock` or a `command`".into()
                }
                _ => "run it by hand, to see what stands in the way".into(),
            };
            findings.push(self.finding(Kind::CannotCheck, &self.name.place, message, fix));
        }
        findings
    }

    fn finding(&self, kind: Kind, at: &Place, message: String, fix: impl AsRef<str>) -> Finding {
        Finding::new(kind, at.clone(), self.name, message, fix)
    }

    fn try_all(&self, findings: &mut Vec<Finding>) -> io::Result<()> {
        let mut room = Room::new()?;
        let program = self.program();
        let is_installed = match &self.config.lock {
            Some(lock) => self.install(lock, &program[0], &mut room, findings)?,
            None => true,
        };
        if is_installed || !self.has_packaged_schema() {
            self.check_settings(&room.packages(), findings);
        }
        if !is_installed {
            return Ok(());
        }
        let start = || -> io::Result<Command> {
            let mut command = room.command(&program[0])?;
            command.args(&program[1..]).envs(&self.config.env);
            Ok(command)
        };
        let (mut command, mut stdin) = (start()?, self.config.stdin.clone());
        if let Some(harness) = &self.harness {
            let (whole, prompt) = harness.keyless(command, &room.workspace(), &room.scratch())?;
            (command, stdin) = (whole, stdin.or(prompt));
        }
        let supplied = command.get_args().skip(program.len() - 1);
        let supplied =
            supplied.map(|word| Located::new(word.to_string_lossy().into(), &self.name.place));
        let words: Vec<_> = supplied.chain(self.config.args.iter().cloned()).collect();
        self.check_flags(&words, findings, |commands| {
            let mut command = start()?;
            command.args(commands).arg("--help");
            room.run(command, None)
        })?;
        if let Some(missing_key) = &self.missing_key {
            command.args(self.config.args.iter().map(resolved));
            findings.extend(self.judge_stop(&room.run(command, stdin)?, missing_key));
            findings.extend(room.leak().map(|cause| {
                let message =
                    format!("`{}` ran with a dead proxy, not without a network", self.name);
                self.finding(Kind::NotChecked, &self.name.place, message, cause)
            }));
        }
        Ok(())
    }

    /// The program and the arguments that belong to it, as in `node ./cli.js`.
    fn program(&self) -> Vec<OsString> {
        match (&self.config.command[..], &self.harness) {
            ([], Some(harness)) => harness.program(),
            ([], None) => vec![self.name.as_str().into()],
            (words, _) => words.iter().map(resolved).collect(),
        }
    }

    fn judge_stop(&self, ran: &Ran, missing_key: &Regex) -> Option<Finding> {
        let name = self.name;
        let message = match ran.exit {
            Exit::TimedOut => format!("without a key, `{name}` did not stop in time"),
            _ if missing_key.is_match(&ran.text) => return None,
            exit => format!("`{name}` {exit}, but not for its missing key"),
        };
        let place = self.config.missing_key.as_ref().map_or(&name.place, |it| &it.place);
        let fix = format!(
            "mend what it complains of, or set `missing_key` if it no longer says `{missing_key}`"
        );
        Some(self.finding(Kind::CliStopsEarly, place, message, fix).with_details(ran.gist()))
    }
}

/// The program runs elsewhere, so a word that starts with `./` is taken from `ghsim.yaml`.
fn resolved(word: &Located<String>) -> OsString {
    match word.starts_with("./") || word.starts_with("../") {
        true => absolute(&word.place.resolve(word.as_str())).into(),
        false => word.as_str().into(),
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
