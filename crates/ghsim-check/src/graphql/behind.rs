//! How the built-in schema differs from the one that the user gave.

use std::collections::BTreeMap;

use ghsim_graphql::Schema;
use ghsim_yaml::Place;

use crate::{Finding, Kind};

/// Each name, and whether it is deprecated.
type Members = BTreeMap<String, bool>;

pub(super) fn note(built_in: &Schema, other: &Schema, file: &Place) -> Finding {
    let (ours, theirs) = (built_in.members(), other.members());
    // The members of a new type are no news of their own.
    let owner = |name: &str| name.rfind(['.', '(']).map(|end| name[..end].to_owned());
    let only_in = |one: &Members, another: &Members| {
        let lacked = one.keys().filter(|name| !another.contains_key(*name));
        let is_topmost = |name: &&String| owner(name).is_none_or(|it| another.contains_key(&it));
        lacked.filter(is_topmost).cloned().collect::<Vec<_>>()
    };
    let deprecated = theirs.iter().filter(|(name, is)| **is && ours.get(*name) == Some(&false));
    let deprecated: Vec<_> = deprecated.map(|(name, _)| name.clone()).collect();
    let (added, removed) = (only_in(&theirs, &ours), only_in(&ours, &theirs));
    let (message, fix) = match (added.len(), removed.len(), deprecated.len()) {
        (0, 0, 0) => {
            ("the built-in schema has the same names as this one".to_owned(), "none is needed")
        }
        (added, removed, deprecated) => (
            format!(
                "the built-in schema differs from this one: {added} added, {removed} removed, {deprecated} newly deprecated"
            ),
            "none is needed unless a document uses one of them, which is then reported",
        ),
    };
    let lists = [("removed", removed), ("deprecated", deprecated), ("added", added)];
    let details = lists
        .iter()
        .flat_map(|(change, names)| names.iter().map(move |name| format!("{change}: {name}")));
    Finding::new(Kind::SchemaBehind, file.clone(), "schema", message, fix)
        .with_details(details.collect())
}

/// What the built-in schema refuses of a document that the other one takes.
pub(super) fn gap(refusal: Finding) -> Option<Finding> {
    let Finding { kind, place, name, .. } = refusal;
    let message = format!("`{name}` is newer than the built-in schema, so ghsim does not serve it");
    let fix = "try a newer ghsim, or waive this and keep it out of scenarios";
    (kind != Kind::GraphqlDeprecated)
        .then(|| Finding::new(Kind::Unsupported, place, &name, message, fix))
}
