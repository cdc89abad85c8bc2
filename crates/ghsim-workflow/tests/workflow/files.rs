use ghsim_workflow::{Access, Action, Runs, StepKind, Value, Workflow};
use serde_json::json;

use crate::{source, steps_of, workflow};

fn assert_refused(text: &str, start: &str) {
    let error = Workflow::parse(text).unwrap_err().to_string();
    assert!(error.starts_with(start), "{text}\n{error}");
}

#[test]
fn an_invalid_job_names_its_place() {
    for (keys, start) in [
        ("timeout: 3", "(Line: 6, Col: 5): Unexpected value 'timeout'"),
        (
            "if: secrets.A",
            "(Line: 6, Col: 9): Unrecognized named-value: 'secrets'. Located at position 1",
        ),
        ("name: ${{ always() }}", "(Line: 6, Col: 11): Unrecognized function: 'always'"),
        ("name: ${{ github", "(Line: 6, Col: 11): The expression is not closed."),
        (
            "strategy: {matrix: {a: []}}",
            "(Line: 6, Col: 28): Matrix vector 'a' does not contain any values",
        ),
        ("uses: ./.github/workflows/a.yml", "(Line: 6, Col: 5): Unexpected value 'uses'"),
        ("container: {options: x}", "(Line: 6, Col: 16): Required property is missing: image"),
        ("env: [a]", "(Line: 6, Col: 10): A sequence was not expected"),
        ("env: {a: 1, A: 2}", "(Line: 6, Col: 17): 'A' is already defined"),
        ("permissions: {content: read}", "(Line: 6, Col: 19): Unexpected value 'content'"),
        ("permissions: {id-token: read}", "(Line: 6, Col: 29): Unexpected value 'read'"),
        ("<<: {name: x}", "(Line: 6, Col: 5): Unexpected value '<<'"),
        ("env: {<<: {a: b}}", "(Line: 6, Col: 11): Unexpected value '<<'"),
        (
            "\n  k: {uses: ./.github/workflows/a.yml, needs: z}",
            "(Line: 7, Col: 47): Job 'k' depends on unknown job 'z'.",
        ),
        (
            "\n  k: {uses: ./.github/workflows/a.yml, needs: k}",
            "(Line: 7, Col: 47): Job 'k' depends on job 'k' which creates a cycle",
        ),
        (
            "\n  k: {uses: a/b/c.yml@v1}",
            "(Line: 7, Col: 13): invalid value workflow reference: references to workflows must be rooted",
        ),
        ("\n  k:\n    steps: []", "(Line: 8, Col: 5): Required property is missing: runs-on"),
        ("name: a: b", "(Line: 6, Col: 12): You have an error in your yaml syntax"),
    ] {
        assert_refused(&source("push", keys), start);
    }
}

#[test]
fn an_invalid_step_names_its_place() {
    for (steps, start) in [
        ("- {run: a, uses: a/b@c}", "(Line: 6, Col: 16): Unexpected value 'uses'"),
        (
            "- uses: a/b",
            "(Line: 6, Col: 13): Expected format {org}/{repo}[/path]@ref. Actual 'a/b'",
        ),
        ("- uses: a/b@${{ github.sha }}", "(Line: 6, Col: 13): Unrecognized named-value: 'github'"),
        (
            "- {id: a, run: a}\n    - {id: A, run: a}",
            "(Line: 7, Col: 12): The identifier 'A' may not be used more than once",
        ),
        ("- wait: a", "(Line: 6, Col: 13): Step references unknown step ID 'a'"),
    ] {
        assert_refused(
            &format!("on: push\njobs:\n  j:\n    runs-on: x\n    steps:\n    {steps}"),
            start,
        );
    }
}

#[test]
fn long_text_is_refused_only_when_it_holds_an_expression() {
    let long = "x".repeat(21_000);
    assert!(Workflow::parse(&source("push", &format!("name: {long} 1"))).is_ok());
    assert_refused(
        &source("push", &format!("name: {long} ${{{{ 1 }}}}")),
        "(Line: 6, Col: 11): Exceeded max expression length 21000",
    );
}

#[test]
fn an_invalid_trigger_names_its_place() {
    for (on, start) in [
        ("[push, pul]", "(Line: 1, Col: 12): Unexpected value 'pul'"),
        (
            "{push: {branches: a, branches-ignore: b}}",
            "(Line: 1, Col: 43): you may only define one of `branches` and `branches-ignore`",
        ),
        ("{push: {tags: 'v[1'}}", "(Line: 1, Col: 19): push event contained invalid tags patterns"),
        ("{schedule: [cron: '@daily']}", "(Line: 1, Col: 23): invalid `cron` attribute"),
        ("{schedule: [cron: '61 * * * *']}", "(Line: 1, Col: 23): invalid `cron` attribute"),
        ("workflow_run", "(Line: 1, Col: 5): `on.workflow_run` does not reference any workflows."),
    ] {
        assert_refused(&source(on, ""), start);
    }
}

