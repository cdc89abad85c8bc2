"""What the call log holds. A field that does not apply is left out."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict


class Finding(TypedDict):
    """A likely bug that GitHub lets pass, or that the subject may swallow."""

    kind: str
    message: str


class FindingsPolicy(TypedDict, total=False):
    """Kinds of finding that do not fail, and further kinds that do."""

    allow: Sequence[str]
    deny: Sequence[str]


class _EveryEffect(TypedDict):
    event: str
    actor: str
    repo: str


class Effect(_EveryEffect, total=False):
    """One change to the world, named as its webhook is."""

    number: int
    title: str
    body: str
    label: str
    marker: dict[str, str]
    ref: str
    merged: bool
    files: dict[str, str]
    content: dict[str, str]
    derived: bool


class _EveryCall(TypedDict):
    seq: int
    via: Literal["rest", "graphql", "git", "gh", "webhook", "model", "network", "github"]
    effects: list[Effect]
    findings: list[Finding]


class Call(_EveryCall, total=False):
    """A line of the call log."""

    op: str
    actor: str
    token: str
    host: str
    method: str
    path: str
    query: dict[str, Any]
    request: Any
    status: int
    error: str
    argv: list[str]
    stdin: str
    exit: int
    gh: str
    by_gh: bool
    world: bool
    run: int
    fault: str
    refused: bool
