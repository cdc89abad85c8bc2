//! Random writes by REST, GraphQL and git, as callers with and without the rights for them.

mod moves;
mod picture;

use std::collections::BTreeSet;

use self::{moves::Move, picture::Picture};
use crate::support::*;

const WORLD: &str = "
now: 2026-10-07T12:00:00Z
lag: {mergeable: 0}
users: [alice, bob, carol, erin]
orgs: {acme: {members: {alice: admin, bob: member, erin: member}}}
tokens:
  reader: {user: alice, permissions: {contents: read, issues: read, pull_requests: read}}
  ci: {app: github-actions, repos: [acme/app], permissions: {contents: write, issues: write}}
repos:
  acme/app:
    collaborators: {bob: write}
    labels: [red]
    protection: {main: {approvals: 1}}
    branches: {one: {files: {a.txt: one}}}
    issues: [{title: First, author: carol}]
    pulls: [{head: two, author: bob, files: {a.txt: two}}, {head: three, author: erin}]
";
const REPO: &str = "/repos/acme/app";
const CALLERS: [&str; 9] =
    ["alice", "alice", "alice", "bob", "bob", "ci", "erin", "carol", "reader"];
const SEEDS: u64 = 3;
const STEPS: usize = 50;

#[test]
fn the_doors_agree_and_a_refused_write_leaves_no_trace() {
    let outcomes: BTreeSet<_> = (0..SEEDS).flat_map(walk).collect();
    for kind in moves::KINDS {
        let has = |accepted| outcomes.contains(&(kind, accepted));
        assert!(has(true) && has(false), "{kind:?} was never both accepted and refused");
    }
}

/// Returns the kind of each move, and whether it was accepted.
fn walk(seed: u64) -> Vec<(moves::Kind, bool)> {
    let (hub, mut random) = (Hub::new(WORLD), fastrand::Rng::with_seed(seed));
    hub.sh("git clone -q https://github.com/acme/app clone").ok();
    let (mut picture, mut before) = (Picture::agreed(&hub), trace(&hub));
    let mut outcomes = Vec::new();
    for step in 0..STEPS {
        let caller = CALLERS[random.usize(..CALLERS.len())];
        let attempt = Move::random(&mut random, &picture, step);
        println!(
            "seed {seed}, step {step}: {caller} tries {:?} by {:?}",
            attempt.kind, attempt.door
        );
        let accepted = attempt.door.open(&hub, caller);
        let after = trace(&hub);
        assert!(accepted || after == before, "a refused write changed the world");
        assert!(caller != "reader" || after == before, "a token that only reads changed the world");
        if accepted {
            picture = Picture::agreed(&hub);
            if let Some((place, value)) = &attempt.promise {
                assert_eq!(
                    picture.facts.pointer(place).unwrap_or(&Value::Null),
                    value,
                    "at {place}"
                );
            }
        }
        outcomes.push((attempt.kind, accepted));
        before = after;
    }
    picture.check_against_a_clone(&hub);
    outcomes
}

/// The effects so far and the whole world, down to its git objects and its next id. Only quotas
/// count a refusal.
fn trace(hub: &Hub) -> (usize, Value) {
    hub.sim.save(hub.folder.path().join("state")).unwrap();
    let mut state: Value = serde_json::from_str(&hub.folder.read("state")).unwrap();
    state["world"]["identities"]["quotas"].take();
    assert!(state["world"]["repos"].is_object());
    (hub.effects().len(), state)
}
