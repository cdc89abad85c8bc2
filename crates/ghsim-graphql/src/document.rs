//! Parses a document, within bounds that keep every later walk of it small.

use std::collections::HashMap;

use apollo_compiler::ast::{self, Definition, FragmentDefinition, OperationDefinition};
use apollo_compiler::parser::{Parser, SourceSpan};
use apollo_compiler::{Name, Node};

use crate::{Location, Problem};

/// How deep selections, fragment spreads and values may nest.
pub(crate) const MAX_DEPTH: usize = 100;
/// How many selections a document may hold once its fragments are spread.
pub(crate) const MAX_SELECTIONS: usize = 100_000;
const MAX_TOKENS: usize = 500_000;

pub(crate) struct Document {
    pub(crate) ast: ast::Document,
    fragments: HashMap<Name, Node<FragmentDefinition>>,
}

impl Document {
    pub(crate) fn parse(text: &str) -> Result<Self, Vec<Problem>> {
        let parsed = Parser::new()
            .recursion_limit(MAX_DEPTH)
            .token_limit(MAX_TOKENS)
            .parse_ast(text, "query");
        let ast = parsed.map_err(|failure| {
            let first = failure.errors.iter().next().map(|error| error.to_json());
            let at = first.as_ref().and_then(|error| error.locations.first());
            let at =
                at.map_or_else(|| end_of(text), |at| Location { line: at.line, column: at.column });
            vec![syntax_error(text, first.as_ref().map_or("", |error| &error.message), at)]
        })?;
        let fragments = ast.definitions.iter().rev().filter_map(Definition::as_fragment_definition);
        let fragments =
            fragments.map(|fragment| (fragment.name.clone(), fragment.clone())).collect();
        Ok(Self { ast, fragments })
    }

    pub(crate) fn operations(&self) -> impl Iterator<Item = &Node<OperationDefinition>> {
        self.ast.definitions.iter().filter_map(Definition::as_operation_definition)
    }

    pub(crate) fn fragments(&self) -> impl Iterator<Item = &Node<FragmentDefinition>> {
        self.ast.definitions.iter().filter_map(Definition::as_fragment_definition)
    }

    pub(crate) fn fragment(&self, name: &str) -> Option<&Node<FragmentDefinition>> {
        self.fragments.get(name)
    }

    pub(crate) fn locate(&self, span: Option<SourceSpan>) -> Option<Location> {
        span?.line_column(&self.ast.sources).map(|at| Location { line: at.line, column: at.column })
    }
}

pub(crate) fn too_large() -> Problem {
    Problem::new(format!(
        "The document is too large: ghsim takes {MAX_TOKENS} tokens, {MAX_SELECTIONS} selections \
         and {MAX_DEPTH} levels of nesting. Split it into several requests."
    ))
}

fn end_of(text: &str) -> Location {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    Location { line: text.split('\n').count(), column: last_line.chars().count() + 1 }
}

/// Puts the parser's complaint in GitHub's words, and keeps it as the hint.
fn syntax_error(text: &str, complaint: &str, at: Location) -> Problem {
    if complaint.contains("limit reached") {
        return too_large();
    }
    if text.trim().is_empty() {
        return Problem::new("Unexpected end of document");
    }
    let expectations = [
        ("definition", "one of SCHEMA, SCALAR, TYPE, ENUM, INPUT, UNION, INTERFACE"),
        ("value", "VALUE"),
        ("variable", "VAR_SIGN"),
        ("colon", "COLON"),
        ("expected a selection set", "LCURLY"),
    ];
    let expected = expectations
        .iter()
        .find(|(sign, _)| complaint.to_lowercase().contains(sign))
        .map_or("NAME", |(_, name)| name);
    let line = text.lines().nth(at.line.saturating_sub(1)).unwrap_or_default();
    let rest: String = line.chars().skip(at.column.saturating_sub(1)).take(100).collect();
    let (kind, token) = first_token(&rest);
    Problem {
        locations: vec![at],
        hint: Some(complaint.trim_start_matches("syntax error: ").to_owned()),
        ..Problem::new(format!(
            "Expected {expected}, actual: {kind} ({token:?}) at [{}, {}]",
            at.line, at.column
        ))
    }
}

fn first_token(text: &str) -> (&'static str, &str) {
    let word =
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
    let Some(first) = text.chars().next() else { return ("(none)", "") };
    let kind = match first {
        '0'..='9' => return ("INT", word),
        _ if !word.is_empty() => return ("IDENTIFIER", word),
        '{' => "LCURLY",
        '}' => "RCURLY",
        '(' => "LPAREN",
        ')' => "RPAREN",
        '[' => "LBRACKET",
        ']' => "RBRACKET",
        ':' => "COLON",
        '=' => "EQUALS",
        '!' => "BANG",
        '$' => "VAR_SIGN",
        '@' => "DIR_SIGN",
        '"' => "STRING",
        _ => "UNKNOWN_CHAR",
    };
    (kind, &text[..first.len_utf8()])
}
