use ghsim_git::{Commit, Objects, Oid, Signature};
use jiff::Timestamp;

use super::{Repo, signed_at};
use crate::{Id, Result, World};

#[derive(Debug, Default)]
pub struct HistoryFilter {
    /// A file or a folder.
    pub path: Option<String>,
    pub author: Option<Person>,
    pub committer: Option<Person>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

#[derive(Debug)]
pub enum Person {
    Account(Id),
    Emails(Vec<String>),
}

#[derive(Debug)]
pub struct Contributor {
    /// None for an address that is nobody's.
    pub account: Option<Id>,
    pub signature: Signature,
    pub commits: usize,
}

/// What `git log base..head` shows, and how far `head` is behind.
#[derive(Debug)]
pub struct Comparison {
    pub base: Oid,
    pub head: Oid,
    /// Unrelated histories have none.
    pub merge_base: Option<Oid>,
    /// Oldest first.
    pub ahead: Vec<Oid>,
    pub behind: usize,
}

impl Comparison {
    pub fn new(objects: &Objects, base: Oid, head: Oid) -> Result<Self> {
        let ahead = objects.log(head, &[base])?.into_iter().rev().map(|(oid, _)| oid).collect();
        let (merge_base, behind) =
            (objects.merge_base(base, head)?, objects.log(base, &[head])?.len());
        Ok(Self { base, head, merge_base, ahead, behind })
    }

    pub fn status(&self) -> &'static str {
        match (self.ahead.len(), self.behind) {
            (0, 0) => "identical",
            (_, 0) => "ahead",
            (0, _) => "behind",
            _ => "diverged",
        }
    }
}

impl World {
    /// Newest first.
    pub fn history(
        &self,
        repo: Id,
        head: Oid,
        filter: &HistoryFilter,
    ) -> Result<Vec<(Oid, Commit)>> {
        let objects = self.objects(repo)?;
        let mut log = objects.log(head, &[])?;
        log.retain(|(_, commit)| {
            let date = signed_at(&commit.committer);
            filter.since.is_none_or(|since| since <= date)
                && filter.until.is_none_or(|until| date <= until)
                && filter.author.as_ref().is_none_or(|who| self.is_person(&commit.author, who))
                && filter
                    .committer
                    .as_ref()
                    .is_none_or(|who| self.is_person(&commit.committer, who))
                && filter.path.as_ref().is_none_or(|path| touches(objects, commit, path))
        });
        Ok(log)
    }

    /// The authors of the default branch.
    pub fn contributors(&self, repo: &Repo) -> Result<Vec<Contributor>> {
        let objects = self.objects(repo.id)?;
        let mut contributors = Vec::<Contributor>::new();
        for (_, Commit { author, .. }) in
            repo.head().map(|head| objects.log(head, &[])).transpose()?.unwrap_or_default()
        {
            let account = self.account_with_email(&author.email).map(|account| account.id);
            let is_same = |known: &&mut Contributor| {
                known.signature.email == author.email
                    || (account.is_some() && known.account == account)
            };
            match contributors.iter_mut().find(is_same) {
                Some(known) => known.commits += 1,
                None => contributors.push(Contributor { account, signature: author, commits: 1 }),
            }
        }
        Ok(contributors)
    }

    fn is_person(&self, signature: &Signature, person: &Person) -> bool {
        match person {
            Person::Account(id) => {
                self.account_with_email(&signature.email).is_some_and(|account| account.id == *id)
            }
            Person::Emails(emails) => {
                emails.iter().any(|email| email.eq_ignore_ascii_case(&signature.email))
            }
        }
    }
}

/// As in git, a merge that took the path from one of its parents did not touch it.
fn touches(objects: &Objects, commit: &Commit, path: &str) -> bool {
    let entry_in = |tree| objects.entry_at(tree, path).ok().flatten();
    let own = entry_in(commit.tree);
    let differs =
        |parent: &Oid| objects.commit(*parent).is_ok_and(|parent| entry_in(parent.tree) != own);
    if commit.parents.is_empty() { own.is_some() } else { commit.parents.iter().all(differs) }
}
