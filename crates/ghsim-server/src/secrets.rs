//! Keeps credentials out of the call log.

use std::collections::BTreeMap;
use std::ops::Range;

use ghsim_core::World;
use serde_json::{Map, Value};

use crate::Call;

/// A shorter value would blot out ordinary words, and protects nothing.
const SHORTEST: usize = 6;
const HIDDEN: &str = "[hidden]";
/// Keys of bodies and queries whose values are credentials, whatever they look like.
const SECRET_KEYS: [&str; 10] = [
    "X-Amz-Signature",
    "access_token",
    "client_secret",
    "encrypted_value",
    "jwt",
    "password",
    "refresh_token",
    "secret",
    "sig",
    "token",
];
const TOKEN_PREFIXES: [&str; 6] = ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"];
const SHORTEST_TOKEN_BODY: usize = 36;

/// Names by value. A credential stays known after the world has revoked it.
#[derive(Default)]
pub(crate) struct Secrets {
    /// Those in the form of a GitHub token, which are found by that form however many there are.
    tokens: BTreeMap<String, String>,
    others: BTreeMap<String, String>,
    /// How many tokens the world had when it was last read.
    last_count: usize,
}

impl Secrets {
    pub(crate) fn add(&mut self, name: &str, value: &str) {
        let names = if find_token(value) == Some(0..value.len()) {
            &mut self.tokens
        } else {
            &mut self.others
        };
        if value.len() >= SHORTEST && !names.contains_key(value) {
            names.insert(value.to_owned(), name.to_owned());
        }
    }

    /// Call it before and after each change, so that a token made and a token revoked never cancel out.
    pub(crate) fn learn(&mut self, world: &World) {
        let tokens = &world.identities.tokens;
        if std::mem::replace(&mut self.last_count, tokens.len()) != tokens.len() {
            tokens.iter().for_each(|(value, token)| self.add(&token.name, value));
        }
    }

    pub(crate) fn named_values(&self) -> Vec<(String, String)> {
        self.tokens
            .iter()
            .chain(&self.others)
            .map(|(value, name)| (name.clone(), value.clone()))
            .collect()
    }

    pub(crate) fn redact(&self, call: &mut Call) {
        call.argv.iter_mut().for_each(|argv| hide_secret_body(argv));
        call.argv.iter_mut().flatten().for_each(|word| self.in_argument(word));
        let argv = call.argv.iter_mut().flatten();
        let messages = call.findings.iter_mut().map(|finding| &mut finding.message);
        let texts = [&mut call.path, &mut call.error, &mut call.stdin].into_iter().flatten();
        texts.chain(argv).chain(messages).for_each(|text| self.in_text(text));

        call.request.iter_mut().for_each(|body| self.in_json(body, true));
        self.in_map(&mut call.query, true);
        self.in_map(&mut call.details, true);
        // Here keys are paths and marker names, and a file may well be called `token`.
        call.effects.iter_mut().for_each(|effect| self.in_map(&mut effect.facts, false));
    }

    /// A header or a field of `gh api`, such as `Authorization: Bearer X` or `config[secret]=X`.
    fn in_argument(&self, word: &mut String) {
        let lower = word.to_ascii_lowercase();
        let is_secret = |key: &str| {
            let last = key.trim_end_matches(']').rsplit(['[', '=']).next().unwrap_or(key);
            SECRET_KEYS.contains(&last)
        };
        let header = lower.split_once(':').filter(|(name, _)| {
            matches!(name.strip_suffix("authorization"), Some("" | "-h" | "--header="))
        });
        let start = match header {
            Some((name, _)) => {
                lower.trim_end().rfind(' ').filter(|at| *at > name.len()).or(Some(name.len()))
            }
            None => lower
                .match_indices('=')
                .map(|(at, _)| at)
                .take(2)
                .find(|at| is_secret(&lower[..*at])),
        };
        if let Some(start) = start.map(|at| at + 1) {
            word.replace_range(start.., &self.label(&word[start..]));
        }
    }

