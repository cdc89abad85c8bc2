//! Text that was lifted out of a file, and knows where each of its characters was.

use std::{fmt, ops::Range};

use ghsim_yaml::{Node, Place};
use regex::Regex;

/// Stands for a part that is only known at run time.
pub(crate) const HOLE: char = '\u{f8f0}';

#[derive(Clone, Default)]
pub(crate) struct Text {
    letters: Vec<char>,
    /// The offset of each letter in the file.
    origins: Vec<usize>,
}

impl Text {
    pub(crate) fn of_file(content: &str) -> Self {
        let (origins, letters) = content.char_indices().unzip();
        Self { letters, origins }
    }

    /// A YAML scalar. The parser has undone its quoting and folding, so each letter is looked up again.
    pub(crate) fn of_scalar(node: &Node) -> Self {
        const LONGEST_ESCAPE: usize = 10;
        let (source, mut at) = (node.place.source().text(), node.place.bytes().start);
        let mut text = Self::default();
        for letter in node.as_str().unwrap_or_default().chars() {
            let ahead = source[at..].char_indices().filter(|(_, other)| !other.is_whitespace());
            let found = match letter.is_whitespace() {
                true => None,
                false => ahead.take(LONGEST_ESCAPE).find(|(_, other)| *other == letter),
            };
            text.push(letter, at + found.map_or(0, |(skipped, _)| skipped));
            at += found.map_or(0, |(skipped, _)| skipped + letter.len_utf8());
        }
        text
    }

    pub(crate) fn hole(origin: usize) -> Self {
        Self { letters: vec![HOLE], origins: vec![origin] }
    }

    pub(crate) fn len(&self) -> usize {
        self.letters.len()
    }

    pub(crate) fn letters(&self) -> &[char] {
        &self.letters
    }

    pub(crate) fn get(&self, index: usize) -> Option<char> {
        self.letters.get(index).copied()
    }

    pub(crate) fn has_at(&self, index: usize, word: &str) -> bool {
        word.chars().enumerate().all(|(step, letter)| self.get(index + step) == Some(letter))
    }

    /// The index of the first letter from `start` on that fits, or the length.
    pub(crate) fn seek(&self, start: usize, fits: impl Fn(char) -> bool) -> usize {
        (start..self.len()).find(|index| fits(self.letters[*index])).unwrap_or(self.len())
    }

    pub(crate) fn has_hole(&self) -> bool {
        self.letters.contains(&HOLE)
    }

    /// Past the end, that of the last letter.
    pub(crate) fn origin(&self, index: usize) -> usize {
        self.origins.get(index).or(self.origins.last()).copied().unwrap_or_default()
    }

    pub(crate) fn push(&mut self, letter: char, origin: usize) {
        self.letters.push(letter);
        self.origins.push(origin);
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.letters.extend(&other.letters);
        self.origins.extend(&other.origins);
    }

    /// A range that reaches too far is cut short.
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let end = range.end.min(self.len());
        let range = range.start.min(end)..end;
        Self {
            letters: self.letters[range.clone()].to_vec(),
            origins: self.origins[range].to_vec(),
        }
    }

    pub(crate) fn after(&self, start: usize) -> Self {
        self.slice(start..self.len())
    }

    pub(crate) fn split(&self, separator: char) -> Vec<Self> {
        let mut start = 0;
        let pieces = self.letters.split(|letter| *letter == separator).map(|piece| {
            let range = start..start + piece.len();
            start = range.end + 1;
            self.slice(range)
        });
        pieces.collect()
    }

    /// The new letters take the origin of the match that they replace.
    pub(crate) fn replace(&self, pattern: &Regex, with: impl Fn(&str) -> String) -> Self {
        let (whole, mut result) = (self.to_string(), Self::default());
        let (mut byte, mut index) = (0, 0);
        for found in pattern.find_iter(&whole) {
            let start = index + whole[byte..found.start()].chars().count();
            result.append(&self.slice(index..start));
            with(found.as_str()).chars().for_each(|new| result.push(new, self.origin(start)));
            (byte, index) = (found.end(), start + found.as_str().chars().count());
        }
        result.append(&self.after(index));
        result
    }

    pub(crate) fn with_holes(&self, pattern: &Regex) -> Self {
        self.replace(pattern, |_| HOLE.into())
    }

    /// The index of a line and a column, both counted from 1.
    pub(crate) fn index_of(&self, line: usize, column: usize) -> usize {
        let start = (1..line).fold(0, |start, _| self.seek(start, |letter| letter == '\n') + 1);
        start + column.saturating_sub(1)
    }

    pub(crate) fn place(&self, file: &Place) -> Place {
        let (start, last) = (self.origin(0), self.origin(self.len()));
        let mut rest = file.source().text().get(last..).unwrap_or_default().chars();
        file.span(start..last + rest.next().map_or(0, char::len_utf8))
    }

    /// The place of the name that starts at this index.
    pub(crate) fn place_of_word(&self, file: &Place, index: usize) -> Place {
        let index = index.min(self.len().saturating_sub(1));
        let end = self.seek(index + 1, |letter| !letter.is_alphanumeric() && letter != '_');
        self.slice(index..end).place(file)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_iter(&self.letters))
    }
}
