"""Leads this process, and those that it starts, to a world."""

import os
import re
import socket
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

_GITHUB = re.compile(r"(^|\.)(github|githubusercontent)\.com\.?$", re.IGNORECASE)
_LISTS = ("PATH", "NODE_OPTIONS")
_OF_ONE_WORLD = re.compile(r"GH_REPO$|GH_SIM_TOKEN_")


def overlay(env: Mapping[str, str], inherited: Mapping[str, str]) -> dict[str, str]:
    """A world's variables for this process as it is now.

    The server made `env` from the variables that it `inherited`, which a test may since have changed.
    """
    changes = {name: "" for name in os.environ if _OF_ONE_WORLD.match(name)}
    for name, value in env.items():
        before = inherited.get(name)
        if name in _LISTS and before and name in os.environ and value.endswith(before):
            changes[name] = value.removesuffix(before) + os.environ[name]
        elif value != before or name in changes:
            changes[name] = value
    return changes


@contextmanager
def routed(url: str, variables: Mapping[str, str]) -> Iterator[None]:
    world, resolve = urlsplit(url), socket.getaddrinfo

    # A client that ignores proxy variables, or read them too early, must not reach the real GitHub.
    def getaddrinfo(host: Any, port: Any, *args: Any, **kwargs: Any) -> Any:
        if _GITHUB.search(os.fsdecode(host or "")):
            host, port = world.hostname, world.port
        return resolve(host, port, *args, **kwargs)

    before = {name: os.environ.get(name) for name in variables}
    # urlopen keeps the proxy and the roots that it first saw.
    opener = getattr(urllib.request, "_opener", None)
    urllib.request.install_opener(None)
    os.environ.update(variables)
    socket.getaddrinfo = getaddrinfo
    try:
        yield
    finally:
        socket.getaddrinfo = resolve
        urllib.request.install_opener(opener)
        for name, value in before.items():
            # Whoever changed a variable since may already have undone a change from before.
            if os.environ.get(name) != variables[name]:
                continue
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
