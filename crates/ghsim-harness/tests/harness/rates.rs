use std::fs;

use ghsim_harness::rate::{Cell, RateVerdict, Rates};
use serde_json::json;

/// Reads a run of `planned` draws that allows one failure. A letter is a draw: ok, failed or infra.
fn cell(planned: usize, subject: &str, control: Option<&str>) -> Cell {
    let folder = tempfile::tempdir().unwrap();
    let plan = json!({
        "schema": "ghsim-rate-plan/1", "version": "0.1.0", "started": "2026-10-07T12:00:00Z",
        "draws": planned, "max_failures": 1, "k": 3, "cells": [{"name": "a", "file": "a.yaml"}],
        "settings": [], "models": [], "real_model": false, "hashes": {},
        "subject": {}, "control": control.map(|_| json!({})),
    });
    let mut draws = String::new();
    for (arm, letters) in [("subject", subject), ("control", control.unwrap_or_default())] {
        for (index, letter) in letters.chars().enumerate() {
            let outcome = ["ok", "failed", "infra"].into_iter().find(|it| it.starts_with(letter));
            let draw = json!({
                "cell": 0, "arm": arm, "number": index + 1, "outcome": outcome, "reason": "",
                "duration_ms": if letter == 'i' { 900 } else { 10 }, "evidence": "",
            });
            draws += &format!("{draw}\n");
        }
    }
    fs::write(folder.path().join("rate-plan.json"), plan.to_string()).unwrap();
    fs::write(folder.path().join("draws.jsonl"), draws).unwrap();
    Rates::read(folder.path()).unwrap().cells.remove(0)
}

#[test]
fn each_verdict_starts_at_its_bound_and_the_first_that_applies_wins() {
    use RateVerdict::{Fail, Incomplete, Ok, Unreliable};
    for (planned, draws, wanted) in [
        (3, "oof", Ok),
        (3, "off", Fail),
        (3, "oo", Incomplete),
        (10, "oooooooooi", Ok),
        (9, "ooooooooi", Unreliable),
        (4, "ffi", Fail),
        (4, "oii", Incomplete),
        (2, "ii", Unreliable),
        // A redraw neither stands in for a planned draw nor hides the infra one.
        (9, "ooooooooio", Ok),
        (3, "ooio", Unreliable),
        (2, "fif", Fail),
    ] {
        assert_eq!(cell(planned, draws, None).verdict, wanted, "{draws} of {planned}");
    }
    assert_eq!(cell(2, "oo", Some("o")).verdict, Incomplete);
    assert_eq!(cell(2, "oo", Some("ff")).verdict, Ok);
}

#[test]
fn infra_draws_are_left_out_of_the_rate_and_the_means() {
    let cell = cell(4, "ofii", None);
    assert_eq!((cell.rate, cell.pass_k, cell.mean_latency_ms), (Some(0.5), None, Some(10.0)));
}

#[test]
fn only_a_failing_cell_is_compared_and_a_defect_is_older_only_if_the_control_has_it() {
    for (subject, control, wanted) in [
        ("ffffo", "ooooo", Some("regression")),
        ("fffoo", "ooooo", Some("inconclusive")),
        ("fffoo", "foooo", Some("older")),
        ("ffooo", "fffff", Some("older")),
        ("fffff", "foooo", Some("regression")),
        ("fffff", "iiiii", Some("inconclusive")),
        ("foooo", "ooooo", None),
    ] {
        let found = cell(5, subject, Some(control)).control.unwrap().finding;
        assert_eq!(found, wanted, "{subject} against {control}");
    }
}
