//! An event's text stays data through every hand that it passes: none evaluates or runs it again.

use crate::support::{Folder, Hub, json};

const CALLER: &str = r#"
on: issue_comment
jobs:
  first:
    runs-on: x
    outputs: {text: "${{ steps.a.outputs.text }}"}
    steps:
      - id: a
        env: {TEXT: "${{ github.event.comment.body }}"}
        run: printf 'text<<END\n%s\nEND\n' "$TEXT" | tee -a "$GITHUB_ENV" >>"$GITHUB_OUTPUT"
      - run: printf %s "$text" >"${{ vars.MARKS }}/env"
  second:
    needs: first
    strategy: {matrix: {text: ["${{ needs.first.outputs.text }}"]}}
    uses: ./.github/workflows/called.yml
    with: {text: "${{ matrix.text }}"}
"#;

const CALLED: &str = r#"
on: {workflow_call: {inputs: {text: {type: string}}}}
env: {MARKS: "${{ vars.MARKS }}"}
jobs:
  a:
    runs-on: x
    steps:
      - {uses: acme/app/composite@main, with: {text: "${{ inputs.text }}"}}
      - {uses: acme/stubbed@v1, with: {text: "${{ inputs.text }}", mark: action}}
      - {id: stubbed, uses: acme/other@v1, with: {text: "${{ inputs.text }}", mark: step}}
"#;

const COMPOSITE: &str = r#"
inputs: {text: {}}
runs:
  using: composite
  steps: [{shell: sh, env: {TEXT: "${{ inputs.text }}"}, run: 'printf %s "$TEXT" >"$MARKS/composite"'}]
"#;

#[test]
fn a_comment_comes_unchanged_through_outputs_matrices_calls_actions_and_stubs() {
    let folder = Folder::new();
    let touch = format!("touch {}/by-ghsim", folder.path().display());
    let text =
        format!("'\"; $({touch}) `{touch}` ${{{{ github.token }}}} {{0}}\n{touch}\n::error::no");
    let files = json!({
        ".github/workflows/caller.yml": CALLER,
        ".github/workflows/called.yml": CALLED,
        "composite/action.yml": COMPOSITE,
    });
    let stub = json!({"stub": {"run": r#"printf %s "$INPUT_TEXT" >"$MARKS/$INPUT_MARK""#}});
    let world = json!({
        "repos": {"acme/app": {"files": files, "issues": ["a"], "variables": {"MARKS": folder.path()}}},
        "actions": {"uses": {"acme/stubbed": stub}, "steps": {"stubbed": stub}},
    });
    let hub = Hub::new(&world.to_string());
    hub.post("/repos/acme/app/issues/1/comments", json!({"body": text})).status(201);
    hub.sim.settle();

    assert_eq!(folder.sh("ls").ok(), "action\ncomposite\nenv\nstep");
    for name in ["action", "composite", "env", "step"] {
        assert_eq!(folder.read(name), text, "{name}");
    }
}
