//! What follows from naming an issue or a person in text: cross-references, mentions, and closing.

use std::collections::BTreeSet;

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{
    Closer, Closing, Gone, Happening, Issue, IssueAction, IssueChange,
    mentions::{self, Mention},
};
use crate::{
    Change, Id, Number, Result, Tx, World,
    identity::{AccountKind, Role},
    pulls::{PullAction, PullChange},
    repos::{RefChange, RefUpdate, Repo, branch_ref},
};

/// An issue or pull request anywhere in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct IssueRef {
    pub repo: Id,
    pub number: Number,
}

impl IssueRef {
    pub fn of(repo: &Repo, issue: &Issue) -> Self {
        Self { repo: repo.id, number: issue.number }
    }
}

impl Issue {
    pub fn mentions(&self, user: Id) -> bool {
        self.timeline.iter().any(|event| event.actor == user && event.what == Happening::Mentioned)
    }

    /// The issues and pull requests that name this one.
    fn referrers(&self) -> impl Iterator<Item = IssueRef> {
        self.timeline.iter().filter_map(|event| match event.what {
            Happening::CrossReferenced { source } => Some(source),
            _ => None,
        })
    }
}

impl World {
    /// Follows an issue to where it was transferred.
    pub fn issue_at(&self, mut at: IssueRef) -> Option<(&Repo, &Issue)> {
        loop {
            let repo = self.repo(at.repo).ok()?;
            match repo.issues.gone.get(&at.number) {
                Some(Gone::Transferred(to)) => at = *to,
                _ => return Some((repo, repo.issues.by_number.get(&at.number)?)),
            }
        }
    }

    /// Where the issue is now, unless it was deleted.
    pub(super) fn whereabouts(&self, at: IssueRef) -> Option<IssueRef> {
        self.issue_at(at).map(|(repo, issue)| IssueRef::of(repo, issue))
    }

    /// The issues that a pull request closes when it merges: none, unless into the default branch.
    pub fn issues_closed_by(&self, repo: &Repo, pull: &Issue) -> Vec<IssueRef> {
        match repo.pull(pull.number) {
            Ok(stored) if stored.base.branch == repo.settings.default_branch => {
                let mut issues =
                    closing_references(self, repo.id, &mentions::prose(&pull.post.body));
                for other in pull.connected().filter_map(|other| self.whereabouts(other)) {
                    if !issues.contains(&other) {
                        issues.push(other);
                    }
                }
                issues
            }
            _ => Vec::new(),
        }
    }

    /// The issue that text such as its URL names, in `repo`.
    pub fn issue_named_by(&self, repo: Id, text: &str) -> Option<IssueRef> {
        self.mentioned_issue(repo, mentions::issues_in(text).first()?)
    }

    /// The users whom a text names with an `@`, each once.
    pub fn users_mentioned_in(&self, markdown: &str) -> BTreeSet<Id> {
        let text = mentions::prose(markdown);
        let accounts = mentions::logins_in(&text).filter_map(|login| self.account_named(login));
        accounts
            .filter(|account| account.kind == AccountKind::User)
            .map(|account| account.id)
            .collect()
    }

    fn mentioned_issue(&self, repo: Id, mention: &Mention) -> Option<IssueRef> {
        let repo = mention.repo.map_or(Some(repo), |name| Some(self.repo_named(name)?.id))?;
        self.whereabouts(IssueRef { repo, number: mention.number })
    }

    fn has_access(&self, account: Id, repo: &Repo) -> bool {
        !repo.settings.private || self.role(account, repo).is_some()
    }
}

impl Tx {
    /// The pull requests that close the issue when they merge, or did so.
    pub fn pulls_closing(&self, repo: &Repo, issue: &Issue) -> Vec<(&Repo, &Issue)> {
        let target = IssueRef::of(repo, issue);
        let sources: BTreeSet<_> = issue.referrers().chain(issue.connected()).collect();
        let sources = sources.into_iter().filter_map(|source| self.readable_issue(source));
        sources
            .filter(|(repo, pull)| self.world.issues_closed_by(repo, pull).contains(&target))
            .collect()
    }

    /// Notes whom and what the Markdown names, which was just written at the issue `source`.
    fn note_mentions(&mut self, source: IssueRef, markdown: &str) -> Result<()> {
        let text = mentions::prose(markdown);
        for target in self.targets_in(source.repo, &text)? {
            let is_known =
                self.issue(target.repo, target.number)?.referrers().any(|known| known == source);
            if target != source && !is_known {
                self.record_quietly(target, self.me()?, Happening::CrossReferenced { source })?;
                self.emit_issue(target.repo, target.number, IssueAction::CrossReferenced(source))?;
            }
        }
        for login in mentions::logins_in(&text) {
            let (stored, issue) =
                (self.world.repo(source.repo)?, self.issue(source.repo, source.number)?);
            let user = self.world.account_named(login).filter(|user| {
                user.kind == AccountKind::User
                    && self.world.has_access(user.id, stored)
                    && !issue.mentions(user.id)
            });
            if let Some(user) = user.map(|user| user.id) {
                self.record_quietly(source, user, Happening::Mentioned)?;
                self.record_quietly(source, user, Happening::Subscribed)?;
            }
        }
        Ok(())
    }

    /// What the text names, but for what its writer cannot see.
    fn targets_in(&self, repo: Id, text: &str) -> Result<Vec<IssueRef>> {
        let (writer, found) = (self.me()?, mentions::issues_in(text));
        let targets = found.iter().filter_map(|mention| self.world.mentioned_issue(repo, mention));
        let is_seen =
            |other| self.world.repo(other).is_ok_and(|other| self.world.has_access(writer, other));
        Ok(targets.filter(|target| target.repo == repo || is_seen(target.repo)).collect())
    }

