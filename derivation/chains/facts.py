"""A theorem that a chain uses without checking it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy import Basic
from sympy.core.function import AppliedUndef

from ..checking import Premises
from ..expressions import InputError, Quantity, Remark, Tested, conditions, evaluating
from .errors import Refuted


@dataclass(frozen=True)
class Fact:
    """A known theorem, to be cited. It carries its statement, so no line can cite it for another.

    Args:
        name: What it is called. This is the reason of the line that cites it.
        statement: A condition, as for `given`. It is refused if the numbers refute it, unless it
            is about a function that the checker does not know.
        source: Where a reader finds its proof.
        given: The conditions under which it holds. A chain must meet them to cite it.
    """

    name: str
    statement: Basic
    source: str
    given: Any = ()

    @evaluating
    def __post_init__(self) -> None:
        if not all(isinstance(words, str) and words.strip() for words in (self.name, self.source)):
            raise InputError("A fact needs a name and a source, both in words.")
        vars(self).update(statement=statement_of(self.statement), given=conditions(self.given))
        about_unknowns = self.statement.has(AppliedUndef, Quantity)
        if is_readable(self.statement) and not about_unknowns:
            verdict = Premises(self.given).entail(self.statement)
            if verdict.status == "refuted":
                raise Refuted(f'The fact "{self.name}" is {verdict}', verdict)


def statement_of(value: object) -> Basic:
    if isinstance(value, Iterable) and not isinstance(value, Basic | str):
        raise InputError("A line states one thing. Join several with &, or give each its own line.")
    if not (found := conditions(value)):
        raise InputError(
            "SymPy has already reduced this statement to True, so there is nothing to show. "
            "Type it inside `with as_written():`."
        )
    return found[0]


def is_readable(statement: Basic) -> bool:
    """Whether the checker can draw on it."""
    return not isinstance(statement, Remark | Tested) and not statement.has(sp.Integral, sp.oo)
