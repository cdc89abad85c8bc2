//! `gh` calls against the installed `gh`, GitHub's REST description and what ghsim serves.

mod api;
mod installed;

use std::{collections::HashSet, path::Path, rc::Rc};

use ghsim_api::coverage;
use ghsim_yaml::{nearest_or, suggestion};

use self::installed::{Help, Installed};
use crate::{
    Finding, Kind,
    extract::{Call, Word},
    project::Project,
    text::{HOLE, Text},
};

const UNSERVED: &str = "`ghsim coverage` lists what is served; waive this if no scenario needs it";
/// Why the coverage manifest leaves out a command that works in any world.
const NEEDS_NO_GITHUB: &str = "It does not talk to GitHub.";

pub(crate) fn check(calls: &[Call], project: &Project) -> Vec<Finding> {
    let Some(first) = calls.first() else { return Vec::new() };
    let mut gh = match Installed::find() {
        Ok(gh) => gh,
        Err(cause) => {
            let (place, fix) = (first.program.place(&first.file), "install gh, and put it on PATH");
            let message = format!("no gh call was checked: {cause}");
            return vec![Finding::new(Kind::CannotCheck, place, "gh", message, fix)];
        }
    };
    let mut added: HashSet<_> = calls.iter().filter_map(added_command).collect();
    added.extend(project.config.check.gh_extensions.iter().cloned());
    added.extend(gh.help("").extensions.iter().cloned());
    let mut findings = Vec::new();
    for call in calls.iter().filter(|call| !added.contains(&call.words[0].text.to_string())) {
        let needs_serving = !call.is_prose || is_for_agents(&project.within(call.file.path()));
        Reading { gh: &mut gh, call, needs_serving, findings: &mut findings }.check();
    }
    findings
}

/// The extension that a call installs, or the alias that it sets.
fn added_command(call: &Call) -> Option<String> {
    let words: Vec<_> = call.words.iter().map(|word| word.text.to_string()).collect();
    let mut words = words.iter().map(String::as_str).filter(|word| !word.starts_with('-'));
    match (words.next()?, words.next()?, words.next()?) {
        ("alias", "set", name) => Some(name.to_owned()),
        ("extension" | "extensions" | "ext", "install", name) => {
            Some(name.rsplit_once("/gh-")?.1.to_owned())
        }
        _ => None,
    }
}

/// Whether an agent follows this Markdown. Commands for people never run in a scenario.
fn is_for_agents(file: &Path) -> bool {
    let signs = pattern!(
        r"(^|/)(skills|commands|prompts|agents|\.claude|\.agents)/|(SKILL|AGENTS|CLAUDE|GEMINI|instructions|prompt)\.md$|\.ya?ml$"
    );
    signs.is_match(&file.to_string_lossy())
}

/// A call as gh would read it.
#[derive(Default)]
struct Arguments<'a> {
    /// By the long name.
    flags: Vec<(String, Option<Text>)>,
    positional: Vec<&'a Word>,
}

struct Reading<'a> {
    gh: &'a mut Installed,
    call: &'a Call,
    needs_serving: bool,
    findings: &'a mut Vec<Finding>,
}

impl<'a> Reading<'a> {
    fn report(&mut self, kind: Kind, at: &Text, name: &str, message: String, fix: String) {
        self.findings.push(Finding::new(kind, at.place(&self.call.file), name, message, fix));
    }

    fn check(mut self) {
        let Some((help, words)) = self.command() else { return };
        if !help.commands.is_empty() && (self.call.is_open || words.is_empty()) {
            return;
        }
        let arguments = self.arguments(&help, if help.passes_on { &[] } else { &words });
        if arguments.flags.iter().any(|(name, _)| name == "--help") {
            return;
        } else if help.name == "api" {
            return self.api(&arguments);
        }
        let entry = coverage::gh_command(&help.name.split(' ').collect::<Vec<_>>());
        let entry = entry.filter(|entry| entry.left_out != Some(NEEDS_NO_GITHUB));
        if let Some(entry) = entry.filter(|entry| self.needs_serving && !entry.served) {
            let name = format!("gh {}", entry.name);
            let reason = entry.left_out.map(|reason| format!(". {reason}")).unwrap_or_default();
            let message = format!("ghsim does not serve `{name}`{reason}");
            self.report(
                Kind::Unsupported,
                &self.call.words[0].text,
                &name,
                message,
                UNSERVED.into(),
            );
        }
    }

    /// The command that the words name, and the words that are left.
    fn command(&mut self) -> Option<(Rc<Help>, Vec<&'a Word>)> {
        let (mut help, mut left) = (self.gh.help(""), Vec::new());
        let mut words = self.call.words.iter();
        while !help.commands.is_empty() {
            let Some(word) = words.next() else { break };
            let spelled = word.text.to_string();
            if spelled.starts_with('-') {
                // Before gh knows the command, it takes the next word for the value of any flag.
                let has_value =
                    !spelled.contains('=') && (spelled.starts_with("--") || spelled.len() == 2);
                left.push(word);
                left.extend(words.by_ref().take(usize::from(has_value)));
                continue;
            }
            let is_name = match self.call.is_prose {
                true => pattern!("^[a-z][a-z-]*$").is_match(&spelled),
                false => pattern!(r"^\w[\w-]*$").is_match(&spelled),
            };
            if !is_name || spelled == "help" {
                return None;
            }
            let below = self.gh.help(format!("{} {spelled}", help.name).trim());
            if below.name.is_empty() || below.name == help.name {
                self.unknown_command(&help, word);
                return None;
            }
            help = below;
        }
        left.extend(words);
        Some((help, left))
    }

