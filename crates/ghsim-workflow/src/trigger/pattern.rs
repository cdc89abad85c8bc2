use regex::Regex;

/// A branch, tag or path pattern.
/// See <https://docs.github.com/actions/reference/workflows-and-actions/workflow-syntax#filter-pattern-cheat-sheet>.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    negated: bool,
    regex: Regex,
}

impl Pattern {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut rest = text.strip_prefix('!').unwrap_or(text);
        let mut regex = String::new();
        let mut repeatable = false;
        while let Some(letter) = rest.chars().next() {
            let (part, length) = match letter {
                '*' if rest.starts_with("**/") => ("(?:.*/)?".to_owned(), 3),
                '*' if rest.starts_with("**") => (".*".to_owned(), 2),
                '*' => ("[^/]*".to_owned(), 1),
                '?' | '+' if repeatable => (letter.to_string(), 1),
                '?' | '+' => return None,
                '[' => {
                    let (class, _) =
                        rest[1..].split_once(']').filter(|(class, _)| !class.is_empty())?;
                    let bounds: Vec<_> = class.split('-').map(regex::escape).collect();
                    (format!("[{}]", bounds.join("-")), class.len() + 2)
                }
                '\\' => {
                    let escaped = rest.chars().nth(1)?;
                    (regex::escape(&escaped.to_string()), 1 + escaped.len_utf8())
                }
                _ => (regex::escape(&letter.to_string()), letter.len_utf8()),
            };
            regex.push_str(&part);
            repeatable = !matches!(letter, '*' | '?' | '+');
            rest = &rest[length..];
        }
        Some(Self {
            negated: text.starts_with('!'),
            regex: Regex::new(&format!("(?s)^{regex}$")).ok()?,
        })
    }
}

/// The last pattern that matches decides.
pub(super) fn selects(patterns: &[Pattern], name: &str) -> bool {
    patterns
        .iter()
        .rfind(|pattern| pattern.regex.is_match(name))
        .is_some_and(|pattern| !pattern.negated)
}
