//! Who may do what, and what blocks a merge or a push, as tables. No server runs, so that
//! `scripts/mutants` can afford them for each mutant.
#![cfg(test)]

mod auto_merge;
mod credentials;
mod merge_rules;
mod merging;
mod permissions;
mod protecting;
mod pushing;
mod support;
