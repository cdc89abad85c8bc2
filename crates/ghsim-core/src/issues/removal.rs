//! The two ways in which an issue leaves its repository.

use serde::{Deserialize, Serialize};

use super::{Comment, Happening, Issue, IssueAction, IssueRef, LabelEdit};
use crate::{
    Error, Id, Number, Result, Tx,
    identity::{Permission, Role},
    repos::Repo,
};

/// What became of a number.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gone {
    Deleted,
    Transferred(IssueRef),
}

impl Tx {
    pub fn delete_issue(&mut self, repo: Id, number: Number) -> Result<()> {
        self.require_on_issue(repo, number, Role::Admin)?;
        let (issue, _) = self.take_issue(repo, number, Gone::Deleted)?;
        self.retarget_links(&issue.links, IssueRef { repo, number }, None)?;
        self.emit_issue(repo, number, IssueAction::Deleted(issue.into()))
    }

    /// Labels and the milestone come along where the target has their names.
    pub fn transfer_issue(
        &mut self,
        from: IssueRef,
        target: Id,
        create_labels: bool,
    ) -> Result<Number> {
        self.require_on_issue(from.repo, from.number, Role::Write)?;
        self.require_write(target, Permission::Issues, Role::Write)?;
        let old = self.world.repo(from.repo)?.clone();
        check_transfer(&old, self.world.repo(target)?)?;
        let number = self.repo_mut(target)?.take_number(None);
        let to = IssueRef { repo: target, number };
        let (before, comments) = self.take_issue(from.repo, from.number, Gone::Transferred(to))?;
        self.retarget_links(&before.links, from, Some(to))?;
        let labels = self.namesake_labels(&old, &before, target, create_labels)?;
        let stored = self.repo_mut(target)?;
        let namesake =
            old.milestone_of(&before).and_then(|own| stored.milestone_titled(&own.title));
        let issue = Issue {
            number,
            labels,
            milestone: namesake.map(|found| found.number),
            ..before.clone()
        };
        let counted = (issue.milestone, issue.is_open());
        stored.issues.holders.extend(issue.timeline.iter().map(|event| (event.id, number)));
        for post in comments.iter().map(|comment| &comment.post).chain([&issue.post]) {
            stored.issues.reacted_to.extend(post.reactions.iter().map(|given| (given.id, post.id)));
        }
        for comment in comments {
            stored.issues.comments.insert(comment.post.id, Comment { issue: number, ..comment });
        }
        stored.issues.insert(issue);
        self.tally(target, (None, true), counted)?;
        self.record(target, number, Happening::Transferred { from: from.repo })?;
        self.emit_issue(
            from.repo,
            from.number,
            IssueAction::Transferred { issue: before.into(), to },
        )?;
        Ok(number)
    }

    fn namesake_labels(
        &mut self,
        old: &Repo,
        issue: &Issue,
        target: Id,
        create: bool,
    ) -> Result<Vec<Id>> {
        let mut labels = Vec::new();
        for label in old.labels_on(issue) {
            match self.world.repo(target)?.label_named(&label.name) {
                Some(namesake) => labels.push(namesake.id),
                None if create => {
                    let (name, color) = (Some(label.name.clone()), Some(label.color.clone()));
                    let values = LabelEdit { name, color, description: label.description.clone() };
                    labels.push(
                        self.in_consequence(self.me()?, |tx| tx.create_label(target, values))?,
                    );
                }
                None => {}
            }
        }
        labels.sort_unstable();
        Ok(labels)
    }

    fn take_issue(
        &mut self,
        repo: Id,
        number: Number,
        gone: Gone,
    ) -> Result<(Issue, Vec<Comment>)> {
        if self.issue(repo, number)?.is_pull {
            return Err(Error::not_found());
        }
        let tracker = &mut self.repo_mut(repo)?.issues;
        let issue = tracker.by_number.remove(&number).ok_or_else(Error::not_found)?;
        tracker.open.remove(&number);
        tracker.gone.insert(number, gone);
        tracker.pinned.retain(|pin| pin.post != issue.post.id);
        for id in issue.timeline.iter().map(|event| event.id).chain([issue.post.id]) {
            tracker.holders.remove(&id);
        }
        let comments = issue.comments.iter().filter_map(|id| tracker.comments.remove(id)).collect();
        self.tally(repo, (issue.milestone, issue.is_open()), (None, true))?;
        Ok((issue, comments))
    }
}

fn check_transfer(old: &Repo, new: &Repo) -> Result<()> {
    let why = if old.id == new.id {
        "New repository must be different from the old one"
    } else if old.owner != new.owner {
        "New repository must have the same owner as the current repository"
    } else if old.settings.private && !new.settings.private {
        "Old issue cannot be transferred from private repository to public repository"
    } else if !new.settings.has_issues {
        "New repository must have issues enabled"
    } else {
        return Ok(());
    };
    Err(Error::invalid(why))
}