    /// A comment that starts with `Duplicate of #1` marks its issue, if a triager wrote it.
    fn note_duplicate(&mut self, at: IssueRef, text: &str) -> Result<()> {
        let found = mentions::issues_in(text);
        let mention = found.first().filter(|mention| mention.marks_duplicate());
        let canonical = mention.and_then(|mention| self.world.mentioned_issue(at.repo, mention));
        match canonical {
            Some(canonical) if canonical != at && self.triages(at.repo)? => {
                self.mark_duplicate(at, canonical)
            }
            _ => Ok(()),
        }
    }

    /// In a consequence the actor is unchecked, so this asks the account.
    fn triages(&self, repo: Id) -> Result<bool> {
        Ok(self.world.role(self.me()?, self.world.repo(repo)?) >= Some(Role::Triage))
    }

    fn note_commits(&mut self, repo: Id, update: &RefUpdate) -> Result<()> {
        let (Some(branch), Some(after)) = (update.branch(), update.after) else { return Ok(()) };
        let stored = self.world.repo(repo)?;
        let is_default = branch == stored.settings.default_branch;
        let known: Vec<_> =
            update.before.into_iter().chain(stored.head().filter(|_| !is_default)).collect();
        for (sha, commit) in self.world.objects(repo)?.log(after, &known)?.into_iter().rev() {
            if is_default {
                let targets = closing_references(&self.world, repo, &commit.message);
                self.close_referenced(repo, targets, Closer::Commit { repo, sha })?;
            }
            for target in self.targets_in(repo, &commit.message)? {
                self.note_commit(target, repo, sha, branch)?;
            }
        }
        Ok(())
    }

    fn note_commit(&mut self, target: IssueRef, repo: Id, sha: Oid, branch: &str) -> Result<()> {
        let is_known = self.issue(target.repo, target.number)?.timeline.iter().any(|event| {
            matches!(event.what, Happening::Referenced { .. } | Happening::Closed { .. })
                && event.what.commit().is_some_and(|(_, known)| known == sha)
        });
        let is_its_merge = target.repo == repo
            && self.pull(repo, target.number).is_ok_and(|pull| pull.base.branch == branch);
        if is_known || is_its_merge {
            return Ok(());
        }
        self.record_quietly(target, self.me()?, Happening::Referenced { repo, sha })
    }

    fn close_referenced(
        &mut self,
        source: Id,
        targets: Vec<IssueRef>,
        closer: Closer,
    ) -> Result<()> {
        for IssueRef { repo, number } in targets {
            if (repo == source || self.triages(repo)?) && self.issue(repo, number)?.is_open() {
                self.store_closed(repo, number, &Closing::default(), Some(closer))?;
            }
        }
        Ok(())
    }
}

/// The issues that a closing keyword precedes in `text`, which was written in `repo`.
fn closing_references(world: &World, repo: Id, text: &str) -> Vec<IssueRef> {
    let mut found = Vec::new();
    for mention in mentions::issues_in(text).iter().filter(|mention| mention.closes()) {
        let target = world.mentioned_issue(repo, mention).filter(|target| {
            !found.contains(target)
                && world.issue_at(*target).is_some_and(|(_, issue)| !issue.is_pull)
        });
        found.extend(target);
    }
    found
}

pub(super) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    match change {
        Change::Issue(IssueChange { number, action }) => {
            follow_issue(tx, IssueRef { repo, number: *number }, action)
        }
        Change::Pull(PullChange { number, action }) => {
            let post = match action {
                PullAction::Reviewed(review) | PullAction::ReviewEdited { review, .. } => {
                    &review.post
                }
                PullAction::ReviewCommented { comment, .. }
                | PullAction::ReviewCommentEdited { comment, .. } => &comment.post,
                _ => return Ok(()),
            };
            tx.note_mentions(IssueRef { repo, number: *number }, &post.body)
        }
        Change::Ref(RefChange::Deleted { name }) => {
            tx.take_branch(repo, |branch| branch_ref(&branch.name) == *name).map(drop)
        }
        // A seed says itself which issues are closed, and its history may be long.
        Change::Ref(RefChange::Pushed(update)) if !tx.is_seeding() => tx.note_commits(repo, update),
        _ => Ok(()),
    }
}

fn follow_issue(tx: &mut Tx, at: IssueRef, action: &IssueAction) -> Result<()> {
    let IssueRef { repo, number } = at;
    match action {
        IssueAction::Opened | IssueAction::Edited { body: Some(_), .. } => {
            if matches!(action, IssueAction::Opened) {
                tx.connect_pull(at)?;
            }
            let body = tx.issue(repo, number)?.post.body.clone();
            tx.note_mentions(at, &body)
        }
        IssueAction::Commented(comment) | IssueAction::CommentEdited { comment, .. } => {
            tx.note_mentions(at, &comment.post.body)?;
            tx.note_duplicate(at, &comment.post.body)
        }
        IssueAction::Closed
            if !tx.is_seeding()
                && tx.pull(repo, number).is_ok_and(|pull| pull.merged.is_some()) =>
        {
            let targets = tx.world.issues_closed_by(tx.world.repo(repo)?, tx.issue(repo, number)?);
            tx.close_referenced(repo, targets, Closer::Pull(at))
        }
        _ => Ok(()),
    }
}
