//! Which commit last changed each line of a file. Renames are not followed.

use git2::{DiffOptions, Patch};

use crate::{Objects, Oid, Result};

impl Objects {
    /// A commit for each line. Where there is no such file, there are none.
    pub fn blame(&self, head: Oid, path: &str) -> Result<Vec<Oid>> {
        let count = self.file_at(head, path).map_or(0, |text| line_count(text));
        let mut blamed = vec![head; count];
        // The lines that a commit has to answer for, as their indices in `head` and in it.
        let mut suspects = vec![(head, (0..count).map(|line| (line, line)).collect::<Vec<_>>())];
        while let Some((commit, mut lines)) = suspects.pop() {
            let Some(text) = self.file_at(commit, path).filter(|_| !lines.is_empty()) else {
                continue;
            };
            for parent in self.commit(commit)?.parents {
                let Some(earlier) = self.file_at(parent, path) else { continue };
                let origins = origins(earlier, text)?;
                let origin = |line: usize| origins.get(line).copied().flatten();
                suspects.push((
                    parent,
                    lines.iter().filter_map(|(last, own)| Some((*last, origin(*own)?))).collect(),
                ));
                lines.retain(|(_, own)| origin(*own).is_none());
            }
            lines.into_iter().for_each(|(last, _)| blamed[last] = commit);
        }
        Ok(blamed)
    }
}

fn line_count(text: &[u8]) -> usize {
    text.split_inclusive(|byte| *byte == b'\n').count()
}

/// For each line of `new`, its index in `old`, unless it was added.
fn origins(old: &[u8], new: &[u8]) -> Result<Vec<Option<usize>>> {
    let mut options = DiffOptions::new();
    options.context_lines(0).indent_heuristic(true).force_text(true);
    let patch = Patch::from_buffers(old, None, new, None, Some(&mut options))?;
    let (mut origins, mut next) = (Vec::new(), 0);
    for index in 0..patch.num_hunks() {
        let (hunk, _) = patch.hunk(index)?;
        // A hunk that adds nothing names the line before it.
        let start = hunk.new_start().saturating_sub(hunk.new_lines().min(1)) as usize;
        let kept = start.saturating_sub(origins.len());
        origins.extend((next..next + kept).map(Some));
        origins.extend((0..hunk.new_lines()).map(|_| None));
        next += kept + hunk.old_lines() as usize;
    }
    origins.extend((next..line_count(old)).map(Some));
    Ok(origins)
}
