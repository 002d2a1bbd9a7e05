"""A theorem that a chain uses without checking it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sympy import Basic, S
from sympy.core.function import AppliedUndef

from ..checking import Premises, decide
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
        if not isinstance(self.statement, Remark | Tested) and not about_unknowns:
            verdict = decide(self.statement, Premises(self.given))
            if verdict.status == "refuted":
                raise Refuted(f'The fact "{self.name}" is {verdict}', verdict)


def statement_of(value: object) -> Basic:
    if isinstance(value, Iterable) and not isinstance(value, Basic | str):
        raise InputError("A line states one thing. Join several with &, or give each its own line.")
    return (conditions(value) or (S.true,))[0]
