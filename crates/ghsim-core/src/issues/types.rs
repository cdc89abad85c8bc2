//! Issue types, which an organization defines for all its repositories.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Choice, Happening, Issue, IssueAction, IssueRef, Proposal};
use crate::{
    Error, Id, Number, Result, Table, Time, Tx, World,
    identity::{AccountKind, Role},
    repos::Repo,
};

const DEFAULT_TYPES: [(&str, TypeColor, &str); 3] = [
    ("Task", TypeColor::Yellow, "A specific piece of work"),
    ("Bug", TypeColor::Red, "An unexpected problem or behavior"),
    ("Feature", TypeColor::Blue, "A request, idea, or new functionality"),
];

/// By organization.
pub type IssueTypes = Table<Id, Vec<IssueType>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IssueType {
    pub id: Id,
    pub org: Id,
    pub name: String,
    pub description: Option<String>,
    pub color: Option<TypeColor>,
    pub created: Time,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum TypeColor {
    Gray,
    Blue,
    Green,
    Yellow,
    Orange,
    Red,
    Pink,
    Purple,
}

impl World {
    /// A user has none.
    pub fn issue_types_of(&self, owner: Id) -> &[IssueType] {
        self.issue_types.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub fn issue_type(&self, owner: Id, id: Id) -> Option<&IssueType> {
        self.issue_types_of(owner).iter().find(|known| known.id == id)
    }

    pub fn issue_type_named(&self, owner: Id, name: &str) -> Option<&IssueType> {
        self.issue_types_of(owner).iter().find(|known| known.name.eq_ignore_ascii_case(name))
    }

    pub fn type_of(&self, repo: &Repo, issue: &Issue) -> Option<&IssueType> {
        self.issue_type(repo.owner, issue.issue_type?)
    }
}

impl Tx {
    pub(crate) fn create_default_issue_types(&mut self, org: Id) -> Result<()> {
        DEFAULT_TYPES.into_iter().try_for_each(|(name, color, description)| {
            self.define_issue_type(org, name, Some(description.into()), Some(color))
        })
    }

    /// Only a seed calls this. For a name that the organization has, it changes what is given.
    pub fn define_issue_type(
        &mut self,
        org: Id,
        name: &str,
        description: Option<String>,
        color: Option<TypeColor>,
    ) -> Result<()> {
        if self.world.account(org).kind != AccountKind::Organization {
            return Err(Error::invalid("Only an organization has issue types"));
        }
        let mut types = self.world.issue_types.get(&org).cloned().unwrap_or_default();
        match types.iter_mut().find(|known| known.name.eq_ignore_ascii_case(name)) {
            Some(known) => {
                known.description = description.or(known.description.take());
                known.color = color.or(known.color);
            }
            None => {
                let (id, name) = (self.world.new_id(), name.into());
                types.push(IssueType { id, org, name, description, color, created: self.now });
            }
        }
        self.world.issue_types.insert(org, types);
        Ok(())
    }

    /// Sets the type of this name, or with `None` removes the type.
    pub fn set_issue_type(
        &mut self,
        repo: Id,
        number: Number,
        to: &Choice<Option<String>>,
    ) -> Result<()> {
        self.require_on_issue(repo, number, Role::Triage)?;
        let actions = self.attach_type(repo, number, to)?;
        self.emit_issue_all(repo, number, actions)
    }

    pub(super) fn attach_type(
        &mut self,
        repo: Id,
        number: Number,
        choice: &Choice<Option<String>>,
    ) -> Result<Vec<IssueAction>> {
        let (stored, issue) = (self.world.repo(repo)?, self.issue(repo, number)?);
        let find = |name: &String| {
            let found = self.world.issue_type_named(stored.owner, name).filter(|_| !issue.is_pull);
            found.cloned().ok_or_else(|| Error::field("Issue", "type", "invalid"))
        };
        let to = choice.value.as_ref().map(find).transpose()?;
        if choice.intent.suggest {
            let id = to.ok_or_else(|| Error::field("Issue", "type", "missing_field"))?.id;
            self.suggest(IssueRef { repo, number }, Proposal::Type(id), &choice.intent)?;
            return Ok(Vec::new());
        }
        let from = self.world.type_of(stored, issue).cloned();
        if from == to {
            return Ok(Vec::new());
        }
        let (before, after) = (issue.issue_type, to.as_ref().map(|to| to.id));
        self.issue_mut(repo, number)?.issue_type = after;
        self.record_with(repo, number, Happening::Typed { before, after }, &choice.intent)?;
        let action = to.map(IssueAction::Typed).or(from.map(IssueAction::Untyped));
        Ok(action.into_iter().collect())
    }
}
