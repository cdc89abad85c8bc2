"""Runs the healer:  main.py webhook OWNER/REPO  |  main.py poll OWNER/REPO"""

import hmac
import json
import os
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from github import Repository
from healer import tend


def listen(repo: Repository) -> None:
    secret = os.environ["WEBHOOK_SECRET"].encode()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            expected = "sha256=" + hmac.new(secret, body, "sha256").hexdigest()
            is_signed = hmac.compare_digest(self.headers.get("X-Hub-Signature-256", ""), expected)
            if is_signed and self.headers["X-GitHub-Event"] == "workflow_run":
                on_run(repo, json.loads(body))
            self.send_response(204 if is_signed else 401)
            self.end_headers()

    server = HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Receiver)
    print("Ready", flush=True)
    server.serve_forever()


def on_run(repo: Repository, event: Any) -> None:
    if event["action"] == "completed":
        for pull in event["workflow_run"]["pull_requests"]:
            # The payload may be out of date, so it only says where to look.
            tend_safely(repo, repo.call("GET", f"pulls/{pull['number']}"))


def poll(repo: Repository) -> None:
    print("Ready", flush=True)
    while True:
        for pull in list(repo.pages("pulls?per_page=100")):
            tend_safely(repo, pull)
        time.sleep(float(os.environ.get("POLL_SECONDS", "60")))


def tend_safely(repo: Repository, pull: Any) -> None:
    """One pull request's trouble must not stop the care of the others."""
    try:
        tend(repo, pull)
    except (OSError, KeyError, ValueError) as error:
        print(f"#{pull['number']}: {error}", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["webhook", name]:
            listen(Repository(name))
        case ["poll", name]:
            poll(Repository(name))
        case _:
            sys.exit(__doc__)
