"""The value of an integral or a series as a number, at a few choices of its parameters.

The term is sampled on a logarithmic scale about each place where it may peak, so that no
component of a mixture is missed, however narrow or far out it is.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

import mpmath
import sympy as sp
from sympy import Basic, Expr, Mul, S
from sympy.core.function import AppliedUndef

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
from ..judge import Premises
from ..refuting import Search
from .kinks import breaks

TOLERANCE = 1e-7
TRIALS = 3
_TERMS, _MAX_TERMS, _MAX_PIECES = 400, 20_000, 400
Values = Mapping[Expr, Expr]
Term = Callable[[Any], Any]
Numbers = Any  # one of mpmath's contexts
_FAILURES = (ArithmeticError, NameError, TypeError, ValueError)


class Estimate(NamedTuple):
    value: Any
    # Infinite if nothing is known of it.
    error: float


def trial_values(
    node: Basic, premises: Premises, count: int = TRIALS, whole_pool: bool = False
) -> list[Values]:
    """A few seeded choices of the parameters that honour their assumptions and the premises."""
    free = free_variables(node)
    leaves = [n for n in walk(node) if n.is_Indexed and free_variables(n) <= free]
    leaves += [n for n in unknowns(node) if isinstance(n, VARIABLES)]
    claim = Comparison(plus(*leaves), S.Zero, ANY)
    samples = Search(claim, premises.about(claim)).samples(range(30), whole_pool)
    return list(islice(samples, count if leaves else 1))


def put_in(expr: Expr, values: Values) -> Expr:
    """The second pass reaches an entry whose subscript the first has filled."""
    return evaluated(expr).xreplace(values).xreplace(values)


def _bounded_exp(x: Any) -> Any:
    """mpmath would work for ever on exp(−exp(10¹⁵)), which is 0 for any quadrature."""
    return mpmath.exp(x if mpmath.mag(x) < 200 else mpmath.sign(x) * 2**200)


def estimates(node: Expr, values: Values) -> Iterator[Estimate]:
    """A quick one, which may confirm a value but not deny it, and then a careful one."""
    if isinstance(node, sp.Integral):
        with suppress(*_FAILURES):  # a float may overflow, and Python lacks some functions
            yield _quadrature(node, values, mpmath.fp)
    yield quadrature(node, values)


def quadrature(node: Expr, values: Values) -> Estimate:
    """The value of an `Integral`, or of a `Sum` over integers, at these parameters."""
    try:
        return _quadrature(node, values, mpmath.mp)
    except _FAILURES:
        return Estimate(mpmath.nan, math.inf)


@mpmath.workdps(30)  # the more digits, the further into a heavy tail the nodes reach
def _quadrature(node: Expr, values: Values, numbers: Numbers) -> Estimate:
    variable, *ends = node.limits[0]
    body = put_in(node.function, {name: v for name, v in values.items() if name != variable})
    if body.has(AppliedUndef) or body.free_symbols - {variable}:
        raise ValueError  # their names, which an author has typed, would become code
    low, high = (numbers.mpf(float(put_in(end, values))) for end in ends)
    side, (low, high) = (
        (1, (low, high)) if low <= high or isinstance(node, sp.Sum) else (-1, (high, low))
    )
    value, error = numbers.zero, 0.0
    functions = ["math"] if numbers is mpmath.fp else [{"exp": _bounded_exp}, "mpmath"]
    for part in _components(body, variable):
        term = sp.lambdify(variable, part, functions, docstring_limit=0)
        if isinstance(node, sp.Sum):
            found = _series(term, low, high)
        else:
            landmarks = [numbers.mpf(place) for place in _landmarks(part, variable)]
            found = _integral(term, low, high, landmarks, numbers)
        value, error = value + found.value, error + found.error
    return Estimate(side * value, error)


def _components(body: Expr, variable: sp.Symbol) -> Sequence[Expr]:
    """The terms of a mixture, each of which has a peak of its own. A difference stays whole."""
    sums = [factor for factor in Mul.make_args(body) if factor.is_Add and factor.has(variable)]
    peaked = sp.exp, sp.Pow, sp.Piecewise
    for mixture in sums:
        if all(
            term.has(*peaked)
            and not term.could_extract_minus_sign()
            and not term.is_polynomial(variable)
            for term in mixture.args
        ):
            return [
                part
                for term in mixture.args
                for part in _components(body / mixture * term, variable)
            ]
    return [body]


def _landmarks(body: Expr, variable: sp.Symbol) -> list[Expr]:
    """The kinks, and where a sum that is linear in the variable, or in its log, is zero."""
    found = [place for place in breaks(body, variable) if place.is_real]
    for node in walk(body):
        for inner, undo in (variable, sp.Id), (sp.log(variable), sp.exp):
            if not node.is_Add or not (slope := node.coeff(inner)).is_number or slope == 0:
                continue
            if (place := (inner - node / slope).expand()).is_number:
                found.append(undo(place))
    return [place.n(30) for place in dict.fromkeys(found) if place.is_real]


def _size(term: Term, x: Any) -> Any:
    try:
        return abs(term(x))
    except ZeroDivisionError, ValueError:
        return 0


def _integral(term: Term, low: Any, high: Any, landmarks: list[Any], numbers: Numbers) -> Estimate:
    marks = sorted({low, high, *(x for x in landmarks if low < x < high)})
    if marks == [-mpmath.inf, mpmath.inf]:
        marks.insert(1, numbers.zero)
    edges = set(marks)
    for start, end in pairwise(marks):
        for anchor, side in (start, 1), (end, -1):
            if mpmath.isfinite(anchor):
                edges.update(_around_peak(term, anchor, side, min(0.75 * (end - start), 1e12)))
    value, error = numbers.zero, _out_of_reach(term, marks, numbers)
    waiting = [(a, b, 8) for a, b in pairwise(sorted(edges))]
    for _ in range(_MAX_PIECES):
        if not waiting:
            return Estimate(value, error)
        a, b, depth = waiting.pop()
        part, doubt = numbers.quad(term, [a, b], error=True, maxdegree=4)
        # mpmath's own estimate is hopeful, so it must be far below what is needed.
        if doubt < TOLERANCE / 10**5 or not depth or not mpmath.isfinite(part):
            value, error = value + part, error + float(doubt)
        else:
            waiting += [(a, _middle(a, b), depth - 1), (_middle(a, b), b, depth - 1)]
    return Estimate(value, math.inf)


def _out_of_reach(term: Term, marks: list[Any], numbers: Numbers) -> float:
    """Roughly the mass that lies nearer to a pole, or further out, than any node."""
    near, found = 1e-24, 0.0
    for start, end in pairwise(marks):
        for anchor, side in (start, 1), (end, -1):
            if mpmath.isinf(anchor):
                found += _size(term, numbers.mpf(-side / near)) / near
            else:
                found += _size(term, anchor + side * near) * near
    return float(found)


def _middle(a: Any, b: Any) -> Any:
    if a == -mpmath.inf:
        return b - 4 - 3 * abs(b)
    return a + 4 + 3 * abs(a) if b == mpmath.inf else (a + b) / 2


def _around_peak(term: Term, anchor: Any, side: int, reach: Any) -> list[Any]:
    """Where the mass lies on a logarithmic scale of distance: its top, and where it has fallen."""

    def mass(exponent: float) -> Any:
        distance = 2.0**exponent
        return _size(term, anchor + side * distance) * distance if distance < reach else -1

    top: float = max(range(-30, 41, 3), key=mass)
    step, height = 1.5, mass(top)
    while step > 1e-6:  # climb, until the step is within the peak's width
        (best, place), (worst, _) = sorted(
            ((mass(x), x) for x in (top - step, top + step)), reverse=True
        )
        if best > height:
            top, height = place, best
        elif worst > height / 50:
            break
        step /= 2
    spread = (top,) if step > 0.3 else (top - 8 * step, top, top + 8 * step)
    return [anchor + side * 2.0**x for x in spread if 2.0**x < reach]


def _series(term: Term, low: Any, high: Any) -> Estimate:
    if low == -mpmath.inf:
        middle = min(high, 0)
        parts = _series(lambda k: term(-k), -middle, mpmath.inf), _series(term, middle + 1, high)
        return Estimate(*map(sum, zip(*parts, strict=True)))
    ladder = (low + int(1.5**k) for k in range(40))
    peak = max((k for k in ladder if k <= high), key=partial(_size, term), default=low)
    total, last = mpmath.mpf(0), mpmath.mpf(0)
    for count in range(_MAX_TERMS):
        if (k := low + count) > high:
            return Estimate(total, 0.0)
        before, last = last, term(k)
        total += last
        if k < 1.5 * peak or count < 30:
            continue
        if abs(before) + abs(last) <= abs(total) * 1e-18:
            return Estimate(total, 0.0)
        if count >= _TERMS and high == mpmath.inf and abs(last) < abs(before):
            if before * last < 0:
                return Estimate(total + mpmath.nsum(term, [k + 1, high], method="alternating"), 0.0)
            if abs(last / before) > 0.9:
                return _with_slow_tail(term, k + 1, total, last)
    return Estimate(total, math.inf)


def _with_slow_tail(term: Term, first: Any, total: Any, last: Any) -> Estimate:
    """A slow tail is as good as its integral, by the midpoint rule."""
    start = mpmath.log(first - 0.5)
    with mpmath.workdps(45):
        ends = [start, start + 3, start + 60]
        tail, error = mpmath.quad(
            lambda t: term(mpmath.exp(t)) * mpmath.exp(t), ends, maxdegree=5, error=True
        )
        beyond = abs(term(mpmath.exp(ends[-1]))) * mpmath.exp(ends[-1])
    return Estimate(total + tail + (term(first) - last) / 24, float(error + 100 * beyond))
