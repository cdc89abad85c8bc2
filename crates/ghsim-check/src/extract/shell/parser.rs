//! Splits a shell script into simple commands. It never fails: what it cannot know becomes a hole.

use std::{collections::HashMap, mem};

use crate::{
    extract::Word,
    text::{HOLE, Text},
};

const DEEPEST: usize = 40;
/// How much text the constants of one script may add to it.
const MOST_SUBSTITUTED: usize = 1 << 20;
const BEFORE_ASSIGNMENT: &str = r"^(then|else|do|export|local|readonly|declare|-[a-z]+|\{)$";

#[derive(Default)]
pub(super) struct Command {
    pub words: Vec<Word>,
    /// Its here-documents.
    pub inputs: Vec<Text>,
    /// The words are the items of `name=( … )`.
    pub is_array: bool,
}

struct HereDocument {
    command: usize,
    delimiter: String,
    expands: bool,
}

pub(super) struct Parser<'a> {
    text: &'a Text,
    at: usize,
    depth: usize,
    commands: Vec<Command>,
    /// Those that start after this line.
    awaited: Vec<HereDocument>,
    constants: HashMap<String, Text>,
    substituted: usize,
}

impl<'a> Parser<'a> {
    /// A variable that is set just once is read as its value.
    pub(super) fn script(text: &'a Text) -> Vec<Command> {
        let constants = constants(&Self::new(text, 0, HashMap::new()).run(None));
        Self::new(text, 0, constants).run(None)
    }

    pub(super) fn line(text: &'a Text, start: usize) -> Vec<Command> {
        Self::new(text, start, HashMap::new()).run(Some('\n'))
    }

    fn new(text: &'a Text, at: usize, constants: HashMap<String, Text>) -> Self {
        let (commands, awaited) = (Vec::new(), Vec::new());
        Self { text, at, depth: 0, commands, awaited, constants, substituted: 0 }
    }

    fn run(mut self, closer: Option<char>) -> Vec<Command> {
        self.list(closer, false);
        self.commands
    }

    fn peek(&self) -> Option<char> {
        self.text.get(self.at)
    }

