"""Carries one push from the checkout `source` over to `target`, as a pull request."""

import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from translate import translate

SOURCE, TARGET = Path("source"), Path("target")


@dataclass
class Change:
    """`old` is missing for a page that was added, and `new` for one that was deleted."""

    old: str | None
    new: str | None
    is_same_text: bool = False

    def __str__(self) -> str:
        if self.old and self.new and self.old != self.new:
            return f"Renamed `{self.old}` to `{self.new}`"
        verb = "Added" if not self.old else "Changed" if self.new else "Deleted"
        return f"{verb} `{self.new or self.old}`"


def run(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def changed_pages(before: str) -> Iterator[Change]:
    listing = run(SOURCE, "git", "diff", "-z", "-M", "--name-status", before, "--", "docs/*.md")
    fields = iter(listing.split("\0")[:-1])
    for status, path in zip(fields, fields):
        if status.startswith("R"):
            yield Change(path, next(fields), is_same_text=status == "R100")
        else:
            yield Change(None if status == "A" else path, None if status == "D" else path)


def apply(change: Change) -> None:
    earlier = None
    if change.old and (TARGET / change.old).exists():
        earlier = (TARGET / change.old).read_text()
        (TARGET / change.old).unlink()
    if change.new:
        page = TARGET / change.new
        page.parent.mkdir(parents=True, exist_ok=True)
        # A page that only moved keeps its translation, and whatever people have mended in it.
        kept = earlier if change.is_same_text else None
        page.write_text(kept or translate((SOURCE / change.new).read_text(), earlier))


def open_pull_request(changes: list[Change]) -> str:
    source = f"{os.environ['GITHUB_REPOSITORY']}@{os.environ['GITHUB_SHA'][:7]}"
    branch, title = f"sync/{os.environ['GITHUB_SHA'][:7]}", f"Translate {source}"
    author = ["-c", "user.name=Docs sync", "-c", "user.email=docs-sync@example.com"]
    run(TARGET, "git", *author, "commit", "--quiet", "--message", title)
    run(TARGET, "git", "push", "--quiet", "--force", "origin", f"HEAD:refs/heads/{branch}")
    # A job that is run again finds its pull request, which the push has updated.
    known = run(TARGET, "gh", "pr", "list", "--head", branch, "--json", "url", "--jq", ".[].url")
    body = "".join(f"- {change}\n" for change in changes)
    create = ["gh", "pr", "create", "--head", branch, "--title", title, "--body", body]
    return (known or run(TARGET, *create)).strip()


def main() -> None:
    changes = list(changed_pages(os.environ["BEFORE"]))
    for change in changes:
        apply(change)
    run(TARGET, "git", "add", "--all")
    is_changed = run(TARGET, "git", "status", "--porcelain")
    summary = f"Opened {open_pull_request(changes)}" if is_changed else "Nothing to translate"
    Path(os.environ["GITHUB_STEP_SUMMARY"]).write_text(summary + "\n")


if __name__ == "__main__":
    main()
