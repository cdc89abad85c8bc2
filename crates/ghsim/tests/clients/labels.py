"""Uses PyGithub on github.com, or on the base URL that is given."""

import os
import sys

from github import Auth, Github

base = {"base_url": sys.argv[1]} if sys.argv[1:] else {}
auth = Auth.Token(os.environ["GH_TOKEN"])
github = Github(auth=auth, seconds_between_requests=0, seconds_between_writes=0, **base)

repo = github.get_repo("acme/app")
repo.create_label("new", "ff0000").edit("newer", "00ff00")
_, answer = github.requester.graphql_query("{ viewer { login } }", {})
print(answer["data"]["viewer"]["login"], len(list(repo.get_labels())))
