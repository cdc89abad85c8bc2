use super::value::{Value, parse_number};
use crate::Error;

const SYMBOLS: [&str; 16] =
    ["==", "!=", "<=", ">=", "&&", "||", "<", ">", "!", "(", ")", "[", "]", ",", ".", "*"];

#[derive(Clone)]
pub(super) enum Kind {
    Symbol,
    Name,
    Literal(Value),
    /// Reported when the parser reaches it, so that the leftmost fault is the one named.
    Invalid,
}

#[derive(Clone)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    offset: usize,
}

impl Token<'_> {
    pub(super) fn error(&self, what: &str, source: &str) -> Error {
        let position = source[..self.offset].encode_utf16().count() + 1;
        Error::new(format!(
            "{what}: '{}'. Located at position {position} within expression: {source}",
            self.text
        ))
    }
}

pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = source.trim_start();
    while !rest.is_empty() {
        let (kind, length) = next(rest, tokens.last());
        tokens.push(Token { kind, text: &rest[..length], offset: source.len() - rest.len() });
        rest = rest[length..].trim_start();
    }
    tokens
}

fn next(rest: &str, previous: Option<&Token>) -> (Kind, usize) {
    if rest.starts_with('\'') {
        return string(rest);
    }
    let follows_operand = previous.is_some_and(|token| {
        !matches!(token.kind, Kind::Symbol) || matches!(token.text, ")" | "]" | "*")
    });
    if rest.starts_with(|first| {
        matches!(first, '0'..='9' | '+' | '-') || (first == '.' && !follows_operand)
    }) {
        let text = word(rest, |letter| letter != '.' && is_boundary(letter));
        return (
            parse_number(text).map_or(Kind::Invalid, |number| Kind::Literal(Value::Number(number))),
            text.len(),
        );
    }
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
        return (Kind::Symbol, symbol.len());
    }
    let text = word(rest, is_boundary);
    let kind = match text {
        _ if !is_identifier(text) => Kind::Invalid,
        _ if previous.is_some_and(|token| token.text == ".") => Kind::Name,
        "null" => Kind::Literal(Value::Null),
        "true" | "false" => Kind::Literal(Value::Bool(text == "true")),
        "NaN" => Kind::Literal(Value::Number(f64::NAN)),
        "Infinity" => Kind::Literal(Value::Number(f64::INFINITY)),
        _ => Kind::Name,
    };
    (kind, text.len())
}

fn string(rest: &str) -> (Kind, usize) {
    let mut end = 1;
    while let Some(quote) = rest[end..].find('\'') {
        end += quote + 1;
        if !rest[end..].starts_with('\'') {
            return (Kind::Literal(rest[1..end - 1].replace("''", "'").into()), end);
        }
        end += 1;
    }
    (Kind::Invalid, rest.len())
}

fn word(rest: &str, ends: impl Fn(char) -> bool) -> &str {
    rest.char_indices()
        .skip(1)
        .find(|(_, letter)| ends(*letter))
        .map_or(rest, |(end, _)| &rest[..end])
}

fn is_boundary(letter: char) -> bool {
    letter.is_whitespace() || "()[],.!<>=&|".contains(letter)
}

/// Whether the text can name a property, and so a job or a step.
pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-'))
}
