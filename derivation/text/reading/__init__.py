"""LaTeX to expressions. The declarations tell a product from a call, and a label from an index."""

from .back import read_back
from .conditions import parse_conditions
from .moments import may_be_random
from .names import Choices, Odds
from .parser import parse
from .problems import Problem, Reading
from .scope import Scope, full_name
from .syntax import Condition, Syntax
from .tokens import FUNCTION_WORDS, Token, Unreadable, tokens

__all__ = [
    "Choices", "Condition", "FUNCTION_WORDS", "Odds", "Problem", "Reading", "Scope", "Syntax",
    "Token", "Unreadable", "full_name", "may_be_random", "parse", "parse_conditions", "read_back",
    "tokens",
]  # fmt: skip
