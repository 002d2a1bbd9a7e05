"""Derivations: lines, the chains that they form, and the facts that they cite."""

from .chain import Chain
from .errors import Refuted, StepError, Undecided
from .facts import Fact
from .lines import Line

__all__ = [
    "Chain", "Fact", "Line", "Refuted", "StepError", "Undecided",
]  # fmt: skip
