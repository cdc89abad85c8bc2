use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const URI_RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Replaces secrets in a log with `***`.
#[derive(Clone, Default)]
pub struct Masker {
    forms: BTreeSet<String>,
}

impl Masker {
    /// Hides a secret and each of its lines from now on, also in the encodings that GitHub's runner knows.
    pub fn add(&mut self, secret: &str) {
        for part in secret.split(['\r', '\n']).map(str::trim).chain([secret]) {
            if !part.trim().is_empty() {
                self.forms.extend(forms(part).into_iter().filter(|form| !form.is_empty()));
            }
        }
    }

    /// Secrets that overlap or touch become one `***`.
    pub fn mask(&self, text: &str) -> String {
        let mut hidden = Vec::new();
        for form in &self.forms {
            let mut from = 0;
            while let Some(found) = text[from..].find(form.as_str()) {
                hidden.push((from + found, from + found + form.len()));
                from = text.ceil_char_boundary(from + found + 1);
            }
        }
        hidden.sort_unstable();
        let mut output = String::new();
        let mut done = 0;
        for (start, end) in hidden {
            if start > done || done == 0 {
                output.push_str(&text[done..start]);
                output.push_str("***");
            }
            done = done.max(end);
        }
        output + &text[done..]
    }
}

fn forms(secret: &str) -> Vec<String> {
    let json = serde_json::Value::from(secret).to_string();
    let xml = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&apos;")];
    let mut forms = vec![
        secret.to_owned(),
        json[1..json.len() - 1].to_owned(),
        secret.replace('"', "\\\""),
        secret.replace('\'', "''"),
        utf8_percent_encode(secret, URI_RESERVED).to_string(),
        xml.iter().fold(secret.to_owned(), |text, (letter, entity)| text.replace(letter, entity)),
    ];
    // Inside longer Base64, as after `user:`, a secret starts at one of three alignments.
    forms.extend(
        (0..3)
            .filter_map(|shift| secret.as_bytes().get(shift..))
            .map(|bytes| STANDARD.encode(bytes)),
    );
    forms.extend(
        secret
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .filter(|inner| inner.len() > 6)
            .map(str::to_owned),
    );
    forms
}
