"""One line of a derivation, as plain data, and how lines read outside a web page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from sympy import Basic

from ..checking import Counterexample
from ..text import BREAK, OPERATORS, breakable_latex, latex, plain_text, unbroken

Kind = Literal["definition", "assumption", "checked", "cited", "wrong"]
_IN_MATH = {"\\": r"\backslash", "^": r"\wedge", "~": r"\sim", "<": r"\lt", ">": r"\gt"}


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
    counterexample: Counterexample | None = None
    # The file and line of Python that added it.
    origin: tuple[str, int] = field(default=("", 0), compare=False)

    @cached_property
    def sides(self) -> tuple[str, str]:
        """Breakable LaTeX: what stands before the relation, and the rest."""
        if self.left is None:
            return "", breakable_latex(self.right)
        right = f"{OPERATORS[self.relation]} {breakable_latex(self.right)}"
        return "" if self.continues else breakable_latex(self.left), right

    @property
    def breakable_latex(self) -> str:
        return f" {BREAK}".join(filter(None, self.sides))


def as_text(lines: Sequence[Line], given: Sequence[Basic]) -> str:
    rows = [f"given {plain_text(latex(condition))}" for condition in given]
    for number, line in enumerate(lines, 1):
        rows.append(f"{f'({number})':>4} {plain_text(unbroken(line.breakable_latex))}")
        rows.append(f"         {line.kind}: {line.reason}")
    return "\n".join(rows)


def as_latex(lines: Sequence[Line], given: Sequence[Basic]) -> str:
    rows = [rf"& {latex(condition)} && \text{{given}}" for condition in given]
    for line in lines:
        left, right = map(unbroken, line.sides)
        rows.append(f"{left} & {right} && {_text(f'{line.kind}: {line.reason}')}")
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def _text(words: str) -> str:
    """Words in LaTeX. Special characters are set as math, which every renderer reads alike."""
    parts = re.split(r"([\\^~<>&$%#_{}])", words)
    escaped = (
        f"{{{_IN_MATH.get(p, chr(92) + p)}}}" if k % 2 else rf"\text{{{p}}}"
        for k, p in enumerate(parts)
        if p
    )
    return "".join(escaped)
