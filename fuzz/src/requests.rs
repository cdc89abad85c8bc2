//! What a client puts in a URL.

use std::hint::black_box;
use std::sync::LazyLock;

use ghsim_core::Tx;
use ghsim_core::identity::Actor;
use ghsim_core::search::{Query, Syntax};
use ghsim_world::Seed;

const WORLD: &[u8] = include_bytes!("../../crates/ghsim/tests/e2e/robustness/world.yaml");

/// `METHOD PATH`
pub fn route(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (method, path) = text.split_once(' ').unwrap_or(("GET", &text));
    if let Some(route) = ghsim_spec::route(method, path) {
        assert_eq!(route.params.len(), route.operation.path.matches('{').count());
    }
}

/// A query, in both syntaxes and for every kind of result.
pub fn search(bytes: &[u8]) {
    static SEED: LazyLock<Seed> =
        LazyLock::new(|| Seed::from_bytes("world.yaml", WORLD).expect("the world loads"));
    let alice = SEED.world.account_named("alice").expect("the world has alice");
    let tx = Tx::begin(&SEED.world, Actor::unchecked(alice.id), SEED.setup.loaded);
    for syntax in [Syntax::Classic, Syntax::Advanced] {
        let Ok(query) = Query::parse(&String::from_utf8_lossy(bytes), syntax) else { continue };
        black_box([
            tx.check_search_names(&query).is_ok(),
            tx.search_code(&query).is_ok(),
            tx.search_commits(&query).is_ok(),
            tx.search_discussions(&query).is_ok(),
            tx.search_issues(&query).is_ok(),
            SEED.world.repos.all().all(|repo| repo.search_labels(&query).is_empty()),
            tx.search_repos(&query).is_ok(),
            tx.search_users(&query).is_ok(),
        ]);
    }
}
