"""Why a line was not accepted."""

from ..checking import Verdict


class StepError(ValueError):
    """A line was not accepted. `verdict` is the checker's answer, where it gave one."""

    def __init__(self, message: str, verdict: Verdict | None = None) -> None:
        super().__init__(message)
        self.verdict = verdict


class Refuted(StepError):
    """The line is false."""


class Undecided(StepError):
    """The line could be neither proved nor refuted."""
