"""Asks a language model for a translation."""

import json
import os
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ATTEMPTS = 3
OVERLOADED = (429, 529)


def translate(page: str, earlier: str | None) -> str:
    """`earlier` is the translation of the page's last version, if it has one."""
    task = f"Translate this Markdown page into {os.environ['TARGET_LANGUAGE']}."
    if earlier:
        task += f" Keep what still holds of the earlier translation:\n\n{earlier}"
    body = {
        "model": os.environ["MODEL"],
        "max_tokens": 8000,
        "system": f"Answer with the page only. {task}",
        "messages": [{"role": "user", "content": page}],
    }
    headers = {
        "Content-Type": "application/json",
        "x-api-key": os.environ["ANTHROPIC_API_KEY"],
        "anthropic-version": "2023-06-01",
    }
    request = Request("https://api.anthropic.com/v1/messages", json.dumps(body).encode(), headers)
    for _ in range(ATTEMPTS - 1):
        try:
            return ask(request)
        except HTTPError as error:
            if error.code not in OVERLOADED:
                raise
            time.sleep(float(error.headers.get("Retry-After", "5")))
    return ask(request)


def ask(request: Request) -> str:
    with urlopen(request, timeout=300) as answer:
        return str(json.load(answer)["content"][0]["text"]).strip() + "\n"
