"""The lines of a derivation, as plain data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from sympy import Basic

from ..checking import Counterexample, Premises, Verdict, general_indices, is_readable
from ..expressions import Declaration, ForAll
from ..text import MARKS, breakable_latex
from .facts import Fact
from .vocabulary import Vocabulary

Kind = Literal["definition", "assumption", "checked", "cited", "wrong"]


@dataclass(frozen=True)
class Line:
    """`left relation right`. A line that only states something has `right` alone."""

    kind: Kind
    reason: str
    right: Basic
    left: Basic | None = None
    relation: str = ""
    # Whether `left` is the line above, and so is not printed again.
    continues: bool = False
    # What was checked besides the line itself.
    conditions: tuple[Basic, ...] = ()
    # For a line about an optimum: the relation between objectives that decided it.
    grounds: Basic | None = None
    counterexample: Counterexample | None = field(default=None, hash=False)
    fact: Fact | None = None
    # Checks the line again, under other premises.
    claim: Callable[[Premises], Verdict] | None = field(default=None, compare=False)
    # The file and line of Python that added it.
    origin: tuple[str, int] = field(default=("", 0), compare=False)

    @property
    def expressions(self) -> tuple[Basic, ...]:
        """All that it shows."""
        sides = (self.right,) if self.left is None else (self.left, self.right)
        return *sides, *self.conditions

    @cached_property
    def sides(self) -> tuple[str, str]:
        """Breakable LaTeX: what stands before the relation, and the rest."""
        if self.left is None:
            return "", breakable_latex(self.right)
        right = f"{MARKS[self.relation].latex} {breakable_latex(self.right)}"
        return "" if self.continues else breakable_latex(self.left), right


@dataclass(frozen=True)
class Part:
    """Lines that share their conditions and their names."""

    given: tuple[Basic, ...]
    # The variables that are free in some step. As a subscript, each stands for one value.
    fixed: frozenset[Basic]
    lines: tuple[Line, ...] = ()
    vocabulary: Vocabulary = Vocabulary()

    @property
    def stated(self) -> tuple[Basic, ...]:
        """The conditions, and then each assumption and cited statement."""
        taken = (line for line in self.lines if line.kind in ("assumption", "cited"))
        return *self.given, *(line.fact.statement if line.fact else line.right for line in taken)

    @property
    def premises(self) -> Premises:
        return Premises(self.stated, self.fixed)

    def quantified(self, statement: Basic) -> Basic:
        """One of `stated`, saying for which indices it holds throughout."""
        readable = [said for said in self.stated if is_readable(said)]
        general = dict(zip(readable, general_indices(readable, self.fixed), strict=True))
        return (
            ForAll(statement, *general[statement])
            if general.get(statement) and not isinstance(statement, Declaration)
            else statement
        )