#[test]
fn short_forms_anchors_and_late_keys_load() {
    let text = "
on: push
concurrency: ci-${{ github.ref }}
env: &env {PYTHON: 3.10, ON: yes}
jobs:
  j:
    runs-on: [self-hosted, '${{ fromJSON(vars.labels) }}']
    env: *env
    environment: {name: live, url: '${{ fromJSON(steps.a.outputs.site).url }}'}
    container: node
    services: {db: {image: postgres, ports: [5432]}}
    snapshot: image
    steps:
      - id: a
        uses: o/r/sub@v1
        with:
          key: ${{ format('}}}}') }}-${{ 1 }}
      - run: |
          <<: *not-a-merge
";
    let workflow = Workflow::parse(text).unwrap();
    let host = Value::from(json!({"github": {"ref": "main"}, "vars": {"labels": r#"["a", "b"]"#}}));
    let job = steps_of(&workflow.jobs[0]);
    assert_eq!(workflow.concurrency.as_ref().unwrap().evaluate(&host).unwrap().group, "ci-main");
    assert_eq!(job.runs_on.evaluate(&host).unwrap().labels, ["self-hosted", "a", "b"]);
    assert_eq!(
        json!(job.env.as_ref().unwrap().evaluate(&host).unwrap()),
        json!({"PYTHON": "3.1", "ON": "yes"})
    );
    assert_eq!(job.environment.as_ref().unwrap().evaluate(&host).unwrap().name, "live");
    assert_eq!(job.container.as_ref().unwrap().evaluate(&host).unwrap(), json!({"image": "node"}));
    assert_eq!(
        (job.steps[0].at.line, job.steps[0].default_name().as_str()),
        (14, "Run o/r/sub@v1")
    );
    let StepKind::Uses { with: Some(with), .. } = &job.steps[0].kind else { unreachable!() };
    assert_eq!(with.keys().map(|(key, at)| (key, at.line)).collect::<Vec<_>>(), [("key", 17)]);
    assert_eq!(with.evaluate(&host).unwrap()["key"], "}}-1");
    assert!(
        workflow.jobs[0]
            .references
            .iter()
            .any(|read| read.path == ["steps", "a", "outputs", "site"])
    );
}

#[test]
fn naming_one_permission_removes_the_others() {
    let granted = |keys| {
        let permissions =
            workflow("push\npermissions: read-all", keys).jobs[0].permissions.clone().unwrap();
        ["issues", "contents", "id-token", "metadata"].map(|scope| permissions[scope])
    };
    assert_eq!(granted(""), [Access::Read, Access::Read, Access::None, Access::Read]);
    assert_eq!(
        granted("permissions: {issues: write}"),
        [Access::Write, Access::None, Access::None, Access::Read]
    );
    assert_eq!(
        granted("permissions: write-all"),
        [Access::Write, Access::Write, Access::Write, Access::Read]
    );
}

#[test]
fn an_action_keeps_its_inputs_and_hooks() {
    let text = "inputs:\n  Token: {default: '${{ github.token }}', deprecationMessage: old}\nruns: {using: node24, main: a.js, post: b.js, post-if: failure()}";
    let action = Action::parse(text).unwrap();
    let input = action.input("token").unwrap();
    assert_eq!(input.deprecation_message.as_deref(), Some("old"));
    assert_eq!(
        input
            .default
            .as_ref()
            .unwrap()
            .evaluate(&Value::from(json!({"github": {"token": "t"}})))
            .unwrap(),
        "t"
    );
    let Runs::Node { pre: None, post: Some(post), .. } = action.runs else { unreachable!() };
    assert_eq!(post.condition.holds(&Value::Null), Ok(false));
}

#[test]
fn a_composite_step_needs_a_shell_and_sees_no_secrets() {
    let error = Action::parse("runs:\n  using: composite\n  steps:\n  - run: ${{ secrets.A }}")
        .unwrap_err();
    assert_eq!(error.problems[0].message, "Required property is missing: shell");
    assert!(error.problems[1].message.starts_with("Unrecognized named-value: 'secrets'"));
}

#[test]
fn aliases_cannot_make_a_small_file_huge() {
    let aliases = "*a, ".repeat(10_000);
    let keys = format!("strategy: {{matrix: {{a: [&a {}, {aliases}]}}}}", "x".repeat(100_000));
    let error = Workflow::parse(&source("push", &keys)).map(drop).unwrap_err().to_string();
    assert!(error.ends_with("Maximum object size exceeded"), "{error}");
}
