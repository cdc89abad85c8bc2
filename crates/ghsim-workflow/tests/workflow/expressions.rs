use std::io::Write;
use std::path::Path;

use ghsim_workflow::{Expression, Host, StatusCheck, Value};
use serde_json::{Value as Json, json};

use crate::{steps_of, workflow};

/// The vectors are written for the limit of GitHub's expression library, which workflows raise.
struct OneMegabyte(Value);

impl Host for OneMegabyte {
    fn context(&self, name: &str) -> Value {
        self.0.context(name)
    }

    fn status(&self, check: StatusCheck, jobs: &[String]) -> bool {
        self.0.status(check, jobs)
    }

    fn memory_limit(&self) -> usize {
        1 << 20
    }
}

fn check_vector(vector: &Json) -> Result<(), String> {
    let source = vector["expr"].as_str().unwrap();
    let contexts = vector["contexts"].as_object().into_iter().flatten();
    let names: Vec<_> = contexts.map(|(name, _)| name.as_str()).collect();
    let parsed = Expression::parse(source, &names);
    let in_evaluation = parsed.is_ok();
    let outcome =
        parsed.and_then(|parsed| parsed.evaluate(&OneMegabyte(vector["contexts"].clone().into())));
    let passed = match (&outcome, vector["err"]["value"].as_str()) {
        (Ok(value), None) => *value == vector["result"]["value"].clone().into(),
        // Some vectors give only the start of the message.
        (Err(error), Some(message)) => {
            error.to_string().starts_with(message)
                && in_evaluation == (vector["err"]["kind"] == "evaluation")
        }
        _ => false,
    };
    if passed {
        Ok(())
    } else {
        Err(format!("{source}: {outcome:?}, not {} {}", vector["result"], vector["err"]))
    }
}

#[test]
fn all_of_githubs_vectors_pass() {
    let Some(shared) = std::env::var_os("GH_SIM_SHARED") else {
        return writeln!(
            std::io::stderr(),
            "skipped the expression vectors: GH_SIM_SHARED is not set"
        )
        .unwrap();
    };
    let mut results = Vec::new();
    for entry in Path::new(&shared).join("reference/expressions").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "json") {
            let groups: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
            results.extend(
                groups
                    .as_object()
                    .unwrap()
                    .values()
                    .flat_map(|group| group.as_array().unwrap())
                    .map(check_vector),
            );
        }
    }
    assert_eq!(results.len(), 1020);
    assert_eq!(results.into_iter().filter_map(Result::err).collect::<Vec<_>>(), [""; 0]);
}

fn evaluate(source: &str) -> String {
    let contexts =
        Value::from(json!({"github": {"Labels": [{"name": "Bug"}, {"id": 1}, {"name": "ui"}]}}));
    let outcome =
        Expression::parse(source, &["github"]).and_then(|parsed| parsed.evaluate(&contexts));
    outcome.map_or_else(|error| error.to_string(), |value| value.to_string())
}

#[test]
fn operators_coerce_and_filter() {
    for (source, expected) in [
        ("join(GITHUB.labels.*.NAME, '+')", "Bug+ui"),
        ("contains(github.labels.*.name, 'bug') && 'yes' || 'no'", "yes"),
        ("'false' == false", "false"),
        ("github.missing.deeper == ''", "true"),
        ("github.labels == github.labels && fromJSON('[]') != fromJSON('[]')", "true"),
        ("case(false, fromJSON('{'), 2)", "2"),
        ("format('{{{0}}} {1} {2}', 12345678901, 1e21, 0.1e-6)", "{12345678901} 1E+21 1E-07"),
        ("\"a\"", "Unexpected symbol: '\"a\"'. Located at position 1 within expression: \"a\""),
    ] {
        assert_eq!(evaluate(source), expected, "{source}");
    }
}

#[test]
fn depth_length_and_memory_are_bounded() {
    for source in ["(".repeat(9000), "!".repeat(9000), "1==".repeat(5000) + "1"] {
        assert_eq!(evaluate(&source), "Exceeded max expression depth 50");
    }
    assert_eq!(evaluate(&"1".repeat(21_001)), "Exceeded max expression length 21000");
    let doubling = "format('{0}{0}', ".repeat(40) + "'x'" + &")".repeat(40);
    assert_eq!(evaluate(&doubling), "The maximum allowed memory size was exceeded");
}

#[test]
fn no_short_sequence_of_tokens_panics() {
    let tokens = ["github", ".", "*", "(", ")", "[", "'", "é", "1", "!", ",", "format", "="];
    for index in 0..tokens.len().pow(4) {
        let source: String =
            (0..4).map(|place| tokens[index / tokens.len().pow(place) % tokens.len()]).collect();
        if let Err(error) = Expression::parse(&source, &["github"]) {
            assert!(error.to_string().ends_with(&source), "{error}");
        }
    }
}

struct AfterFailure;

impl Host for AfterFailure {
    fn context(&self, _name: &str) -> Value {
        Value::Null
    }

    fn status(&self, check: StatusCheck, _jobs: &[String]) -> bool {
        check == StatusCheck::Failure
    }
}

#[test]
fn a_condition_implies_success_unless_it_asks_for_a_status() {
    for (key, normally, after_failure) in [
        ("", true, false),
        ("if: true", true, false),
        ("if: ${{ 1 == 2 }}", false, false),
        ("if: ${{ 1 }} == 2", true, false),
        ("if: failure()", false, true),
        ("if: ${{ !cancelled() && 1 }}", true, true),
        ("if: Always()", true, true),
    ] {
        let condition = &workflow("push", key).jobs[0].condition;
        assert_eq!(
            (condition.holds(&Value::Null), condition.holds(&AfterFailure)),
            (Ok(normally), Ok(after_failure)),
            "{key}"
        );
    }
}

#[test]
fn what_an_expression_gives_is_checked_but_never_evaluated_again() {
    let workflow = workflow(
        "push",
        "env: ${{ fromJSON(vars.env) }}\n    timeout-minutes: ${{ vars.minutes }}",
    );
    let host = Value::from(
        json!({"vars": {"env": r#"{"A": "${{ secrets.X }}", "B": 2}"#, "minutes": "5"}}),
    );
    let job = steps_of(&workflow.jobs[0]);
    assert_eq!(
        json!(job.env.as_ref().unwrap().evaluate(&host).unwrap()),
        json!({"A": "${{ secrets.X }}", "B": "2"})
    );
    let error = job.timeout_minutes.as_ref().unwrap().evaluate(&host).unwrap_err();
    assert_eq!(error.to_string(), "(Line: 7, Col: 22): Unexpected value '5'");
}
