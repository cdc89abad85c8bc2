use serde::{Deserialize, Serialize};

use super::{Action, Step};
use crate::Excerpt;

/// A step as it was written, kept with the evidence so that a report needs no sources.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedStep {
    pub text: String,
    /// Whether the world acts in it.
    pub is_worlds: bool,
    file: String,
    line: usize,
    column: usize,
}

impl PlannedStep {
    pub(crate) fn of(step: &Step) -> Self {
        Self {
            text: step.place.quote(),
            is_worlds: matches!(step.action, Action::World(_)),
            file: step.place.path().display().to_string(),
            line: step.place.line(),
            column: step.place.column(),
        }
    }

    /// Whether the place lies inside this step.
    pub fn holds(&self, place: &Excerpt) -> bool {
        let end = match self.text.lines().count() {
            // Several steps may share a line.
            ..=1 => (self.line, self.column.saturating_add(self.text.chars().count())),
            lines => (self.line.saturating_add(lines), 0),
        };
        place.file == self.file
            && ((self.line, self.column)..end).contains(&(place.line, place.column))
    }
}
