use std::{fs, sync::Arc};

use ghsim_harness::{
    Case, Evidence, RunOptions, Selection, Suite, Verdict, grade, run_case, test_case, verdict,
};

use crate::support::node;

const SCENARIO: &str = r#"
services: {idle: sleep 600}
workspace: {}
steps:
  - run: curl -sw '%{http_code}' -o $NAME "$GH_SIM_URL/repos/acme/app/labels"; echo " {{port.idle}}"
expect:
  calls: [issues/list-labels-for-repo]
  state: [{get: /repos/acme/app/labels, jq: length, match: 9}]
  files: {changed: [answer]}
  grader: "true"
  output: "503 {{port.idle}}"
"#;

#[tokio::test(flavor = "multi_thread")]
async fn a_case_runs_with_extra_faults_and_variables_and_its_evidence_is_graded_again() {
    let folder = tempfile::tempdir().unwrap();
    let (file, kept) = (folder.path().join("a.scenario.yaml"), folder.path().join("kept"));
    let load = |scenario: &str| {
        fs::write(&file, scenario).unwrap();
        Suite::load(&Selection { paths: vec![file.clone()], ..Selection::default() })
            .unwrap()
            .cases
            .remove(0)
    };
    let options = RunOptions {
        faults: node("{match: issues/list-labels-for-repo, status: 503}").to().unwrap(),
        variables: vec![("NAME".into(), "answer".into())],
        evidence: Some(kept.clone()),
        ..RunOptions::default()
    };
    let result = run_case(&load(SCENARIO), &options).await.result;
    fs::remove_dir_all(result.workspace.as_ref().unwrap()).unwrap();
    assert_eq!(result.verdict, Verdict::Passed, "{result:#?}");

    let evidence = Evidence::read(&kept).unwrap();
    let again = |scenario: &str| {
        verdict(&grade(&load(scenario).read(&evidence.placeholders).unwrap(), &evidence))
    };
    assert_eq!(again(SCENARIO), Verdict::Passed);
    assert_eq!(again(&SCENARIO.replace("match: 9", "match: 8")), Verdict::Failed);
    assert_eq!(
        again(&SCENARIO.replace("get: /repos/acme/app/labels", "get: /user")),
        Verdict::Blocked
    );
}

#[tokio::test]
async fn a_panic_blocks_its_own_case_and_the_others_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.scenario.yaml");
    fs::write(&file, "matrix: {n: [1, 2]}\nexpect: {effects: []}").unwrap();
    let suite = Suite::load(&Selection { paths: vec![file], ..Selection::default() }).unwrap();
    let examine = |case: Arc<Case>, options| async move {
        assert_eq!(case.id.matrix["n"], 2);
        test_case(case, options).await
    };
    let summary =
        suite.run(folder.path(), 1, &RunOptions::default(), examine, |_| ()).await.unwrap();
    let verdicts: Vec<_> = summary.results.iter().map(|result| result.verdict).collect();
    assert_eq!(verdicts, [Verdict::Blocked, Verdict::Passed]);
    assert!(summary.results[0].reason.starts_with("internal error in ghsim"));
}
