//! Writes a tree as YAML for people to read, and remembers what each line is about.

use serde_json::Value;

/// A flat map or list that fits in this many characters stays on one line.
const WIDTH: usize = 88;

#[derive(Default)]
pub(crate) struct Yaml {
    pub(crate) text: String,
    /// For each line, the keys and indexes that lead to its value.
    pub(crate) paths: Vec<Vec<String>>,
}

impl Yaml {
    pub(crate) fn of(tree: &Value) -> Self {
        let mut yaml = Self::default();
        yaml.block(tree, "", "", &mut Vec::new());
        yaml
    }

    /// Writes a map or a list. Its first line starts with `lead`, and the others with `indent`.
    fn block(&mut self, value: &Value, lead: &str, indent: &str, path: &mut Vec<String>) {
        let entries: Vec<(String, String, &Value)> = match value {
            Value::Object(map) => map
                .iter()
                .map(|(key, value)| (key.clone(), format!("{}:", quoted(key)), value))
                .collect(),
            list => crate::tree::items(list)
                .iter()
                .enumerate()
                .map(|(at, item)| (at.to_string(), "-".into(), item))
                .collect(),
        };
        let inner = format!("{indent}  ");
        for (index, (step, label, value)) in entries.into_iter().enumerate() {
            let start = format!("{}{label}", if index == 0 { lead } else { indent });
            path.push(step);
            match (value, inline(value)) {
                (Value::String(text), _) if let Some(header) = literal_header(text) => {
                    self.line(&format!("{start} {header}"), path);
                    text.lines().for_each(|line| {
                        self.line(
                            &if line.is_empty() { String::new() } else { format!("{inner}{line}") },
                            path,
                        )
                    });
                }
                (_, Some(short)) => self.line(&format!("{start} {short}"), path),
                _ if label == "-" => self.block(value, &format!("{start} "), &inner, path),
                _ => {
                    self.line(&start, path);
                    self.block(value, &inner, &inner, path);
                }
            }
            path.pop();
        }
    }

    fn line(&mut self, line: &str, path: &[String]) {
        self.text.extend([line, "\n"]);
        self.paths.push(path.to_vec());
    }
}

fn inline(value: &Value) -> Option<String> {
    let joined = |parts: Option<Vec<String>>| {
        parts.map(|parts| parts.join(", ")).filter(|line| line.len() <= WIDTH)
    };
    let member = |value: &Value| {
        scalar(value).filter(|_| !value.as_str().is_some_and(|text| text.contains('\n')))
    };
    match value {
        Value::Array(items) => {
            joined(items.iter().map(member).collect()).map(|line| format!("[{line}]"))
        }
        Value::Object(map) => {
            let entries =
                map.iter().map(|(key, value)| Some(format!("{}: {}", quoted(key), member(value)?)));
            joined(entries.collect()).map(|line| format!("{{{line}}}"))
        }
        _ => scalar(value),
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::String(text) => Some(quoted(text)),
        _ => Some(value.to_string()),
    }
}

/// Leaves out the quotes where every YAML reader takes the text as it is.
fn quoted(text: &str) -> String {
    let is_keyword = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"]
        .contains(&&*text.to_lowercase());
    let is_words = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || " _-./()".contains(c));
    if is_words && !is_keyword
        || text.len() == "2020-01-01T00:00:00Z".len()
            && text.ends_with('Z')
            && text.parse::<jiff::Timestamp>().is_ok()
    {
        return text.to_owned();
    }
    let escape =
        |c: char| if is_awkward(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    Value::from(text).to_string().chars().map(escape).collect()
}

/// What YAML forbids, or takes for a line break.
fn is_awkward(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `|` or `|-`, for several lines that a literal block holds exactly.
fn literal_header(text: &str) -> Option<&'static str> {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let is_exact = body.contains('\n')
        && !body.starts_with(char::is_whitespace)
        && !body.ends_with(char::is_whitespace)
        && !body.contains(|c| c != '\n' && is_awkward(c));
    is_exact.then_some(if body.len() < text.len() { "|" } else { "|-" })
}
