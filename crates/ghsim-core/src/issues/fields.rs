//! Issue fields, which an organization defines for all its repositories.

use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Choice, Happening, Intent, Issue, IssueAction, IssueRef, Proposal, TypeColor};
use crate::{
    Error, ErrorKind, Id, Result, Table, Time, Tx, World,
    identity::{AccountKind, Role},
    repos::Repo,
};

/// By organization.
pub type IssueFields = Table<Id, Vec<IssueField>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IssueField {
    pub id: Id,
    pub org: Id,
    pub name: String,
    pub description: Option<String>,
    pub data_type: DataType,
    pub options: Vec<IssueFieldOption>,
    pub created: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IssueFieldOption {
    pub id: Id,
    pub name: String,
    pub color: TypeColor,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DataType {
    Text,
    Number,
    Date,
    SingleSelect,
    MultiSelect,
}

/// A date or a single option is its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum FieldValue {
    Number(f64),
    Text(String),
    Options(Vec<String>),
}

/// A field, and what it is to hold. `None` empties it.
pub type FieldChoice = Choice<(Id, Option<FieldValue>)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FieldEntry {
    pub id: Id,
    pub value: FieldValue,
}

impl FieldValue {
    /// Whether this is the value, or one of its options.
    pub(super) fn has(&self, wanted: &str) -> bool {
        match self {
            Self::Number(number) => wanted.parse() == Ok(*number),
            _ => self.names().iter().any(|name| name.eq_ignore_ascii_case(wanted)),
        }
    }

    pub fn names(&self) -> &[String] {
        match self {
            Self::Number(_) => &[],
            Self::Text(name) => std::slice::from_ref(name),
            Self::Options(names) => names,
        }
    }
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            other => other.names().join(", ").fmt(f),
        }
    }
}

impl IssueField {
    /// As filters name it.
    pub fn slug(&self) -> String {
        self.name.to_lowercase().replace(' ', "-")
    }

    pub fn options_in<'f>(&'f self, value: &FieldValue) -> Vec<&'f IssueFieldOption> {
        self.options.iter().filter(|option| value.names().contains(&option.name)).collect()
    }

    /// The value as the field stores it, if it is one that the field takes.
    pub fn checked(&self, value: &FieldValue) -> Result<FieldValue> {
        let option = |name: &String| {
            let found = self.options.iter().find(|own| own.name.eq_ignore_ascii_case(name));
            found.map(|own| own.name.clone())
        };
        let checked = match (self.data_type, value) {
            (DataType::Text, FieldValue::Text(_)) | (DataType::Number, FieldValue::Number(_)) => {
                Some(value.clone())
            }
            (DataType::Number, FieldValue::Text(text)) => {
                text.parse().ok().filter(|own: &f64| own.is_finite()).map(FieldValue::Number)
            }
            (DataType::Date, FieldValue::Text(text)) => {
                let date = text.get(..10).and_then(|day| day.parse::<Date>().ok());
                date.map(|date| FieldValue::Text(date.to_string()))
            }
            (DataType::SingleSelect, FieldValue::Text(name)) => option(name).map(FieldValue::Text),
            (DataType::MultiSelect, FieldValue::Text(_) | FieldValue::Options(_)) => {
                let given = value.names().iter().map(option).collect::<Option<Vec<_>>>();
                let all = self.options.iter().map(|own| own.name.clone());
                given.map(|given| {
                    FieldValue::Options(all.filter(|own| given.contains(own)).collect())
                })
            }
            _ => None,
        };
        checked.ok_or_else(|| {
            let why = format!("\"{value}\" is not a valid value for the field {}", self.name);
            Error::field("IssueFieldValue", "value", "invalid").saying(why)
        })
    }
}

impl World {
    /// A user has none.
    pub fn issue_fields_of(&self, owner: Id) -> &[IssueField] {
        self.issue_fields.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub fn issue_field(&self, owner: Id, id: Id) -> Result<&IssueField> {
        let found = self.issue_fields_of(owner).iter().find(|known| known.id == id);
        found.ok_or_else(|| Error::field("IssueFieldValue", "field_id", "invalid"))
    }

    pub fn issue_field_named(&self, owner: Id, name: &str) -> Option<&IssueField> {
        self.issue_fields_of(owner).iter().find(|known| known.name.eq_ignore_ascii_case(name))
    }

    pub fn field_values<'w>(
        &'w self,
        repo: &Repo,
        issue: &'w Issue,
    ) -> impl Iterator<Item = (&'w IssueField, &'w FieldEntry)> + use<'w> {
        let fields = self.issue_fields_of(repo.owner).iter();
        fields.filter_map(|field| Some((field, issue.fields.get(&field.id)?)))
    }
}

