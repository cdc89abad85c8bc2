"""Reads a repository's issues by GraphQL, or by REST when that fails."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.request import Request, urlopen

API = "https://api.github.com"
BOT = "github-actions"

ISSUES = """
query ($owner: String!, $name: String!, $after: String) {
  repository(owner: $owner, name: $name) {
    issues(states: OPEN, first: 50, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        id number title body
        author { login }
        labels(first: 100) { nodes { name } }
        comments(first: 100) {
          pageInfo { hasNextPage endCursor }
          nodes { body createdAt author { __typename login } }
        }
      }
    }
  }
}
"""
MORE_COMMENTS = """
query ($id: ID!, $after: String!) {
  node(id: $id) {
    ... on Issue {
      comments(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { body createdAt author { __typename login } }
      }
    }
  }
}
"""


class ApiError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Comment:
    author: str
    body: str
    created: datetime

    @property
    def by_bot(self) -> bool:
        return self.author == f"{BOT}[bot]"


@dataclass(frozen=True)
class Issue:
    number: int
    title: str
    body: str
    author: str
    labels: list[str]
    comments: list[Comment]


def parse_time(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def login(account: dict[str, str] | None) -> str:
    """As REST has it: GraphQL leaves `[bot]` off, and gives null for a deleted account."""
    if account is None:
        return "ghost"
    return account["login"] + ("[bot]" if account.get("__typename") == "Bot" else "")


class GitHub:
    def __init__(self, repo: str, token: str) -> None:
        self.repo = repo
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def open_issues(self) -> list[Issue]:
        try:
            return list(self._issues_by_graphql())
        except ApiError as error:
            print(f"warning: {error}; using REST", file=sys.stderr)
            return list(self._issues_by_rest())

    def write(self, method: str, path: str, body: object) -> None:
        self._request(method, f"{API}/repos/{self.repo}{path}", body)

    def _issues_by_graphql(self) -> Iterator[Issue]:
        owner, name = self.repo.split("/")
        after = None
        while True:
            page = self._query(ISSUES, owner=owner, name=name, after=after)["repository"]["issues"]
            for node in page["nodes"]:
                labels = [label["name"] for label in node["labels"]["nodes"]]
                facts = node["number"], node["title"], node["body"], login(node["author"])
                yield Issue(*facts, labels, list(self._comments_by_graphql(node)))
            if not page["pageInfo"]["hasNextPage"]:
                return
            after = page["pageInfo"]["endCursor"]

    def _comments_by_graphql(self, issue: dict[str, Any]) -> Iterator[Comment]:
        page = issue["comments"]
        while True:
            for node in page["nodes"]:
                yield Comment(login(node["author"]), node["body"], parse_time(node["createdAt"]))
            if not page["pageInfo"]["hasNextPage"]:
                return
            after = page["pageInfo"]["endCursor"]
            page = self._query(MORE_COMMENTS, id=issue["id"], after=after)["node"]["comments"]

    def _issues_by_rest(self) -> Iterator[Issue]:
        for item in self._list(f"{API}/repos/{self.repo}/issues?direction=asc&per_page=100"):
            # REST counts pull requests as issues.
            if "pull_request" in item:
                continue
            listed = self._list(f"{item['comments_url']}?per_page=100") if item["comments"] else []
            comments = [
                Comment(login(each["user"]), each["body"], parse_time(each["created_at"]))
                for each in listed
            ]
            facts = item["number"], item["title"], item["body"] or "", login(item["user"])
            yield Issue(*facts, [label["name"] for label in item["labels"]], comments)

    def _query(self, query: str, **variables: str | None) -> Any:
        body = {"query": query, "variables": variables}
        answer, _ = self._request("POST", f"{API}/graphql", body)
        # GraphQL reports most errors under status 200.
        if answer.get("errors"):
            raise ApiError(f"GraphQL: {answer['errors'][0]['message']}")
        return answer["data"]

    def _list(self, url: str | None) -> Iterator[Any]:
        while url:
            items, url = self._request("GET", url, None)
            yield from items

    def _request(self, method: str, url: str, body: object) -> tuple[Any, str | None]:
        """The answer, and the URL of its next page."""
        data = None if body is None else json.dumps(body).encode()
        try:
            with urlopen(Request(url, data, self.headers, method=method), timeout=30) as response:
                link = re.search(r'<([^>]+)>; rel="next"', response.headers.get("Link", ""))
                return json.load(response), link[1] if link else None
        except OSError as error:
            raise ApiError(f"{method} {url}: {error}") from error
