"""Expressions as LaTeX and as plain text, and the words of each language."""

from .messages import message
from .plaintext import plain_text
from .printing import BREAK, OPERATORS, breakable_latex, latex, pieces, unbroken

__all__ = [
    "BREAK", "OPERATORS", "breakable_latex", "latex", "message", "pieces", "plain_text", "unbroken",
]  # fmt: skip
