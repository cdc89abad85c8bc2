//! Hints for a word that is not known.

const MOST_LISTED: usize = 24;

/// What spellings of one word share: `Not planned`, `not-planned` and `NOT_PLANNED` fold alike.
pub(crate) fn fold_spelling(word: &str) -> String {
    // A leading `-` is a sign, as in the reaction `-1`.
    let kept = word.char_indices().filter(|(at, c)| *at == 0 || !matches!(c, ' ' | '-' | '_'));
    kept.flat_map(|(_, c)| c.to_lowercase()).collect()
}

/// The known word that `word` most likely is a slip for.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = fold_spelling(word);
    let length = word.chars().count();
    let distance = |candidate: &str| {
        let candidate = fold_spelling(candidate);
        let edits = strsim::damerau_levenshtein(&word, &candidate);
        let is_slip = edits <= (length / 3).max(1) && edits < length.max(1);
        let (short, long) =
            if word.len() < candidate.len() { (&word, &candidate) } else { (&candidate, &word) };
        let is_part = short.len() >= 3 && (long.starts_with(short) || long.ends_with(short));
        (is_slip || is_part).then_some((!is_slip, edits))
    };
    // Comparing is quadratic, and nobody mistypes a word this long.
    let known = known.into_iter().filter(|_| length <= 200);
    let scored = known.filter_map(|candidate| Some((distance(candidate)?, candidate)));
    scored.min_by_key(|(score, _)| *score).map(|(_, candidate)| candidate)
}

/// A hint for an unknown word: the closest known one, else the choices. Empty if there are none.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(likely) = closest(word, known.iter().copied()) {
        return did_you_mean(likely);
    }
    let listed: Vec<_> = known.iter().take(MOST_LISTED).map(|word| format!("`{word}`")).collect();
    match known.len() {
        0 => String::new(),
        1 => format!("the only choice is {}", listed[0]),
        2..=MOST_LISTED => format!("use one of {}", listed.join(", ")),
        all => format!("use one of {} and {} more", listed.join(", "), all - MOST_LISTED),
    }
}

/// Like [`suggestion`], with `cure` where there are no choices.
pub fn suggestion_or<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
    cure: impl Into<String>,
) -> String {
    Some(suggestion(word, known)).filter(|hint| !hint.is_empty()).unwrap_or_else(|| cure.into())
}

/// A hint that lists no choices: the closest known word, else `cure`.
pub fn nearest_or<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
    cure: impl Into<String>,
) -> String {
    closest(word, known).map_or_else(|| cure.into(), did_you_mean)
}

fn did_you_mean(likely: &str) -> String {
    format!("did you mean `{likely}`?")
}
