use serde::{Deserialize, Serialize};

use super::{Happening, Issue, IssueAction, Progress};
use crate::{
    Effect, Error, Event, Id, Number, Result, Time, Tx, identity::Role, posts::Stamp, repos::Repo,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub id: Id,
    pub number: Number,
    pub title: String,
    pub description: Option<String>,
    pub due: Option<Time>,
    pub creator: Id,
    pub created: Time,
    pub updated: Time,
    pub closed: Option<Time>,
    /// Of its issues and pull requests. It is kept here since every issue's answer shows it.
    pub progress: Progress,
}

#[derive(Clone, Debug, Default)]
pub struct NewMilestone {
    pub title: String,
    pub description: Option<String>,
    pub due: Option<Time>,
    pub closed: bool,
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct MilestoneEdit {
    pub title: Option<String>,
    pub description: Option<String>,
    pub due: Option<Option<Time>>,
    pub closed: Option<bool>,
}

#[derive(Clone, Debug)]
pub enum MilestoneChange {
    Created(Milestone),
    Edited { milestone: Milestone, before: Milestone },
    Closed(Milestone),
    Opened(Milestone),
    Deleted(Milestone),
}

impl MilestoneChange {
    pub(crate) fn effect(&self, _: &Event) -> Effect {
        let (event, milestone) = match self {
            Self::Created(milestone) => ("milestone.created", milestone),
            Self::Edited { milestone, .. } => ("milestone.edited", milestone),
            Self::Closed(milestone) => ("milestone.closed", milestone),
            Self::Opened(milestone) => ("milestone.opened", milestone),
            Self::Deleted(milestone) => ("milestone.deleted", milestone),
        };
        Effect::new(event).with("number", milestone.number).with("title", &*milestone.title)
    }
}

impl Repo {
    pub fn milestone(&self, number: Number) -> Result<&Milestone> {
        self.issues.milestones.get(&number).ok_or_else(Error::not_found)
    }

    pub fn milestone_with_id(&self, id: Id) -> Option<&Milestone> {
        self.issues.milestones.values().find(|milestone| milestone.id == id)
    }

    pub fn milestone_of(&self, issue: &Issue) -> Option<&Milestone> {
        self.issues.milestones.get(&issue.milestone?)
    }

    pub fn milestone_titled(&self, title: &str) -> Option<&Milestone> {
        self.issues
            .milestones
            .values()
            .find(|milestone| milestone.title.eq_ignore_ascii_case(title))
    }
}

impl Tx {
    pub fn create_milestone(&mut self, repo: Id, new: NewMilestone) -> Result<Number> {
        self.require_on_tracker(repo)?;
        let NewMilestone { title, description, due, closed } = new;
        let Stamp { id, by, at } = self.stamp()?;
        let tracker = &mut self.repo_mut(repo)?.issues;
        tracker.last_milestone += 1;
        let number = tracker.last_milestone;
        let closed = closed.then_some(at);
        let milestone = Milestone {
            id,
            number,
            title,
            description,
            due,
            creator: by,
            created: at,
            updated: at,
            closed,
            progress: Progress::default(),
        };
        self.store_milestone(repo, &milestone)?;
        self.emit(repo, MilestoneChange::Created(milestone))?;
        Ok(number)
    }

    pub fn edit_milestone(&mut self, repo: Id, number: Number, edit: MilestoneEdit) -> Result<()> {
        self.require_on_tracker(repo)?;
        let before = self.world.repo(repo)?.milestone(number)?.clone();
        let mut milestone = before.clone();
        milestone.title = edit.title.unwrap_or(milestone.title);
        milestone.description = edit.description.or(milestone.description);
        milestone.due = edit.due.unwrap_or(milestone.due);
        let is_edited = milestone != before;
        let closes = edit.closed.filter(|closed| *closed != before.closed.is_some());
        if !is_edited && closes.is_none() {
            return Ok(());
        }
        milestone.closed = closes.map_or(before.closed, |closes| closes.then_some(self.now));
        milestone.updated = self.now;
        self.store_milestone(repo, &milestone)?;
        if is_edited {
            self.emit(repo, MilestoneChange::Edited { milestone: milestone.clone(), before })?;
        }
        match closes {
            Some(true) => self.emit(repo, MilestoneChange::Closed(milestone)),
            Some(false) => self.emit(repo, MilestoneChange::Opened(milestone)),
            None => Ok(()),
        }
    }

