//! The two ways in which an issue leaves its repository.

use serde::{Deserialize, Serialize};

use super::{Comment, Happening, Issue, IssueAction, IssueRef, LabelEdit};
use crate::{
    Error, Id, Number, Result, Tx,
    identity::{Permission, Role},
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
        let (old, new) = (self.world.repo(from.repo)?.clone(), self.world.repo(target)?);
        if old.id == new.id {
            return Err(Error::invalid("New repository must be different from the old one"));
        } else if old.owner != new.owner {
            return Err(Error::invalid(
                "New repository must have the same owner as the current repository",
            ));
        } else if old.settings.private && !new.settings.private {
            return Err(Error::invalid(
                "Old issue cannot be transferred from private repository to public repository",
            ));
        } else if !new.settings.has_issues {
            return Err(Error::invalid("New repository must have issues enabled"));
        }

        let number = self.repo_mut(target)?.take_number(None);
        let to = IssueRef { repo: target, number };
        let (before, comments) = self.take_issue(from.repo, from.number, Gone::Transferred(to))?;
        self.retarget_links(&before.links, from, Some(to))?;
        let mut labels = Vec::new();
        for label in old.labels_on(&before) {
            match self.world.repo(target)?.label_named(&label.name) {
                Some(namesake) => labels.push(namesake.id),
                None if create_labels => {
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
