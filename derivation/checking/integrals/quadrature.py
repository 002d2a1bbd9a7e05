"""The value of an integral or a series as a number, at a few choices of its parameters."""

from collections.abc import Callable, Mapping
from itertools import islice

import mpmath
import sympy as sp
from sympy import Expr, S

from ...expressions import (
    ANY,
    VARIABLES,
    Comparison,
    evaluated,
    free_variables,
    plus,
    unknowns,
    walk,
)
from ..hypotheses import hypotheses
from ..judge import Premises
from ..refuting import Search
from .kinks import breaks

TOLERANCE = 1e-7
TRIALS = 3
_TERMS = 400
Values = Mapping[Expr, Expr]


def trial_values(node: Expr, premises: Premises) -> list[Values]:
    """A few seeded choices of the parameters that honour their assumptions and the premises."""
    free = free_variables(node)
    leaves = [n for n in walk(node) if n.is_Indexed and free_variables(n) <= free]
    leaves += [n for n in unknowns(node) if isinstance(n, VARIABLES)]
    claim = Comparison(plus(*leaves), S.Zero, ANY)
    search = Search(claim, hypotheses(premises.given, claim, premises.fixed))
    return list(islice(search.samples(range(30)), TRIALS if leaves else 1))


def put_in(expr: Expr, values: Values) -> Expr:
    """The second pass reaches an entry whose subscript the first has filled."""
    return evaluated(expr).xreplace(values).xreplace(values)


def _bounded_exp(x: mpmath.mpf) -> mpmath.mpf:
    """mpmath would work for ever on exp(−exp(10¹⁵)), which is 0 for any quadrature."""
    return mpmath.exp(x if mpmath.mag(x) < 200 else mpmath.sign(x) * 2**200)


@mpmath.workdps(30)  # the more digits, the further into a heavy tail the nodes reach
def quadrature(node: Expr, values: Values) -> mpmath.mpf:
    """The value of an `Integral`, or of a `Sum` over integers, at these parameters."""
    variable, low, high = node.limits[0]
    own = {name: value for name, value in values.items() if name != variable}
    body = put_in(node.function, own)
    low, high = (mpmath.mpf(float(put_in(end, values))) for end in (low, high))
    function = sp.lambdify(variable, body, [{"exp": _bounded_exp}, "mpmath"])
    if isinstance(node, sp.Sum):
        return _series(function, low, high)
    if low > high:
        return -quadrature(node.func(node.function, (variable, *node.limits[0][:0:-1])), values)
    # Break the range at the kinks, and around the peak, which a coarse scan finds.
    centres = [0, *(float(place) for place in [*breaks(body, variable), *values.values()])]
    scan = [s * 10 ** (k / 8) for k in range(-24, 41) for s in (1, -1)]
    inside = [mpmath.mpf(place) for place in centres + scan if low < place < high] or [
        (low + high) / 2
    ]
    peak = max(inside, key=lambda place: abs(function(place)) * (place - low if low == 0 else 1))
    marks = [*map(float, breaks(body, variable)), peak]
    edges = sorted({low, high, *(place for place in marks if low < place < high)})
    return sum(_adaptive(function, a, b, 8) for a, b in zip(edges, edges[1:], strict=False))


def _adaptive(function: Callable[..., mpmath.mpf], a: float, b: float, depth: int) -> mpmath.mpf:
    value, error = mpmath.quad(function, [a, b], error=True, maxdegree=4)
    if error < TOLERANCE / 100 or not depth or not mpmath.isfinite(value):
        return value
    if a == -mpmath.inf:
        middle = b - 4 - 3 * abs(b)
    else:
        middle = a + 4 + 3 * abs(a) if b == mpmath.inf else (a + b) / 2
    return _adaptive(function, a, middle, depth - 1) + _adaptive(function, middle, b, depth - 1)


def _series(term: Callable[..., mpmath.mpf], low: mpmath.mpf, high: mpmath.mpf) -> mpmath.mpf:
    if low == -mpmath.inf:
        middle = min(high, 0)
        return _series(lambda k: term(-k), -middle, mpmath.inf) + _series(term, middle + 1, high)
    total, count = mpmath.mpf(0), mpmath.mpf(0)
    while low + count <= high and count < 100 * _TERMS:
        last = term(low + count)
        total, count = total + last, count + 1
        if count % 50 == 0 and (abs(last) < abs(total) * 1e-16 or abs(total) > 1e6 / TOLERANCE):
            return total  # it has converged, or it is far past any mass or moment
        if count == _TERMS and high == mpmath.inf and term(low + count) * last < 0:
            return total + mpmath.nsum(term, [low + count, high], method="alternating")
        if count >= _TERMS and high == mpmath.inf and 0.9 < abs(term(low + count) / last) < 1:
            # A slow tail is as good as its integral, by the midpoint rule.
            start = mpmath.log(low + count - 0.5)
            with mpmath.workdps(45):
                tail = mpmath.quad(
                    lambda t: term(mpmath.exp(t)) * mpmath.exp(t),
                    [start, start + 3, start + 60],
                    maxdegree=5,
                )
            return total + tail + (term(low + count) - last) / 24
    return total
