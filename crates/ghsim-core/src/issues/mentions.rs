//! Finds issues and people in text. Scanning by hand spares a world's start the compiling of a regex.

use std::borrow::Cow;

use crate::Number;

const SITE: &str = "https://github.com/";
const KEYWORDS: [&str; 9] =
    ["close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"];

/// `#1`, `GH-1`, `acme/app#1`, or the URL of an issue or a pull request.
pub(super) struct Mention<'t> {
    pub repo: Option<&'t str>,
    pub number: Number,
    /// All the text before it.
    before: &'t str,
}

impl Mention<'_> {
    pub(super) fn closes(&self) -> bool {
        let phrase = self.before.trim_end_matches([' ', '\t']);
        let word = phrase.strip_suffix(':').unwrap_or(phrase);
        let word = &word[word.trim_end_matches(is_word).len()..];
        phrase.len() < self.before.len()
            && KEYWORDS.iter().any(|known| word.eq_ignore_ascii_case(known))
    }

    pub(super) fn marks_duplicate(&self) -> bool {
        self.before.trim().eq_ignore_ascii_case("duplicate of")
    }
}

/// In the order in which they stand.
pub(super) fn issues_in(text: &str) -> Vec<Mention<'_>> {
    let hashes = text.match_indices('#').filter_map(|(at, _)| after_hash(text, at));
    let dashes = text.match_indices('-').filter_map(|(at, _)| after_dash(text, at));
    let links = text.match_indices(SITE).filter_map(|(at, _)| in_link(text, at));
    let mut found: Vec<_> = hashes.chain(dashes).chain(links).collect();
    found.sort_by_key(|mention| mention.before.len());
    found
}

/// The logins after an `@`. Teams and email addresses are not among them.
pub(super) fn logins_in(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('@').filter_map(|(at, _)| {
        let rest = &text[at + 1..];
        let after = rest.trim_start_matches(|c| is_word(c) || c == '-');
        let stands_alone =
            !text[..at].ends_with(|c| is_word(c) || c == '/') && !after.starts_with('/');
        stands_alone.then(|| &rest[..rest.len() - after.len()])
    })
}

/// Markdown without its code and its HTML comments, where nothing counts as a mention.
pub(super) fn prose(markdown: &str) -> Cow<'_, str> {
    if !markdown.contains(['`', '<']) {
        return markdown.into();
    }
    let (mut kept, mut rest) = (String::new(), markdown);
    while let Some(at) = rest.find(['`', '<']) {
        kept.push_str(&rest[..at]);
        rest = &rest[at..];
        let ticks = &rest[..rest.len() - rest.trim_start_matches('`').len()];
        let skipped = match rest.strip_prefix("<!--") {
            Some(comment) => Some(comment.split_once("-->").map_or("", |(_, after)| after)),
            None if ticks.is_empty() => None,
            None => rest[ticks.len()..].split_once(ticks).map(|(_, after)| after),
        };
        kept.push('<');
        rest = skipped.unwrap_or(&rest[ticks.len().max(1)..]);
    }
    (kept + rest).into()
}

fn after_hash(text: &str, at: usize) -> Option<Mention<'_>> {
    let (before, number) = (&text[..at], number_at(&text[at + 1..])?);
    if !before.ends_with(is_word) {
        return (!before.ends_with('&')).then_some(Mention { repo: None, number, before });
    }
    let before = before.trim_end_matches(|c| is_word(c) || "-./".contains(c));
    let name = &text[before.len()..at];
    (name.matches('/').count() == 1).then_some(Mention { repo: Some(name), number, before })
}

fn after_dash(text: &str, at: usize) -> Option<Mention<'_>> {
    let (before, prefix) = text[..at].split_at_checked(at.checked_sub(2)?)?;
    let is_prefix = prefix.eq_ignore_ascii_case("gh") && !before.ends_with(is_word);
    Some(Mention { repo: None, number: number_at(&text[at + 1..]).filter(|_| is_prefix)?, before })
}

fn in_link(text: &str, at: usize) -> Option<Mention<'_>> {
    let path = &text[at + SITE.len()..];
    let (repo, rest) = path.split_at(path.match_indices('/').nth(1)?.0);
    let number = number_at(rest.strip_prefix("/issues/").or_else(|| rest.strip_prefix("/pull/"))?)?;
    Some(Mention { repo: Some(repo), number, before: &text[..at] })
}

fn number_at(text: &str) -> Option<Number> {
    text[..text.len() - text.trim_start_matches(is_word).len()].parse().ok()
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
