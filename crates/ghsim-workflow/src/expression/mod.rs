//! The language between `${{` and `}}`.

mod evaluate;
mod functions;
mod lexer;
mod parser;
mod value;

use functions::{Budget, Function};
pub(crate) use lexer::is_identifier;
pub use value::Value;
pub(crate) use value::parse_number;

use crate::{Error, Result};

/// What an expression asks of whoever evaluates it.
///
/// A [`Value`] is the simplest host: an object of contexts, in a run where nothing has failed.
pub trait Host {
    /// A context such as `github`, or null. The name is in lower case.
    fn context(&self, name: &str) -> Value;

    /// Answers `success()`, `failure()` and `cancelled()`. A job's `if` may narrow the question to some `jobs`.
    fn status(&self, check: StatusCheck, jobs: &[String]) -> bool;

    /// Answers `hashFiles()`, which only steps can call.
    fn hash_files(&self, _patterns: &[String]) -> std::result::Result<String, String> {
        Err("hashFiles needs a workspace".to_owned())
    }

    /// The bytes of text that one evaluation may build.
    fn memory_limit(&self) -> usize {
        10 << 20
    }
}

impl Host for Value {
    fn context(&self, name: &str) -> Value {
        self.get(name).cloned().unwrap_or_default()
    }

    fn status(&self, check: StatusCheck, _jobs: &[String]) -> bool {
        check == StatusCheck::Success
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusCheck {
    Success,
    Failure,
    Cancelled,
}

/// The contexts and special functions that are available at some key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope<'a> {
    /// Separated by spaces.
    contexts: &'a str,
    hash_files: bool,
    status: bool,
    job_arguments: bool,
}

impl<'a> Scope<'a> {
    pub(crate) const fn of(contexts: &'a str) -> Self {
        Self { contexts, hash_files: false, status: false, job_arguments: false }
    }

    pub(crate) const fn with_hash_files(self) -> Self {
        Self { hash_files: true, ..self }
    }

    pub(crate) const fn with_step_status(self) -> Self {
        Self { status: true, ..self }
    }

    pub(crate) const fn with_job_status(self) -> Self {
        Self { status: true, job_arguments: true, ..self }
    }

    pub(crate) fn allows_expressions(self) -> bool {
        !self.contexts.is_empty()
    }

    fn has_context(self, name: &str) -> bool {
        self.contexts.split(' ').any(|context| context.eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Copy, Debug)]
enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug)]
enum Expr {
    Literal(Value),
    Context(String),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Compare(Comparison, Box<[Expr; 2]>),
    Index(Box<[Expr; 2]>),
    Star(Box<Expr>),
    Call(Function, Vec<Expr>),
    /// Text with expressions in it.
    Concat(Vec<Expr>),
}

impl Expr {
    fn operands(&self) -> &[Expr] {
        match self {
            Self::Literal(_) | Self::Context(_) => &[],
            Self::Not(operand) | Self::Star(operand) => std::slice::from_ref(operand),
            Self::Compare(_, pair) | Self::Index(pair) => &pair[..],
            Self::And(all) | Self::Or(all) | Self::Call(_, all) | Self::Concat(all) => all,
        }
    }

    fn checks_status(&self) -> bool {
        matches!(self, Self::Call(Function::Always | Function::Status(_), _))
            || self.operands().iter().any(Self::checks_status)
    }

    fn path(&self) -> Option<Vec<String>> {
        match self {
            Self::Context(name) => Some(vec![name.clone()]),
            Self::Index(pair) => match &pair[1] {
                Self::Literal(key) => Some([pair[0].path()?, vec![key.to_string()]].concat()),
                _ => None,
            },
            _ => None,
        }
    }

    fn paths(&self) -> Vec<Vec<String>> {
        self.path().map_or_else(
            || self.operands().iter().flat_map(Self::paths).collect(),
            |path| vec![path],
        )
    }
}

/// A parsed expression.
#[derive(Clone, Debug)]
pub struct Expression {
    source: String,
    root: Expr,
}

impl Expression {
    /// Parses a bare expression, without `${{ }}`, that may use these contexts and every function.
    pub fn parse(source: &str, contexts: &[&str]) -> Result<Self> {
        Self::bare(source, Scope::of(&contexts.join(" ")).with_hash_files().with_step_status())
    }

    pub fn evaluate(&self, host: &dyn Host) -> Result<Value> {
        evaluate::evaluate(&self.root, host, &mut Budget(host.memory_limit()))
    }

    pub(crate) fn bare(source: &str, scope: Scope) -> Result<Self> {
        Ok(Self { source: source.to_owned(), root: parser::parse(source, scope)? })
    }

    /// Parses text with `${{ }}` in it. Text that is one expression keeps that expression's type.
    pub(crate) fn embedded(source: &str, scope: Scope) -> Result<Self> {
        // GitHub turns the whole text into one call of `format`, so the limit is on all of it.
        parser::check_length(source)?;
        let mut parts = Vec::new();
        let mut rest = source;
        while let Some((before, after)) = rest.split_once("${{") {
            let end = closing_braces(after).ok_or_else(|| {
                Error::new("The expression is not closed. An unescaped ${{ sequence was found, but the closing }} sequence was not found.")
            })?;
            let inner = after[..end].trim();
            if inner.is_empty() {
                return Err(Error::new("An expression was expected"));
            }
            parts.extend((!before.is_empty()).then(|| Expr::Literal(before.into())));
            parts.push(parser::parse(inner, scope)?);
            rest = &after[end + 2..];
        }
        parts.extend((!rest.is_empty()).then(|| Expr::Literal(rest.into())));
        let root = if parts.len() == 1 { parts.remove(0) } else { Expr::Concat(parts) };
        Ok(Self { source: source.to_owned(), root })
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn as_string_literal(&self) -> Option<&Value> {
        match &self.root {
            Expr::Literal(value @ Value::String(_)) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn checks_status(&self) -> bool {
        self.root.checks_status()
    }

    /// The context properties that it reads, each as far as it is spelled out.
    pub(crate) fn paths(&self) -> Vec<Vec<String>> {
        self.root.paths()
    }
}

fn closing_braces(text: &str) -> Option<usize> {
    let mut quoted = false;
    text.as_bytes().windows(2).position(|pair| {
        quoted ^= pair[0] == b'\'';
        !quoted && pair == b"}}"
    })
}
