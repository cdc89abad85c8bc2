//! The `gh` calls and the strings of a shell script.

mod parser;

use self::parser::{Command, Parser};
use super::{Language, Scanner, Word};
use crate::text::Text;

/// Words after which a command may still follow.
const LEADERS: [&str; 19] = [
    "!", "{", "command", "do", "elif", "else", "env", "exec", "if", "nice", "nohup", "retry",
    "sudo", "then", "time", "timeout", "until", "while", "xargs",
];

impl Scanner<'_> {
    pub(super) fn shell(&mut self, text: &Text) {
        Parser::script(text).iter().for_each(|command| self.command(command));
    }

    /// The one command that starts at this index of some prose.
    pub(super) fn mention(&mut self, text: &Text, start: usize, is_certain: bool, is_open: bool) {
        for command in Parser::line(text, start) {
            self.call(from_gh(&command.words), is_certain, is_open);
        }
    }

    fn command(&mut self, command: &Command) {
        let is_array = command.is_array;
        self.call(from_gh(&command.words), !is_array, is_array);
        let program = command.words.first().map(|word| word.text.to_string()).unwrap_or_default();
        let runs = Language::named(&program);
        let mut previous = String::new();
        for word in &command.words {
            let spelled = word.text.to_string();
            match (runs, previous.as_str()) {
                (Some(language), "-c" | "-ec" | "--eval") => self.scan(&word.text, language),
                (Some(Language::JavaScript), "-e") => self.scan(&word.text, Language::JavaScript),
                _ => {
                    let key = pattern!(r"^[\w-]+(=[\w-]+)?=").find(&spelled);
                    self.datum(&word.text.after(key.map_or(0, |key| key.as_str().chars().count())));
                }
            }
            previous = spelled;
        }
        for input in &command.inputs {
            match runs {
                Some(language) => self.scan(input, language),
                None => self.datum(input),
            }
        }
    }

    /// A document, a request's JSON that holds one, or neither.
    fn datum(&mut self, text: &Text) {
        if pattern!(r#"^\s*\{(?s:.*)"query"\s*:"#).is_match(&text.to_string()) {
            self.scan(text, Language::JavaScript);
        } else {
            self.string(text);
        }
    }
}

/// The words from `gh` on, if that is the program.
fn from_gh(words: &[Word]) -> &[Word] {
    let spelled: Vec<_> = words.iter().map(|word| word.text.to_string()).collect();
    let is_option = pattern!(r"^(\w+=|-|[\d.]+[smh]?$|\{\}$)");
    let leads = |word: &String| LEADERS.contains(&word.as_str()) || is_option.is_match(word);
    let is_gh = |word: &String| word == "gh" || word.ends_with("/bin/gh");
    let first = spelled.iter().position(|word| !leads(word)).filter(|at| is_gh(&spelled[*at]));
    let wrapped = || spelled.windows(2).position(|pair| pair[0] == "--" && is_gh(&pair[1]));
    first.or_else(|| Some(wrapped()? + 1)).map_or(&[], |at| &words[at..])
}
