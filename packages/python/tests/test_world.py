"""What a test can do with a world."""

import json
import subprocess
from datetime import datetime, timedelta, timezone

import pytest
import requests
from ghsim import ExpectationError, GhsimError, GhsimWarning, find_binary

LABELS = "/repos/acme/app/labels"
PEOPLE = {"users": ["alice", "bob"], "repos": {"acme/app": {"issues": ["Crash"]}}}


def call(world, method, path, **body):
    headers = {"Authorization": f"Bearer {world.token()}"}
    return requests.request(method, world.url + path, headers=headers, json=body or None)


def test_a_world_comes_from_a_dict_or_from_a_file_of_any_kind(ghsim, tmp_path):
    (tmp_path / "a.yaml").write_text("users: [zoe]")
    (tmp_path / "a.scenario.yaml").write_text("world: a.yaml")
    ghsim({"users": ["zoe"]}).save(tmp_path / "a.state")
    files = [tmp_path / "a.yaml", str(tmp_path / "a.scenario.yaml"), tmp_path / "a.state"]
    for source in [*files, {"extends": files[0]}]:
        assert call(ghsim(source), "GET", "/user").json()["login"] == "zoe"
    assert call(ghsim(), "GET", "/user").json()["login"] == "octocat"


def test_paths_are_relative_to_the_tests_file(ghsim, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    world = ghsim({"repos": {"acme/app": {"files": {"a.py": {"from": "conftest.py"}}}}})
    world.step(push={"files": {"b.py": {"from": "conftest.py"}}})
    assert [file["name"] for file in world.get("/repos/acme/app/contents")] == ["a.py", "b.py"]


def test_times_and_any_text_can_be_given_as_python_has_them(ghsim):
    title = 'ñ 😀 \u2028 \x7f \x85 "\\'
    now = datetime(2026, 1, 1, tzinfo=timezone.utc)
    world = ghsim({"now": now, "repos": {"acme/app": {"issues": [title]}}})
    world.step(advance=timedelta(days=2))
    world.step(api="POST /repos/acme/app/issues", body={"title": "Later"})
    assert world.get("/repos/acme/app/issues/1")["title"] == title
    assert world.get("/repos/acme/app/issues/2")["created_at"].startswith("2026-01-03")


def test_a_timedelta_keeps_its_sign_and_its_fraction(ghsim):
    old = {"title": "Old", "created": -timedelta(days=400)}
    now = datetime(2026, 1, 1, microsecond=1, tzinfo=timezone.utc)
    world = ghsim({"now": now, "repos": {"acme/app": {"issues": [old]}}})
    assert world.get("/repos/acme/app/issues/1")["created_at"].startswith("2024-11-27")
    world.faults({"match": "GET /user", "delay": timedelta(milliseconds=20)})
    call(world, "GET", "/user")
    assert "20ms" in world.calls()[0]["fault"]


def test_steps_act_as_anyone_and_are_not_the_subjects(ghsim):
    world = ghsim(PEOPLE)
    world.step({"advance": "1d"}, {"gh": "issue comment 1 -b Ping", "as": "bob"})
    assert world.get("/repos/acme/app/issues/1/comments")[0]["user"]["login"] == "bob"
    assert (world.calls(), world.effects()) == ([], [])


def test_faults_are_set_and_cleared(ghsim):
    world = ghsim()
    world.faults({"match": "GET /user", "status": 502})
    assert call(world, "GET", "/user").status_code == 502
    world.faults()
    assert call(world, "GET", "/user").status_code == 200
    assert [each["status"] for each in world.calls(since=1)] == [200]


def test_expect_covers_the_time_since_the_last_one(ghsim):
    world = ghsim()
    call(world, "POST", LABELS, name="a")
    world.verify()
    world.expect(effects=[{"label": "a"}], calls=[{"op": "issues/create-label", "count": 1}])
    call(world, "POST", LABELS, name="b")
    with pytest.raises(ExpectationError, match="unexpected effect: label.created") as failure:
        world.expect(effects=[])
    assert failure.value.verdict == "failed"
    assert [effect["label"] for effect in world.effects()] == ["a", "b"]


def test_a_policy_allows_findings_in_each_expect_and_at_the_end(ghsim):
    world = ghsim(findings={"allow": ["ignored-key"]})
    call(world, "POST", LABELS, name="a", colour="f00")
    world.expect(effects=[{"label": "a"}])
    call(world, "POST", LABELS, name="b", colour="f00")
    assert [finding["kind"] for finding in world.findings()] == ["ignored-key"] * 2
    with pytest.raises(GhsimError, match="expects nothing"):
        world.expect()


def test_strict_refuses_at_once_and_so_does_its_fork(ghsim):
    world = ghsim(strict=True, findings={"allow": ["ignored-key"]})
    for each in world, world.fork():
        assert not call(each, "POST", LABELS, name="a", colour="f00").ok
        each.expect(effects=[])


def test_a_finding_that_only_warns_is_a_warning(ghsim):
    world = ghsim()
    assert requests.get("http://outside.invalid").status_code == 403
    with pytest.warns(GhsimWarning, match="outside.invalid"):
        world.expect(effects=[])


def test_a_fork_goes_its_own_way(ghsim):
    world = ghsim(PEOPLE)
    fork = world.fork(viewer="bob")
    call(fork, "POST", "/repos/acme/app/issues", title="Mine")
    fork.expect(effects=[{"event": "issues.opened", "actor": "bob"}])
    assert fork.token() == world.token("bob")
    assert len(world.get("/repos/acme/app/issues")) == 1


def test_a_reset_loses_neither_findings_nor_the_log(ghsim, tmp_path):
    world = ghsim()
    call(world, "POST", LABELS, name="a", colour="f00")
    with pytest.raises(ExpectationError, match="ignored-key"):
        world.reset()
    world.reset()
    assert call(world, "GET", f"{LABELS}/a").status_code == 404
    world.save_log(tmp_path / "log")
    lines = (tmp_path / "log").read_text().splitlines()
    assert [json.loads(line)["status"] for line in lines] == [201, 404]


@pytest.mark.parametrize(
    ("act", "said"),
    [
        (lambda ghsim: ghsim({"repoz": {}}), "<world>:2: .*did you mean `repos`"),
        (lambda ghsim: ghsim("missing.yaml"), "missing.yaml"),
        (lambda ghsim: ghsim(PEOPLE, viewer="bo"), "did you mean `bob`"),
        (lambda ghsim: ghsim().token("nobody"), "unknown user or token `nobody`"),
        (lambda ghsim: ghsim().step(advnce="1d"), "did you mean `advance`"),
        (lambda ghsim: ghsim().get("/repos/acme/gone"), "GET /repos/acme/gone: Not Found"),
        (lambda ghsim: ghsim().get("user"), "must be a path"),
        (lambda ghsim: ghsim().expect(state=[{"gett": "/user"}]), "did you mean `get`"),
    ],
)
def test_bad_input_names_its_cure(ghsim, act, said):
    with pytest.raises(GhsimError, match=said):
        act(ghsim)


def test_the_binary_can_be_named(monkeypatch):
    assert subprocess.check_output([find_binary(), "--version"]).startswith(b"ghsim ")
    monkeypatch.setenv("GH_SIM_BIN", "/nowhere/ghsim")
    with pytest.raises(GhsimError, match="GH_SIM_BIN is /nowhere/ghsim"):
        find_binary()
