"""The answer to "is this step true?", and how it reads."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import sympy as sp
from sympy import Basic, Expr, Q, S
from sympy.assumptions import AppliedPredicate
from sympy.core.relational import Relational

from ..expressions import Comparison, InputError, evaluating
from ..text import MARKS, latex, source
from .refuting import Counterexample


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` found. It is true only if the step is proved; `print` it to learn why not.

    Attributes:
        status: `"proved"`, `"refuted"` or `"undecided"`.
        counterexample: For a refuted step, the values at which it fails.
        leftover: For an undecided step, what remains of the difference between the sides.
        missing: Side conditions that the step needs and that were not given.
        note: The limit that was reached, or the part for which there is no rule.
        reading: The claim as it was read, in LaTeX.
    """

    status: Literal["proved", "refuted", "undecided"]
    claim: Comparison
    counterexample: Counterexample | None = None
    leftover: Expr | None = None
    missing: tuple[Basic, ...] = ()
    note: str = ""
    # What a claim about an optimum was shown to meet, besides its own equation.
    also_checked: tuple[Basic, ...] = ()

    # The whole claim, if it is more than `claim`; and the part that held, and the part that failed.
    statement: Basic | None = None
    supposed: Basic | None = None
    failed: Basic | None = None
    in_latex: bool = False

    def __bool__(self) -> bool:
        return self.status == "proved"

    @property
    def reading(self) -> str:
        return latex(self.claim.relation() if self.statement is None else self.statement)

    @evaluating
    def __repr__(self) -> str:
        if self:
            return self.status
        return "\n".join(
            [f"{self.status}:", *(f"  {line}" for line in (*self._claimed(), *self.reasons()))]
        )

    def _show(self, expr: Basic) -> str:
        with suppress(InputError):
            if self.in_latex:
                return latex(expr)
        return source(expr)

    def _claimed(self) -> list[str]:
        if self.statement is not None and not isinstance(self.statement, Relational):
            return [f"    {self._show(self.statement)}"]
        operator = self.claim.relation().rel_op
        sign = MARKS[operator].latex if self.in_latex or operator == "==" else operator
        return [f"    {self._show(self.claim.left)}", f"{sign:>3} {self._show(self.claim.right)}"]

    @evaluating
    def reasons(self) -> list[str]:
        """Why the step is not proved, in sentences."""
        found = [f"{self.note[0].upper()}{self.note[1:]}."] if self.note else []
        if self.supposed is not None and self.failed is not None:
            found.append(
                f"{self._show(self.supposed)} can hold where {self._show(self.failed)} does not."
            )
        if self.counterexample:
            found.append(f"Counterexample: {self.counterexample.describe(self._show)}.")
        if self.leftover is not None:
            found.append(f"Left over: {self._show(self.leftover)}")
        return found + list(map(self._advice, self.missing))

    def _advice(self, condition: Basic) -> str:
        if condition is S.false:
            return (
                "A side has no value for some inputs: look for a missing case or a division by 0."
            )
        if isinstance(condition, AppliedPredicate) and condition.function == Q.integer:
            cure = r"Give it \in \mathbb{Z}" if self.in_latex else "Declare it with integer=True"
            return f"Missing condition: {self._show(condition.arguments[0])} is whole. {cure}."
        if isinstance(condition, sp.Ne) and not self.in_latex:
            left, right = condition.args
            return f"Missing condition: {left} != {right}. Add {condition} to `given`."
        return f"Missing condition: {self._show(condition)}. If it holds, add it to `given`."
