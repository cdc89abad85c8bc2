//! Values that GitHub takes in several forms.

use ghsim_core::{
    Error, Id, Number, Result, World,
    issues::{Choice, Confidence, FieldChoice, FieldValue, Intent},
};
use serde::Deserialize;

/// A label, a login or a type: its bare name, or an object that may say why it was chosen.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Named {
    Bare(String),
    Explained {
        #[serde(alias = "login", alias = "value")]
        name: Option<String>,
        rationale: Option<String>,
        confidence: Option<Confidence>,
        #[serde(default)]
        suggest: bool,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Scalar {
    Text(String),
    Number(i64),
}

/// A value for an issue field.
#[derive(Deserialize)]
pub(super) struct SentField {
    field_id: Id,
    value: FieldValue,
    rationale: Option<String>,
    confidence: Option<Confidence>,
    #[serde(default)]
    suggest: bool,
}

impl Named {
    pub(super) fn choice(self) -> Choice<Option<String>> {
        match self {
            Self::Bare(name) => Choice::plain(Some(name)),
            Self::Explained { name, rationale, confidence, suggest } => {
                Choice { value: name, intent: Intent { rationale, confidence, suggest } }
            }
        }
    }
}

impl SentField {
    pub(super) fn choice(self) -> FieldChoice {
        let Self { field_id, value, rationale, confidence, suggest } = self;
        Choice { value: (field_id, Some(value)), intent: Intent { rationale, confidence, suggest } }
    }
}

impl Scalar {
    pub(super) fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
        }
    }
}

pub(super) fn names(list: Vec<Named>) -> Vec<Choice<String>> {
    let named = |Choice { value, intent }: Choice<Option<String>>| Choice {
        value: value.unwrap_or_default(),
        intent,
    };
    list.into_iter().map(|item| named(item.choice())).collect()
}

/// From `assignees`, or from the older `assignee`, which null or an empty text clears.
pub(super) fn assignees(
    world: &World,
    one: Option<Option<String>>,
    many: Option<Vec<Named>>,
) -> Result<Option<Vec<Choice<Id>>>> {
    let logins = match (one, many) {
        (Some(Some(_)), Some(_)) => {
            let why = "You cannot pass both `assignee` and `assignees`. Only one may be provided.";
            return Err(Error::invalid(why));
        }
        (_, Some(many)) => names(many),
        (Some(one), None) => {
            one.filter(|login| !login.is_empty()).map(Choice::plain).into_iter().collect()
        }
        (None, None) => return Ok(None),
    };
    let user = |Choice { value, intent }: Choice<String>| {
        Ok(Choice { value: world.assignee_named(&value)?, intent })
    };
    logins.into_iter().map(user).collect::<Result<_>>().map(Some)
}

/// A milestone's number. An empty text means none.
pub(super) fn milestone(sent: Option<Scalar>) -> Result<Option<Number>> {
    let text = sent.map(Scalar::text).filter(|text| !text.is_empty());
    text.map(|text| text.parse().map_err(|_| Error::field("Issue", "milestone", "invalid")))
        .transpose()
}
