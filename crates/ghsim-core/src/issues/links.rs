//! Sub-issues, dependencies and related issues. Both ends hold each link.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Happening, Issue, IssueAction, IssueRef};
use crate::{Error, ErrorKind, Result, Tx, World, identity::Role, repos::Repo};

const MAX_SUB_ISSUES: usize = 100;
const MAX_LEVELS: usize = 8;
const MAX_DEPENDENCIES: usize = 50;

/// What the other issue is to this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Relation {
    ParentIssue,
    SubIssue,
    BlockedBy,
    Blocking,
    RelatesTo,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub relation: Relation,
    pub other: IssueRef,
}

/// Where a sub-issue goes among its siblings.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub after: Option<IssueRef>,
    pub before: Option<IssueRef>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub open: usize,
    pub closed: usize,
}

impl Relation {
    fn inverse(self) -> Self {
        match self {
            Self::ParentIssue => Self::SubIssue,
            Self::SubIssue => Self::ParentIssue,
            Self::BlockedBy => Self::Blocking,
            Self::Blocking => Self::BlockedBy,
            Self::RelatesTo => Self::RelatesTo,
        }
    }
}

impl Progress {
    pub(super) fn side(&mut self, open: bool) -> &mut usize {
        if open { &mut self.open } else { &mut self.closed }
    }

    pub fn total(self) -> usize {
        self.open + self.closed
    }

    pub fn percent(self) -> f64 {
        self.closed as f64 * 100.0 / self.total().max(1) as f64
    }
}

impl Issue {
    /// In the order in which they were added, or for sub-issues that of their priority.
    pub fn linked(&self, relation: Relation) -> impl Iterator<Item = IssueRef> {
        self.links.iter().filter(move |link| link.relation == relation).map(|link| link.other)
    }

    pub fn parent(&self) -> Option<IssueRef> {
        self.linked(Relation::ParentIssue).next()
    }
}

impl World {
    pub fn progress(&self, issue: &Issue, relation: Relation) -> Progress {
        let mut progress = Progress::default();
        for (_, other) in issue.linked(relation).filter_map(|other| self.issue_at(other)) {
            *progress.side(other.is_open()) += 1;
        }
        progress
    }

    /// All that links of one kind lead to, a set for each step, starting with the issue itself.
    fn levels(&self, start: IssueRef, relation: Relation) -> Vec<BTreeSet<IssueRef>> {
        let (mut levels, mut seen) = (Vec::new(), BTreeSet::from([start]));
        let mut level = seen.clone();
        while !level.is_empty() {
            let issues = level.iter().filter_map(|at| self.issue_at(*at));
            let next = issues.flat_map(|(_, issue)| issue.linked(relation));
            let next = next.filter(|other| seen.insert(*other)).collect();
            levels.push(std::mem::replace(&mut level, next));
        }
        levels
    }
}

impl Tx {
    /// Those of the linked issues that the actor may read.
    pub fn linked_issues(&self, issue: &Issue, relation: Relation) -> Vec<(&Repo, &Issue)> {
        issue.linked(relation).filter_map(|other| self.readable_issue(other)).collect()
    }

    pub fn add_sub_issue(
        &mut self,
        parent: IssueRef,
        child: IssueRef,
        replace_parent: bool,
    ) -> Result<()> {
        let refusal = |why: &str| {
            let start = "An error occurred while adding the sub-issue to the parent issue.";
            Err(Error::invalid(format!("{start} {why}")))
        };
        let (upper, lower) = self.require_on_pair(parent, child)?;
        self.require_on_issue(child.repo, child.number, Role::Triage)?;
        let (former, siblings) = (lower.parent(), upper.linked(Relation::SubIssue).count());
        let ancestors = self.world.levels(parent, Relation::ParentIssue);
        if upper.is_pull || lower.is_pull {
            return refusal("Parent and sub issue may only be issues");
        } else if parent == child {
            return refusal("Sub issue cannot be the same as the parent issue");
        } else if self.world.repo(parent.repo)?.owner != self.world.repo(child.repo)?.owner {
            return refusal("Sub issue must have the same owner as the parent");
        } else if former == Some(parent) {
            return refusal(
                "Issue may not contain duplicate sub-issues and Sub issue may only have one parent",
            );
        } else if former.is_some() && !replace_parent {
            return refusal("Sub issue may only have one parent");
        } else if ancestors.iter().any(|level| level.contains(&child)) {
            return refusal("Sub issue may not create a circular dependency");
        } else if siblings == MAX_SUB_ISSUES {
            return refusal(&format!("Parent cannot have more than {MAX_SUB_ISSUES} sub-issues"));
        } else if ancestors.len() + self.world.levels(child, Relation::SubIssue).len() > MAX_LEVELS
        {
            return refusal(&format!(
                "You can't add more than {} layers of sub-issues",
                MAX_LEVELS - 1
            ));
        }
        let link = Link { relation: Relation::SubIssue, other: child };
        if let Some(former) = former {
            self.in_consequence(self.me()?, |tx| tx.change_link(former, link, false))?;
        }
        self.change_link(parent, link, true)
    }

