use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// A place in a file. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// One fault, in GitHub's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub at: Option<Position>,
    pub message: String,
}

/// All the faults that were found. It prints as GitHub does: `(Line: 4, Col: 9): Unexpected value 'x'`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// In the order of the file, and never empty.
    pub problems: Vec<Problem>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { problems: vec![Problem { at: None, message: message.into() }] }
    }

    pub(crate) fn at(mut self, at: Position) -> Self {
        for problem in &mut self.problems {
            problem.at.get_or_insert(at);
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, problem) in self.problems.iter().enumerate() {
            if index > 0 {
                f.write_str(", ")?;
            }
            if let Some(Position { line, column }) = problem.at {
                write!(f, "(Line: {line}, Col: {column}): ")?;
            }
            f.write_str(&problem.message)?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Collects faults, so that one reading reports them all.
#[derive(Default)]
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    pub(crate) fn add(&mut self, at: Position, message: impl Into<String>) {
        self.0.push(Problem { at: Some(at), message: message.into() });
    }

    pub(crate) fn keep<T>(&mut self, at: Position, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.0.extend(error.at(at).problems)).ok()
    }

    pub(crate) fn or<T>(mut self, value: T) -> Result<T> {
        if self.0.is_empty() {
            return Ok(value);
        }
        self.0.sort_by_key(|problem| problem.at);
        self.0.dedup();
        Err(Error { problems: self.0 })
    }
}
