"""The action and the manual's recipes, run by ghsim's own Actions runner."""

import base64
import io
import platform
import re
import subprocess
import sys
import tarfile
import textwrap
from pathlib import Path

import pytest
from ghsim import find_binary

ROOT = Path(__file__).parents[3]
MATRIX, INDEXED_JOB = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
ARCHIVE = f"ghsim-{sys.platform}-{'x64' if platform.machine() == 'x86_64' else 'arm64'}.tar.gz"
# The debug binary is too large for a world, so the release holds a script that runs it.
PROGRAM = f'#!/bin/sh\nexec "{find_binary()}" "$@"\n'


def archive():
    packed, entry = io.BytesIO(), tarfile.TarInfo("ghsim")
    entry.size, entry.mode = len(PROGRAM.encode()), 0o755
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        tar.addfile(entry, io.BytesIO(PROGRAM.encode()))
    return {"base64": base64.b64encode(packed.getvalue()).decode()}


def scenarios(*exits):
    scenario = "{{steps: [{{run: exit {}}}], expect: {{effects: []}}}}"
    return {f"case {n}.scenario.yaml": scenario.format(exit) for n, exit in enumerate(exits, 1)}


def run_workflow(ghsim, workflow, files):
    action = {path: {"from": ROOT / path} for path in ["action.yml", "packages/action"]}
    release = {"tag": "v0.1.0", "assets": {ARCHIVE: archive()}}
    repos = {
        "OWNER/ghsim": {"files": action, "releases": [release]},
        "acme/app": {"files": {".github/workflows/it.yml": workflow, **files}},
    }
    world = ghsim({"repos": repos, "actions": {"run": True}})
    world.step(api="POST /repos/acme/app/actions/workflows/it.yml/dispatches", body={"ref": "main"})
    return world


def one_job(*steps):
    head = "on: workflow_dispatch\njobs:\n  it:\n    runs-on: ubuntu-latest\n    steps:\n"
    return head + "".join(f"      - {step}\n" for step in ["uses: actions/checkout@v5", *steps])


def test_the_matrix_recipe_merges_its_shards_and_fails_with_one(ghsim):
    world = run_workflow(ghsim, MATRIX, scenarios(0, 1, 0, 0))
    merged = {"all": [{"contains": "3 passed"}, {"contains": "1 failed"}]}
    world.expect(
        runs=[
            {"job": "shard", "conclusion": "success", "count": 2},
            {"job": "shard", "conclusion": "failure", "count": 1},
            {"job": "report", "conclusion": "failure", "summary": merged},
        ]
    )


def test_arguments_are_split_and_never_run(ghsim):
    inputs = "{version: v0.1.0, working-directory: sub, args: \"-f 'case 1' -f $(exit)\"}"
    files = {f"sub/{name}": text for name, text in scenarios(0, 1).items()}
    world = run_workflow(ghsim, one_job(f"{{uses: OWNER/ghsim@main, with: {inputs}}}"), files)
    world.expect(runs=[{"conclusion": "success", "log": {"contains": "1 passed"}}])


def test_a_missing_release_is_named(ghsim):
    world = run_workflow(ghsim, one_job("{uses: OWNER/ghsim@main, with: {version: v9}}"), {})
    note = {"message": {"contains": "of the release v9 of OWNER/ghsim"}}
    world.expect(runs=[{"conclusion": "failure", "annotations": {"contains": note}}])


def test_a_ref_that_is_no_release_is_built(ghsim):
    # A real build takes minutes, and scripts/release proves one.
    cargo = """#!/bin/sh -e
        test "$1 $2 $3 $5 $GH_TOKEN" = "install --locked --path --root "
        test "$4" = "$GITHUB_ACTION_PATH/crates/ghsim"
        mkdir "$6/bin" && cp built "$6/bin/ghsim"
    """
    programs = {"tools/cargo": cargo, "built": PROGRAM}
    files = {path: {"text": text, "executable": True} for path, text in programs.items()}
    workflow = one_job('run: echo "$PWD/tools" >>"$GITHUB_PATH"', "uses: OWNER/ghsim@main")
    world = run_workflow(ghsim, workflow, {**files, **scenarios(0)})
    world.expect(runs=[{"conclusion": "success", "log": {"contains": "1 passed"}}])


@pytest.mark.parametrize(("old", "new", "status"), [("", "", 0), ("test: false", "tset: false", 1)])
def test_actionlint_holds_the_recipe_against_the_action(tmp_path, old, new, status):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    (tmp_path / "action.yml").write_text((ROOT / "action.yml").read_text())
    workflow = tmp_path / ".github/workflows/it.yml"
    workflow.parent.mkdir(parents=True)
    workflow.write_text(MATRIX.replace("OWNER/ghsim@v0.1.0", "./").replace(old, new))
    assert subprocess.call(["actionlint"], cwd=tmp_path) == status


def test_the_indexed_jobs_command_leaves_folders_that_merge(tmp_path, monkeypatch):
    for name, text in scenarios(0, 1, 0).items():
        (tmp_path / name).write_text(text)
    script = textwrap.dedent(re.search(r"- \|\n(.*?)\n +volumeMounts", INDEXED_JOB, re.DOTALL)[1])
    script = f'ghsim() {{ "{find_binary()}" "$@"; }}\n' + script.replace("/runs", "runs")
    monkeypatch.chdir(tmp_path)

    def after_pod(index):
        monkeypatch.setenv("JOB_COMPLETION_INDEX", str(index))
        subprocess.run(["bash", "-c", script], check=True)
        report = [find_binary(), "report", *Path("runs").iterdir()]
        return subprocess.call(report)

    assert [after_pod(index) for index in (0, 2, 1)] == [3, 3, 1]
