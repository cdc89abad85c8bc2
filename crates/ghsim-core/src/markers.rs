//! A project's own state that GitHub holds as comments, such as `<!-- agent:lease run-7 -->`.

use serde::{Deserialize, Serialize};

const PLACEHOLDER: &str = "{{value}}";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marker {
    pub name: String,
    pub template: String,
}

impl Marker {
    pub fn render(&self, value: &str) -> String {
        self.template.replace(PLACEHOLDER, value)
    }

    /// The marker's value, if `text` holds the marker anywhere.
    pub fn value_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let Some((before, after)) = self.template.split_once(PLACEHOLDER) else {
            return text.contains(&self.template).then_some("");
        };
        let (_, rest) = text.split_once(before)?;
        match after.split(PLACEHOLDER).next() {
            None | Some("") => rest.lines().next(),
            Some(end) => rest.split_once(end).map(|(value, _)| value),
        }
    }
}
