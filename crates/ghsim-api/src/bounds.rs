//! How much JSON a request may hold. Parsed, a body takes up to forty times its size.

/// With what a state file and the log put around a body, a parser can still read it back.
const MAX_DEPTH: usize = 100;
const MAX_VALUES: usize = 1_000_000;

/// What a JSON body has too much of, if anything. It need not be valid.
pub fn excess_in(json: &[u8]) -> Option<String> {
    let (mut depth, mut values, mut in_text) = (0usize, 1, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match (in_text, byte) {
            (_, b'"') => in_text = !in_text,
            (true, b'\\') => drop(bytes.next()),
            (false, b'[' | b'{') => (depth, values) = (depth + 1, values + 1),
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            (false, b',') => values += 1,
            _ => continue,
        }
        if depth > MAX_DEPTH {
            return Some(format!("a JSON body that nests more than {MAX_DEPTH} deep"));
        } else if values > MAX_VALUES {
            return Some(format!("a JSON body of more than {MAX_VALUES} values"));
        }
    }
    None
}