    fn eat(&mut self, word: &str) -> bool {
        let is_next = self.text.has_at(self.at, word);
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    fn begin(&mut self, is_array: bool) -> usize {
        self.commands.push(Command { is_array, ..Command::default() });
        self.commands.len() - 1
    }

    /// Commands, up to and including the closer.
    fn list(&mut self, closer: Option<char>, is_array: bool) {
        if self.depth == DEEPEST {
            return;
        }
        self.depth += 1;
        // Inside `case`, a closing bracket ends a pattern.
        let (mut current, mut open_cases) = (self.begin(is_array), 0_usize);
        while let Some(letter) = self.peek() {
            match letter {
                _ if Some(letter) == closer && (letter != ')' || open_cases == 0) => {
                    self.at += 1;
                    break;
                }
                _ if self.eat("\\\n") || self.eat("\\\r\n") => {}
                ' ' | '\t' | '\r' => self.at += 1,
                '\n' if is_array => self.at += 1,
                '#' => self.at = self.text.seek(self.at, |letter| letter == '\n'),
                '\n' | ';' | '&' | '|' | ')' => {
                    self.at += 1;
                    if letter == '\n' {
                        self.here_documents();
                    }
                    current = self.begin(false);
                }
                '(' if self.text.has_at(self.at, "((") => self.skip_brackets('(', ')'),
                '(' => {
                    let is_array = self.at > 0 && self.text.get(self.at - 1) == Some('=');
                    self.at += 1;
                    self.list(Some(')'), is_array);
                    current = self.begin(false);
                }
                '<' | '>' => self.redirection(current, closer),
                _ => {
                    let word = self.word(closer);
                    let spelled = word.text.to_string();
                    match spelled.as_str() {
                        "case" if self.commands[current].words.is_empty() => open_cases += 1,
                        "esac" => open_cases = open_cases.saturating_sub(1),
                        _ => {}
                    }
                    let is_descriptor =
                        matches!(self.peek(), Some('<' | '>')) && spelled.len() == 1;
                    self.commands[current].words.extend((!is_descriptor).then_some(word));
                }
            }
        }
        self.depth -= 1;
    }

    fn redirection(&mut self, command: usize, closer: Option<char>) {
        let is_string = self.eat("<<<");
        let is_document = !is_string && (self.eat("<<-") || self.eat("<<"));
        self.at = self.text.seek(self.at, |letter| !matches!(letter, '<' | '>' | '&' | ' '));
        if self.eat("(") {
            return self.list(Some(')'), false);
        }
        let expands = !matches!(self.peek(), Some('\'' | '"' | '\\'));
        let target = self.word(closer).text;
        if is_string {
            self.commands[command].inputs.push(target);
        } else if is_document {
            self.awaited.push(HereDocument { command, delimiter: target.to_string(), expands });
        }
    }

    fn here_documents(&mut self) {
        for HereDocument { command, delimiter, expands } in mem::take(&mut self.awaited) {
            let (start, mut end) = (self.at, self.text.len());
            while self.at < self.text.len() {
                let line = self.at..self.text.seek(self.at, |letter| letter == '\n');
                self.at = line.end + 1;
                if self.text.slice(line.clone()).to_string().trim() == delimiter {
                    end = line.start;
                    break;
                }
            }
            let mut body = self.text.slice(start..end);
            if expands {
                let mut inner = Parser::new(&body, 0, mem::take(&mut self.constants));
                (inner.depth, inner.substituted) = (self.depth, self.substituted);
                let mut word = Word::default();
                inner.expanded(None, &mut word);
                (self.constants, self.substituted) = (inner.constants, inner.substituted);
                self.commands.extend(inner.commands);
                body = word.text;
            }
            self.commands[command].inputs.push(body);
        }
    }

    fn word(&mut self, closer: Option<char>) -> Word {
        let mut word = Word::default();
        while let Some(letter) = self.peek() {
            match letter {
                ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>' => break,
                '`' if closer == Some('`') => break,
                _ if self.eat("\\\n") || self.eat("\\\r\n") => {}
                _ if self.eat("\\") => self.take(&mut word),
                _ if self.eat("\"") => self.expanded(Some('"'), &mut word),
                _ if self.eat("'") => {
                    let end = self.text.seek(self.at, |letter| letter == '\'');
                    word.text.append(&self.text.slice(self.at..end));
                    self.at = end + 1;
                }
                _ if self.eat("$'") => self.escaped(&mut word),
                '$' | '`' => self.expansion(&mut word, false),
                _ => {
                    word.splits |= letter == HOLE;
                    self.take(&mut word);
                }
            }
        }
        word
    }

    fn take(&mut self, word: &mut Word) {
        if let Some(letter) = self.peek() {
            word.text.push(letter, self.text.origin(self.at));
            self.at += 1;
        }
    }

    /// The inside of `$'…'`.
    fn escaped(&mut self, word: &mut Word) {
        while self.peek().is_some() && !self.eat("'") {
            if self.eat("\\n") || self.eat("\\t") {
                word.text.push(' ', self.text.origin(self.at - 1));
            } else {
                self.eat("\\");
                self.take(word);
            }
        }
    }

    /// The inside of double quotes, or of a here-document.
    fn expanded(&mut self, closer: Option<char>, word: &mut Word) {
        while let Some(letter) = self.peek() {
            match (letter, self.text.get(self.at + 1)) {
                _ if Some(letter) == closer => return self.at += 1,
                ('\\', Some('\n')) => self.at += 2,
                ('\\', next @ Some(escaped)) if "$`\\".contains(escaped) || next == closer => {
                    self.at += 1;
                    self.take(word);
                }
                ('$' | '`', _) => self.expansion(word, true),
                _ => self.take(word),
            }
        }
    }

    fn expansion(&mut self, word: &mut Word, is_quoted: bool) {
        let start = self.at;
        let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        if self.text.has_at(start, "$((") {
            self.skip_brackets('(', ')');
        } else if self.eat("$(") {
            self.list(Some(')'), false);
        } else if self.eat("`") {
            self.list(Some('`'), false);
        } else if self.text.has_at(start, "${") {
            self.skip_brackets('{', '}');
        } else {
            match self.text.get(start + 1) {
                Some('0'..='9' | '@' | '*' | '#' | '?' | '!' | '$') => self.at += 2,
                Some(letter) if is_name(letter) => {
                    self.at = self.text.seek(start + 1, |letter| !is_name(letter));
                }
                _ => return self.take(word),
            }
        }
        let written = self.text.slice(start..self.at).to_string();
        let constant = self.constants.get(written.trim_matches(['$', '{', '}'])).filter(|value| {
            let is_one_word = is_quoted || !value.to_string().contains([' ', '\n', HOLE]);
            is_one_word && self.substituted + value.len() < MOST_SUBSTITUTED
        });
        match constant {
            Some(value) => {
                word.text.append(value);
                self.substituted += value.len();
            }
            None => {
                word.text.push(HOLE, self.text.origin(start));
                word.splits |= !is_quoted || written == "$@" || written.contains("[@]");
            }
        }
    }

    fn skip_brackets(&mut self, opener: char, closer: char) {
        let mut open = 0;
        while let Some(letter) = self.peek() {
            self.at += 1;
            open += i32::from(letter == opener) - i32::from(letter == closer);
            if letter == closer && open <= 0 {
                return;
            }
        }
    }
}

/// The variables that one command sets and no other touches.
fn constants(commands: &[Command]) -> HashMap<String, Text> {
    let mut values = HashMap::<String, Option<Text>>::new();
    for command in commands {
        let spelled: Vec<_> = command.words.iter().map(|word| word.text.to_string()).collect();
        let reads = spelled.iter().any(|word| ["read", "for", "printf"].contains(&word.as_str()));
        let mut is_leading = true;
        for (word, spelled) in command.words.iter().zip(&spelled) {
            match pattern!(r"^([A-Za-z_][A-Za-z0-9_]*)(\+?)=").captures(spelled) {
                Some(found) if is_leading => {
                    let value = word.text.after(found[0].len());
                    let is_known =
                        found[2].is_empty() && value.letters().iter().any(|it| *it != HOLE);
                    let entry = values.entry(found[1].to_owned());
                    entry.and_modify(|known| *known = None).or_insert(is_known.then_some(value));
                }
                _ if reads => drop(values.insert(spelled.clone(), None)),
                _ => is_leading &= pattern!(BEFORE_ASSIGNMENT).is_match(spelled),
            }
        }
    }
    values.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
