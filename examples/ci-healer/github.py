"""As much of a GitHub client as the healer needs."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


class Repository:
    def __init__(self, name: str) -> None:
        self.name = name
        self.url = f"https://api.github.com/repos/{name}"

    def call(self, method: str, path: str, body: object = None) -> Any:
        with send(method, f"{self.url}/{path}", body) as answer:
            return json.load(answer)

    def pages(self, path: str, key: str | None = None) -> Iterator[Any]:
        """Yields each item of a list. `key` names the list where the answer is an object."""
        url: str | None = f"{self.url}/{path}"
        while url:
            with send("GET", url) as answer:
                page = json.load(answer)
                link = re.search(r'<([^>]+)>; rel="next"', answer.headers.get("Link", ""))
            yield from page[key] if key else page
            url = link[1] if link else None

    def job_log(self, job: int) -> str:
        with send("GET", f"{self.url}/actions/jobs/{job}/logs") as answer:
            return str(answer.read().decode(errors="replace"))


def send(method: str, url: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"}, method=method)
    # A log is a redirect to another host, and urllib would take an ordinary header along.
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['GH_TOKEN']}")
    try:
        return urlopen(request, timeout=30)
    except HTTPError as error:
        error.msg = f"{method} {url.partition('?')[0]}: {error.read().decode()}"
        raise
