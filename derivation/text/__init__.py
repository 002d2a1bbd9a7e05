"""Expressions as LaTeX and as plain text, and the words of each language."""

from .formulas import MARKS
from .identifiers import identifier, of_symbol
from .latex import breakable_latex, latex, latex_words, pieces, unbroken
from .messages import message
from .plain import plain, plain_name
from .python import source
from .reading import (
    FUNCTION_WORDS,
    Condition,
    Problem,
    Reading,
    Syntax,
    parse,
    parse_conditions,
    tokens,
)

__all__ = [
    "Condition", "FUNCTION_WORDS", "MARKS", "Problem", "Reading", "Syntax", "breakable_latex",
    "identifier", "latex", "latex_words", "message", "of_symbol", "parse", "parse_conditions",
    "pieces", "plain", "plain_name", "source", "tokens", "unbroken",
]  # fmt: skip
