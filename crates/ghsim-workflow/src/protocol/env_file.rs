use crate::{Error, Result};

/// Reads what a step wrote to `GITHUB_ENV`, `GITHUB_OUTPUT` or `GITHUB_STATE`: `name=value` lines and
/// `name<<DELIMITER` blocks, in order.
pub fn parse_env_file(text: &str) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    let mut lines = text.strip_prefix('\u{feff}').unwrap_or(text).split('\n');
    while let Some(line) = lines.next() {
        if line.is_empty() {
            continue;
        }
        let invalid = |reason: &str| Error::new(format!("Invalid format '{line}'{reason}"));
        if let Some((name, delimiter)) =
            line.split_once("<<").filter(|(name, _)| !name.contains('='))
        {
            if name.is_empty() || delimiter.is_empty() {
                return Err(invalid(
                    ". Name must not be null or empty and delimiter must not be null or empty",
                ));
            }
            let mut value = Vec::new();
            loop {
                match lines.next() {
                    Some(line) if line == delimiter => break,
                    Some(line) => value.push(line),
                    None => {
                        return Err(Error::new(format!(
                            "Invalid value. Matching delimiter not found '{delimiter}'"
                        )));
                    }
                }
            }
            pairs.push((name.to_owned(), value.join("\n")));
        } else {
            let (name, value) = line.split_once('=').ok_or_else(|| invalid(""))?;
            if name.is_empty() {
                return Err(invalid(". Name must not be null or empty"));
            }
            pairs.push((name.to_owned(), value.to_owned()));
        }
    }
    Ok(pairs)
}