impl Tx {
    /// Only a seed calls this. A name that the organization has stays as it is.
    pub fn define_issue_field(
        &mut self,
        org: Id,
        name: &str,
        description: Option<String>,
        data_type: DataType,
        options: Vec<(String, TypeColor)>,
    ) -> Result<()> {
        if self.world.account(org).kind != AccountKind::Organization {
            return Err(Error::invalid("Only an organization has issue fields"));
        } else if matches!(data_type, DataType::SingleSelect | DataType::MultiSelect)
            == options.is_empty()
        {
            return Err(Error::invalid("A select field needs options, and no other has any"));
        } else if self.world.issue_field_named(org, name).is_some() {
            return Ok(());
        }
        let option = |(name, color)| IssueFieldOption { id: self.world.new_id(), name, color };
        let options = options.into_iter().map(option).collect();
        let (id, name, created) = (self.world.new_id(), name.into(), self.now);
        let mut fields = self.world.issue_fields_of(org).to_vec();
        fields.push(IssueField { id, org, name, description, data_type, options, created });
        self.world.issue_fields.insert(org, fields);
        Ok(())
    }

    /// With `replace`, every other field is emptied.
    pub fn set_issue_fields(
        &mut self,
        at: IssueRef,
        to: &[FieldChoice],
        replace: bool,
    ) -> Result<()> {
        self.require_on_issue(at.repo, at.number, Role::Read)?;
        if !self.may_on_issue(at.repo, at.number, Role::Write) {
            return Err(Error::new(ErrorKind::Denied, "Must have push access to repository"));
        }
        let held = self.issue(at.repo, at.number)?.fields.keys();
        let others = held.filter(|id| replace && to.iter().all(|choice| choice.value.0 != **id));
        for field in others.copied().collect::<Vec<_>>() {
            self.store_field(at, field, None, &Intent::default())?;
        }
        to.iter().try_for_each(|Choice { value: (field, value), intent }| {
            self.store_field(at, *field, value.as_ref(), intent)
        })
    }

    /// Passes in silence over an actor who may not push.
    pub(super) fn try_issue_fields(&mut self, at: IssueRef, to: &[FieldChoice]) -> Result<()> {
        if to.is_empty() || !self.may_on_issue(at.repo, at.number, Role::Write) {
            return Ok(());
        }
        self.set_issue_fields(at, to, false)
    }

    pub(super) fn store_field(
        &mut self,
        at: IssueRef,
        id: Id,
        to: Option<&FieldValue>,
        intent: &Intent,
    ) -> Result<()> {
        let (repo, issue) = self.world.issue_at(at).ok_or_else(Error::not_found)?;
        if issue.is_pull {
            return Err(Error::invalid("Issue fields cannot be set on a pull request"));
        }
        let field = self.world.issue_field(repo.owner, id)?.clone();
        let after = to.map(|value| field.checked(value)).transpose()?;
        let after = after.filter(|value| !value.to_string().is_empty());
        let before = issue.fields.get(&id).cloned();
        if intent.suggest {
            let value = after.ok_or_else(|| Error::invalid("A suggestion needs a value"))?;
            return self.suggest(at, Proposal::Field(id, value), intent);
        } else if before.as_ref().map(|entry| &entry.value) == after.as_ref() {
            return Ok(());
        }
        let entry_id = before.as_ref().map_or_else(|| self.world.new_id(), |entry| entry.id);
        let fields = &mut self.issue_mut(at.repo, at.number)?.fields;
        fields.remove(&id);
        fields.extend(after.clone().map(|value| (id, FieldEntry { id: entry_id, value })));
        let happening =
            Happening::Field { field: id, before: before.clone().map(|entry| entry.value), after };
        self.record_with(at.repo, at.number, happening, intent)?;
        self.emit_issue(at.repo, at.number, IssueAction::FieldSet { field: field.into(), before })
    }
}
