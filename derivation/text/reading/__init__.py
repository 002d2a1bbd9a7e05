"""LaTeX to expressions. The declarations tell a product from a call, and a label from an index."""

from .back import read_back
from .conditions import Condition, parse_conditions
from .names import Choices
from .parser import parse
from .problems import Problem, Reading
from .scope import full_name
from .syntax import Syntax
from .tokens import FUNCTION_WORDS, Token, Unreadable, tokens

__all__ = [
    "FUNCTION_WORDS",
    "Choices", "Condition", "Problem", "Reading", "Syntax", "Token", "Unreadable", "full_name",
    "parse", "parse_conditions", "read_back", "tokens",
]  # fmt: skip
