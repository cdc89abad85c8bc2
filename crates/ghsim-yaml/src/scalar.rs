use std::sync::Arc;

use crate::Placeholders;

/// A single value, as it was typed. What it means is up to whoever asks.
#[derive(Clone, Debug)]
pub struct Scalar {
    text: Arc<str>,
    quoted: bool,
    /// For the path of a `template`: the placeholders that its file is still owed.
    pub(crate) owed: Option<Arc<Vec<Placeholders>>>,
}

impl Scalar {
    pub fn new(text: impl Into<Arc<str>>, quoted: bool) -> Self {
        Self { text: text.into(), quoted, owed: None }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it can only be text: in quotes, a `|` or `>` block, or tagged `!!str`.
    pub fn is_quoted(&self) -> bool {
        self.quoted
    }

    pub fn is_null(&self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    /// By YAML 1.2, in which `yes` and `on` are text.
    pub fn as_bool(&self) -> Option<bool> {
        match self.plain()? {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }

    /// By YAML 1.2: decimal, `0x` or `0o`.
    pub fn as_i64(&self) -> Option<i64> {
        integer(self.plain()?)?.try_into().ok()
    }

    /// By YAML 1.2, integers included.
    pub fn as_f64(&self) -> Option<f64> {
        float(self.plain()?)
    }

    pub(crate) fn shared_text(&self) -> Arc<str> {
        self.text.clone()
    }

    fn plain(&self) -> Option<&str> {
        (!self.quoted).then_some(&self.text)
    }
}

pub(crate) fn integer(text: &str) -> Option<i128> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => return text.parse().ok(),
    };
    i128::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-']))
}

pub(crate) fn float(text: &str) -> Option<f64> {
    match text {
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Some(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Some(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
        // Rust would also read the words `inf` and `nan`.
        _ if !text.contains(|c: char| c.is_ascii_digit()) => None,
        _ => text.parse().ok().or_else(|| integer(text).map(|number| number as f64)),
    }
}
