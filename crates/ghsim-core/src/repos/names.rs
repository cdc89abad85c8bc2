//! What a repository may be called. A former name redirects until it is taken again.

use super::Repo;
use crate::{Error, Id, Result, Tx, World};

impl World {
    /// One that was renamed comes once for each name.
    pub(super) fn repos_of(&self, owner: Id) -> impl Iterator<Item = &Repo> {
        let prefix = format!("{}/", self.account(owner).login.to_lowercase());
        let named = self
            .repos
            .by_name
            .range(prefix.clone()..)
            .take_while(move |(name, _)| name.starts_with(&prefix));
        named.filter_map(|(_, id)| self.repo(*id).ok()).filter(move |repo| repo.owner == owner)
    }
}

impl Tx {
    /// The full name, if `repo` or a new one may take it. A name that only redirects is free.
    pub(super) fn claim_name(&mut self, owner: Id, name: &str, repo: Id) -> Result<String> {
        let refusal = |message| Err(Error::field("Repository", "name", "custom").saying(message));
        if !is_valid_name(name) {
            return refusal(
                "name can only contain ASCII letters, digits, and the characters ., -, and _",
            );
        }
        let full_name = format!("{}/{name}", self.world.account(owner).login);
        if self.holder_of(&full_name).is_some_and(|holder| holder != repo) {
            return refusal("name already exists on this account");
        }
        self.world.repos.by_name.insert(full_name.to_lowercase(), repo);
        Ok(full_name)
    }

    fn holder_of(&self, full_name: &str) -> Option<Id> {
        self.world
            .repo_named(full_name)
            .filter(|repo| repo.full_name.eq_ignore_ascii_case(full_name))
            .map(|repo| repo.id)
    }

    pub(super) fn free_name(&self, owner: Id, wanted: &str) -> String {
        let login = &self.world.account(owner).login;
        let mut names =
            [wanted.to_owned()].into_iter().chain((1..).map(|number| format!("{wanted}-{number}")));
        names.find(|name| self.holder_of(&format!("{login}/{name}")).is_none()).unwrap_or_default()
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-".contains(character)
}

fn is_valid_name(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && !matches!(name, "." | "..")
        && name.chars().all(is_name_character)
}

/// GitHub does not refuse odd characters: each run of them becomes a hyphen.
pub(super) fn tidy_name(name: &str) -> String {
    let name = name.trim();
    replace_runs(name.strip_suffix(".git").unwrap_or(name), is_name_character, '-')
}

/// Puts `stand_in` for each run of characters that are not allowed.
pub(crate) fn replace_runs(text: &str, is_allowed: fn(char) -> bool, stand_in: char) -> String {
    let mut replaced = String::new();
    for character in text.chars() {
        if is_allowed(character) {
            replaced.push(character);
        } else if !replaced.ends_with(stand_in) {
            replaced.push(stand_in);
        }
    }
    replaced
}
