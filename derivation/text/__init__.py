"""Expressions as LaTeX and as plain text, and the words of each language."""

from .formulas import MARKS
from .identifiers import identifier
from .latex import breakable_latex, latex, latex_words, pieces, unbroken
from .messages import message
from .plain import plain, plain_name
from .python import source

__all__ = [
    "MARKS", "breakable_latex", "identifier", "latex", "latex_words", "message", "pieces", "plain",
    "plain_name", "source", "unbroken",
]  # fmt: skip
