use ghsim_workflow::{Event, JobKind, Value, Workflow, skips_ci};
use serde_json::{Value as Json, json};

use crate::workflow;

fn push_fires(filters: &str, git_ref: &str, paths: &[&str]) -> bool {
    let paths: Vec<_> = paths.iter().map(|path| (*path).to_owned()).collect();
    let event = Event {
        name: "push",
        git_ref: Some(git_ref),
        changed_paths: Some(&paths),
        ..Event::default()
    };
    workflow(&format!("{{push: {{{filters}}}}}"), "").fires_on(&event)
}

#[test]
fn patterns_follow_githubs_syntax() {
    for (patterns, yes, no) in [
        ("'*.js'", "a.js", "src/a.js"),
        ("'**.js'", "src/a.js", "a.jsx"),
        ("'*.jsx?'", "a.js", "a.jsxx"),
        ("'docs/**/*.md'", "docs/a.md", "a.md"),
        ("'v[12].[0-9]+'", "v1.10", "v3.1"),
        (r"'a\*'", "a*", "ab"),
        ("'*.md', '!R*', 'RE*'", "README.md", "RULES.md"),
    ] {
        let fires = |path| push_fires(&format!("paths: [{patterns}]"), "refs/heads/main", &[path]);
        assert_eq!((fires(yes), fires(no)), (true, false), "{patterns}");
    }
}

#[test]
fn branch_tag_and_path_filters_combine() {
    assert!(!push_fires("branches: '**'", "refs/tags/v1", &[]));
    assert!(!push_fires("tags-ignore: v1", "refs/heads/main", &[]));
    assert!(push_fires("paths: a", "refs/tags/v1", &["b"]));
    assert!(!push_fires("branches-ignore: main", "refs/heads/main", &[]));
    assert!(!push_fires("paths-ignore: a", "refs/heads/main", &["a"]));
    assert!(push_fires("paths-ignore: a", "refs/heads/main", &["a", "b"]));
    assert!(skips_ci("Fix [Skip CI]") && !skips_ci("Skip ci"));
}

#[test]
fn activity_types_have_defaults() {
    let fires = |on, name, action| {
        let event = Event {
            name,
            action: Some(action),
            branch: Some("main"),
            workflow: Some("CI"),
            ..Event::default()
        };
        workflow(on, "").fires_on(&event)
    };
    assert!(fires("pull_request", "pull_request", "synchronize"));
    assert!(!fires("pull_request", "pull_request", "labeled"));
    assert!(fires("{pull_request: {types: labeled, branches: main}}", "pull_request", "labeled"));
    assert!(fires("[push, issues]", "issues", "labeled"));
    assert!(fires("{workflow_run: {workflows: [CI]}}", "workflow_run", "completed"));
    assert!(!fires("{workflow_run: {workflows: [Docs]}}", "workflow_run", "completed"));
}

#[test]
fn schedules_fall_due_in_order_and_five_minutes_apart() {
    let workflow = workflow("{schedule: [cron: '* * * * *', cron: '7 0 * * FRI']}", "");
    let due = workflow.due_between(
        "2026-01-02T00:00:00Z".parse().unwrap(),
        "2026-01-02T00:11:00Z".parse().unwrap(),
    );
    let minutes: Vec<_> = due.map(|due| (due.at.as_second() / 60 % 60, due.cron)).collect();
    assert_eq!(
        minutes,
        [(1, "* * * * *"), (6, "* * * * *"), (7, "7 0 * * FRI"), (11, "* * * * *")]
    );
}

#[test]
fn a_dispatch_is_checked_and_typed() {
    let workflow = workflow(
        "{workflow_dispatch: {inputs: {to: {type: choice, options: [a], required: true}, dry: {type: boolean, default: true}}}}",
        "",
    );
    let dispatch = |given: Json| {
        workflow.dispatch_inputs(given.as_object().unwrap()).map_err(|error| error.to_string())
    };
    let inputs = dispatch(json!({"to": "a"})).unwrap();
    assert_eq!(
        (inputs.context.to_json(), json!(inputs.event)),
        (json!({"to": "a", "dry": true}), json!({"to": "a", "dry": "true"}))
    );
    assert_eq!(dispatch(json!({})).unwrap_err(), "Required input 'to' not provided");
    assert_eq!(dispatch(json!({"x": 1})).unwrap_err(), "Unexpected inputs provided: [\"x\"]");
    assert_eq!(
        dispatch(json!({"to": "b"})).unwrap_err(),
        "Provided value 'b' for input 'to' not in the list of allowed values"
    );
}

#[test]
fn a_call_is_checked_and_typed() {
    let called = workflow(
        "{workflow_call: {inputs: {n: {type: number}, s: {type: string, default: 1}}, secrets: {key: {required: true}}}}",
        "",
    );
    let call = |keys: &str| {
        let caller = Workflow::parse(&format!(
            "on: push\njobs: {{j: {{uses: o/r/.github/workflows/a.yml@v1, {keys}}}}}"
        ))
        .unwrap();
        let JobKind::Call(call) = &caller.jobs[0].kind else { unreachable!() };
        called
            .call_inputs(call, &Value::Null)
            .map(|inputs| inputs.to_json())
            .map_err(|error| error.problems[0].message.clone())
    };
    assert_eq!(call("secrets: inherit"), Ok(json!({"n": 0, "s": "1"})));
    assert_eq!(
        call("with: {n: 2}").unwrap_err(),
        "Secret key is required, but not provided while calling."
    );
    assert_eq!(call("with: {n: '2'}, secrets: {key: k}").unwrap_err(), "Unexpected value '2'");
    assert_eq!(
        call("with: {x: 2}, secrets: inherit").unwrap_err(),
        "Invalid input, x is not defined in the referenced workflow."
    );
}
