"""What to do about one pull request.

The healer keeps no state. It reads its earlier attempts from the branch's runs, so a restart, a
lost webhook or a repeated one changes nothing.
"""

from base64 import b64decode, b64encode
from itertools import takewhile
from typing import Any
from urllib.parse import quote

from github import Repository
from model import propose_fix

WORKFLOW = "ci.yml"
MAX_ATTEMPTS = 3
SUBJECT = "Heal CI"
ESCALATED = "needs-human"


def tend(repo: Repository, pull: Any) -> None:
    head = pull["head"]
    if pull["state"] != "open" or (head["repo"] or {}).get("full_name") != repo.name:
        return
    path = f"actions/workflows/{WORKFLOW}/runs?branch={quote(head['ref'])}&per_page=20"
    runs = repo.call("GET", path)["workflow_runs"]
    if not runs or runs[0]["head_sha"] != head["sha"]:
        return

    is_escalated = any(label["name"] == ESCALATED for label in pull["labels"])
    if runs[0]["conclusion"] == "success" and is_escalated:
        repo.call("DELETE", f"issues/{pull['number']}/labels/{ESCALATED}")
    elif runs[0]["conclusion"] == "failure" and not is_escalated:
        attempt = attempts_since_last_pass(runs) + 1
        if attempt > MAX_ATTEMPTS:
            escalate(repo, pull, f"{MAX_ATTEMPTS} fixes did not help.", runs[0])
        elif not commit_fix(repo, pull, runs[0], attempt):
            escalate(repo, pull, "I found no fix within its files.", runs[0])


def attempts_since_last_pass(runs: list[Any]) -> int:
    streak = takewhile(lambda run: run["conclusion"] != "success", runs)
    ours = (run for run in streak if run["head_commit"]["message"].startswith(SUBJECT))
    return len({run["head_sha"] for run in ours})


def commit_fix(repo: Repository, pull: Any, run: Any, attempt: int) -> bool:
    jobs = list(repo.pages(f"actions/runs/{run['id']}/jobs?per_page=100", "jobs"))
    log = "".join(repo.job_log(job["id"]) for job in jobs if job["conclusion"] == "failure")
    blobs = {
        file["filename"]: file["sha"]
        for file in repo.pages(f"pulls/{pull['number']}/files?per_page=100")
        if file["status"] != "removed"
    }
    files = {path: read_blob(repo, sha) for path, sha in blobs.items()}

    path, content = propose_fix(log, files)
    if files.get(path, content) == content:
        return False
    commit = {
        "message": f"{SUBJECT}, attempt {attempt} of {MAX_ATTEMPTS}",
        "branch": pull["head"]["ref"],
        "content": b64encode(content.encode()).decode(),
        # GitHub refuses the commit if somebody has changed the file since.
        "sha": blobs[path],
    }
    repo.call("PUT", f"contents/{quote(path)}", commit)
    return True


def read_blob(repo: Repository, sha: str) -> str:
    return b64decode(repo.call("GET", f"git/blobs/{sha}")["content"]).decode(errors="replace")


def escalate(repo: Repository, pull: Any, reason: str, run: Any) -> None:
    # The label goes first, since it is what prevents a second comment.
    issue = f"issues/{pull['number']}"
    repo.call("POST", f"{issue}/labels", {"labels": [ESCALATED]})
    body = f"@{pull['user']['login']} [CI is failing]({run['html_url']}), and {reason}"
    repo.call("POST", f"{issue}/comments", {"body": body})
