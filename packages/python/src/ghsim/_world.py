"""A running world."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ._control import Control, Query
from ._errors import ExpectationError, GhsimError, GhsimWarning
from ._records import Call, Effect, Finding, FindingsPolicy
from ._routing import overlay, routed
from ._server import Server, shared_server

if TYPE_CHECKING:
    from typing_extensions import Self

Source = Mapping[str, Any] | str | os.PathLike[str] | None
"""A world written in place; the path of a world, scenario or state file; or the default world."""

Entries = Sequence[Mapping[str, Any] | str]


class Start(Protocol):
    """The type of the `ghsim` fixture."""

    def __call__(
        self,
        source: Source = None,
        *,
        viewer: str | None = None,
        strict: bool = False,
        findings: FindingsPolicy | None = None,
    ) -> World: ...


@dataclass
class Setting:
    """What the worlds of one test share."""

    folder: Path = field(default_factory=Path.cwd)
    update: bool = field(default_factory=lambda: os.environ.get("GH_SIM_UPDATE") == "1")
    update_switch: str = "GH_SIM_UPDATE=1"
    worlds: list[World] = field(default_factory=list)

    def start(
        self,
        source: Source = None,
        *,
        viewer: str | None = None,
        strict: bool = False,
        findings: FindingsPolicy | None = None,
    ) -> World:
        __tracebackhide__ = True
        server = shared_server()
        query: dict[str, str | bool | None] = {"as": viewer, "strict": strict}
        if isinstance(source, (str, os.PathLike)):
            query["file"], source = server.name(self.folder / source), None
        else:
            query["source"] = server.name(self.folder / "<world>")
        return World(server.control.json("POST", "worlds", query, source), server, self, findings)


def start(
    source: Source = None,
    *,
    viewer: str | None = None,
    strict: bool = False,
    findings: FindingsPolicy | None = None,
) -> World:
    """Starts a world, for a `with` block. Paths are relative to the working folder.

    `viewer` is the user or token that clients act as. `strict` refuses a call that sends an ignored
    key or uses something deprecated. `findings` is the policy of each `expect` and of the end.
    """
    return Setting().start(source, viewer=viewer, strict=strict, findings=findings)


class World:
    """A private GitHub. Within `with`, clients find it at github.com, and its end is checked."""

    def __init__(
        self,
        ready: Mapping[str, Any],
        server: Server,
        setting: Setting,
        findings: FindingsPolicy | None,
    ) -> None:
        self._control = Control(ready)
        self._env: dict[str, str] = ready["env"]
        self._server, self._setting, self._findings = server, setting, findings or {}
        self._calls_before_reset: list[Call] = []
        self._warned: set[str] = set()
        self._entered = ExitStack()
        self.closed = False
        setting.worlds.append(self)

    def __repr__(self) -> str:
        return f"<ghsim.World at {self.url}>"

    def __enter__(self) -> Self:
        self._entered.enter_context(self.routed())
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        __tracebackhide__ = True
        try:
            if error is None and not self.closed:
                self.verify()
        except ExpectationError as failure:
            raise ExpectationError(f"{failure}\n\n{self.traffic()}", failure.verdict) from None
        finally:
            self._entered.close()
            self.close()

    @property
    def url(self) -> str:
        """The base URL of the API, which is also the proxy that answers as github.com."""
        return self._control.url

    @property
    def env(self) -> dict[str, str]:
        """All the variables for a process that is to find this world."""
        return {**os.environ, **overlay(self._env, self._server.inherited)}

    def routed(self) -> AbstractContextManager[None]:
        """Within this block, this process and its children find this world at github.com."""
        return routed(self.url, overlay(self._env, self._server.inherited))

    def token(self, name: str | None = None) -> str:
        """The secret of a user or token of the world; by default, the viewer's."""
        if name is None:
            return self._env["GH_TOKEN"]
        variable = "GH_SIM_TOKEN_" + re.sub(r"[^A-Za-z0-9]", "_", name).upper()
        if secret := self._env.get(variable):
            return secret
        raise GhsimError(f"unknown user or token `{name}`; declare it under `users` or `tokens`")

    def step(self, *steps: Mapping[str, Any], **step: Any) -> None:
        """Lets the world act, as in a scenario: `step(gh="issue close 1", as_="bob")`."""
        __tracebackhide__ = True
        if step:
            steps += ({key.removesuffix("_"): value for key, value in step.items()},)
        self._ask("POST", "steps", {"source": self._source("<step>")}, steps)

    def faults(self, *faults: Mapping[str, Any]) -> None:
        """Replaces all faults. With none, clears them."""
        __tracebackhide__ = True
        self.step(faults=faults)

    def settle(self, timeout: int = 60) -> None:
        """Waits until no request is in flight, no delivery is pending and no run can proceed."""
        self._ask("POST", "settle", {"timeout": timeout})

    def get(self, path: str) -> Any:
        """Reads the REST API with every right, and leaves no trace."""
        __tracebackhide__ = True
        try:
            return self._ask("GET", "read", {"path": path})
        except GhsimError as error:
            raise GhsimError(f"GET {path}: {error}", error.status) from None

    def calls(self, since: int = 0) -> list[Call]:
        """The subject's calls after the one whose `seq` is `since`."""
        return list(self._ask("GET", "calls", {"since": since}))

    def effects(self, since: int = 0) -> list[Effect]:
        """What the subject changed, and what followed from it."""
        return list(self._ask("GET", "effects", {"since": since}))

    def findings(self, since: int = 0) -> list[Finding]:
        return list(self._ask("GET", "findings", {"since": since}))

    def traffic(self) -> str:
        """The call log as text for a person."""
        return str(self._ask("GET", "traffic")["text"])

    def expect(
        self,
        *,
        effects: Entries | None = None,
        allow: Entries | None = None,
        ordered: bool | None = None,
        state: Entries | None = None,
        calls: Entries | None = None,
        runs: Entries | None = None,
        findings: FindingsPolicy | None = None,
    ) -> None:
        """Settles, and grades the time since the last `expect` as a scenario would."""
        __tracebackhide__ = True
        given = {
            "effects": effects,
            "allow": allow,
            "ordered": ordered,
            "state": state,
            "calls": calls,
            "runs": runs,
            "findings": findings,
        }
        block: dict[str, object] = {key: value for key, value in given.items() if value is not None}
        if block and findings is None and self._findings:
            block["findings"] = self._findings
        self._grade(block, final=False, update=self._setting.update)

    def verify(self) -> None:
        """Fails on a finding or a failed run since the last `expect`, or a fault that never fired.

        The fixture and `with` do this at the end. A later `expect` still covers this time.
        """
        __tracebackhide__ = True
        self._grade({"findings": self._findings}, peek=True)

    def fork(self, *, viewer: str | None = None) -> World:
        """A copy of the world as it is now, with the same tokens and an empty log."""
        ready = self._ask("POST", "fork", {"as": viewer})
        return World(ready, self._server, self._setting, self._findings)

    def reset(self) -> None:
        """Returns to the seed, with an empty log. A finding that this would lose fails first."""
        __tracebackhide__ = True
        self._grade({"findings": self._findings}, final=False)
        self._calls_before_reset += self._ask("GET", "calls", {"world": True})
        self._ask("POST", "reset")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the world as it is now to a state file."""
        Path(path).write_bytes(self._open().send("GET", "state"))

    def save_log(self, path: str | os.PathLike[str]) -> None:
        """Writes the call log as JSON Lines, with what came before any reset."""
        calls = self._calls_before_reset + self._ask("GET", "calls", {"world": True})
        Path(path).write_text("".join(json.dumps(call) + "\n" for call in calls))

    def close(self) -> None:
        """Ends the world, and checks nothing."""
        if not self.closed:
            self.closed = True
            self._control.send("DELETE", "world")

    def _grade(self, block: Mapping[str, object], **terms: bool) -> None:
        __tracebackhide__ = True
        grade = self._ask("POST", "expect", {"source": self._source("<expect>"), **terms}, block)
        report = grade["report"].replace("with --update", f"with {self._setting.update_switch}")
        if grade["verdict"] != "passed":
            summary = f"{grade['verdict']}: {grade['reason']}"
            raise ExpectationError(f"{summary}\n\n{report}", grade["verdict"])
        for message in (problem["message"] for problem in grade["problems"]):
            if message not in self._warned:
                self._warned.add(message)
                warnings.warn(message, GhsimWarning, stacklevel=3)

    def _source(self, name: str) -> str:
        return self._server.name(self._setting.folder / name)

    def _open(self) -> Control:
        __tracebackhide__ = True
        if self.closed:
            raise GhsimError("this world has ended")
        return self._control

    def _ask(self, method: str, route: str, query: Query = None, body: object = None) -> Any:
        __tracebackhide__ = True
        return self._open().json(method, route, query, body)
