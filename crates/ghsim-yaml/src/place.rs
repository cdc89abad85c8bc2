use std::fmt;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use crate::Diagnostic;

/// The text that a tree was read from.
pub struct Source {
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// The path as the user gave it, or a name for text that came from no file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text, line_starts: OnceLock::new() })
    }

    fn line_starts(&self) -> &[usize] {
        let after_newlines = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(after_newlines()).collect())
    }
}

/// A line counted from 1, and a column in characters counted from 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// A span of a file. It displays as `path:line`. The default place is nowhere.
#[derive(Clone)]
pub struct Place {
    pub(crate) source: Arc<Source>,
    pub(crate) start: Position,
    pub(crate) end: Position,
}

impl Place {
    /// A file as a whole, or a named text such as a command line flag.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let source = Source::new(path, String::new());
        Self { source, start: Position::default(), end: Position::default() }
    }

    /// Like [`Place::file`], with a text of any kind in which [`Place::span`] can point.
    pub fn text(path: impl Into<PathBuf>, text: String) -> Self {
        let source = Source::new(path, text);
        Self { source, start: Position::default(), end: Position::default() }
    }

    /// These bytes of the same file.
    pub fn span(&self, bytes: Range<usize>) -> Self {
        let (text, starts) = (&self.source.text, self.source.line_starts());
        let position = |offset: usize| {
            let offset = text.floor_char_boundary(offset);
            let line = starts.partition_point(|start| *start <= offset);
            Position { line, column: text[starts[line - 1]..offset].chars().count() }
        };
        Self { source: self.source.clone(), start: position(bytes.start), end: position(bytes.end) }
    }

    /// The byte of the same file that is at this line and column, both counted from 1.
    pub fn offset_of(&self, line: usize, column: usize) -> usize {
        self.offset(Position { line, column: column.saturating_sub(1) })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// Counted from 1; 0 where there is no text to point at.
    pub fn line(&self) -> usize {
        self.start.line
    }

    /// In characters, counted from 1.
    pub fn column(&self) -> usize {
        self.start.column + 1
    }

    pub fn is_nowhere(&self) -> bool {
        self.source.path.as_os_str().is_empty()
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self)
    }

    /// Where `path` is when this place's file names it.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let joined = self.path().parent().unwrap_or(Path::new("")).join(path);
        let tidy: PathBuf = joined.components().filter(|part| *part != Component::CurDir).collect();
        if tidy.as_os_str().is_empty() { PathBuf::from(".") } else { tidy }
    }

    /// What follows this place on its last line.
    pub fn rest_of_line(&self) -> &str {
        self.source.text[self.offset(self.end)..].lines().next().unwrap_or_default()
    }

    /// The span in bytes.
    pub fn bytes(&self) -> Range<usize> {
        let start = self.offset(self.start);
        start..self.offset(self.end).max(start)
    }

    fn offset(&self, position: Position) -> usize {
        let text = &self.source.text;
        let starts = self.source.line_starts();
        let line_start = starts.get(position.line.saturating_sub(1)).copied().unwrap_or(text.len());
        let line = text[line_start..].lines().next().unwrap_or_default();
        line_start + line.chars().take(position.column).map(char::len_utf8).sum::<usize>()
    }
}

impl Default for Place {
    fn default() -> Self {
        static NOWHERE: LazyLock<Place> = LazyLock::new(|| Place::file(""));
        NOWHERE.clone()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line() {
            0 => write!(f, "{}", self.path().display()),
            line => write!(f, "{}:{line}", self.path().display()),
        }
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
