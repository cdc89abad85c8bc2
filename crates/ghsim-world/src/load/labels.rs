//! A repository's `labels`.

use ghsim_core::Id;
use ghsim_core::issues::{DEFAULT_LABELS, LabelEdit};
use ghsim_yaml::{FilePath, Node, Place, Result, Short, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Label {
    /// A label that is named again is changed.
    name: Option<String>,
    /// Six hexadecimal digits.
    #[schemars(with = "Option<String>")]
    color: Node,
    /// Default: GitHub's own, for one of its nine.
    description: Option<String>,
    /// A file with a list of labels.
    from: Option<FilePath>,
}

impl Shorthand for Label {
    const KEY: &str = "name";
}

pub(super) fn seed(seeder: &mut Seeder, repo: Id, labels: Option<&[Short<Label>]>) -> Result<()> {
    let Some(labels) = labels else {
        return seeder.tx.create_default_labels(repo).at(&Place::default());
    };
    for label in labels {
        match &label.from {
            Some(file) if label.name.is_none() => {
                if !label.color.is_null() || label.description.is_some() {
                    let error =
                        label.error("`from` takes a list of labels, and goes with no other key");
                    return Err(
                        error.with_hint("change one of them in a later item, by its `name`")
                    );
                }
                let listed: Vec<Short<Label>> = file.read_node()?.to()?;
                listed.iter().try_for_each(|label| seed_one(seeder, repo, label))?;
            }
            _ => seed_one(seeder, repo, label)?,
        }
    }
    Ok(())
}

/// A label that is named again is changed, so that a list can amend a file.
fn seed_one(seeder: &mut Seeder, repo: Id, label: &Short<Label>) -> Result<()> {
    let (Some(name), None) = (&label.name, &label.from) else {
        return Err(label.error(
            "a label has a `name`; only an item of `labels` itself may have `from` in its place",
        ));
    };
    let mut values = LabelEdit {
        name: Some(name.clone()),
        color: color(&label.color)?,
        description: label.description.clone(),
    };
    if let Some(known) = seeder.repo(repo)?.label_named(name) {
        return seeder.tx.edit_label(repo, known.id, values).at(&label.place);
    }
    if let Some((_, color, description)) =
        DEFAULT_LABELS.iter().find(|(default, ..)| default == name)
    {
        values.color.get_or_insert((*color).into());
        values.description.get_or_insert((*description).into());
    }
    seeder.tx.create_label(repo, values).at(&label.place).map(drop)
}

fn color(node: &Node) -> Result<Option<String>> {
    // An unquoted `#d73a4a` is a comment, and leaves null.
    let is_hex = |digits: &str| digits.len() == 6 && digits.chars().all(|c| c.is_ascii_hexdigit());
    if node.is_null()
        && !node.place.rest_of_line().split(" #").nth(1).is_some_and(|rest| is_hex(rest.trim()))
    {
        return Ok(None);
    }
    let digits = node
        .as_str()
        .map(|text| text.trim().trim_start_matches('#'))
        .filter(|digits| is_hex(digits));
    Ok(Some(
        digits
            .ok_or_else(|| node.expected("a colour of six hexadecimal digits, such as `d73a4a`"))?
            .into(),
    ))
}