    fn in_map(&self, map: &mut Map<String, Value>, by_key: bool) {
        let is_telling = |key: &String| {
            find_token(key).is_some()
                || self.others.keys().any(|value| key.contains(value.as_str()))
        };
        if map.keys().any(is_telling) {
            let entries = std::mem::take(map).into_iter();
            map.extend(entries.map(|(mut key, value)| {
                self.in_text(&mut key);
                (key, value)
            }));
        }
        for (key, value) in map {
            match value {
                Value::String(text) if by_key && SECRET_KEYS.contains(&key.as_str()) => {
                    *text = self.label(text);
                }
                _ => self.in_json(value, by_key),
            }
        }
    }

    fn in_json(&self, value: &mut Value, by_key: bool) {
        match value {
            Value::String(text) => self.in_text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.in_json(item, by_key)),
            Value::Object(map) => self.in_map(map, by_key),
            _ => {}
        }
    }

    fn in_text(&self, text: &mut String) {
        // In this order a value comes before any that is a prefix of it.
        for value in self.others.keys().rev() {
            if text.contains(value.as_str()) {
                *text = text.replace(value.as_str(), &self.label(value));
            }
        }
        // A token that is not this world's may be a real one.
        for find in [find_token, find_jwt, find_password] {
            self.in_each(text, find);
        }
    }

    fn in_each(&self, text: &mut String, find: fn(&str) -> Option<Range<usize>>) {
        let (mut clean, mut rest) = (String::new(), text.as_str());
        while let Some(token) = find(rest) {
            clean += &rest[..token.start];
            clean += &self.label(&rest[token.clone()]);
            rest = &rest[token.end..];
        }
        if !clean.is_empty() {
            *text = clean + rest;
        }
    }

    fn label(&self, value: &str) -> String {
        let name = self.tokens.get(value).or_else(|| self.others.get(value));
        name.map_or(HIDDEN.to_owned(), |name| format!("[credential {name}]"))
    }
}

/// The first thing in the form of a GitHub token.
fn find_token(text: &str) -> Option<Range<usize>> {
    text.match_indices('g').find_map(|(start, _)| {
        let body = TOKEN_PREFIXES.iter().find_map(|prefix| text[start..].strip_prefix(prefix))?;
        let length =
            body.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        (length >= SHORTEST_TOKEN_BODY).then(|| start..text.len() - body.len() + length)
    })
}

/// The first thing in the form of a JSON Web Token, by which an App logs in.
fn find_jwt(text: &str) -> Option<Range<usize>> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let mut from = 0;
    loop {
        let start = from + text[from..].find("eyJ")?;
        let run = text[start..].split(|c| !is_part(c)).next()?;
        from = start + run.len();
        let jwt = run.trim_end_matches('.');
        if jwt.contains(".eyJ") && jwt.matches('.').count() == 2 {
            return Some(start..start + jwt.len());
        }
    }
}

/// The first password in a URL. One that already shows as a name has brackets, and is passed over.
fn find_password(text: &str) -> Option<Range<usize>> {
    text.match_indices("://").find_map(|(at, _)| {
        let start = at + "://".len();
        let authority =
            text[start..].split(|c: char| c.is_whitespace() || "/[\"".contains(c)).next()?;
        let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        let start = start + user.len() + 1;
        (!password.is_empty()).then(|| start..start + password.len())
    })
}

/// `gh secret set NAME --body VALUE`.
fn hide_secret_body(argv: &mut [String]) {
    if argv.first().is_none_or(|command| command != "secret") {
        return;
    }
    let mut is_value = false;
    for word in argv {
        let is_flag = matches!(word.as_str(), "-b" | "--body");
        if is_value {
            HIDDEN.clone_into(word);
        } else if let Some(flag) =
            ["--body=", "-b"].into_iter().find(|flag| !is_flag && word.starts_with(flag))
        {
            *word = format!("{flag}{HIDDEN}");
        }
        is_value = is_flag && !is_value;
    }
}
