//! Python and JavaScript as strings, names and signs, which is all that finding strings takes.

use super::Language;
use crate::text::Text;

const DEEPEST: usize = 40;
/// After these, a slash starts a regular expression.
const BEFORE_OPERAND: [&str; 8] =
    ["return", "typeof", "case", "in", "of", "void", "yield", "await"];

pub(super) enum Token {
    String(Vec<Piece>),
    /// A keyword, an identifier or a number.
    Name(String),
    Sign(char),
}

pub(super) enum Piece {
    Literal(Text),
    /// An interpolated expression and its origin.
    Code(String, usize),
}

/// Each token with its origin.
pub(super) fn read(text: &Text, language: Language) -> Vec<(Token, usize)> {
    Lexer { text, at: 0, is_python: language == Language::Python, depth: 0 }.tokens(false)
}

struct Lexer<'a> {
    text: &'a Text,
    at: usize,
    is_python: bool,
    depth: usize,
}

impl Lexer<'_> {
    /// Those of an interpolation end at its closing brace.
    fn tokens(&mut self, is_interpolated: bool) -> Vec<(Token, usize)> {
        let (text, mut tokens, mut braces) = (self.text, Vec::new(), 0_usize);
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
        while let Some(letter) = text.get(self.at) {
            let start = self.at;
            self.at += 1;
            let token = match letter {
                _ if letter.is_whitespace() => continue,
                _ if !is_interpolated
                    && text.has_at(start, if self.is_python { "#" } else { "//" }) =>
                {
                    self.at = text.seek(start, |letter| letter == '\n');
                    continue;
                }
                '\\' if self.is_python => continue,
                '/' if !self.is_python && text.has_at(start, "/*") => {
                    let end = (start + 2..text.len()).find(|at| text.has_at(*at, "*/"));
                    self.at = end.map_or(text.len(), |end| end + 2);
                    continue;
                }
                '/' if !self.is_python && expects_operand(tokens.last()) => self.pattern(),
                '"' | '\'' => self.string(start, ""),
                '`' if !self.is_python => self.string(start, ""),
                '}' if is_interpolated && braces == 0 => break,
                _ if is_name(letter) => {
                    self.at = text.seek(start, |letter| !is_name(letter));
                    let name = text.slice(start..self.at).to_string();
                    let is_prefix = self.is_python
                        && matches!(text.get(self.at), Some('"' | '\''))
                        && pattern!("(?i)^[rbfut]{1,2}$").is_match(&name);
                    match is_prefix {
                        true => self.string(self.at, &name.to_lowercase()),
                        false => Token::Name(name),
                    }
                }
                _ => {
                    braces += usize::from(letter == '{');
                    braces = braces.saturating_sub(usize::from(letter == '}'));
                    Token::Sign(letter)
                }
            };
            tokens.push((token, text.origin(start)));
        }
        tokens
    }

    /// A regular expression, whose quotes open no string.
    fn pattern(&mut self) -> Token {
        let (mut at, mut in_class) = (self.at, false);
        while let Some(letter) = self.text.get(at).filter(|letter| *letter != '\n') {
            at += 1;
            match letter {
                '\\' => at += 1,
                '[' | ']' => in_class = letter == '[',
                '/' if !in_class => {
                    self.at = at;
                    return Token::Name("/".into());
                }
                _ => {}
            }
        }
        Token::Sign('/')
    }

    fn string(&mut self, start: usize, prefix: &str) -> Token {
        let text = self.text;
        let single = text.slice(start..start + 1).to_string();
        let is_triple = self.is_python && text.has_at(start, &single.repeat(3));
        let quote = single.repeat(if is_triple { 3 } else { 1 });
        let (is_raw, is_formatted) = (prefix.contains('r'), prefix.contains(['f', 't']));
        let opener = if is_formatted { Some("{") } else { (quote == "`").then_some("${") };
        let (mut pieces, mut literal) = (Vec::new(), Text::default());
        self.at = start + quote.len();
        while let Some(letter) = text.get(self.at) {
            let (at, next) = (self.at, text.get(self.at + 1));
            if text.has_at(at, &quote) {
                self.at += quote.len();
                break;
            } else if letter == '\n' && !is_triple && quote != "`" {
                // An apostrophe in JSX opens no string.
                break;
            } else if let ('\\', Some(escaped)) = (letter, next) {
                self.at += 2;
                match escaped {
                    _ if is_raw => literal.append(&text.slice(at..at + 2)),
                    '\n' => {}
                    'n' => literal.push('\n', text.origin(at)),
                    'r' | 't' => literal.push(' ', text.origin(at)),
                    _ => literal.push(escaped, text.origin(at + 1)),
                }
            } else if is_formatted && matches!(letter, '{' | '}') && next == Some(letter) {
                literal.push(letter, text.origin(at));
                self.at += 2;
            } else if let Some(opener) =
                opener.filter(|it| text.has_at(at, it) && self.depth < DEEPEST)
            {
                self.at += opener.len();
                self.depth += 1;
                self.tokens(true);
                self.depth -= 1;
                let code = text.slice(at + opener.len()..self.at - 1).to_string();
                pieces.push(Piece::Literal(std::mem::take(&mut literal)));
                pieces.push(Piece::Code(code.trim().to_owned(), text.origin(at)));
            } else {
                literal.push(letter, text.origin(at));
                self.at += 1;
            }
        }
        pieces.push(Piece::Literal(literal));
        Token::String(pieces)
    }
}

fn expects_operand(previous: Option<&(Token, usize)>) -> bool {
    match previous {
        None => true,
        Some((Token::Sign(sign), _)) => !matches!(sign, ')' | ']' | '}' | '<'),
        Some((Token::Name(name), _)) => BEFORE_OPERAND.contains(&name.as_str()),
        Some((Token::String(_), _)) => false,
    }
}
