"""An integral or a series has a value only where it converges."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import sympy as sp
from sympy import Basic, Expr, Mul

from ...expressions import walk
from ..judge import Premises
from .growth import Growth, Unclear, t
from .kinks import breaks, kinks

_MAX_BRANCHES = 32


@dataclass(frozen=True)
class Region:
    """The variable, which has no assumptions but these, runs from `low` to `high`."""

    variable: sp.Symbol
    low: Expr
    high: Expr

    def conditions(self, closed: bool) -> list[Basic]:
        below, x = sp.Le if closed else sp.Lt, self.variable
        pairs = (self.low, x), (x, self.high)
        return [below(a, b, evaluate=False) for a, b in pairs if not (a + b).has(sp.oo, -sp.oo)]


def _spelled_out(term: Expr) -> Expr:
    """In the few functions whose growth is known."""
    term = term.rewrite([sp.sinh, sp.cosh, sp.tanh, sp.sech, sp.csch, sp.coth], sp.exp)
    return term.rewrite([sp.factorial, sp.binomial, sp.beta, sp.RisingFactorial], sp.gamma)


def require_convergent_series(term: Expr, region: Region, premises: Premises) -> None:
    """`term` is known to be defined throughout the region."""
    growth, k = Growth(premises), region.variable
    turns = [f for f in Mul.make_args(term) if f.is_Pow and f.base == -1 and f.exp.diff(k).is_odd]
    for end, side in (region.low, -1), (region.high, 1):
        if end.is_infinite:
            tail = _spelled_out(term / Mul(*turns)).subs(k, side * t)
            alternates = len(turns) == 1 and not turns[0].exp.diff(k).has(k)
            if not (growth.vanishes_steadily(tail) if alternates else growth.is_integrable(tail)):
                raise Unclear


def require_convergent_integral(term: Expr, region: Region, premises: Premises) -> None:
    """`term` is known to be defined within the region, but for its kinks.

    Between those it is continuous, so only the ends and the kinks can spoil the integral.
    """
    x, growth, term = region.variable, Growth(premises), _spelled_out(term)
    ends = [(region.low, 1), (region.high, -1)]
    if _is_bounded(term, premises.also(*region.conditions(closed=True))):
        ends = [(end, side) for end, side in ends if end.is_infinite]
    else:
        for kink in (kink for kink in kinks(term) if kink.has(x)):
            if not (kink.is_polynomial(x) and sp.degree(kink, x) == 1 and kink.diff(x).is_nonzero):
                raise Unclear
        ends += product(breaks(term, x), (1, -1))
    for end, side in ends:
        tail = term.subs(x, -side * t) if end.is_infinite else term.subs(x, end + side / t) / t**2
        if not growth.is_integrable(tail):
            raise Unclear


def _is_bounded(term: Expr, premises: Premises) -> bool:
    """Whether it is so on each closed, finite part of the region: each branch is defined there."""
    waiting = [term.rewrite([sp.sign, sp.Heaviside], sp.Piecewise)]
    for _ in range(_MAX_BRANCHES):
        branch = waiting.pop()
        if cases := next((n for n in walk(branch) if isinstance(n, sp.Piecewise)), None):
            waiting += [branch.xreplace({cases: value}) for value, _ in cases.args]
        elif not premises.check(branch, branch):
            return False
        if not waiting:
            return True
    return False


def diverges(term: Expr, region: Region, is_series: bool) -> bool:
    """Whether a term without parameters is shown to fall too slowly at an end."""
    x, growth = region.variable, Growth(Premises())
    if not (region.low < region.high) or term.has(sp.sin, sp.cos):
        return False
    for end, side in (region.low, 1), (region.high, -1):
        if end.is_infinite or not is_series:
            tail = (
                term.subs(x, -side * t) if end.is_infinite else term.subs(x, end + side / t) / t**2
            )
            with suppress(Unclear):
                if growth.is_too_heavy(_spelled_out(tail), is_series):
                    return True
    return False
