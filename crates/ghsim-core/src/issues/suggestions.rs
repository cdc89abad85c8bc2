//! Changes that an agent proposes, and that wait for a person.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{
    Choice, Closing, FieldValue, Intent, Issue, IssueAction, IssueChange, IssueEdit, IssueRef,
    StateReason,
};
use crate::{Change, Error, Id, Result, Time, Tx, World, identity::Role, repos::Repo};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suggestion {
    pub id: Id,
    pub proposal: Proposal,
    pub state: SuggestionState,
    pub intent: Intent,
    pub actor: Id,
    /// The entry that its approval left in the timeline.
    pub event: Option<Id>,
    pub resolver: Option<Id>,
    pub created: Time,
    pub updated: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
pub enum Proposal {
    #[strum(serialize = "set_type")]
    Type(Id),
    #[strum(serialize = "add_label")]
    Label(Id),
    #[strum(serialize = "add_field")]
    Field(Id, FieldValue),
    #[strum(serialize = "add_assignee")]
    Assignee(Id),
    #[strum(serialize = "close_issue")]
    Close { reason: StateReason, duplicate_of: Option<IssueRef> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SuggestionState {
    Pending,
    Approved,
    Dismissed,
    /// Its actor has made another for the same change.
    Replaced,
    /// The issue has come to be so by another way.
    Invalidated,
}

impl Proposal {
    pub fn is_true_of(&self, issue: &Issue) -> bool {
        match self {
            Self::Type(id) => issue.issue_type == Some(*id),
            Self::Label(id) => issue.labels.contains(id),
            Self::Field(id, value) => issue.fields.get(id).is_some_and(|own| own.value == *value),
            Self::Assignee(id) => issue.assignees.contains(id),
            Self::Close { .. } => !issue.is_open(),
        }
    }

    /// The id of the type, label, field, assignee or canonical issue.
    pub fn target(&self, world: &World) -> Option<Id> {
        match *self {
            Self::Type(id) | Self::Label(id) | Self::Field(id, _) | Self::Assignee(id) => Some(id),
            Self::Close { duplicate_of, .. } => Some(world.issue_at(duplicate_of?)?.1.post.id),
        }
    }

    /// The name of what it proposes.
    pub fn subject<'w>(&self, world: &'w World, repo: &'w Repo) -> Option<&'w str> {
        Some(match *self {
            Self::Type(id) => &world.issue_type(repo.owner, id)?.name,
            Self::Label(id) => &repo.label(id).ok()?.name,
            Self::Field(id, _) => &world.issue_field(repo.owner, id).ok()?.name,
            Self::Assignee(id) => &world.account(id).login,
            Self::Close { reason, .. } => reason.into(),
        })
    }

    fn competes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Type(_), Self::Type(_)) | (Self::Close { .. }, Self::Close { .. }) => true,
            (Self::Field(one, _), Self::Field(other, _)) => one == other,
            _ => self == other,
        }
    }
}

impl Issue {
    pub fn pending_suggestions(&self) -> impl Iterator<Item = &Suggestion> {
        self.suggestions.iter().filter(|own| own.state == SuggestionState::Pending)
    }

    fn settle(&mut self, state: SuggestionState, now: Time, which: impl Fn(&Suggestion) -> bool) {
        for own in self.suggestions.iter_mut().filter(|own| own.state == SuggestionState::Pending) {
            if which(own) {
                (own.state, own.updated) = (state, now);
            }
        }
    }
}

impl IssueEdit {
    /// What it suggests rather than asks for.
    pub fn proposals(&self, world: &World, repo: &Repo) -> Vec<Choice<Proposal>> {
        fn all<'c, T: 'c>(
            choices: impl IntoIterator<Item = &'c Choice<T>>,
            propose: impl Fn(&T) -> Option<Proposal>,
        ) -> Vec<Choice<Proposal>> {
            let suggested = choices.into_iter().filter(|own| own.intent.suggest);
            suggested
                .filter_map(|own| {
                    Some(Choice { value: propose(&own.value)?, intent: own.intent.clone() })
                })
                .collect()
        }
        let of_type = |name: &Option<String>| world.issue_type_named(repo.owner, name.as_ref()?);
        [
            all(&self.issue_type, |name| Some(Proposal::Type(of_type(name)?.id))),
            all(self.labels.iter().flatten(), |name| {
                Some(Proposal::Label(repo.label_named(name)?.id))
            }),
            all(self.assignees.iter().flatten(), |user| Some(Proposal::Assignee(*user))),
            all(&self.fields, |(id, value)| {
                let field = world.issue_field(repo.owner, *id).ok()?;
                Some(Proposal::Field(*id, field.checked(value.as_ref()?).ok()?))
            }),
        ]
        .concat()
    }
}

