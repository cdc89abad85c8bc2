class GhsimError(Exception):
    """ghsim could not do what was asked, as with a bad world or a step that GitHub refuses."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """The HTTP status, if the server answered."""


class ExpectationError(AssertionError):
    """What happened in a world would fail or block a scenario."""

    def __init__(self, report: str, verdict: str = "failed") -> None:
        super().__init__(report)
        self.verdict = verdict
        """`failed`, or `blocked` where the test proves nothing either way."""


class GhsimWarning(UserWarning):
    """A finding that only warns, or a golden file that was written."""
