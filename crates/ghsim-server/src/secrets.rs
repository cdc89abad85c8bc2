//! Keeps credentials out of the call log.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ghsim_core::World;
use regex::Regex;
use serde_json::{Map, Value};

use crate::Call;

/// A shorter value would blot out ordinary words, and protects nothing.
const SHORTEST: usize = 6;
const HIDDEN: &str = "[hidden]";
/// Keys of bodies and queries whose values are credentials, whatever they look like.
const SECRET_KEYS: [&str; 9] = [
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

static ANY_TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(&format!("({})[A-Za-z0-9_]{{36,}}", TOKEN_PREFIXES.join("|"))).ok()
});

/// Names by value. A credential stays known after the world has revoked it.
#[derive(Default)]
pub(crate) struct Secrets(BTreeMap<String, String>);

impl Secrets {
    pub(crate) fn add(&mut self, name: &str, value: &str) {
        if value.len() >= SHORTEST && !self.0.contains_key(value) {
            self.0.insert(value.to_owned(), name.to_owned());
        }
    }

    pub(crate) fn learn(&mut self, world: &World) {
        for (value, token) in world.identities.tokens.iter() {
            self.add(&token.name, value);
        }
    }

    pub(crate) fn named_values(&self) -> Vec<(String, String)> {
        self.0.iter().map(|(value, name)| (name.clone(), value.clone())).collect()
    }

    pub(crate) fn redact(&self, call: &mut Call) {
        call.argv.iter_mut().for_each(|argv| hide_secret_body(argv));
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

    fn in_map(&self, map: &mut Map<String, Value>, by_key: bool) {
        let is_telling = |key: &String| self.0.keys().any(|secret| key.contains(secret.as_str()));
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
                    *text = self.0.get(text).map_or(HIDDEN.to_owned(), |name| label(name));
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
        for (value, name) in self.0.iter().rev() {
            if text.contains(value.as_str()) {
                *text = text.replace(value.as_str(), &label(name));
            }
        }
        // A token that is not this world's may be a real one.
        if TOKEN_PREFIXES.iter().any(|prefix| text.contains(prefix))
            && let Some(pattern) = &*ANY_TOKEN
        {
            *text = pattern.replace_all(text, HIDDEN).into_owned();
        }
    }
}

fn label(name: &str) -> String {
    format!("[credential {name}]")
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
