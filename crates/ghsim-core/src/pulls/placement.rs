//! Where in a diff a thread stands, and where it goes when the diff changes.

use ghsim_git::{FileDiff, FileStatus, Objects, Oid};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{Error, Result};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Side {
    Left,
    #[default]
    Right,
}

/// A line of the file as it was, on the left, or as it will be, on the right.
pub type Anchor = (Side, u32);

/// What a new thread is about.
#[derive(Clone, Copy, Debug, Default)]
pub enum Target {
    #[default]
    File,
    /// Counted in the file's diff, from the line below its first `@@`.
    Position(u32),
    Lines {
        start: Option<Anchor>,
        end: Anchor,
    },
}

/// A place in the diff from `base` to `commit`. That of a whole file is its first line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub base: Oid,
    pub commit: Oid,
    pub position: u32,
    pub side: Side,
    pub line: u32,
    pub start: Option<Anchor>,
}

/// Why a thread cannot stand where it was asked to.
#[derive(Clone, Copy)]
pub(super) enum Misplaced {
    Path,
    Position,
    Line,
    StartLine,
    Order,
}

struct Row<'d> {
    text: &'d str,
    left: Option<u32>,
    right: Option<u32>,
    /// The position of its hunk's header.
    hunk: usize,
}

/// A file's diff, indexed by position.
struct Rows<'d>(Vec<Row<'d>>);

impl<'d> Rows<'d> {
    fn of(file: &'d FileDiff) -> Self {
        let (mut left, mut right, mut hunk) = (0, 0, 0);
        let take = |next: &mut u32| Some(std::mem::replace(next, next.saturating_add(1)));
        let rows = file.hunks().unwrap_or_default().lines().enumerate().map(|(position, text)| {
            let (on_left, on_right) = match text.chars().next() {
                Some('@') => {
                    let mut starts = text.split(' ').skip(1).map(|range| {
                        range.trim_start_matches(['-', '+']).split(',').next()?.parse().ok()
                    });
                    left = starts.next().flatten().unwrap_or(0);
                    right = starts.next().flatten().unwrap_or(0);
                    hunk = position;
                    (None, None)
                }
                Some('\\') => (None, None),
                Some('-') => (take(&mut left), None),
                Some('+') => (None, take(&mut right)),
                _ => (take(&mut left), take(&mut right)),
            };
            Row { text, left: on_left, right: on_right, hunk }
        });
        Self(rows.collect())
    }

    fn position_of(&self, (side, line): Anchor) -> Option<usize> {
        self.0
            .iter()
            .position(|row| Some(line) == if side == Side::Left { row.left } else { row.right })
    }

    /// The number that a line on the left has on the right, unless it was changed.
    fn carry(&self, line: u32) -> Option<u32> {
        let before = self.0.iter().rfind(|row| row.left.is_some_and(|left| left <= line));
        before.map_or(Some(line), |row| row.right?.checked_add(line - row.left?))
    }
}

impl Target {
    /// From the API's parameters. What is missing or no line number is in no diff.
    pub fn at(
        position: Option<i64>,
        start: (Option<Side>, Option<i64>),
        end: (Option<Side>, Option<i64>),
    ) -> Self {
        let number = |given: i64| given.try_into().unwrap_or(0);
        let side = end.0.unwrap_or_default();
        match (position, end.1) {
            (Some(position), None) => Self::Position(number(position)),
            (_, line) => Self::Lines {
                start: start.1.map(|line| (start.0.unwrap_or(side), number(line))),
                end: (side, line.map_or(0, number)),
            },
        }
    }

    /// Its place in the diff from `base` to `commit`, and the hunk down to there.
    pub(super) fn place(
        self,
        files: &[FileDiff],
        path: &str,
        (base, commit): (Oid, Oid),
    ) -> std::result::Result<(Placement, String), Misplaced> {
        let rows = Rows::of(files.iter().find(|file| file.path == path).ok_or(Misplaced::Path)?);
        let first =
            Placement { base, commit, position: 1, side: Side::Right, line: 1, start: None };
        let (position, (side, line), start) = match self {
            Self::File => return Ok((first, String::new())),
            Self::Position(position) => {
                let row = rows.0.get(position as usize).ok_or(Misplaced::Position)?;
                let anchor = row
                    .right
                    .map(|line| (Side::Right, line))
                    .or(row.left.map(|line| (Side::Left, line)));
                (position as usize, anchor.ok_or(Misplaced::Position)?, None)
            }
            Self::Lines { start, end } => {
                (rows.position_of(end).ok_or(Misplaced::Line)?, end, start)
            }
        };
        let hunk = rows.0[position].hunk;
        if let Some(start) = start {
            let from = rows.position_of(start).filter(|from| rows.0[*from].hunk == hunk);
            if from.ok_or(Misplaced::StartLine)? >= position {
                return Err(Misplaced::Order);
            }
        }
        let text: Vec<_> = rows.0[hunk..=position].iter().map(|row| row.text).collect();
        Ok((Placement { position: position as u32, side, line, start, ..first }, text.join("\n")))
    }
}

impl Placement {
    /// The same lines in a later diff, unless they have changed since.
    pub(super) fn carried(
        &self,
        objects: &Objects,
        path: &str,
        (base, commit): (Oid, Oid),
    ) -> Result<Option<Target>> {
        let carry = |(side, line): Anchor| -> Result<Option<Anchor>> {
            let (from, to) =
                if side == Side::Left { (self.base, base) } else { (self.commit, commit) };
            if objects.file_at(from, path) == objects.file_at(to, path) {
                return Ok(Some((side, line)));
            }
            let files = objects.diff(Some(from), to)?;
            let file =
                files.iter().find(|file| file.path == path && file.status == FileStatus::Modified);
            Ok(file.and_then(|file| Rows::of(file).carry(line)).map(|line| (side, line)))
        };
        let start = self.start.map(carry).transpose()?;
        let end = carry((self.side, self.line))?.filter(|_| start != Some(None));
        Ok(end.map(|end| Target::Lines { start: start.flatten(), end }))
    }
}

impl Misplaced {
    fn complaint(self) -> (&'static str, &'static str) {
        match self {
            Self::Path => ("pull_request_review_thread.path", "is invalid"),
            Self::Position => ("pull_request_review_thread.position", "is invalid"),
            Self::Line => ("pull_request_review_thread.line", "must be part of the diff"),
            Self::StartLine => (
                "pull_request_review_thread.start_line",
                "must be part of the same hunk as the line.",
            ),
            Self::Order => ("pull_request_review_thread.start_line", "must precede the end line."),
        }
    }

    pub(super) fn in_comment(self) -> Error {
        let (field, complaint) = self.complaint();
        Error::field("PullRequestReviewComment", field, "custom")
            .saying(format!("{field} {complaint}"))
    }

    pub(super) fn in_review(self) -> Error {
        let (field, complaint) = self.complaint();
        let subject = field.replace(['_', '.'], " ").replacen('p', "P", 1);
        Error::unprocessable(format!(
            "{subject} {complaint} and Pull request review thread diff hunk can't be blank"
        ))
    }
}
