"""An issue triage bot: `python triage.py OWNER/NAME`, with a token in GH_TOKEN.

It asks for the steps that a report lacks, takes `needs-info` off when the reporter answers, and
closes a report that has waited for two weeks. It is meant to run on a schedule.
"""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from github_api import ApiError, GitHub, Issue

LABEL = "needs-info"
PATIENCE = timedelta(days=14)
QUESTION_MARKER = "<!-- triage:question -->"
FAREWELL_MARKER = "<!-- triage:farewell -->"

QUESTION = {
    "en": "Thanks, @{author}. Which steps lead to this? "
    "Without an answer, the issue closes in {days} days.",
    "es": "Gracias, @{author}. ¿Qué pasos llevan a este error? "
    "Sin respuesta, la incidencia se cerrará en {days} días.",
}
FAREWELL = {
    "en": "Closing after {days} days without an answer. @{author}, a new report is welcome.",
    "es": "Se cierra tras {days} días sin respuesta. @{author}, puedes abrir otra incidencia.",
}


@dataclass(frozen=True)
class Write:
    summary: str
    method: str
    path: str
    body: dict[str, object] | None = None


def language_of(issue: Issue) -> str:
    spanish = re.findall(
        r"[¿¡ñ]|\b(?:al|el|la|cuando|que)\b", f"{issue.title} {issue.body}".lower()
    )
    return "es" if len(spanish) >= 2 else "en"


def comment(issue: Issue, texts: dict[str, str], marker: str) -> Write:
    text = texts[language_of(issue)].format(author=issue.author, days=PATIENCE.days)
    return Write("comment", "POST", "/comments", {"body": f"{text}\n\n{marker}\n"})


def plan(issue: Issue, now: datetime) -> Iterator[Write]:
    """The writes that an issue needs. A run that stops after any of them can be repeated."""
    add_label = Write(f"add {LABEL}", "POST", "/labels", {"labels": [LABEL]})
    # Anyone can quote a marker, so only the bot's own count.
    own = [each for each in issue.comments if each.by_bot]
    question = next((each for each in reversed(own) if QUESTION_MARKER in each.body), None)
    if question is None:
        if not re.search(r"steps to reproduce|pasos para reproducir", issue.body, re.IGNORECASE):
            if LABEL not in issue.labels:
                yield add_label
            yield comment(issue, QUESTION, QUESTION_MARKER)
        return
    if LABEL not in issue.labels:
        return

    since = issue.comments[issue.comments.index(question) + 1 :]
    if any(each.author == issue.author for each in since):
        yield Write(f"remove {LABEL}", "DELETE", f"/labels/{LABEL}")
    elif now - question.created >= PATIENCE:
        if not any(each.by_bot and FAREWELL_MARKER in each.body for each in since):
            yield comment(issue, FAREWELL, FAREWELL_MARKER)
        yield Write("close", "PATCH", "", {"state": "closed", "state_reason": "not_planned"})


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", metavar="OWNER/NAME")
    parser.add_argument("--dry-run", action="store_true", help="only say what would be done")
    options = parser.parse_args(arguments)
    github = GitHub(options.repo, os.environ["GH_TOKEN"])
    try:
        for issue in github.open_issues():
            for write in plan(issue, datetime.now(timezone.utc)):
                print(f"#{issue.number}: {'would ' if options.dry_run else ''}{write.summary}")
                if not options.dry_run:
                    github.write(write.method, f"/issues/{issue.number}{write.path}", write.body)
    except ApiError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
