//! What can be told of a document without parsing it, which a document with holes does not allow.

use std::ops::Range;

use crate::text::{HOLE, Text};

/// A variable that takes the place of a value that is only known at run time.
pub(super) const STAND_IN: &str = "$ghsimStandIn";

/// Strict, since most strings that start with `query` are messages.
pub(crate) fn looks_like_document(text: &str) -> bool {
    pattern!(
        r"(?x)^ (\s | \#.*\n | \x{f8f0}\s)* (
            (query|mutation) \s* [\w\x{f8f0}]* \s* (
                \( (\s | \#.*\n)* [$\x{f8f0}] [\w\x{f8f0}]* \s* (: | \)\s*\{)
              | \{ (\s | \#.*\n)* ((\w+\s*:\s*)? \w+ \s* [({] | \.\.\.\s*\w | \x{f8f0} | $)
            )
          | fragment \s+ \w+ \s+ on \s+ \w+ \s* \{
          | \{ \s* (\w+\s*:\s*)? (
                (viewer|rateLimit) \s* \{
              | (repository|repositoryOwner|organization|user|node|nodes|search|resource) \s* \( \s* \w+ \s* :
            )
        )"
    )
    .is_match(text)
}

/// Whether a `.graphql` file defines types, or holds nothing.
pub(crate) fn is_schema(text: &str) -> bool {
    let code = pattern!(r#"(?s)""".*?"""|#[^\n]*"#).replace_all(text, "");
    let types =
        pattern!(r"^\s*(\x22|(type|schema|interface|enum|input|scalar|union|directive|extend)\b)");
    code.trim().is_empty() || types.is_match(&code)
}

/// The first operation's name, or else its first field.
pub(super) fn name_of(text: &str) -> String {
    let name = pattern!(r"(?:query|mutation|fragment)\s+(\w+)|\{\s*(\w+)").captures(text);
    let name = name.and_then(|found| found.get(1).or(found.get(2)));
    name.map_or("document", |name| name.as_str()).to_owned()
}

/// The letters outside strings and comments, with their indexes.
fn code(letters: &[char]) -> Vec<(usize, char)> {
    let (mut code, mut rest) = (Vec::new(), letters.iter().copied().enumerate());
    while let Some((at, letter)) = rest.next() {
        match letter {
            '#' => drop(rest.find(|(_, letter)| *letter == '\n')),
            '"' => {
                let mut is_escaped = false;
                rest.find(|(_, letter)| {
                    let ends = *letter == '"' && !is_escaped;
                    is_escaped = *letter == '\\' && !is_escaped;
                    ends
                });
                code.push((at, '"'));
            }
            _ if letter.is_whitespace() => {}
            _ => code.push((at, letter)),
        }
    }
    code
}

pub(super) fn is_balanced(text: &str) -> bool {
    let code = code(&Vec::from_iter(text.chars()));
    let count = |sign| code.iter().filter(|(_, letter)| *letter == sign).count();
    count('{') > 0 && count('{') == count('}')
}

/// Where each query and mutation is.
pub(super) fn operations(text: &Text) -> Vec<Range<usize>> {
    let (mut all, mut start, mut depth) = (Vec::new(), None, 0);
    for (at, letter) in code(text.letters()) {
        if letter != HOLE {
            start.get_or_insert(at);
        }
        depth += i32::from("{(".contains(letter)) - i32::from("})".contains(letter));
        if letter == '}' && depth == 0 {
            let definition = start.take().filter(|start| !text.has_at(*start, "fragment"));
            all.extend(definition.map(|start| start..at + 1));
        }
    }
    all
}

/// A document whose holes are closed so that it parses.
pub(super) struct Filled {
    pub text: Text,
    /// Whether further definitions are added at run time.
    pub has_more: bool,
    pub has_stand_in: bool,
}

impl Filled {
    /// None if a hole stands for fields, arguments or names.
    pub(super) fn of(text: &Text) -> Option<Self> {
        let mut filled = Self { text: Text::default(), has_more: false, has_stand_in: false };
        let (mut copied, mut braces, mut brackets, mut previous) = (0, 0, 0, '}');
        for (at, letter) in code(text.letters()) {
            braces += i32::from(letter == '{') - i32::from(letter == '}');
            brackets += i32::from(letter == '(') - i32::from(letter == ')');
            if letter != HOLE {
                previous = letter;
                continue;
            }
            filled.text.append(&text.slice(copied..at));
            copied = at + 1;
            let is_joined = text.get(at + 1).is_some_and(char::is_alphanumeric);
            if braces == 0 && brackets == 0 && previous == '}' {
                filled.has_more = true;
            } else if braces > 0 && brackets > 0 && ":[".contains(previous) && !is_joined {
                STAND_IN.chars().for_each(|letter| filled.text.push(letter, text.origin(at)));
                (filled.has_stand_in, previous) = (true, letter);
            } else {
                return None;
            }
        }
        filled.text.append(&text.after(copied));
        (filled.text.len() > 0 || !filled.has_more).then_some(filled)
    }
}
