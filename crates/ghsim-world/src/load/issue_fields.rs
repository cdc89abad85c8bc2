//! `issue_fields`, which join those of the repository's organization, and an issue's `fields`.

use ghsim_core::Id;
use ghsim_core::issues::{Choice, DataType, FieldValue, IssueRef, TypeColor};
use ghsim_yaml::{Located, Result, Short, Shorthand, suggestion_or};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Named, Seeder};
use crate::blame::Blame;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct IssueField {
    name: Located<String>,
    description: Option<String>,
    /// Default: single_select with `options`, else text.
    #[serde(rename = "type", alias = "data_type")]
    data_type: Option<DataType>,
    /// The choices of a select field.
    #[serde(default)]
    options: Vec<Short<FieldOption>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FieldOption {
    name: String,
    /// Default: gray.
    color: Option<TypeColor>,
}

impl Shorthand for IssueField {
    const KEY: &str = "name";
}

impl Shorthand for FieldOption {
    const KEY: &str = "name";
}

impl IssueField {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        let by_default =
            if self.options.is_empty() { DataType::Text } else { DataType::SingleSelect };
        let (org, data_type) = (seeder.repo(repo)?.owner, self.data_type.unwrap_or(by_default));
        let option =
            |own: &Short<FieldOption>| (own.name.clone(), own.color.unwrap_or(TypeColor::Gray));
        let options = self.options.iter().map(option).collect();
        let defined = seeder.tx.define_issue_field(
            org,
            &self.name,
            self.description.clone(),
            data_type,
            options,
        );
        defined.at(&self.name.place)
    }
}

pub(super) fn fill(seeder: &mut Seeder, at: IssueRef, values: &Named<Vec<String>>) -> Result<()> {
    for (name, texts) in values {
        let (world, owner) = (&seeder.tx.world, seeder.repo(at.repo)?.owner);
        let field = world.issue_field_named(owner, name).ok_or_else(|| {
            let known = world.issue_fields_of(owner).iter().map(|own| own.name.as_str());
            name.error(format!("unknown issue field `{name}`")).with_hint(suggestion_or(
                name,
                known,
                "declare it under `issue_fields`",
            ))
        })?;
        let value = match &texts[..] {
            [text] => FieldValue::Text(text.clone()),
            _ => FieldValue::Options(texts.clone()),
        };
        let choice = Choice::plain((field.id, Some(value)));
        seeder.tx.set_issue_fields(at, &[choice], false).at(&name.place)?;
    }
    Ok(())
}