    pub fn move_sub_issue(
        &mut self,
        parent: IssueRef,
        child: IssueRef,
        to: Position,
    ) -> Result<()> {
        let mut links = self.require_on_pair(parent, child)?.0.links.clone();
        let place = |links: &[Link], other| {
            let found =
                links.iter().position(|link| *link == Link { relation: Relation::SubIssue, other });
            found.ok_or_else(|| Error::invalid("The issue is not a sub-issue of the parent"))
        };
        let moved = links.remove(place(&links, child)?);
        let index = match (to.after, to.before) {
            (Some(sibling), None) => place(&links, sibling)? + 1,
            (None, Some(sibling)) => place(&links, sibling)?,
            _ => return Err(Error::invalid("Exactly one of after and before must be given")),
        };
        links.insert(index, moved);
        if links == self.issue(parent.repo, parent.number)?.links {
            return Ok(());
        }
        self.issue_mut(parent.repo, parent.number)?.links = links;
        self.emit_issue(parent.repo, parent.number, IssueAction::Reprioritized(child))
    }

    pub fn add_blocker(&mut self, issue: IssueRef, blocker: IssueRef) -> Result<()> {
        let link = Link { relation: Relation::BlockedBy, other: blocker };
        self.check_peers(issue, link)?;
        if self.world.levels(blocker, link.relation).iter().any(|level| level.contains(&issue)) {
            return Err(failed("this dependency would create a cycle"));
        }
        self.change_link(issue, link, true)
    }

    pub fn relate(&mut self, issue: IssueRef, other: IssueRef) -> Result<()> {
        let link = Link { relation: Relation::RelatesTo, other };
        self.check_peers(issue, link)?;
        self.change_link(issue, link, true)
    }

    pub fn unlink(&mut self, issue: IssueRef, relation: Relation, other: IssueRef) -> Result<()> {
        let link = Link { relation, other };
        if self.require_on_pair(issue, other)?.0.links.contains(&link) {
            self.change_link(issue, link, false)
        } else if relation == Relation::SubIssue {
            Err(Error::new(ErrorKind::Malformed, "The issue is not a sub-issue of the parent"))
        } else {
            Err(Error::not_found())
        }
    }

    /// Points the other end of each of an issue's links at its new place, or with `None` drops it.
    pub(super) fn retarget_links(
        &mut self,
        links: &[Link],
        from: IssueRef,
        to: Option<IssueRef>,
    ) -> Result<()> {
        for Link { other, .. } in links {
            let Ok(issue) = self.issue_mut_quietly(other.repo, other.number) else { continue };
            issue.links.retain_mut(|link| {
                if link.other == from {
                    let Some(to) = to else { return false };
                    link.other = to;
                }
                true
            });
        }
        Ok(())
    }

    fn require_on_pair(&self, at: IssueRef, other: IssueRef) -> Result<(&Issue, &Issue)> {
        self.require_on_issue(at.repo, at.number, Role::Triage)?;
        let (_, other) = self.readable_issue(other).ok_or_else(Error::not_found)?;
        Ok((self.issue(at.repo, at.number)?, other))
    }

    fn check_peers(&self, at: IssueRef, link: Link) -> Result<()> {
        let (issue, other) = self.require_on_pair(at, link.other)?;
        let most =
            issue.linked(link.relation).count().max(other.linked(link.relation.inverse()).count());
        if issue.is_pull || other.is_pull {
            Err(failed("Target issue may only be an issue"))
        } else if at == link.other {
            Err(failed("Target issue cannot be the same as the source issue"))
        } else if issue.links.contains(&link) {
            Err(failed("Target issue has already been taken"))
        } else if most == MAX_DEPENDENCIES {
            Err(failed(&format!(
                "An issue cannot have more than {MAX_DEPENDENCIES} links of one kind"
            )))
        } else {
            Ok(())
        }
    }

    /// One change at both ends, of which the far one follows from the near one.
    fn change_link(&mut self, at: IssueRef, link: Link, added: bool) -> Result<()> {
        let (far, back) = (link.other, Link { relation: link.relation.inverse(), other: at });
        for (IssueRef { repo, number }, link) in [(at, link), (far, back)] {
            let links = &mut self.issue_mut(repo, number)?.links;
            links.retain(|known| *known != link);
            links.extend(added.then_some(link));
            if link.relation != Relation::RelatesTo {
                self.record(repo, number, Happening::Linked { link, added })?;
            }
        }
        self.emit_issue(at.repo, at.number, IssueAction::Linked { link, added })?;
        self.in_consequence(self.me()?, |tx| {
            tx.emit_issue(far.repo, far.number, IssueAction::Linked { link: back, added })
        })
    }
}

fn failed(why: &str) -> Error {
    Error::invalid(format!("Validation failed: {why}"))
}
