//! Replaces people with `user-1`, `user-2` and so on. Bots keep their names, by which scripts know them.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::tree::{each_text, text};

const PEOPLE: [&str; 6] = ["author", "by", "closed_by", "assignees", "reviewers", "viewer"];
const TEXTS: [&str; 8] =
    ["title", "body", "description", "summary", "log", "homepage", "target_url", "details_url"];
const NOREPLY: &str = "@users.noreply.github.com";
/// A shorter login is replaced only where it is mentioned with `@`.
const SHORTEST_WORD: usize = 3;

/// An email address, a mention, or a word.
static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?<email>[\w.+\[\]-]+@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,})|\B@(?<mention>[A-Za-z0-9][\w-]*(/|\[bot\])?)|[\w-]+").ok()
});

#[derive(Default)]
pub(crate) struct Pseudonyms {
    /// By login or email address, in lower case.
    known: HashMap<String, String>,
    /// Names from commits, such as `Alice Ames`.
    full_names: Vec<(String, String)>,
}

impl Pseudonyms {
    pub(crate) fn of(&mut self, login: &str) -> String {
        if login.ends_with("[bot]") || matches!(login, "ghost" | "web-flow") {
            return login.to_owned();
        }
        let next = self.known.len() + 1;
        self.known.entry(login.to_lowercase()).or_insert_with(|| format!("user-{next}")).clone()
    }

    /// `NAME <EMAIL>`, for a commit.
    pub(crate) fn signature(&mut self, name: &str, email: &str) -> String {
        if email.contains("[bot]") || email == "noreply@github.com" {
            return format!("{name} <{email}>");
        }
        let pseudonym = self.of_email(email);
        if name.contains(' ') && !self.full_names.iter().any(|(known, _)| known == name) {
            self.full_names.push((name.to_owned(), pseudonym.clone()));
        }
        format!("{pseudonym} <{pseudonym}{NOREPLY}>")
    }

    pub(crate) fn in_text(&mut self, text: &str) -> String {
        let Some(pattern) = &*TOKEN else { return String::new() };
        let mut text = text.to_owned();
        for (name, pseudonym) in &self.full_names {
            if text.contains(name.as_str()) {
                text = text.replace(name.as_str(), pseudonym);
            }
        }
        let replace =
            |found: &Captures<'_>| match (found.name("email"), found.name("mention"), &found[0]) {
                (Some(_), _, email) if !email.contains("[bot]") => {
                    format!("{}{NOREPLY}", self.of_email(email))
                }
                // With a slash it is a team or a package.
                (_, Some(login), _) if !login.as_str().ends_with('/') => {
                    format!("@{}", self.of(login.as_str()))
                }
                (.., word) => {
                    let known = self
                        .known
                        .get(&word.to_lowercase())
                        .filter(|_| word.len() >= SHORTEST_WORD);
                    known.map_or(word, String::as_str).to_owned()
                }
            };
        pattern.replace_all(&text, replace).into_owned()
    }

    /// Replaces the logins under the keys that name people.
    pub(crate) fn in_people(&mut self, tree: &mut Value) {
        each_text(tree, "", &mut |key, value| {
            if PEOPLE.contains(&key) {
                *value = self.of(text(value)).into();
            }
        });
    }

    /// Replaces people in prose. Call it once all logins are known.
    pub(crate) fn in_texts(&mut self, tree: &mut Value) {
        each_text(tree, "", &mut |key, value| {
            // An issue names its milestone by title.
            if TEXTS.contains(&key) || key == "milestone" {
                *value = self.in_text(text(value)).into();
            }
        });
    }

    fn of_email(&mut self, email: &str) -> String {
        let user = email.strip_suffix(NOREPLY).map(|user| user.rsplit('+').next().unwrap_or(user));
        self.of(user.unwrap_or(email))
    }
}
