//! The syntax of a query.

use std::iter::Peekable;

use crate::{Error, Result};

const MAX_TEXT: usize = 256;
const MAX_OPERATORS: usize = 5;
const MAX_NESTING: usize = 5;

/// In the classic syntax, a repeat of one of these widens the search.
const ALTERNATIVES: [&[&str]; 3] = [&["repo", "org", "user", "owner"], &["author"], &["language"]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Operators join words only, and brackets mean nothing.
    Classic,
    /// Operators and brackets join qualifiers too, and a space always means "and".
    Advanced,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Not(Box<Expr>),
    Text(String),
    Qualifier { key: String, value: String },
}

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) expr: Expr,
    /// The fields that `in:` names.
    pub(super) fields: Vec<String>,
    /// What `sort:` names, without its direction.
    pub sort: Option<String>,
    pub ascending: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Open,
    Close,
    And,
    Or,
    Not,
    Term(Expr),
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::field("Search", "q", "invalid").saying(message)
}

impl Query {
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self> {
        let mut query =
            Self { expr: Expr::All(Vec::new()), fields: Vec::new(), sort: None, ascending: false };
        let mut tokens = tokenize(text, syntax);
        tokens.retain(|token| !query.take_modifier(token));
        check_limits(&tokens, syntax)?;
        query.expr = match syntax {
            Syntax::Advanced => parse_all(tokens)?,
            Syntax::Classic => parse_classic(tokens)?,
        };
        Ok(query)
    }

    /// The words and phrases that a result must or may hold.
    pub fn words(&self) -> Vec<&str> {
        let texts = self.expr.wanted().into_iter().filter_map(|term| match term {
            Expr::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    /// The values of a qualifier, wherever it is not negated.
    pub fn values(&self, name: &str) -> Vec<&str> {
        let values = self.expr.wanted().into_iter().filter_map(|term| match term {
            Expr::Qualifier { key, value } if key == name => Some(value.as_str()),
            _ => None,
        });
        values.collect()
    }

    pub(super) fn looks_in(&self, field: &str, by_default: bool) -> bool {
        if self.fields.is_empty() {
            by_default
        } else {
            self.fields.iter().any(|named| named == field)
        }
    }

    /// `in:` and `sort:` apply to the whole query, wherever they stand.
    fn take_modifier(&mut self, token: &Token) -> bool {
        match token {
            Token::Term(Expr::Qualifier { key, value }) if key == "in" => {
                self.fields.extend(value.split(',').map(str::to_lowercase));
            }
            Token::Term(Expr::Qualifier { key, value }) if key == "sort" => {
                self.ascending = value.ends_with("-asc");
                self.sort = Some(value.trim_end_matches("-asc").trim_end_matches("-desc").into());
            }
            _ => return false,
        }
        true
    }
}

impl Expr {
    fn wanted(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::wanted).collect(),
            Self::Not(_) => Vec::new(),
            term => vec![term],
        }
    }

    fn key(&self) -> Option<&str> {
        match self {
            Self::Qualifier { key, .. } => Some(key),
            _ => None,
        }
    }

    fn is_text(&self) -> bool {
        match self {
            Self::Not(inner) => inner.is_text(),
            other => matches!(other, Self::Text(_)),
        }
    }
}

fn tokenize(text: &str, syntax: Syntax) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut word, mut quoted) = (String::new(), false);
    for c in text.chars() {
        let is_bracket = syntax == Syntax::Advanced && matches!(c, '(' | ')');
        if quoted || !(c.is_whitespace() || is_bracket) {
            quoted ^= c == '"' && !word.ends_with('\\');
            word.push(c);
            continue;
        }
        tokens.extend(token(&std::mem::take(&mut word)));
        if is_bracket {
            tokens.push(if c == '(' { Token::Open } else { Token::Close });
        }
    }
    tokens.extend(token(&word));
    tokens
}

fn token(word: &str) -> Option<Token> {
    Some(match word {
        "" => return None,
        "AND" => Token::And,
        "OR" => Token::Or,
        "NOT" => Token::Not,
        _ => match word.strip_prefix('-').filter(|rest| !rest.is_empty() && !rest.starts_with('-'))
        {
            Some(negated) => Token::Term(Expr::Not(Box::new(term(negated)))),
            None => Token::Term(term(word)),
        },
    })
}

