"""Integrals and series, which `check` leaves alone: by SymPy's `integrate`, and by quadrature."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

import mpmath
import sympy as sp
from sympy import Basic, Expr, Rational, S
from sympy.core.relational import Relational

from ..expressions import CheckerBug, InputError, evaluated, walk

TOLERANCE = 1e-7
TRIALS = 3
_TERMS = 400
_VALUES = [*map(Rational, "3/2 5/2 7/10 2/5 13/4 6/5 -3/4 -2 3/5 2 3 5 7 -1".split())]
Values = dict[sp.Symbol, Rational]


def kinks(expr: Expr) -> list[Expr]:
    """Expressions that are zero wherever `expr` may have a corner or a jump."""
    found = []
    for node in walk(expr):
        if isinstance(node, sp.Abs | sp.sign | sp.Heaviside):
            found.append(node.args[0])
        elif isinstance(node, Relational | sp.Max | sp.Min):
            found += [node.args[0] - other for other in node.args[1:]]
    return found


def _breaks(expr: Expr, variable: sp.Symbol) -> list[Expr]:
    """The places of the kinks that are linear in `variable`, on either side of any |·|."""
    found = []
    for kink in kinks(expr):
        for side in 1, -1:
            line = sp.expand(kink.replace(sp.Abs, lambda inner, side=side: side * inner))
            slope = line.coeff(variable)
            if slope != 0 and not (place := variable - line / slope).expand().has(variable):
                found.append(place.expand())
    return list(dict.fromkeys(found))


def trial_values(expr: Basic, given: Sequence[Basic]) -> Iterator[Values]:
    """A few seeded choices of the parameters that honour their assumptions and `given`."""
    symbols = sorted(expr.free_symbols, key=str)
    relevant = [g for g in map(evaluated, given) if g.free_symbols <= expr.free_symbols]
    options = [[v for v in _VALUES if sp.check_assumptions(v, symbol)] for symbol in symbols]
    random, found = Random(0), 0
    for _ in range(500 if all(options) else 0):
        values = dict(zip(symbols, map(random.choice, options), strict=True))
        if all(condition.subs(values) is S.true for condition in relevant):
            yield values
            if (found := found + 1) == TRIALS or not symbols:
                return
    if not found:
        raise InputError(
            f"No small values of {symbols} satisfy {relevant}, so no integral can be tested."
        )


def _bounded_exp(x: mpmath.mpf) -> mpmath.mpf:
    """mpmath would work for ever on exp(−exp(10¹⁵)), which is 0 for any quadrature."""
    return mpmath.exp(x if mpmath.mag(x) < 200 else mpmath.sign(x) * 2**200)


@mpmath.workdps(30)  # the more digits, the further into a heavy tail the nodes reach
def quadrature(node: Expr, values: Values) -> mpmath.mpf:
    """The value of an `Integral`, or of a `Sum` over integers, at these parameters."""
    variable, low, high = node.limits[0]
    body = node.function.xreplace(values)
    low, high = (mpmath.mpf(float(end.xreplace(values))) for end in (low, high))
    function = sp.lambdify(variable, body, [{"exp": _bounded_exp}, "mpmath"])
    if isinstance(node, sp.Sum):
        return _series(function, low, high)
    # Break the range at the kinks, and around the peak, which a coarse scan finds.
    centres = [0, *(float(place) for place in [*_breaks(body, variable), *values.values()])]
    scan = [s * 10 ** (k / 8) for k in range(-24, 41) for s in (1, -1)]
    inside = [mpmath.mpf(place) for place in centres + scan if low < place < high] or [
        (low + high) / 2
    ]
    peak = max(inside, key=lambda place: abs(function(place)) * (place - low if low == 0 else 1))
    marks = [*map(float, _breaks(body, variable)), peak]
    edges = sorted({low, high, *(place for place in marks if low < place < high)})
    return sum(_adaptive(function, a, b, 8) for a, b in zip(edges, edges[1:], strict=False))


def _adaptive(function: Callable[..., mpmath.mpf], a: float, b: float, depth: int) -> mpmath.mpf:
    value, error = mpmath.quad(function, [a, b], error=True, maxdegree=4)
    if error < TOLERANCE / 100 or not depth or not mpmath.isfinite(value):
        return value
    middle = (
        b - 4 - 3 * abs(b)
        if a == -mpmath.inf
        else a + 4 + 3 * abs(a)
        if b == mpmath.inf
        else (a + b) / 2
    )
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


def integrate(node: Expr, given: Sequence[Basic]) -> Expr:
    """SymPy's value of an integral or a series. Raises if quadrature disagrees with it."""
    node = evaluated(node)
    if not isinstance(node, sp.Integral | sp.Sum) or len(node.limits) > 1:
        raise InputError(f"{node} is not a single integral or series.")
    variable, low, high = node.limits[0]
    places = _breaks(node.function, variable)
    if isinstance(node, sp.Integral) and len(places) == 1 and (low, high) == (-sp.oo, sp.oo):
        # `integrate` manages each side of a kink, and not both at once.
        distance = sp.Dummy(positive=True)
        sides = (node.function.subs(variable, places[0] + side * distance) for side in (1, -1))
        value = sp.Add(*(sp.integrate(side, (distance, 0, sp.oo), conds="none") for side in sides))
    elif isinstance(node, sp.Sum):
        # SymPy knows a power series only if exp(c·y) is written as rate**y.
        growths = [e for e in node.function.atoms(sp.exp) if e.has(variable)]
        rates = {
            e: sp.Dummy(positive=True) for e in growths if not (e.exp / variable).has(variable)
        }
        value = node.xreplace({e: rate**variable for e, rate in rates.items()}).doit()
        value = value.xreplace({rate: sp.exp(e.exp / variable) for e, rate in rates.items()})
    else:
        value = node.doit()
    for values in trial_values(node, given) if not value.has(sp.Integral, sp.Sum) else ():
        expected, measured = complex(value.subs(values)), quadrature(node, values)
        if not abs(measured - expected) <= TOLERANCE * max(1, abs(expected)):
            raise CheckerBug(
                f"SymPy gives {value} for {node}, but quadrature {measured} at {values}."
            )
    return value
