use super::{each, ends, evidence, fails, is_blocked, passes, project};

fn with_files(run: &str, expect: &str) -> crate::support::Folder {
    let folder = project(&format!(
        "workspace: {{from: start}}\nsteps:\n  - run: |\n      {run}\nexpect: {expect}"
    ));
    folder
        .write("start/src/a.txt", "a\n")
        .write("start/test/t.txt", "t\n")
        .write("start/.gitignore", "build\n");
    folder
}

const FILES: &str =
    r#"{files: {changed: [src/a.txt], unchanged: ["test/**"], content: {src/a.txt: "b\n"}}}"#;

#[test]
fn a_workspace_is_a_committed_copy_whose_diff_is_kept() {
    let folder = with_files(
        "test -z \"$(git status --porcelain)\"; echo b > src/a.txt; mkdir build; touch build/x",
        FILES,
    );
    let result = ends(&folder, "passed", "");
    assert!(evidence(&folder, &result, "workspace.diff").ends_with("-a\n+b\n"));
    assert_eq!(
        folder.sh(&format!("cat start/src/a.txt {}/src/a.txt", result["workspace"])).ok(),
        "a\nb"
    );
}

#[test]
fn no_use_of_git_hides_a_change() {
    let run = "printf b > src/a.txt; echo x > test/t.txt; git commit -qam hide; echo new >> .git/info/exclude; touch new";
    let result = ends(&with_files(run, FILES), "failed", "");
    assert_eq!(
        each(result["problems"].as_array().unwrap(), "message"),
        [
            "new was added, but `changed` does not say so",
            "test/t.txt was modified, but must stay unchanged",
            "the text of src/a.txt is not as expected",
        ]
    );
    ends(&with_files("'true'", FILES), "failed", "src/a.txt did not change");
}

#[test]
fn a_cloned_workspace_pushes_to_the_world() {
    passes(
        r#"workspace: {clone: acme/app}
steps:
  - run: test -z "$GH_REPO"; git mv README.md NOTES.md; git commit -qm Move; git push -q
expect:
  effects: [{event: push, files: {equals: {NOTES.md: added, README.md: removed}}}]
  files: {changed: [README.md, NOTES.md]}"#,
    );
}

#[test]
fn a_grader_sees_the_work_and_cannot_change_the_world() {
    let folder = with_files(
        "echo b > src/a.txt; echo said",
        "{grader: bash grade.sh, rerun: {effects: []}}",
    );
    folder.write(
        "grade.sh",
        r#"set -ex
grep -q b "$GH_SIM_WORKSPACE/src/a.txt"
grep -q said "$GH_SIM_EVIDENCE/output.txt"
curl -fsS -H "Authorization: Bearer $GH_TOKEN" https://api.github.com/repos/acme/app/labels/bug
./label x || true
! curl -fsS -H "Authorization: Bearer $GH_TOKEN" https://api.github.com/repos/acme/app/labels/x"#,
    );
    ends(&folder, "passed", "");
}

#[test]
fn a_graders_status_passes_fails_or_blocks() {
    let result = fails("expect: {grader: echo wrong; exit 1}", "the grader refused");
    assert_eq!(result["problems"][0]["details"][0]["text"], "wrong");
    is_blocked("expect: {grader: ./missing}", "exited with 127");
}

#[test]
fn a_workspace_is_not_copied_into_itself() {
    let folder = project("workspace: {from: .}\nsteps: [{run: ls -A tmp}]\nexpect: {output: ''}");
    folder.sh("mkdir tmp; TMPDIR=$PWD/tmp ghsim test").exits(0);
}

#[test]
fn a_pipe_is_no_file() {
    let folder = with_files("mkfifo pipe", "{files: {content: {pipe: text}}}");
    ends(&folder, "failed", "the workspace has no file pipe");
}
