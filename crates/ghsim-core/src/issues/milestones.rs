use serde::{Deserialize, Serialize};

use super::{Happening, IssueAction};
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
}

#[derive(Clone, Debug, Default)]
pub struct NewMilestone {
    pub title: String,
    pub description: Option<String>,
    pub due: Option<Time>,
    pub closed: bool,
}

#[derive(Clone, Debug)]
pub enum MilestoneChange {
    Created(Milestone),
}

impl MilestoneChange {
    pub(crate) fn effect(&self, _: &Event) -> Effect {
        let Self::Created(milestone) = self;
        Effect::new("milestone.created")
            .with("number", milestone.number)
            .with("title", &*milestone.title)
    }
}

impl Repo {
    pub fn milestone(&self, number: Number) -> Result<&Milestone> {
        self.issues.milestones.get(&number).ok_or_else(Error::not_found)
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
        let stored = self.repo_mut(repo)?;
        if title.trim().is_empty() {
            return Err(Error::field("Milestone", "title", "missing_field"));
        }
        if stored.milestone_titled(&title).is_some() {
            return Err(Error::field("Milestone", "title", "already_exists"));
        }
        let number =
            stored.issues.milestones.values().next_back().map_or(1, |last| last.number + 1);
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
        };
        stored.issues.milestones.insert(number, milestone.clone());
        self.emit(repo, MilestoneChange::Created(milestone))?;
        Ok(number)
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
        let from = stored.issue(number)?.milestone;
        if from == to {
            return Ok(Vec::new());
        }
        let old = from.and_then(|from| stored.milestone(from).ok()).cloned();
        let new = to.map(|to| stored.milestone(to).cloned()).transpose();
        let new = new.map_err(|_| Error::field("Issue", "milestone", "invalid"))?;

        self.issue_mut(repo, number)?.milestone = to;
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
}
