"""What pytest makes of the tests that use the fixture."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from ghsim import find_binary

HELPERS = """
import json, os, pytest, urllib.error, urllib.request

def call(path, **body):
    headers = {"Authorization": "Bearer " + os.environ["GH_TOKEN"]}
    data = json.dumps(body).encode() if body else None
    try:
        urllib.request.urlopen(urllib.request.Request("https://api.github.com" + path, data, headers))
    except urllib.error.HTTPError:
        pass

def label(name, **rest):
    call("/repos/acme/app/labels", name=name, **rest)
"""


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")

    def run(tests, *flags):
        pytester.makepyfile(test_it=HELPERS + tests)
        return pytester.runpytest_subprocess(*flags)

    return run


def test_what_would_fail_or_block_a_scenario_fails_the_test_once(run):
    result = run("""
def test_finding(ghsim):
    ghsim()
    label("a", colour="f00")

def test_gap(ghsim):
    ghsim()
    call("/user/codespaces")

def test_idle_fault(ghsim):
    ghsim().faults({"match": "GET /user", "status": 500})

def test_own_assertion(ghsim):
    ghsim()
    label("mine", colour="f00")
    assert False

def test_clean(ghsim):
    ghsim()
    label("quiet")

def test_skipped(ghsim):
    ghsim().faults({"match": "GET /user", "status": 500})
    pytest.skip()
""")
    result.assert_outcomes(passed=1, failed=4, skipped=1)
    result.stdout.fnmatch_lines(
        [
            "E * failed: ignored-key: `colour` is ignored*",
            "*- ghsim traffic -*",
            "#1 POST /repos/acme/app/labels → 201 (issues/create-label)",
            "E * blocked: unsupported: *",
            "E * blocked: the fault on `GET /user` never fired",
            '    label.created on acme/app by octocat, label: "mine"*',
        ]
    )
    result.stdout.no_fnmatch_line("*label.created*quiet*")


def test_other_fixtures_are_graded_in_teardown(run):
    result = run("""
@pytest.fixture
def sloppy(ghsim):
    yield ghsim()
    label("a", colour="f00")

@pytest.fixture
def untouched(ghsim):
    world = ghsim()
    yield
    world.expect(effects=[])

def test_late_finding(sloppy):
    pass

def test_late_expect(untouched):
    label("a")
""")
    result.assert_outcomes(passed=2, errors=2)
    result.stdout.fnmatch_lines(
        ["E * ignored-key*", "#1 POST *", "E * unexpected effect*", "#1 POST *"]
    )


def test_under_xdist_each_worker_has_one_server_and_each_test_a_log(run, pytester, monkeypatch):
    spy = pytester.makefile(".sh", spy=f'#!/bin/sh\necho >>starts\nexec "{find_binary()}" "$@"')
    spy.chmod(0o755)
    monkeypatch.setenv("GH_SIM_BIN", str(spy))
    monkeypatch.setenv("TMPDIR", str(pytester.mkdir("tmp")))
    tests = """
@pytest.mark.parametrize("name", ["a/b", "a:b", "c", "d", "e", "wrong"])
def test_label(ghsim, name):
    world = ghsim()
    label(name)
    world.expect(effects=[{"label": {"not": "wrong"}}])
"""
    result = run(tests, "-n2", "--ghsim-out=out")
    result.assert_outcomes(passed=5, failed=1)
    result.stdout.fnmatch_lines(["*- ghsim traffic -*"])
    assert Path("starts").read_text() == "\n\n"
    assert not list(Path("tmp").glob("ghsim-*"))

    logs = [json.loads(log.read_text()) for log in Path("out").glob("*/calls.jsonl")]
    assert sorted(log["request"]["name"] for log in logs) == ["a/b", "a:b", "c", "d", "e", "wrong"]
    [state] = Path("out").glob("*/world.state")
    assert b"wrong" in subprocess.check_output([find_binary(), "world", "show", "--json", state])


def test_the_logs_tell_check_which_documents_were_never_sent(run, pytester):
    pytester.makefile(
        ".graphql", queries="query Sent { viewer { id } }\nquery Idle { viewer { url } }"
    )
    tests = """
def test_query(ghsim):
    ghsim()
    call("/graphql", query="query Sent { viewer { id } }")
"""
    run(tests, "--ghsim-out=out").assert_outcomes(passed=1)
    said = pytester.run(find_binary(), "check", "queries.graphql", "--calls", "out").stdout.str()
    assert "sent the operation `Idle`" in said and "sent the operation `Sent`" not in said


def test_golden_files_are_written_only_when_asked(run):
    tests = """
def test_golden(ghsim):
    world = ghsim()
    label("kept")
    world.expect(effects=[{"label": {"golden": "golden/label.txt"}}])
"""
    run(tests).stdout.fnmatch_lines(["*run again with --ghsim-update*"])
    assert not Path("golden").exists()
    run(tests, "--ghsim-update").assert_outcomes(passed=1, warnings=1)
    assert Path("golden/label.txt").read_text() == "kept"


def test_a_real_token_is_out_of_reach_during_a_test_and_back_after_it(run, monkeypatch):
    monkeypatch.setenv("DEPLOY_GITHUB_TOKEN", "mine")
    monkeypatch.setenv("GITHUB_REPOSITORY", "real/one")
    monkeypatch.delenv("GH_REPO", raising=False)
    tests = """
def test_during(ghsim, monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/app")
    ghsim()
    assert (os.environ["DEPLOY_GITHUB_TOKEN"], os.environ["GITHUB_REPOSITORY"]) == ("", "acme/app")

def test_patched_early(ghsim, monkeypatch):
    monkeypatch.setenv("GH_REPO", "acme/early")
    ghsim()

def test_patched_late(monkeypatch, ghsim):
    ghsim()
    monkeypatch.setenv("DEPLOY_GITHUB_TOKEN", "late")

def test_after():
    assert "GH_REPO" not in os.environ
    assert os.environ["DEPLOY_GITHUB_TOKEN"] == "mine" and "GH_SIM_URL" not in os.environ
"""
    run(tests).assert_outcomes(passed=4)


def test_the_manuals_examples_pass(pytester):
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    pytester.makepyfile(test_manual="\n".join(examples))
    pytester.runpytest_subprocess().assert_outcomes(passed="".join(examples).count("def test_"))
