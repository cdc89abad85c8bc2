//! The `gh` calls and the strings of Python, JavaScript and TypeScript.

use std::collections::HashMap;

use super::{
    Language, Nature, Scanner, Word,
    tokens::{self, Piece, Token},
};
use crate::{
    graphql::looks_like_document,
    text::{HOLE, Text},
};

/// The functions that start a program.
const RUNNERS: &str = r"^(\$|run|call|check_call|check_output|Popen|popen|system|getoutput|split|create_subprocess_(exec|shell)|getExecOutput|(exec|execa|execFile|execaCommand|spawn)(Sync|Async)?)$";
/// What projects call a function of their own that starts `gh`.
const HELPERS: &str = r"(?i)^_?((run|exec|call)_?)?gh(_?(json|cli|cmd))?$";
/// A constant that others are made of must not double without end.
const LONGEST_STRING: usize = 1 << 16;

struct Script {
    tokens: Vec<(Token, usize)>,
    is_python: bool,
    /// For each opening bracket, the index of the closing one.
    closers: HashMap<usize, usize>,
    constants: HashMap<String, Text>,
}

impl Scanner<'_> {
    pub(super) fn script(&mut self, text: &Text, language: Language) {
        let script = Script::read(text, language);
        let mut joined = vec![false; script.tokens.len()];
        for at in 0..script.tokens.len() {
            if matches!(script.sign(at), Some('(' | '[')) {
                self.arguments(&script, at);
            }
            let starts = match &script.tokens[at].0 {
                Token::String(_) => true,
                Token::Name(name) => script.constants.contains_key(name) && script.adds(at + 1),
                Token::Sign(_) => false,
            };
            if starts && !joined[at] {
                let (text, _) = script.sum(at, |operand| joined[operand] = true);
                self.value(&script, at, &text);
            }
        }
    }

    fn value(&mut self, script: &Script, at: usize, text: &Text) {
        let callee = match script.sign(at.wrapping_sub(1)) {
            Some('(') => script.name(at.wrapping_sub(2)),
            _ => script.name(at.wrapping_sub(1)),
        };
        let text = if script.is_python { formatted(text) } else { text.clone() };
        let is_template = callee == "Template" || script.name(at + 2).starts_with("replace");
        if text.has_at(0, "gh ") && pattern!(RUNNERS).is_match(callee) {
            self.scan(&text.with_holes(pattern!(r"\{\d*\}")), Language::Shell);
        } else if is_template && looks_like_document(&text.to_string()) {
            self.document(text, Nature::Sketch);
        } else {
            self.string(&text);
        }
    }

    /// `["gh", …]`, `run("gh", […])` and `gh(…)`.
    fn arguments(&mut self, script: &Script, opener: usize) {
        let before = |steps: usize| opener.wrapping_sub(steps);
        let is_call = script.sign(opener) == Some('(');
        let callee = match is_call {
            true => script.name(before(1)),
            false if script.sign(before(1)) == Some('(') => script.name(before(2)),
            false => "",
        };
        let is_run = pattern!(RUNNERS).is_match(callee);
        let program = Word { text: Text::hole(script.tokens[opener].1), splits: false };
        let (mut words, list) = if script.is_gh(opener + 1) {
            let program = Word { text: script.sum(opener + 1, drop).0, splits: false };
            match is_call && script.sign(opener + 3) == Some('[') {
                true => (vec![program], opener + 3),
                false => (Vec::new(), opener),
            }
        } else if pattern!(HELPERS).is_match(callee) && script.is_string(opener + 1) {
            (vec![program], opener)
        } else {
            return;
        };
        words.extend(script.items(list));
        let is_extended = script.closers.get(&list).is_none_or(|closer| {
            script.adds(closer + 1) || script.sign(closer + 1) == Some('.') && list != opener
        });
        self.call(&words, is_run, !is_run || is_extended);
    }
}

/// What `%` and `format` would fill in. No document has two opening braces in a row of its own.
fn formatted(text: &Text) -> Text {
    let text = text.with_holes(pattern!(r"%(\(\w+\))?[sdr]\b"));
    if !text.to_string().contains("{{") {
        return text;
    }
    text.replace(pattern!(r"\{\{|\}\}|\{[^{}]*\}"), |found| match found {
        "{{" | "}}" => found[..1].to_owned(),
        _ => HOLE.into(),
    })
}

