"""The answer to "is this step true?", and how it reads."""

from dataclasses import dataclass
from typing import Literal

from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from ..expressions import ZERO, Comparison, evaluating
from ..text import source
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
    """

    status: Literal["proved", "refuted", "undecided"]
    claim: Comparison
    counterexample: Counterexample | None = None
    leftover: Expr | None = None
    missing: tuple[Basic, ...] = ()
    note: str = ""
    # What a claim about an optimum was shown to meet, besides its own equation.
    also_checked: tuple[Basic, ...] = ()

    def __bool__(self) -> bool:
        return self.status == "proved"

    @evaluating
    def __repr__(self) -> str:
        if self:
            return self.status
        operator = "=" if self.claim.signs == ZERO else self.claim.relation().rel_op
        lines = [
            f"{self.status}:",
            f"      {source(self.claim.left)}",
            f"  {operator:>3} {source(self.claim.right)}",
        ]
        if self.note:
            lines.append(f"  {self.note[0].upper()}{self.note[1:]}.")
        if self.counterexample:
            lines.append(f"  Counterexample: {self.counterexample}.")
        if self.leftover is not None:
            lines.append(f"  Left over: {source(self.leftover)}")
        return "\n".join(lines + [f"  {_advice(condition)}" for condition in self.missing])


def _advice(condition: Basic) -> str:
    if condition is S.false:
        return "A side has no value for some inputs: look for a missing case or a division by 0."
    if str(condition).startswith("Q.integer"):
        return (
            f"Missing condition: {condition.arguments[0]} is whole. Declare it with integer=True."
        )
    if isinstance(condition, Relational) and condition.rel_op == "!=":
        return f"Missing condition: {condition.lhs} != {condition.rhs}. Add {condition} to `given`."
    return f"Missing condition: {condition}. If it holds, add it to `given`."
