//! A part of a file, to be shown away from it.

use crate::Place;

impl Place {
    /// The text as it was written, without its indentation and the comments that follow it.
    pub fn quote(&self) -> String {
        let indent = " ".repeat(self.start.column);
        let text = self.source().text().get(self.bytes()).unwrap_or_default();
        let mut lines: Vec<_> = text.lines().collect();
        // A block reaches to the start of whatever comes next.
        while lines.len() > 1
            && lines.pop_if(|line| matches!(line.trim().chars().next(), None | Some('#'))).is_some()
        {
        }
        let rest = lines.iter().skip(1).map(|line| line.strip_prefix(&indent).unwrap_or(line));
        lines.first().copied().into_iter().chain(rest).collect::<Vec<_>>().join("\n")
    }
}