impl Script {
    fn read(text: &Text, language: Language) -> Self {
        let (tokens, is_python) = (tokens::read(text, language), language == Language::Python);
        let mut script =
            Self { tokens, is_python, closers: HashMap::new(), constants: HashMap::new() };
        let (mut open, mut assignments) = (Vec::new(), Vec::new());
        let mut counts = HashMap::<String, usize>::new();
        for at in 0..script.tokens.len() {
            match script.sign(at) {
                Some('(' | '[' | '{') => open.push(at),
                Some(')' | ']' | '}') => {
                    script.closers.extend(open.pop().map(|opener| (opener, at)))
                }
                // Inside brackets, Python's `=` names an argument.
                Some('=')
                    if script.sign(at + 1) != Some('=') && (!is_python || open.is_empty()) =>
                {
                    let target = script.target_of(at);
                    let name = script.name(target);
                    *counts.entry(name.to_owned()).or_default() += 1;
                    let is_fixed = match is_python {
                        true => script.sign(at - usize::from(at > 0)) != Some('+'),
                        false => script.name(target.wrapping_sub(1)) == "const",
                    };
                    if is_fixed && !name.is_empty() {
                        assignments.push((name.to_owned(), at + 1));
                    }
                }
                _ => {}
            }
        }
        for (name, at) in assignments.into_iter().filter(|(name, _)| counts[name] == 1) {
            let at = at + usize::from(script.is_tag(at));
            let (value, end) = script.sum(at, drop);
            let goes_on =
                matches!(script.sign(end), Some('.' | '%' | '?' | '*' | '[' | '|' | '&' | '='))
                    || is_python
                        && ["if", "or", "and"].contains(&script.name(end))
                        && script.has_else(end);
            if script.is_string(at) && !goes_on {
                script.constants.insert(name, value);
            }
        }
        script
    }

    /// The name in `name =`, `name +=` or `name: type =`.
    fn target_of(&self, equals: usize) -> usize {
        let before = |steps: usize| equals.wrapping_sub(steps);
        let is_typed = self.sign(before(2)) == Some(':')
            && ["str", "string", "Final"].contains(&self.name(before(1)));
        before(if is_typed { 3 } else { 1 + usize::from(self.sign(before(1)) == Some('+')) })
    }

    /// Tells `a if b else c` from an `if` that starts the next statement.
    fn has_else(&self, start: usize) -> bool {
        let mut ahead = (start..self.tokens.len()).take(40);
        self.name(start) != "if"
            || ahead
                .find(|at| self.name(*at) == "else" || self.sign(*at) == Some(':'))
                .is_some_and(|at| self.name(at) == "else")
    }

    fn token(&self, at: usize) -> Option<&Token> {
        self.tokens.get(at).map(|(token, _)| token)
    }

    fn sign(&self, at: usize) -> Option<char> {
        if let Token::Sign(sign) = self.token(at)? { Some(*sign) } else { None }
    }

    /// Empty for any other token.
    fn name(&self, at: usize) -> &str {
        if let Some(Token::Name(name)) = self.token(at) { name } else { "" }
    }

    fn is_string(&self, at: usize) -> bool {
        matches!(self.token(at), Some(Token::String(_)))
    }

    fn is_tag(&self, at: usize) -> bool {
        ["gql", "graphql"].contains(&self.name(at)) && self.is_string(at + 1)
    }

    fn is_gh(&self, at: usize) -> bool {
        self.is_string(at)
            && self.sign(at + 1) == Some(',')
            && self.sum(at, drop).0.letters() == ['g', 'h']
    }

    fn adds(&self, at: usize) -> bool {
        self.sign(at) == Some('+') && !matches!(self.sign(at + 1), Some('=' | '+'))
    }

    /// The value of `a + b + …`, and the index after it. `visit` hears where each operand starts.
    fn sum(&self, mut at: usize, mut visit: impl FnMut(usize)) -> (Text, usize) {
        let mut text = Text::default();
        while let Some((token, origin)) = self.tokens.get(at) {
            visit(at);
            if let Token::String(pieces) = token {
                for piece in pieces {
                    match piece {
                        Piece::Literal(literal) => text.append(literal),
                        Piece::Code(code, origin) => self.fill(&mut text, code, *origin),
                    }
                }
                at += 1;
                if self.is_python && self.is_string(at) {
                    continue;
                }
            } else {
                let end = self.end_of_operand(at);
                self.fill(&mut text, if end == at + 1 { self.name(at) } else { "" }, *origin);
                at = end;
            }
            if !self.adds(at) {
                break;
            }
            at += 1;
        }
        (text, at)
    }

    fn fill(&self, text: &mut Text, code: &str, origin: usize) {
        match self.constants.get(code).filter(|value| text.len() + value.len() < LONGEST_STRING) {
            Some(value) => text.append(value),
            None => text.push(HOLE, origin),
        }
    }

    /// Past `name`, `a.b(c)[d]` or `(…)`.
    fn end_of_operand(&self, start: usize) -> usize {
        let mut at = self.closers.get(&start).unwrap_or(&start) + 1;
        loop {
            match (self.sign(at), self.closers.get(&at)) {
                (Some('.'), _) => at += 2,
                (Some('(' | '['), Some(closer)) => at = closer + 1,
                _ => return at,
            }
        }
    }

    /// What stands between the commas of a bracket.
    fn items(&self, opener: usize) -> Vec<Word> {
        let closer = self.closers.get(&opener).copied().unwrap_or(opener);
        let (mut words, mut at) = (Vec::new(), opener + 1);
        while at < closer {
            let (start, (text, end)) = (at, self.sum(at, drop));
            while at < closer && self.sign(at) != Some(',') {
                at = self.closers.get(&at).unwrap_or(&at) + 1;
            }
            let splits = matches!(self.sign(start), Some('*' | '.'));
            let text = if end == at && !splits { text } else { Text::hole(self.tokens[start].1) };
            words.push(Word { text, splits });
            at += 1;
        }
        words
    }
}