    pub fn delete_milestone(&mut self, repo: Id, number: Number) -> Result<()> {
        self.require_on_tracker(repo)?;
        let stored = self.world.repo(repo)?;
        let milestone = stored.milestone(number)?.clone();
        let members =
            stored.issues.by_number.values().filter(|issue| issue.milestone == Some(number));
        for issue in members.map(|issue| issue.number).collect::<Vec<_>>() {
            self.in_consequence(self.me()?, |tx| tx.set_milestone(repo, issue, None))?;
        }
        self.repo_mut(repo)?.issues.milestones.remove(&number);
        self.emit(repo, MilestoneChange::Deleted(milestone))
    }

    pub fn set_milestone(
        &mut self,
        repo: Id,
        number: Number,
        milestone: Option<Number>,
    ) -> Result<()> {
        self.require_on_issue(repo, number, Role::Triage)?;
        let actions = self.attach_milestone(repo, number, milestone)?;
        self.emit_issue_all(repo, number, actions)
    }

    pub(super) fn attach_milestone(
        &mut self,
        repo: Id,
        number: Number,
        to: Option<Number>,
    ) -> Result<Vec<IssueAction>> {
        let stored = self.world.repo(repo)?;
        let issue = stored.issue(number)?;
        let (from, is_open) = (issue.milestone, issue.is_open());
        if from == to {
            return Ok(Vec::new());
        }
        if to.is_some_and(|to| stored.milestone(to).is_err()) {
            return Err(Error::field("Issue", "milestone", "invalid"));
        }
        self.issue_mut(repo, number)?.milestone = to;
        self.tally(repo, (from, is_open), (to, is_open))?;

        let milestones = &self.world.repo(repo)?.issues.milestones;
        let [old, new] = [from, to].map(|number| milestones.get(&number?).cloned());
        let mut actions = Vec::new();
        if let Some(old) = old {
            self.record(repo, number, Happening::Demilestoned { title: old.title.clone() })?;
            actions.push(IssueAction::Demilestoned(old));
        }
        if let Some(new) = new {
            self.record(repo, number, Happening::Milestoned { title: new.title.clone() })?;
            actions.push(IssueAction::Milestoned(new));
        }
        Ok(actions)
    }

    /// Moves an issue between the counts of milestones. Each end is a milestone, and whether the
    /// issue is open.
    pub(super) fn tally(
        &mut self,
        repo: Id,
        from: (Option<Number>, bool),
        to: (Option<Number>, bool),
    ) -> Result<()> {
        let now = self.now;
        let milestones = &mut self.repo_mut(repo)?.issues.milestones;
        for ((number, is_open), step) in [(from, -1), (to, 1)] {
            if let Some(milestone) = number.and_then(|number| milestones.get_mut(&number)) {
                let count = milestone.progress.side(is_open);
                *count = count.saturating_add_signed(step);
                milestone.updated = milestone.updated.max(now);
            }
        }
        Ok(())
    }

    fn store_milestone(&mut self, repo: Id, milestone: &Milestone) -> Result<()> {
        let repo = self.repo_mut(repo)?;
        if milestone.title.trim().is_empty() {
            return Err(Error::field("Milestone", "title", "missing_field"));
        }
        if repo.milestone_titled(&milestone.title).is_some_and(|other| other.id != milestone.id) {
            return Err(Error::field("Milestone", "title", "already_exists"));
        }
        repo.issues.milestones.insert(milestone.number, milestone.clone());
        Ok(())
    }
}
