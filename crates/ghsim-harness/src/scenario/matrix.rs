use ghsim_yaml::{Node, Place, Result};
use indexmap::IndexMap;

use crate::matcher::flow;

const MOST_CASES: usize = 10_000;

/// The values of each key, by their labels.
pub(crate) struct Matrix(IndexMap<String, IndexMap<String, Node>>);

/// One value for each key, with its label.
pub(crate) type Choice = IndexMap<String, (String, Node)>;

impl Matrix {
    pub(crate) fn of(scenario: &Node) -> Result<Self> {
        let Some(node) = scenario.get("matrix") else { return Ok(Self(IndexMap::new())) };
        let mut keys = IndexMap::new();
        for (key, list) in node.to::<IndexMap<String, Node>>()? {
            let mut values = IndexMap::new();
            for value in list.items() {
                if let Some(first) = values.insert(label(value), value.clone()) {
                    let error =
                        value.error(format!("the matrix has `{}` twice for `{key}`", label(value)));
                    return Err(error.with_related(&first.place, "first here"));
                }
            }
            if values.is_empty() {
                return Err(list
                    .error(format!("the matrix has no value for `{key}`, so nothing would run")));
            }
            keys.insert(key, values);
        }
        if keys.values().fold(1, |size: usize, values| size.saturating_mul(values.len()))
            > MOST_CASES
        {
            return Err(node.error(format!("this matrix has more than {MOST_CASES} combinations")));
        }
        Ok(Self(keys))
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Gives each key that `--set` names just those values: its own where they are, else new ones.
    pub(crate) fn set(&mut self, settings: &[(String, String)]) {
        for (key, values) in &mut self.0 {
            let given = settings.iter().filter(|(name, _)| name == key).map(|(_, text)| {
                let new = || Node::plain(text.as_str(), &Place::file("--set"));
                (text.clone(), values.get(text).cloned().unwrap_or_else(new))
            });
            let given: IndexMap<_, _> = given.collect();
            if !given.is_empty() {
                *values = given;
            }
        }
    }

    /// Every combination, the last key varying fastest.
    pub(crate) fn choices(&self) -> Vec<Choice> {
        self.0.iter().fold(vec![Choice::new()], |choices, (key, values)| {
            let extended = choices.iter().flat_map(|choice| {
                values.iter().map(|(label, value)| {
                    let mut choice = choice.clone();
                    choice.insert(key.clone(), (label.clone(), value.clone()));
                    choice
                })
            });
            extended.collect()
        })
    }
}

/// What a value is called in a case's name and after `--set`. A map goes by its `name`.
pub(crate) fn label(value: &Node) -> String {
    value.get("name").unwrap_or(value).as_str().map_or_else(|| flow(value), str::to_owned)
}
