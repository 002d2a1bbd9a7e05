"""Expressions as LaTeX and as plain text, and the words of each language."""

from .chinese import in_chinese
from .formulas import MARKS
from .identifiers import identifier, of_symbol
from .latex import breakable_latex, latex, latex_words, pieces, unbroken
from .messages import message
from .plain import plain, plain_name
from .python import source
from .reading import (
    FUNCTION_WORDS,
    Condition,
    Odds,
    Problem,
    Reading,
    Scope,
    Syntax,
    full_name,
    may_be_random,
    parse,
    parse_conditions,
    read_back,
    tokens,
)

__all__ = [
    "Condition", "FUNCTION_WORDS", "MARKS", "Odds", "Problem", "Reading", "Scope", "Syntax",
    "breakable_latex", "full_name", "identifier", "in_chinese", "latex", "latex_words",
    "may_be_random", "message", "of_symbol", "parse", "parse_conditions", "pieces", "plain",
    "plain_name", "read_back", "source", "tokens", "unbroken",
]  # fmt: skip
