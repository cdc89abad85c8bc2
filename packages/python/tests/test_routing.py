"""How clients in the test's process, and below it, find the world."""

import http.client
import json
import os
import socket
import subprocess
import urllib.request

import ghsim as library
import httpx
import pytest
from github import Auth, Github

USER = "https://api.github.com/user"


def headers():
    return {"Authorization": f"Bearer {os.environ['GH_TOKEN']}", "User-Agent": "test"}


def by_urllib():
    with urllib.request.urlopen(urllib.request.Request(USER, headers=headers())) as response:
        return json.load(response)["login"]


def by_httpx():
    return httpx.get(USER, headers=headers()).json()["login"]


def by_pygithub():
    with Github(auth=Auth.Token(os.environ["GITHUB_TOKEN"])) as github:
        return github.get_user().login


def by_a_client_that_ignores_proxies():
    assert socket.getaddrinfo("api.github.com", 443)[0][4][0] == "127.0.0.1"
    connection = http.client.HTTPSConnection("api.github.com")
    connection.request("GET", "/user", headers=headers())
    with connection.sock, connection.getresponse() as response:
        return json.load(response)["login"]


def by_gh(env=None):
    command = ["gh", "api", "user", "--jq", ".login"]
    return subprocess.check_output(command, text=True, env=env).strip()


@pytest.mark.parametrize(
    "login", [by_urllib, by_httpx, by_pygithub, by_a_client_that_ignores_proxies, by_gh]
)
def test_a_client_finds_the_newest_world(ghsim, login):
    for name in "alice", "bob":
        ghsim({"users": [name]})
        assert login() == name


def test_git_clones_and_pushes(ghsim, tmp_path):
    world = ghsim()
    script = "git clone -q https://github.com/acme/app . && git push -q origin HEAD:next"
    subprocess.run(script, shell=True, cwd=tmp_path, check=True)
    world.expect(effects=[{"event": "push", "ref": "refs/heads/next"}])


def test_an_earlier_world_is_still_reached_by_its_variables_or_a_block(ghsim):
    first = ghsim({"users": ["alice"]})
    ghsim({"users": ["bob"], "repos": {"acme/a": {}, "acme/b": {}}})
    assert not os.environ.get("GH_SIM_TOKEN_ALICE")
    assert by_gh(first.env) == "alice"
    with first.routed():
        assert by_urllib() == "alice"
    assert by_urllib() == "bob"


def test_what_a_test_has_set_stays(ghsim, monkeypatch):
    monkeypatch.setenv("PATH", f"/mine:{os.environ['PATH']}")
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/mine")
    ghsim()
    assert os.environ["PATH"].split(":")[1] == "/mine"
    assert os.environ["GITHUB_REPOSITORY"] == "acme/mine"


def test_a_with_block_checks_its_world_and_leaves_the_process_as_it_was():
    before = dict(os.environ), socket.getaddrinfo
    failure = pytest.raises(library.ExpectationError, match=r"(?s)ignored-key.*#1 GET /user")
    with failure, library.start() as world:
        httpx.get(USER, params={"colour": 1}, headers=headers())
    assert (dict(os.environ), socket.getaddrinfo) == before
    with pytest.raises(library.GhsimError, match="has ended"):
        world.calls()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_starts_worlds_as_a_mutation_tester_does(ghsim):
    world = ghsim({"users": ["alice"]})
    if (child := os.fork()) == 0:
        try:
            with library.start({"users": ["bob"]}):
                os._exit(0 if by_urllib() == "bob" else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert by_urllib() == "alice" and len(world.calls()) == 1
