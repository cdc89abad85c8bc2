use std::collections::{HashMap, HashSet};

use super::{
    Error, Result,
    packet::{Band, Writer, take_section},
};
use crate::{Oid, is_valid_ref_name};

/// One ref to move. `old` is [`Oid::ZERO`] for a new ref, and `new` is for a deletion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub name: String,
    pub old: Oid,
    pub new: Oid,
}

/// A `git-receive-pack` request, and what has been decided about it so far.
///
/// Whether `old` is still true, and whether a ref may move, is for the caller to decide.
#[derive(Debug, Default)]
pub struct Push<'a> {
    /// Empty in the probe that git sends before a large push.
    pub commands: Vec<Command>,
    /// From `git push -o`.
    pub options: Vec<String>,
    /// One refusal refuses all. The caller must then undo what it has done for the others.
    pub atomic: bool,
    /// The commits whose parents the client lacks.
    pub(super) shallow: Vec<Oid>,
    pub(super) pack: &'a [u8],
    pub(super) unpack_error: Option<&'static str>,
    wants_report: bool,
    has_side_band: bool,
    refusals: HashMap<String, String>,
    messages: String,
}

impl<'a> Push<'a> {
    /// Refuses at once each command whose ref has a bad name, or comes twice.
    pub fn parse(mut request: &'a [u8]) -> Result<Self> {
        let mut push = Self::default();
        let mut capabilities = Vec::new();
        for line in take_section(&mut request)? {
            let (line, listed) = line.split_once('\0').unwrap_or((line, ""));
            capabilities.extend(listed.split_whitespace());
            let bad = || Error::BadRequest(format!("`{line:.100}` is not a command"));
            let oid = |sha: &str| sha.parse::<Oid>().map_err(|_| bad());
            match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
                ["shallow", sha] => push.shallow.push(oid(sha)?),
                [old, new, name] => {
                    push.commands.push(Command {
                        name: name.into(),
                        old: oid(old)?,
                        new: oid(new)?,
                    });
                }
                _ => return Err(bad()),
            }
        }
        if capabilities.contains(&"push-options") {
            push.options = take_section(&mut request)?.into_iter().map(Into::into).collect();
        }
        push.pack = request;
        push.atomic = capabilities.contains(&"atomic");
        push.wants_report = capabilities.iter().any(|name| name.starts_with("report-status"));
        push.has_side_band = capabilities.contains(&"side-band-64k");

        let mut seen = HashSet::new();
        for Command { name, .. } in push.commands.clone() {
            let below_refs = name.strip_prefix("refs/");
            if !below_refs.is_some_and(is_valid_ref_name) {
                push.say(&format!("error: refusing to create funny ref '{name}' remotely"));
                push.refuse(&name, "funny refname");
            } else if !seen.insert(name.clone()) {
                push.say(&format!("error: multiple updates for ref '{name}' not allowed"));
                push.refuse(&name, "failed to update ref");
            }
        }
        Ok(push)
    }

    /// The commands that will be reported as done unless they are refused.
    pub fn accepted(&self) -> Vec<Command> {
        self.commands.iter().filter(|c| self.refusal(&c.name).is_none()).cloned().collect()
    }

    /// Git prints `reason` in brackets after `[remote rejected]`. The first one for a ref stands.
    pub fn refuse(&mut self, name: &str, reason: &str) {
        self.refusals.entry(name.into()).or_insert_with(|| reason.replace('\n', " "));
    }

    pub fn refusal(&self, name: &str) -> Option<&str> {
        let by_others = (self.atomic && !self.refusals.is_empty()).then_some("atomic push failure");
        self.refusals.get(name).map(String::as_str).or(by_others)
    }

    /// Git prints each line of `message` after `remote: `.
    pub fn say(&mut self, message: &str) {
        self.messages += message;
        self.messages.push('\n');
    }

    /// The answer to the request.
    pub fn report(&self) -> Vec<u8> {
        let mut status = Writer::default();
        if self.wants_report {
            status.line(&format!("unpack {}", self.unpack_error.unwrap_or("ok")));
            for Command { name, .. } in &self.commands {
                match self.refusal(name) {
                    Some(reason) => status.line(&format!("ng {name} {reason}")),
                    None => status.line(&format!("ok {name}")),
                }
            }
            status.flush();
        }
        if !self.has_side_band {
            return status.0;
        }
        let mut out = Writer::default();
        out.band(Band::Messages, self.messages.as_bytes());
        out.band(Band::Data, &status.0);
        out.flush();
        out.0
    }
}
