use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Choice, Closed, Happening, Issue, IssueAction, IssueRef, Proposal};
use crate::{
    Effect, Error, ErrorKind, Event, Id, Number, Result, Time, Tx,
    identity::{Permission, Role},
    repos::Repo,
};

/// Name, colour and description of the labels that a new repository has.
pub const DEFAULT_LABELS: [(&str, &str, &str); 9] = [
    ("bug", "d73a4a", "Something isn't working"),
    ("documentation", "0075ca", "Improvements or additions to documentation"),
    ("duplicate", "cfd3d7", "This issue or pull request already exists"),
    ("enhancement", "a2eeef", "New feature or request"),
    ("good first issue", "7057ff", "Good for newcomers"),
    ("help wanted", "008672", "Extra attention is needed"),
    ("invalid", "e4e669", "This doesn't seem right"),
    ("question", "d876e3", "Further information is requested"),
    ("wontfix", "ffffff", "This will not be worked on"),
];

const MAX_NAME: usize = 50;
const MAX_DESCRIPTION: usize = 100;
const MAX_ON_AN_ISSUE: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub id: Id,
    pub name: String,
    pub color: String,
    pub description: Option<String>,
    pub created: Time,
    pub updated: Time,
    /// An archived label stays where it is, and cannot be added anywhere.
    pub archived: Option<Closed>,
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct LabelEdit {
    pub name: Option<String>,
    pub color: Option<String>,
    pub description: Option<String>,
}

#[derive(Clone, Debug)]
pub enum LabelChange {
    Created(Label),
    Edited { label: Label, before: Label },
    Deleted(Label),
}

impl Label {
    fn new(id: Id, now: Time, values: LabelEdit) -> Self {
        let (name, color) = (String::new(), "ededed".into());
        Self { id, name, color, description: None, created: now, updated: now, archived: None }
            .edited(values)
    }

    pub fn is_default(&self) -> bool {
        DEFAULT_LABELS.iter().any(|(name, ..)| *name == self.name)
    }

    fn edited(mut self, edit: LabelEdit) -> Self {
        self.name = edit.name.map_or(self.name, |name| name.trim().into());
        self.color = edit.color.unwrap_or(self.color);
        self.description = edit.description.or(self.description);
        self
    }
}

impl LabelChange {
    pub(crate) fn effect(&self, _: &Event) -> Effect {
        let (event, label) = match self {
            Self::Created(label) => ("label.created", label),
            Self::Edited { label, .. } => ("label.edited", label),
            Self::Deleted(label) => ("label.deleted", label),
        };
        Effect::new(event).with("label", &*label.name).with("color", &*label.color)
    }
}

impl Repo {
    pub fn label(&self, id: Id) -> Result<&Label> {
        self.issues.labels.get(&id).ok_or_else(Error::not_found)
    }

    pub fn label_named(&self, name: &str) -> Option<&Label> {
        fn folded(name: &str) -> impl Iterator<Item = char> {
            name.trim().chars().flat_map(char::to_lowercase)
        }
        self.issues.labels.values().find(|label| folded(&label.name).eq(folded(name)))
    }

    /// How many issues and pull requests bear each label that is in use.
    pub fn label_counts(&self) -> BTreeMap<Id, usize> {
        let mut counts = BTreeMap::new();
        for label in self.issues.by_number.values().flat_map(|issue| &issue.labels) {
            *counts.entry(*label).or_default() += 1;
        }
        counts
    }

    /// In the order in which the labels were made, as GitHub lists them.
    pub fn labels_on<'a>(&'a self, issue: &'a Issue) -> impl Iterator<Item = &'a Label> {
        issue.labels.iter().filter_map(|id| self.issues.labels.get(id))
    }
}

/// The repository's labels.
impl Tx {
    pub fn create_label(&mut self, repo: Id, values: LabelEdit) -> Result<Id> {
        self.require_on_tracker(repo)?;
        let id = self.world.new_id();
        let label = Label::new(id, self.now, values);
        self.store_label(repo, &label)?;
        self.emit(repo, LabelChange::Created(label))?;
        Ok(id)
    }

    pub fn create_default_labels(&mut self, repo: Id) -> Result<()> {
        for (name, color, description) in DEFAULT_LABELS {
            let [name, color, description] = [name, color, description].map(|own| Some(own.into()));
            let label =
                Label::new(self.world.new_id(), self.now, LabelEdit { name, color, description });
            self.store_label(repo, &label)?;
        }
        Ok(())
    }

    pub fn edit_label(&mut self, repo: Id, id: Id, edit: LabelEdit) -> Result<()> {
        self.update_label(repo, id, edit, None)
    }

    pub fn update_label(
        &mut self,
        repo: Id,
        id: Id,
        edit: LabelEdit,
        archived: Option<bool>,
    ) -> Result<()> {
        self.require_on_tracker(repo)?;
        let before = self.world.repo(repo)?.label(id)?.clone();
        let mut label = before.clone().edited(edit);
        if let Some(archived) = archived {
            let since = label.archived.unwrap_or(Closed { by: self.me()?, at: self.now });
            label.archived = archived.then_some(since);
        }
        if label == before {
            return Ok(());
        }
        label.updated = self.now;
        self.store_label(repo, &label)?;
        self.emit(repo, LabelChange::Edited { label, before })
    }

