//! A command line against `--help`.

use std::io;

use ghsim_yaml::{Located, nearest_or, suggestion};

use super::{Cli, help::Help, room::Ran};
use crate::{Finding, Kind};

impl Cli<'_> {
    /// `ask` gives the help of a subcommand, or with none that of the program.
    pub(super) fn check_flags(
        &self,
        words: &[Located<String>],
        findings: &mut Vec<Finding>,
        ask: impl Fn(&[&str]) -> io::Result<Ran>,
    ) -> io::Result<()> {
        let Ran { exit, text, .. } = ask(&[])?;
        let (mut commands, mut helps) = (Vec::new(), vec![Help::read(text)]);
        let mut words = words.iter().take_while(|word| word.as_str() != "--").peekable();
        let mut takes_command = true;
        while let Some(word) = words.next() {
            if !pattern!("^--?[A-Za-z]").is_match(word) {
                takes_command &= helps.last().is_some_and(|help| help.has_command(word));
                if takes_command {
                    commands.push(word.as_str());
                    helps.push(Help::read(ask(&commands)?.text));
                }
                continue;
            } else if helps.iter().all(|help| help.flags.is_empty()) {
                let failure = if exit.success() { String::new() } else { format!(" {exit}, and") };
                return Err(io::Error::other(format!("its `--help`{failure} lists no flag")));
            }
            let (name, joined) =
                word.split_once('=').map_or((word.as_str(), None), |(a, b)| (a, Some(b)));
            let lookup = |name: &str| helps.iter().rev().find_map(|help| help.flag(name));
            let command = [&[self.name.as_str()][..], &commands].concat().join(" ");
            let mut report = |kind, at: &Located<String>, message: String, fix: String| {
                let subject = format!("{} {name}", self.name);
                findings.push(Finding::new(kind, at.place.clone(), &subject, message, fix));
            };
            let Some(flag) = lookup(name) else {
                if !is_cluster(name, |short| lookup(short).map(|flag| flag.takes_value)) {
                    let known = helps.iter().flat_map(|help| &help.flags).flat_map(|it| &it.names);
                    let fix = nearest_or(
                        name,
                        known.map(String::as_str),
                        "remove it, or pin the version that had it",
                    );
                    report(
                        Kind::CliUnknownFlag,
                        word,
                        format!("`{command} --help` lists no `{name}`"),
                        fix,
                    );
                }
                continue;
            };
            if flag.is_deprecated {
                let message = format!("`{command} --help` calls `{name}` deprecated");
                report(
                    Kind::CliDeprecatedFlag,
                    word,
                    message,
                    "see there what takes its place".into(),
                );
            }
            let next = words
                .next_if(|next| joined.is_none() && flag.takes_value && !next.starts_with('-'));
            let value =
                joined.or(next.map(|next| next.as_str())).filter(|_| !flag.values.is_empty());
            for item in value.iter().flat_map(|value| value.split(',')) {
                if !flag.values.iter().any(|known| known == item) {
                    let message =
                        format!("`{command} --help` lists no value `{item}` for `{name}`");
                    let fix = suggestion(item, flag.values.iter().map(String::as_str));
                    report(Kind::CliBadValue, next.unwrap_or(word), message, fix);
                }
            }
        }
        Ok(())
    }
}

/// Whether it is short flags in a row, as `-vq` or `-ofile`. `takes_value` knows each that exists.
fn is_cluster(word: &str, takes_value: impl Fn(&str) -> Option<bool>) -> bool {
    let mut shorts = word.chars().skip(1).map(|letter| takes_value(&format!("-{letter}")));
    shorts.find(|known| *known != Some(false)).is_none_or(|known| known.is_some())
}
