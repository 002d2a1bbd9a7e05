"""Derivations: lines, the chains that they form, and the facts that they cite."""

from .chain import Chain
from .errors import Refuted, StepError, Undecided
from .facts import Fact
from .lines import Line
from .output import counterexample_note
from .proofreading import proofread
from .sections import Section, Shown

__all__ = [
    "Chain", "Fact", "Line", "Refuted", "Section", "Shown", "StepError", "Undecided",
    "counterexample_note", "proofread",
]  # fmt: skip
