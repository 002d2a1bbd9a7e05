"""Random variables as tables of outcomes, and declared distributions as Gauss's rules."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

import mpmath
from sympy import Basic, Expr

from ...expressions import Chance
from .arithmetic import Arithmetic, Number, Rows, Unknown, sign

# For each source of chance, which of its outcomes has come.
Outcome = Mapping[Hashable, int]
# How many points a declared distribution gets: in a coarse rule, and in one that confirms it.
RULES = ((3, 4), (7, 8), (13, 15))
SHARED = "shared"


class Spread(Expr):
    """How far a random variable lies from its centre."""


class Undrawn(Exception):
    """A source of chance is read whose outcome has not been chosen. It has these weights."""

    def __init__(self, source: Hashable, weights: Sequence[Number]) -> None:
        self.source, self.weights = source, weights


@dataclass(frozen=True)
class Model:
    """How the variables without a declared distribution are made random at one point.

    A table gives each variable a free value at each of three outcomes. Otherwise it is a centre
    plus or minus a spread, which meets stated means and variances far more often. Its sign is
    its own, or is shared by all that are not declared independent.
    """

    chance: Chance
    kind: Literal["table", "own signs", "shared sign"] = "table"
    points: int = RULES[0][0]

    def source(self, head: Basic, place: tuple[Any, ...]) -> Hashable:
        chance = self.chance
        grouped = any(head in group for group in chance.independent)
        if chance.has_independent_entries(head) or self.kind == "own signs":
            return head, place
        return (head, ()) if grouped else SHARED


@lru_cache(maxsize=256)
def _gauss(law: str, points: int, rate: Fraction, bits: int) -> list[tuple[Any, Any]]:
    """Nodes and weights, from the three-term recurrence of the law's orthogonal polynomials."""
    floats = mpmath.MPContext()
    floats.prec = bits
    mean, jacobi = floats.mpf(rate.numerator) / rate.denominator, floats.zeros(points)
    for k in range(points):
        centre, square = {
            "Normal": (0, k),
            "Exp": (2 * k + 1, k * k),
            "Poisson": (k + mean, k * mean),
        }[law]
        jacobi[k, k] = centre
        if k:
            jacobi[k, k - 1] = jacobi[k - 1, k] = floats.sqrt(square)
    nodes, vectors = floats.eigsy(jacobi)
    return [(nodes[k], vectors[0, k] ** 2) for k in range(points)]


@lru_cache(maxsize=256)
def distribution(
    math: Arithmetic, law: str, parameters: tuple[Number, ...], points: int
) -> list[tuple[Number, Number]]:
    """Values with their weights."""
    *mean, last = parameters
    if law == "Bernoulli":
        return [(Fraction(1), last), (Fraction(0), math.add(Fraction(1), -last))]
    if sign(last) <= 0 or (law == "Poisson" and not isinstance(last, Fraction)):
        raise Unknown
    bits = min(math.intervals.prec, 256)
    slack = math.intervals.mpf([-1, 1]) * math.intervals.mpf(2) ** (24 - bits)
    rule = _gauss(law, points, last if law == "Poisson" else Fraction(1), bits)
    table = [(math.intervals.mpf(x) + slack, math.intervals.mpf(w) * (1 + slack)) for x, w in rule]
    scale = {"Normal": Fraction(1, 2), "Exp": Fraction(-1), "Poisson": Fraction(0)}[law]
    return [(math.add(*mean, math.multiply(math.power(last, scale), x)), w) for x, w in table]


@lru_cache(maxsize=16)
def cholesky(math: Arithmetic, rows: tuple[tuple[Number, ...], ...]) -> Rows:
    """The lower triangle L of LLᵀ, for a positive definite matrix."""
    lower: Rows = []
    for r, row in enumerate(rows):
        lower.append([])
        for c in range(r + 1):
            rest = math.add(
                row[c], *(-x for x in map(math.multiply, lower[r], lower[c], strict=False))
            )
            if c == r and sign(rest) <= 0:
                raise Unknown
            own = math.power(rest, Fraction(1, 2)) if c == r else math.divide(rest, lower[c][c])
            lower[r].append(own)
    return lower