impl Tx {
    pub fn sees_suggestions(&self, repo: &Repo) -> bool {
        self.has_role(repo, Role::Triage)
    }

    /// Applies a pending suggestion and dismisses its rivals, or dismisses it.
    pub fn resolve_suggestion(&mut self, at: IssueRef, id: Id, approves: bool) -> Result<()> {
        self.require_on_issue(at.repo, at.number, Role::Triage)?;
        let (me, now) = (self.me()?, self.now);
        let issue = self.issue_mut_quietly(at.repo, at.number)?;
        let place =
            issue.suggestions.iter().position(|own| own.id == id).ok_or_else(Error::not_found)?;
        let own = &mut issue.suggestions[place];
        if own.state != SuggestionState::Pending {
            return Err(Error::custom("IssueSuggestion", "The suggestion is not pending"));
        }
        own.state = if approves { SuggestionState::Approved } else { SuggestionState::Dismissed };
        (own.resolver, own.updated) = (Some(me), now);
        let (own, earlier) = (own.clone(), issue.timeline.len());
        if approves {
            issue.settle(SuggestionState::Dismissed, now, |other| {
                other.proposal.competes_with(&own.proposal)
            });
            self.apply_proposal(at, own.proposal.clone(), own.intent.clone())?;
            let issue = self.issue_mut_quietly(at.repo, at.number)?;
            issue.suggestions[place].event = issue.timeline.get(earlier).map(|event| event.id);
        }
        self.emit_issue(at.repo, at.number, IssueAction::Suggestion(own.into()))
    }

    /// What is already so is passed over. The caller has checked the right to make the change.
    pub(super) fn suggest(
        &mut self,
        at: IssueRef,
        proposal: Proposal,
        intent: &Intent,
    ) -> Result<()> {
        let stamp = self.stamp()?;
        let issue = self.issue_mut_quietly(at.repo, at.number)?;
        if issue.is_pull {
            return Err(Error::custom("Issue", "Suggestions are not supported for pull requests"));
        } else if proposal.is_true_of(issue) {
            return Ok(());
        }
        issue.settle(SuggestionState::Replaced, stamp.at, |own| {
            own.actor == stamp.by && own.proposal.competes_with(&proposal)
        });
        let suggestion = Suggestion {
            id: stamp.id,
            proposal,
            state: SuggestionState::Pending,
            intent: Intent { suggest: false, ..intent.clone() },
            actor: stamp.by,
            event: None,
            resolver: None,
            created: stamp.at,
            updated: stamp.at,
        };
        issue.suggestions.push(suggestion.clone());
        self.emit_issue(at.repo, at.number, IssueAction::Suggestion(suggestion.into()))
    }

    fn apply_proposal(&mut self, at: IssueRef, proposal: Proposal, intent: Intent) -> Result<()> {
        let IssueRef { repo, number } = at;
        let name = proposal.subject(&self.world, self.world.repo(repo)?).map(String::from);
        let name =
            name.ok_or_else(|| Error::custom("IssueSuggestion", "What it suggests is gone"))?;
        match proposal {
            Proposal::Type(_) => {
                self.set_issue_type(repo, number, &Choice { value: Some(name), intent })
            }
            Proposal::Label(_) => {
                self.choose_labels(repo, number, &[Choice { value: name, intent }])
            }
            Proposal::Assignee(value) => {
                self.choose_assignees(repo, number, &[Choice { value, intent }])
            }
            Proposal::Field(id, value) => self.store_field(at, id, Some(&value), &intent),
            Proposal::Close { reason, duplicate_of } => self.close_issue_as(
                repo,
                number,
                Closing { reason: Some(reason), duplicate_of, intent },
            ),
        }
    }
}

/// A suggestion lapses once it has come true.
pub(super) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    let Change::Issue(IssueChange { number, .. }) = change else { return Ok(()) };
    let Ok(issue) = tx.issue(repo, *number) else { return Ok(()) };
    let lapsed = issue.pending_suggestions().filter(|own| own.proposal.is_true_of(issue));
    let (lapsed, now): (Vec<_>, _) = (lapsed.map(|own| own.id).collect(), tx.now);
    if !lapsed.is_empty() {
        let issue = tx.issue_mut_quietly(repo, *number)?;
        issue.settle(SuggestionState::Invalidated, now, |own| lapsed.contains(&own.id));
    }
    Ok(())
}
