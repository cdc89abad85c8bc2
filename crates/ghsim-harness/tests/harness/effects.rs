use ghsim_harness::ProblemKind::{UnexpectedEffect, Unmet};

use crate::support::{check, problems, with_effects};

const TWO_LABELS: &str =
    "[{event: issues.labeled, label: bug}, {event: issues.labeled, label: docs}]";
const MERGE: &str = "[{event: pull_request.closed}, {event: issues.closed, derived: true}]";

#[test]
fn a_loose_entry_leaves_the_strict_one_its_effect() {
    check("effects: [issues.labeled, {label: bug}]", &with_effects(TWO_LABELS), &[]);
}

#[test]
fn an_entry_takes_one_effect_unless_it_has_a_count() {
    let window = with_effects(TWO_LABELS);
    check(
        "effects: [issues.labeled]",
        &window,
        &[(UnexpectedEffect, "happened 2 times, expected 1")],
    );
    check("effects: [{event: issues.labeled, count: 2}]", &window, &[]);
    check("effects: [{event: issues.labeled, count: {min: 1}}]", &window, &[]);
    check(
        "effects: [{event: issues.labeled, count: 3}]",
        &window,
        &[(Unmet, "2 times, expected 3")],
    );
}

#[test]
fn either_key_closes_the_list_and_without_both_it_is_not_graded() {
    let window = with_effects(TWO_LABELS);
    check("calls: [{count: 0}]", &window, &[]);
    check("effects:", &window, &[(UnexpectedEffect, "2 unexpected effects")]);
    check(
        "allow: [{label: bug}]",
        &window,
        &[(UnexpectedEffect, "unexpected effect: issues.labeled")],
    );
    check("allow: [issues.labeled, push]", &window, &[]);
    check(
        "allow: [{event: issues.labeled, count: {max: 1}}]",
        &window,
        &[(UnexpectedEffect, "at most 1")],
    );
    check("{effects: [issues.labeled], allow: [{label: bug}]}", &window, &[]);
}

#[test]
fn a_derived_effect_may_be_expected_and_need_not_be() {
    check("effects: [pull_request.closed]", &with_effects(MERGE), &[]);
    check("effects: [pull_request.closed, issues.closed]", &with_effects(MERGE), &[]);
}

#[test]
fn a_count_of_zero_forbids_what_is_derived_or_allowed() {
    let forbidden = [(UnexpectedEffect, "must not happen")];
    check(
        "effects: [pull_request.closed, {event: issues.closed, count: 0}]",
        &with_effects(MERGE),
        &forbidden,
    );
    check(
        "{effects: [{label: bug, count: 0}], allow: [issues.labeled]}",
        &with_effects(TWO_LABELS),
        &forbidden,
    );
}

#[test]
fn any_takes_whole_effects() {
    let either = "effects: [{any: [{event: issues.locked}, {event: pull_request.closed}]}]";
    check(either, &with_effects(MERGE), &[]);
    check(either, &with_effects("[]"), &[(Unmet, "missing effect")]);
}

#[test]
fn order_counts_only_when_asked_for() {
    let window = with_effects(TWO_LABELS);
    check("effects: [{label: docs}, {label: bug}]", &window, &[]);
    check(
        "{effects: [{label: docs}, {label: bug}], ordered: true}",
        &window,
        &[(Unmet, "another order")],
    );
    check("{effects: [issues.labeled, {label: docs}], ordered: true}", &window, &[]);
}

#[test]
fn the_nearest_miss_is_one_problem_that_points_at_the_field() {
    let window = with_effects(
        "[{event: issue_comment.created, number: 2, body: Bye}, {event: issue_comment.created, number: 1, body: Hi!}]",
    );
    let expect =
        "allow: [{number: 2}]\neffects:\n  - {event: issue_comment.created, number: 1, body: Hi}";
    check(expect, &window, &[(UnexpectedEffect, "differs from the expected effect in `body`")]);
    let place = problems(expect, &window).remove(0).place.unwrap();
    assert_eq!((place.line, &place.text[place.column - 1..][..place.width]), (3, "Hi"));
}
