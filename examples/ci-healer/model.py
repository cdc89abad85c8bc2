"""Asks a language model for a fix."""

import json
import os
from urllib.request import Request, urlopen

INSTRUCTIONS = """A pull request fails its CI. Fix it by rewriting one of its files.
Answer with JSON only: {"path": "...", "content": "the whole new file"}"""
MAX_LOG_CHARACTERS = 20_000


def propose_fix(log: str, files: dict[str, str]) -> tuple[str, str]:
    """Returns a path and its new content."""
    question = json.dumps({"log": log[-MAX_LOG_CHARACTERS:], "files": files})
    body = {
        "model": os.environ["HEALER_MODEL"],
        "max_tokens": 8000,
        "system": INSTRUCTIONS,
        "messages": [{"role": "user", "content": question}],
    }
    headers = {
        "Content-Type": "application/json",
        "x-api-key": os.environ["ANTHROPIC_API_KEY"],
        "anthropic-version": "2023-06-01",
    }
    request = Request("https://api.anthropic.com/v1/messages", json.dumps(body).encode(), headers)
    with urlopen(request, timeout=300) as answer:
        fix = json.loads(json.load(answer)["content"][0]["text"])
    return fix["path"], fix["content"]
