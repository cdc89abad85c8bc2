use ghsim_workflow::{JobInstance, Result, Value};
use serde_json::json;

use crate::workflow;

fn expand(matrix: &str, keys: &str) -> Result<Vec<JobInstance>> {
    workflow("push", &format!("strategy: {{matrix: {matrix}}}\n    {keys}")).jobs[0]
        .expand(&Value::Null)
}

fn names(matrix: &str, keys: &str) -> Vec<String> {
    expand(matrix, keys).unwrap().into_iter().map(|job| job.name).collect()
}

#[test]
fn include_extends_the_original_combinations_or_adds_one() {
    let jobs = expand("{os: [a, b], include: [{v: 1}, {os: b, v: 2}, {os: c}, {os: c, v: 3}]}", "")
        .unwrap();
    let contexts: Vec<_> = jobs.iter().map(|job| job.matrix.to_json()).collect();
    assert_eq!(
        json!(contexts),
        json!([{"os": "a", "v": 1}, {"os": "b", "v": 2}, {"os": "c"}, {"os": "c", "v": 3}])
    );
    assert_eq!(
        jobs[1].strategy.to_json(),
        json!({"fail-fast": true, "job-index": 1, "job-total": 4, "max-parallel": 4})
    );
}

#[test]
fn exclude_matches_in_part() {
    assert_eq!(
        names("{os: [a, b], n: [{v: 1, w: x}, {v: 2}], exclude: [{os: a, n: {v: 1}}]}", ""),
        ["j (a, 2)", "j (b, 1, x)", "j (b, 2)"]
    );
}

#[test]
fn a_name_with_an_expression_gets_no_suffix() {
    assert_eq!(
        names("{n: '${{ fromJSON(''[1, 2]'') }}'}", "name: Test ${{ matrix.n }}"),
        ["Test 1", "Test 2"]
    );
    assert_eq!(names("{include: [{n: 1}]}", "name: Test"), ["Test (1)"]);
}

#[test]
fn an_empty_or_oversized_matrix_is_refused() {
    let square = format!("a: {0:?}, b: {0:?}", (0..16).collect::<Vec<_>>());
    assert_eq!(names(&format!("{{{square}}}"), "").len(), 256);
    for (matrix, message) in [
        (
            format!("{{{square}, include: [{{a: 99}}]}}").as_str(),
            "Strategy expansion exceeded 256 results for job",
        ),
        ("{a: \"${{ fromJSON('[]') }}\"}", "Matrix vector 'a' does not contain any values"),
        ("{include: []}", "Matrix must define at least one vector"),
        (
            "{a: [1], exclude: [{b: 1}]}",
            "Matrix exclude key 'b' does not match any key within the matrix",
        ),
    ] {
        assert_eq!(expand(matrix, "").unwrap_err().problems[0].message, message);
    }
}
