"""The `ghsim` fixture. pytest finds this module by its entry point."""

import hashlib
import os
import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from ._errors import GhsimError
from ._records import FindingsPolicy
from ._server import shared_server
from ._world import Setting, Source, Start, World


@dataclass
class _Test:
    setting: Setting
    routes: ExitStack
    ran_to_its_end: bool = False
    failed: bool = False
    last_traffic: str = ""

    def __repr__(self) -> str:
        return "<the ghsim fixture>"

    def __call__(
        self,
        source: Source = None,
        *,
        viewer: str | None = None,
        strict: bool = False,
        findings: FindingsPolicy | None = None,
    ) -> World:
        __tracebackhide__ = True
        world = self.setting.start(source, viewer=viewer, strict=strict, findings=findings)
        self.routes.enter_context(world.routed())
        return world

    @property
    def worlds(self) -> list[World]:
        return [world for world in self.setting.worlds if not world.closed]

    def verify(self) -> None:
        __tracebackhide__ = True
        for world in self.worlds:
            world.verify()

    def close(self) -> None:
        for world in self.worlds:
            world.close()

    def note_failure(self) -> None:
        self.failed = True
        # The report of teardown is made when the worlds have ended.
        if self.worlds:
            with suppress(GhsimError):
                self.last_traffic = "\n\n".join(world.traffic() for world in self.worlds)


_TEST = pytest.StashKey[_Test]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ghsim")
    group.addoption(
        "--ghsim-out",
        metavar="DIR",
        default=os.environ.get("GH_SIM_OUT"),
        help="keep each test's call log here, and the world of each test that fails",
    )
    group.addoption(
        "--ghsim-update",
        action="store_true",
        default=os.environ.get("GH_SIM_UPDATE") == "1",
        help="write golden files from what the subject did",
    )


@pytest.fixture(scope="session")
def _ghsim_server() -> None:
    """Starts the server before any test's own fixtures change the variables or the folder."""
    shared_server()


@pytest.fixture(autouse=True)
def _ghsim_routes() -> Iterator[ExitStack]:
    """Ends after the test's own fixtures, since `monkeypatch` may put a world's variables back."""
    with ExitStack() as routes:
        yield routes


@pytest.fixture
def ghsim(
    request: pytest.FixtureRequest, _ghsim_server: None, _ghsim_routes: ExitStack
) -> Iterator[Start]:
    """Starts a world from a dict or a file, and routes this process and its children to it.

    Paths are relative to the test's file. A finding that would fail or block a scenario fails the test.
    """
    __tracebackhide__ = True
    update = request.config.getoption("ghsim_update")
    test = _Test(Setting(request.path.parent, update, "--ghsim-update"), _ghsim_routes)
    request.node.stash[_TEST] = test
    yield test
    # Other fixtures may have made calls since the test's own end.
    if test.ran_to_its_end:
        test.verify()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Checks here as well as in teardown, where pytest would count the test as passed."""
    __tracebackhide__ = True
    yield
    if test := item.stash.get(_TEST, None):
        test.verify()
        test.ran_to_its_end = True


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, None, None]:
    """Ends the worlds after all fixtures, so that the traffic is there if any of those fails."""
    __tracebackhide__ = True
    if (test := item.stash.get(_TEST, None)) is None:
        return (yield)
    with ExitStack() as ending:
        ending.callback(test.close)
        ending.callback(_keep, item, test)
        try:
            yield
        except BaseException:
            test.note_failure()
            raise


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and (test := item.stash.get(_TEST, None)):
        test.note_failure()
        if test.last_traffic:
            report.sections.append(("ghsim traffic", test.last_traffic))
    return report


def _keep(item: pytest.Item, test: _Test) -> None:
    out = item.config.getoption("ghsim_out")
    if not out:
        return
    # The hash keeps apart the tests whose names differ only in what a file name cannot hold.
    digest = hashlib.sha256(item.nodeid.encode()).hexdigest()[:8]
    name = re.sub(r"[^A-Za-z0-9_]+", "-", item.name).strip("-")[:80]
    for number, world in enumerate(test.worlds, 1):
        folder = Path(item.config.invocation_params.dir, out, f"{name}-{digest}-{number}")
        folder.mkdir(parents=True, exist_ok=True)
        world.save_log(folder / "calls.jsonl")
        if test.failed:
            world.save(folder / "world.state")
        else:
            (folder / "world.state").unlink(missing_ok=True)