    pub fn delete_label(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_on_tracker(repo)?;
        let issues = &mut self.repo_mut(repo)?.issues;
        let label = issues.labels.remove(&id).ok_or_else(Error::not_found)?;
        let bearers: Vec<_> = issues
            .by_number
            .values()
            .filter(|i| i.labels.contains(&id))
            .map(|i| i.number)
            .collect();
        for number in bearers {
            self.issue_mut_quietly(repo, number)?.labels.retain(|other| *other != id);
        }
        self.emit(repo, LabelChange::Deleted(label))
    }

    /// Labels and milestones serve issues and pull requests alike, so either permission will do.
    pub(super) fn require_on_tracker(&self, repo: Id) -> Result<()> {
        self.require_write_with_any(
            repo,
            &[Permission::Issues, Permission::PullRequests],
            Role::Write,
        )
    }

    fn store_label(&mut self, repo: Id, label: &Label) -> Result<()> {
        let repo = self.repo_mut(repo)?;
        let refusal = |field, code| Error::field("Label", field, code);
        if label.name.is_empty() {
            return Err(refusal("name", "missing_field"));
        }
        if label.name.chars().count() > MAX_NAME {
            return Err(refusal("name", "invalid"));
        }
        if label.color.len() != 6 || !label.color.chars().all(|c| c.is_ascii_hexdigit()) {
            return Err(refusal("color", "invalid"));
        }
        if label.description.as_ref().is_some_and(|text| text.chars().count() > MAX_DESCRIPTION) {
            let message =
                format!("description is too long (maximum is {MAX_DESCRIPTION} characters)");
            return Err(refusal("description", "custom").saying(message));
        }
        if repo.label_named(&label.name).is_some_and(|other| other.id != label.id) {
            return Err(refusal("name", "already_exists"));
        }
        repo.issues.labels.insert(label.id, label.clone());
        Ok(())
    }
}

/// An issue's labels.
impl Tx {
    /// A name that the repository lacks becomes a new label.
    pub fn add_labels(&mut self, repo: Id, number: Number, names: &[String]) -> Result<()> {
        self.choose_labels(repo, number, &Choice::all_plain(names))
    }

    pub fn choose_labels(
        &mut self,
        repo: Id,
        number: Number,
        names: &[Choice<String>],
    ) -> Result<()> {
        self.require_on_issue(repo, number, Role::Triage)?;
        let actions = self.attach_labels(repo, number, names)?;
        self.emit_issue_all(repo, number, actions)
    }

    /// Returns whether the issue had the label.
    pub fn remove_label(&mut self, repo: Id, number: Number, label: Id) -> Result<bool> {
        self.require_on_issue(repo, number, Role::Triage)?;
        if !self.issue(repo, number)?.labels.contains(&label) {
            return Ok(false);
        }
        self.issue_mut(repo, number)?.labels.retain(|other| *other != label);
        let label = self.world.repo(repo)?.label(label)?.clone();
        let (name, color) = (label.name.clone(), label.color.clone());
        self.record(repo, number, Happening::Unlabeled { label: label.id, name, color })?;
        self.emit_issue(repo, number, IssueAction::Unlabeled(label))?;
        Ok(true)
    }

    pub fn set_labels(&mut self, repo: Id, number: Number, names: &[Choice<String>]) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let kept: Vec<_> =
            names.iter().filter_map(|name| Some(stored.label_named(&name.value)?.id)).collect();
        for label in stored.issue(number)?.labels.clone() {
            if !kept.contains(&label) {
                self.remove_label(repo, number, label)?;
            }
        }
        self.choose_labels(repo, number, names)
    }

    pub(super) fn attach_labels(
        &mut self,
        repo: Id,
        number: Number,
        names: &[Choice<String>],
    ) -> Result<Vec<IssueAction>> {
        let mut actions = Vec::new();
        for Choice { value: name, intent } in names {
            let id = match self.world.repo(repo)?.label_named(name) {
                Some(label) => label.id,
                None if intent.suggest => return Err(Error::field("Issue", "labels", "invalid")),
                None => self.create_label_on_first_use(repo, name)?,
            };
            let labels = &self.issue(repo, number)?.labels;
            let Err(place) = labels.binary_search(&id) else { continue };
            if labels.len() == MAX_ON_AN_ISSUE {
                let message = format!("Issues cannot have more than {MAX_ON_AN_ISSUE} labels");
                return Err(Error::field("Issue", "labels", "unprocessable").saying(message));
            }
            let label = self.world.repo(repo)?.label(id)?.clone();
            if label.archived.is_some() {
                let message = format!("The label {} is archived", label.name);
                return Err(Error::field("Issue", "labels", "invalid").saying(message));
            }
            if intent.suggest {
                self.suggest(IssueRef { repo, number }, Proposal::Label(id), intent)?;
                continue;
            }
            self.issue_mut(repo, number)?.labels.insert(place, id);
            let (name, color) = (label.name.clone(), label.color.clone());
            self.record_with(repo, number, Happening::Labeled { label: id, name, color }, intent)?;
            actions.push(IssueAction::Labeled(label));
        }
        Ok(actions)
    }

    fn create_label_on_first_use(&mut self, repo: Id, name: &str) -> Result<Id> {
        if self.require_on_tracker(repo).is_err() {
            let message = "You do not have permission to create labels on this repository.";
            return Err(Error::new(ErrorKind::Denied, message));
        }
        let values = LabelEdit { name: Some(name.into()), ..LabelEdit::default() };
        self.in_consequence(self.me()?, |tx| tx.create_label(repo, values))
    }
}