fn term(word: &str) -> Expr {
    let is_key = |key: &str| {
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c))
    };
    let is_key = |key: &str| is_key(key.strip_prefix("field.").unwrap_or(key));
    match word.split_once(':').filter(|(key, value)| is_key(key) && !value.is_empty()) {
        // A label keeps its quotes, which tell a comma in a name from one between names.
        Some(("label", value)) => Expr::Qualifier { key: "label".into(), value: value.into() },
        Some((key, value)) => {
            Expr::Qualifier { key: key.to_lowercase(), value: value.trim_matches('"').into() }
        }
        None => Expr::Text(word.trim_matches('"').into()),
    }
}

fn check_limits(tokens: &[Token], syntax: Syntax) -> Result<()> {
    let length = |token: &Token| match token {
        Token::Term(Expr::Text(text)) => text.chars().count() + 1,
        _ => 0,
    };
    if tokens.iter().map(length).sum::<usize>() > MAX_TEXT + 1 {
        return Err(invalid(format!("The search is longer than {MAX_TEXT} characters.")));
    }
    // The advanced syntax needs an `OR` for each repository, and does not count those.
    let joins_text = |at: usize| {
        syntax == Syntax::Classic
            || matches!(tokens.get(at + 1), Some(Token::Term(term)) if term.is_text())
    };
    let operators = tokens.iter().enumerate().filter(|(at, token)| {
        matches!(token, Token::And | Token::Or | Token::Not) && joins_text(*at)
    });
    if operators.count() > MAX_OPERATORS {
        return Err(invalid("More than five AND / OR / NOT operators were used."));
    }
    Ok(())
}

fn parse_classic(tokens: Vec<Token>) -> Result<Expr> {
    let (mut words, mut qualifiers) = (Vec::new(), Vec::new());
    for token in tokens {
        match token {
            Token::Term(term) if !term.is_text() => qualifiers.push(term),
            other => words.push(other),
        }
    }
    if !words.is_empty() && !words.iter().any(|token| matches!(token, Token::Term(_))) {
        return Err(invalid(
            "The search contains only logical operators (AND / OR / NOT) without any search terms. Logical operators only apply to text, not to qualifiers.",
        ));
    }
    let mut all = vec![parse_all(words)?];
    for keys in ALTERNATIVES {
        let any: Vec<_> = qualifiers
            .extract_if(.., |term| term.key().is_some_and(|key| keys.contains(&key)))
            .collect();
        all.extend((!any.is_empty()).then_some(Expr::Any(any)));
    }
    all.append(&mut qualifiers);
    Ok(Expr::All(all))
}

fn parse_all(tokens: Vec<Token>) -> Result<Expr> {
    let mut tokens = tokens.into_iter().peekable();
    let expr = parse_alternatives(&mut tokens, 0)?;
    if tokens.peek().is_some() {
        Err(invalid("The search query contains invalid syntax."))
    } else {
        Ok(expr)
    }
}

/// "And" binds more tightly than "or".
fn parse_alternatives(
    tokens: &mut Peekable<impl Iterator<Item = Token>>,
    depth: usize,
) -> Result<Expr> {
    if depth > MAX_NESTING {
        return Err(invalid("The search query nests brackets more than five levels deep."));
    }
    let (mut any, mut all, mut negate) = (Vec::new(), Vec::new(), false);
    while let Some(token) = tokens.next_if(|token| *token != Token::Close) {
        let term = match token {
            Token::Term(term) => term,
            Token::Open => {
                let inner = parse_alternatives(tokens, depth + 1)?;
                tokens
                    .next()
                    .ok_or_else(|| invalid("The search query contains invalid syntax."))?;
                inner
            }
            operator => {
                negate ^= operator == Token::Not;
                if operator == Token::Or && !all.is_empty() {
                    any.push(Expr::All(std::mem::take(&mut all)));
                }
                continue;
            }
        };
        all.push(if std::mem::take(&mut negate) { Expr::Not(Box::new(term)) } else { term });
    }
    if any.is_empty() || !all.is_empty() {
        any.push(Expr::All(all));
    }
    Ok(Expr::Any(any))
}
