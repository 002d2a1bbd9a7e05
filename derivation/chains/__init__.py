"""Derivations: lines, the chains that they form, and the facts that they cite."""

from .chain import Chain, Refuted, StepError, Undecided
from .lines import Line

__all__ = [
    "Chain", "Line", "Refuted", "StepError", "Undecided",
]  # fmt: skip
