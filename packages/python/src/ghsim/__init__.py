"""A private GitHub from a YAML file, for testing automation.

Under pytest, use the `ghsim` fixture. Elsewhere:

    with ghsim.start("world.yaml") as world:
        subprocess.run(["gh", "issue", "close", "1"], check=True)
        world.expect(effects=[{"event": "issues.closed", "number": 1}])
"""

from ._binary import find_binary
from ._errors import ExpectationError, GhsimError, GhsimWarning
from ._records import Call, Effect, Finding, FindingsPolicy
from ._world import Source, Start, World, start

__all__ = [
    "Call",
    "Effect",
    "ExpectationError",
    "Finding",
    "FindingsPolicy",
    "GhsimError",
    "GhsimWarning",
    "Source",
    "Start",
    "World",
    "find_binary",
    "start",
]
