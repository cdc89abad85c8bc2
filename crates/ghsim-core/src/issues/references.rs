//! Mentions of issues in text, and the keywords that close them.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Closer, IssueAction, IssueChange};
use crate::{
    Change, Id, Number, Result, Tx, World,
    identity::Role,
    repos::{RefChange, RefUpdate},
};

static REFERENCE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r"(?xi-u)
        (?<keyword> \b (?: close[sd]? | fix(?:e[sd])? | resolve[sd]? ) :? [\ \t]+ )?
        (?: https://github\.com/ (?<linked> [\w-]+/[\w.-]+ ) / (?: issues | pull ) /
          | (?<named> [\w-]+/[\w.-]+ ) \#
          | \B \#
          | \b GH- )
        (?<number> \d+ ) \b",
    )
    .ok()
});

/// An issue or pull request anywhere in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct IssueRef {
    pub repo: Id,
    pub number: Number,
}

/// The issues that a closing keyword precedes in `text`, which was written in `repo`.
pub fn closing_references(world: &World, repo: Id, text: &str) -> Vec<IssueRef> {
    let mut found = Vec::new();
    for captures in REFERENCE.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let repo = match captures.name("linked").or_else(|| captures.name("named")) {
            Some(name) => world.repo_named(name.as_str()),
            None => world.repo(repo).ok(),
        };
        let (Some(repo), Ok(number)) = (repo, captures["number"].parse()) else { continue };
        let reference = IssueRef { repo: repo.id, number };
        let is_issue = repo.issue(number).is_ok_and(|issue| !issue.is_pull);
        if captures.name("keyword").is_some() && is_issue && !found.contains(&reference) {
            found.push(reference);
        }
    }
    found
}

pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    // A seed says itself which issues are closed.
    if tx.is_seeding() {
        return Ok(());
    }
    match change {
        Change::Issue(IssueChange { number, action: IssueAction::Closed }) => {
            close_for_pull(tx, repo, *number)
        }
        Change::Ref(RefChange::Pushed(update)) => close_for_commits(tx, repo, update),
        _ => Ok(()),
    }
}

fn close_for_pull(tx: &mut Tx, repo: Id, number: Number) -> Result<()> {
    let stored = tx.world.repo(repo)?;
    let Ok(pull) = stored.pull(number) else { return Ok(()) };
    if pull.merged.is_some() && pull.base.branch == stored.settings.default_branch {
        let body = stored.issue(number)?.post.body.clone();
        close_referenced(tx, repo, &body, Closer::Pull(IssueRef { repo, number }))?;
    }
    Ok(())
}

fn close_for_commits(tx: &mut Tx, repo: Id, update: &RefUpdate) -> Result<()> {
    let is_default = update.branch() == Some(&tx.world.repo(repo)?.settings.default_branch);
    let Some(after) = update.after.filter(|_| is_default) else { return Ok(()) };
    for (sha, commit) in
        tx.world.objects(repo)?.log(after, update.before.as_slice())?.into_iter().rev()
    {
        close_referenced(tx, repo, &commit.message, Closer::Commit { repo, sha })?;
    }
    Ok(())
}

fn close_referenced(tx: &mut Tx, source: Id, text: &str, closer: Closer) -> Result<()> {
    for IssueRef { repo, number } in closing_references(&tx.world, source, text) {
        let may_close =
            repo == source || tx.world.role(tx.me()?, tx.world.repo(repo)?) >= Some(Role::Triage);
        if may_close && tx.issue(repo, number)?.is_open() {
            tx.mark_closed(repo, number, None, Some(closer))?;
        }
    }
    Ok(())
}
