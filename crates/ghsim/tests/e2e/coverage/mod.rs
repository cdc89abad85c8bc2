//! The coverage manifest, against the handlers, gh's help and GitHub's table of permissions.

mod crawl;

use std::{collections::BTreeSet, fs};

use ghsim_api::coverage::{Kind, gh_command, permissions_of};

use crate::support::{Folder, assert_has, json, shared};

#[test]
fn every_handler_has_a_test_that_calls_it() {
    let untested: Vec<_> = (Kind::Rest.entries().into_iter())
        .filter(|entry| entry.served != permissions_of(&entry.name).is_some())
        .map(|entry| entry.name)
        .collect();
    assert_eq!(untested, [""; 0], "call each in a test, then run `scripts/coverage --update`");
}

#[test]
fn the_operations_that_automation_uses_most_are_served() {
    let Some(shared) = shared() else { return };
    let list = fs::read_to_string(shared.join("reference/operations.txt")).unwrap();
    let wanted = list.lines().filter(|line| !line.starts_with('#'));
    assert_eq!(Vec::from_iter(wanted.filter(|id| !Kind::Rest.serves(id))), [""; 0]);
}

#[test]
fn each_command_of_gh_is_served_or_left_out_for_a_reason() {
    let commands = Kind::Gh.entries().into_iter();
    let open = commands.filter(|command| !command.served && command.left_out.is_none());
    assert_eq!(Vec::from_iter(open.map(|command| command.name)), [""; 0]);
}

#[test]
fn each_operation_declares_the_permissions_that_github_documents() {
    let Some(shared) = shared() else { return };
    let table = fs::read_to_string(shared.join("reference/permissions.tsv")).unwrap();
    let named = |list: &str| -> BTreeSet<String> {
        list.split([' ', ',', ';']).filter(|it| !it.is_empty()).map(String::from).collect()
    };
    let mut differences = Vec::new();
    for row in table.lines().filter(|row| !row.starts_with('#')) {
        let columns: Vec<_> = row.split('\t').collect();
        let Some(declared) = permissions_of(columns[0]) else { continue };
        let agrees = match columns.get(2).filter(|header| !header.is_empty()) {
            Some(recorded) => declared == *recorded,
            None => named(declared) == named(columns[1]),
        };
        if !agrees {
            differences.push(format!("{row}, but declares `{declared}`"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// The commands below `words` that have no subcommands, but for those of a group that is left out.
fn commands_in_help(folder: &Folder, words: &str) -> Vec<String> {
    let listed = gh_command(&words.split_whitespace().collect::<Vec<_>>());
    if listed.is_some() {
        return vec![words.to_owned()];
    }
    let help = folder.sh(&format!("gh {words} --help")).ok();
    let lists = help.split("\n\n").filter_map(|section| section.split_once('\n'));
    let subcommands: Vec<_> = lists
        .filter(|(heading, _)| heading.ends_with("COMMANDS") && !heading.starts_with("ALIAS"))
        .flat_map(|(_, list)| list.lines().filter_map(|line| line.trim().split_once(':')))
        .flat_map(|(name, _)| commands_in_help(folder, format!("{words} {name}").trim()))
        .collect();
    if subcommands.is_empty() { vec![words.to_owned()] } else { subcommands }
}

#[test]
fn the_manifest_lists_each_command_in_the_help_of_gh() {
    let in_help = BTreeSet::from_iter(commands_in_help(&Folder::new(), ""));
    let listed = BTreeSet::from_iter(Kind::Gh.entries().into_iter().map(|entry| entry.name));
    assert_eq!(Vec::from_iter(in_help.symmetric_difference(&listed)), [""; 0]);
}

#[test]
fn the_command_looks_up_a_name() {
    let folder = Folder::new();
    folder.sh("ghsim coverage issues/create-comment").exits(0).says("yes  issues/create-comment");
    folder.sh("ghsim coverage codespace").exits(0).says("no   codespace  Codespaces are not");
    folder.sh("ghsim coverage issues/craete").exits(2).says("try a shorter text");
    assert_has(
        &folder.sh("ghsim coverage --json Label.color").json(),
        &json!({"rest": [], "graphql": [{"name": "Label.color", "served": true}]}),
    );
}

#[test]
fn the_page_is_current() {
    let page =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/coverage.md")).unwrap();
    let current = Folder::new().sh("ghsim coverage --markdown").ok();
    assert!(current == page.trim_end(), "run `scripts/coverage --update`");
}
