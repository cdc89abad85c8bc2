"""A client of one world's control API."""

import datetime
import http.client
import json
import os
from collections.abc import Mapping
from contextlib import closing
from typing import Any
from urllib.parse import urlencode, urlsplit

from ._errors import GhsimError

Query = Mapping[str, str | int | bool | None] | None


class Control:
    def __init__(self, ready: Mapping[str, Any]) -> None:
        self.url: str = ready["url"]
        self.key: str = ready["control_key"]

    def json(self, method: str, route: str, query: Query = None, body: object = None) -> Any:
        __tracebackhide__ = True
        return json.loads(self.send(method, route, query, body))

    def send(self, method: str, route: str, query: Query = None, body: object = None) -> bytes:
        __tracebackhide__ = True
        given = {name: _word(value) for name, value in (query or {}).items() if value is not None}
        headers = {"Authorization": f"Bearer {self.key}"}
        # Indented, so that a report can point at one line of it.
        text = (
            "" if body is None else json.dumps(body, indent=2, ensure_ascii=False, default=_plain)
        )
        try:
            # http.client follows no proxy variable, and those may lead to another world.
            with closing(http.client.HTTPConnection(urlsplit(self.url).netloc)) as connection:
                path = f"/_sim/{route}?{urlencode(given)}"
                connection.request(method, path, text.encode(), headers)
                response = connection.getresponse()
                answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise GhsimError(f"the world at {self.url} does not answer: {error}") from None
        if response.status >= 300:
            raise GhsimError(_message(answer) or f"status {response.status}", response.status)
        return answer


def _word(value: str | int | bool) -> str:
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _message(answer: bytes) -> str:
    try:
        return str(json.loads(answer)["message"])
    except (ValueError, LookupError, TypeError):
        return answer.decode(errors="replace")


def _plain(value: object) -> object:
    """A Python value as a world file would have it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return f"{round(value.total_seconds() * 1000)}ms"
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"ghsim takes what JSON can hold, paths and times, but not {value!r}")
