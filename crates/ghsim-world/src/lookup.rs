//! What the names in a world file or a step stand for in a world.

use ghsim_core::World;
use ghsim_core::identity::Token;
use ghsim_core::repos::Repo;
use ghsim_yaml::{Diagnostic, Located, Result, suggestion};

/// The secret and the token of a user or token. An error has no place.
pub(crate) fn credential<'a>(world: &'a World, name: &str) -> Result<(&'a str, &'a Token)> {
    let found = world.token_named(name.strip_prefix('@').unwrap_or(name));
    found.map(|(secret, token)| (secret.as_str(), token)).ok_or_else(|| {
        let mut names: Vec<_> =
            world.identities.tokens.values().map(|token| token.name.as_str()).collect();
        names.sort_unstable();
        Diagnostic::new(format!("unknown user or token `{name}`"))
            .with_hint(suggestion(name, names))
    })
}

pub(crate) fn repo_named<'a>(world: &'a World, name: &Located<String>) -> Result<&'a Repo> {
    world.repo_named(name).ok_or_else(|| {
        let known = world.repos.all().map(|repo| repo.full_name.as_str());
        name.error(format!("unknown repository `{name}`")).with_hint(suggestion(name, known))
    })
}

/// The repository, if the world has just one, forks aside.
pub(crate) fn only_repo(world: &World) -> Option<&Repo> {
    only(world.repos.all().filter(|repo| repo.parent.is_none()))
}

pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
