//! Requests for review.

use serde::{Deserialize, Serialize};

use super::{Pull, PullAction, PullHappening};
use crate::{Error, Id, Number, Result, Tx, World, identity::Role, issues::Happening, repos::Repo};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reviewer {
    User(Id),
    Team(Id),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewRequest {
    pub id: Id,
    pub reviewer: Reviewer,
    pub as_code_owner: bool,
}

impl Reviewer {
    /// A user's login or a team's slug.
    pub fn name(self, world: &World) -> &str {
        match self {
            Self::User(id) => &world.account(id).login,
            Self::Team(id) => world.identities.teams.get(&id).map_or("", |team| &team.slug),
        }
    }

    /// Whether a review by this account is one by this reviewer.
    pub fn includes(self, world: &World, account: Id) -> bool {
        match self {
            Self::User(id) => id == account,
            Self::Team(id) => {
                world.identities.teams.get(&id).is_some_and(|team| team.members.contains(&account))
            }
        }
    }

    /// An App's bot counts as a writer. A team that was given no repository at all has
    /// the best role of its members, so that a short world file need not spell out grants.
    pub(super) fn role(self, world: &World, repo: &Repo) -> Option<Role> {
        match self {
            Self::User(id) if world.app_of(id).is_some() => Some(Role::Write),
            Self::User(id) => world.role(id, repo),
            Self::Team(id) => {
                let team = world.identities.teams.get(&id).filter(|team| team.org == repo.owner)?;
                if team.repos.is_empty() {
                    team.members.iter().filter_map(|member| world.role(*member, repo)).max()
                } else {
                    team.repos.get(&repo.id).copied()
                }
            }
        }
    }
}

impl Pull {
    pub fn request_to(&self, account: Id) -> Option<&ReviewRequest> {
        self.requested.iter().find(|request| request.reviewer == Reviewer::User(account))
    }
}

impl Repo {
    /// The refusal of a reviewer who is unknown, or has no role here.
    pub fn no_such_reviewer(&self) -> Error {
        Error::invalid(format!(
            "Reviews may only be requested from collaborators. One or more of the users or teams \
             you specified is not a collaborator of the {} repository.",
            self.full_name
        ))
    }
}

impl Tx {
    pub fn request_review(&mut self, repo: Id, number: Number, reviewer: Reviewer) -> Result<()> {
        let (issue, pull) = (self.issue(repo, number)?, self.pull(repo, number)?);
        // Any author may ask again those who have reviewed.
        let has_reviewed = pull
            .submitted_reviews()
            .any(|review| reviewer.includes(&self.world, review.post.author));
        let role = if has_reviewed {
            self.role_to_change(&issue.post, Role::Triage)
        } else {
            Role::Triage
        };
        self.require_on_issue(repo, number, role)?;
        if reviewer == Reviewer::User(issue.post.author) {
            return Err(Error::invalid("Review cannot be requested from pull request author."));
        }
        let stored = self.world.repo(repo)?;
        if !self.is_seeding() && !has_reviewed && reviewer.role(&self.world, stored).is_none() {
            return Err(stored.no_such_reviewer());
        }
        self.add_request(repo, number, reviewer, false)
    }

    pub fn remove_review_request(
        &mut self,
        repo: Id,
        number: Number,
        reviewer: Reviewer,
    ) -> Result<()> {
        self.require_on_issue(repo, number, Role::Triage)?;
        let requested = &mut self.pull_mut(repo, number)?.requested;
        let Some(index) = requested.iter().position(|request| request.reviewer == reviewer) else {
            return Ok(());
        };
        requested.remove(index);
        self.record_pull(repo, number, PullHappening::ReviewRequestRemoved(reviewer))?;
        self.emit_pull(repo, number, PullAction::ReviewRequestRemoved(reviewer))
    }

    /// Requests these, and withdraws all other requests.
    pub fn set_review_requests(
        &mut self,
        repo: Id,
        number: Number,
        reviewers: &[Reviewer],
    ) -> Result<()> {
        let known = self.pull(repo, number)?.requested.iter().map(|request| request.reviewer);
        let known: Vec<_> = known.collect();
        for reviewer in known.iter().filter(|reviewer| !reviewers.contains(reviewer)) {
            self.remove_review_request(repo, number, *reviewer)?;
        }
        let mut new = reviewers.iter().filter(|reviewer| !known.contains(reviewer));
        new.try_for_each(|reviewer| self.request_review(repo, number, *reviewer))
    }

    /// Asks each owner of a changed file once, as soon as the pull request is no draft.
    pub(super) fn request_code_owners(&mut self, repo: Id, number: Number) -> Result<()> {
        let (stored, issue, pull) =
            (self.world.repo(repo)?, self.issue(repo, number)?, self.pull(repo, number)?);
        if pull.draft || !stored.is_open_pull(pull) {
            return Ok(());
        }
        let author = issue.post.author;
        let mut owners = self.world.owners_of_changes(stored, pull)?.concat();
        owners.retain(|owner| {
            let asked = Happening::Pull(PullHappening::ReviewRequested(*owner));
            *owner != Reviewer::User(author)
                && issue.timeline.iter().all(|event| event.what != asked)
        });
        self.in_consequence(author, |tx| {
            owners.into_iter().try_for_each(|owner| tx.add_request(repo, number, owner, true))
        })
    }

    fn add_request(
        &mut self,
        repo: Id,
        number: Number,
        reviewer: Reviewer,
        as_code_owner: bool,
    ) -> Result<()> {
        if self.pull(repo, number)?.requested.iter().any(|request| request.reviewer == reviewer) {
            return Ok(());
        }
        let id = self.world.new_id();
        self.repo_mut(repo)?.issues.holders.insert(id, number);
        self.pull_mut(repo, number)?.requested.push(ReviewRequest { id, reviewer, as_code_owner });
        self.record_pull(repo, number, PullHappening::ReviewRequested(reviewer))?;
        self.emit_pull(repo, number, PullAction::ReviewRequested(reviewer))
    }
}
