use crate::fold_spelling;

const MOST_LISTED: usize = 24;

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
        return format!("did you mean `{likely}`?");
    }
    let listed: Vec<_> = known.iter().take(MOST_LISTED).map(|word| format!("`{word}`")).collect();
    match known.len() {
        0 => String::new(),
        1 => format!("the only choice is {}", listed[0]),
        2..=MOST_LISTED => format!("use one of {}", listed.join(", ")),
        all => format!("use one of {} and {} more", listed.join(", "), all - MOST_LISTED),
    }
}