    fn unknown_command(&mut self, parent: &Help, word: &Word) {
        let (spelled, known) = (word.text.to_string(), parent.commands.iter().map(String::as_str));
        let (name, fix) = match parent.name.as_str() {
            "" if !self.call.is_certain => return,
            "" => {
                let cure = "if it is an extension or an alias, list it under `check.gh_extensions`";
                (format!("gh {spelled}"), nearest_or(&spelled, known, cure))
            }
            parent => (format!("gh {parent} {spelled}"), suggestion(&spelled, known)),
        };
        let message = format!("{} has no command `{name}`", self.gh.version);
        self.report(Kind::GhUnknownCommand, &word.text, &name, message, fix);
    }

    fn arguments(&mut self, help: &Help, words: &[&'a Word]) -> Arguments<'a> {
        let (mut arguments, mut words) = (Arguments::default(), words.iter().copied());
        while let Some(word) = words.next() {
            let text = &word.text;
            if text.letters() == ['-', '-'] {
                arguments.positional.extend(words);
                break;
            } else if !text.has_at(0, "-") || text.len() == 1 {
                arguments.positional.push(word);
                continue;
            }
            let is_long = text.has_at(0, "--");
            let mut at = 1;
            while at < text.len() && text.get(at) != Some('=') {
                let end = if is_long { text.seek(at, |letter| letter == '=') } else { at + 1 };
                let name = format!("-{}", text.slice(at..end));
                let Some(flag) = help.flag(&name) else {
                    self.unlisted_flag(help, &name, &text.slice(0..end));
                    break;
                };
                let value = match text.get(end) {
                    Some('=') => Some(text.after(end + 1)),
                    _ if !flag.takes_value => None,
                    Some(_) => Some(text.after(end)),
                    None => words.next().map(|word| word.text.clone()),
                };
                at = if value.is_some() { text.len() } else { end };
                value.iter().for_each(|value| self.value(help, &flag.long, value));
                arguments.flags.push((flag.long.clone(), value));
            }
        }
        arguments
    }

    fn unlisted_flag(&mut self, help: &Help, flag: &str, at: &Text) {
        if !pattern!(r"^--?[A-Za-z][\w-]*$").is_match(flag) {
            return;
        }
        let objection = self.gh.objection(&help.name, flag);
        let (command, name) = (format!("gh {}", help.name), format!("gh {} {flag}", help.name));
        let command = command.trim_end();
        if objection.starts_with("unknown ") {
            let message = format!("`{command}` has no flag `{flag}` in {}", self.gh.version);
            let known = help.flags.iter().map(|flag| flag.long.as_str());
            let fix = nearest_or(flag, known, format!("see `{command} --help`"));
            self.report(Kind::GhUnknownFlag, at, &name, message, fix);
        } else if let Some((_, advice)) = objection.split_once("has been deprecated, ") {
            let message = format!("the flag `{flag}` of `{command}` is deprecated");
            self.report(Kind::GhDeprecated, at, &name, message, advice.to_owned());
        }
    }

    fn is_placeholder(&self, value: &str) -> bool {
        let is_plain = pattern!(r"^[a-z][\w +-]*$").is_match(value);
        value.contains(HOLE) || value.is_empty() || self.call.is_prose && !is_plain
    }

    fn value(&mut self, help: &Help, flag: &str, value: &Text) {
        let command = &help.name;
        let listed = help.flag(flag).map_or(&[][..], |flag| &flag.values);
        let is_json = flag == "--json" && !help.json_fields.is_empty();
        for item in value.split(',').iter().filter(|_| is_json || !listed.is_empty()) {
            let spelled = item.to_string();
            if self.is_placeholder(&spelled) {
                continue;
            } else if is_json && !help.json_fields.contains(&spelled) {
                let message =
                    format!("`gh {command}` has no JSON field `{spelled}` in {}", self.gh.version);
                let known = help.json_fields.iter().map(String::as_str);
                let fix = nearest_or(&spelled, known, format!("`gh {command} --json` lists them"));
                let name = format!("gh {command} --json {spelled}");
                self.report(Kind::GhUnknownJsonField, item, &name, message, fix);
            } else if !is_json
                && !listed.contains(&spelled)
                && self.gh.objection(command, &format!("{flag}={spelled}")).starts_with("invalid ")
            {
                let message = format!("`gh {command} {flag}` does not take `{spelled}`");
                let fix = suggestion(&spelled, listed.iter().map(String::as_str));
                self.report(Kind::GhBadValue, item, &format!("gh {command} {flag}"), message, fix);
            }
        }
    }
}
