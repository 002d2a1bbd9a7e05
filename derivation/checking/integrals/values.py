"""The value of an integral or a series that converges: from a few known forms, or from SymPy."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import sympy as sp
from sympy import Add, Basic, Expr, Mul, S
from sympy.core.relational import Relational
from sympy.functions.elementary.complexes import periodic_argument

from ...expressions import NEGATIVE, POSITIVE, OutOfScope, walk
from ..judge import Premises
from .convergence import Region
from .kinks import breaks
from .series import power_series

_DISTANCE = sp.Dummy("distance", positive=True)


def _terms(term: Expr, x: sp.Symbol) -> Iterator[tuple[Expr, Expr, Expr] | None]:
    """Each term as c·x**p·exp(g), where c and p are free of x."""
    for part in Add.make_args(sp.expand_mul(sp.expand_multinomial(term))):
        constant, power, exponent = S.One, S.Zero, S.Zero
        for factor in Mul.make_args(sp.expand_power_base(part)):
            base, times = factor.as_base_exp()
            if not factor.has(x):
                constant *= factor
            elif base == x and not times.has(x):
                power += times
            elif base == S.Exp1:
                exponent += times
            else:
                yield None
        yield constant, power, sp.expand(exponent)


def _gaussian(power: Expr, exponent: Expr, x: sp.Symbol, premises: Premises) -> Expr | None:
    """∫ x**m·exp(−a·x² + b·x + c) over the line, for a > 0: a moment of the normal density."""
    if not (power.is_Integer and 0 <= power <= 20 and exponent.is_polynomial(x)):
        return None
    if (quadratic := sp.Poly(exponent, x)).degree() != 2:
        return None
    lead, b, c = quadratic.all_coeffs()
    if not premises.holds(lead, NEGATIVE):
        return None
    mean, variance, moments = sp.cancel(-b / (2 * lead)), -1 / (2 * lead), [S.Zero, S.One]
    for k in range(power):
        moments.append(mean * moments[-1] + k * variance * moments[-2])
    return sp.sqrt(2 * S.Pi * variance) * sp.exp(sp.cancel(c + b * mean / 2)) * moments[-1]


def _gamma(power: Expr, exponent: Expr, x: sp.Symbol, premises: Premises) -> Expr | None:
    """∫ x**p·exp(c − k·x**q) over x > 0 is exp(c)·Γ(s) / (|q|·k**s), for k > 0 and s > 0."""
    constant, varying = exponent.as_independent(x, as_Add=True)
    lead, function = sp.factor_terms(varying).as_independent(x, as_Add=False)
    base, q = function.as_base_exp()
    if base != x or q.has(x):
        return None
    s = (power + 1) / q
    if not (premises.holds(lead, NEGATIVE) and premises.holds(s, POSITIVE)):
        return None
    return sp.exp(constant) * sp.gamma(s) / (abs(q) * (-lead) ** s)


def _beta(term: Expr, x: sp.Symbol, premises: Premises) -> Expr | None:
    """∫ x**(a − 1)·(1 − x)**(b − 1) from 0 to 1 is Γ(a)·Γ(b) / Γ(a + b), for a, b > 0."""
    constant, varying = term.as_independent(x, as_Add=False)
    shapes = {x: S.One, 1 - x: S.One}
    for base, exponent in (factor.as_base_exp() for factor in Mul.make_args(varying)):
        if base not in shapes or exponent.has(x):
            return None
        shapes[base] += exponent
    a, b = shapes.values()
    if not (premises.holds(a, POSITIVE) and premises.holds(b, POSITIVE)):
        return None
    return constant * sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b)


def _by_form(
    form: Callable[..., Expr | None], term: Expr, x: sp.Symbol, premises: Premises
) -> Expr | None:
    total = S.Zero
    for part in _terms(term, x):
        if part is None or (value := form(*part[1:], x, premises)) is None:
            return None
        total += part[0] * value
    return total


def _over_half_line(term: Expr, x: sp.Symbol, start: Expr, side: int, premises: Premises) -> Expr:
    shifted = term.subs(x, start + side * _DISTANCE)
    known = _by_form(_gamma, shifted, _DISTANCE, premises)
    if known is None and shifted.has(sp.log(_DISTANCE)):  # as the log-normal density does
        u = sp.Dummy("u", real=True)
        known = _by_form(_gaussian, shifted.subs(_DISTANCE, sp.exp(u)) * sp.exp(u), u, premises)
    return _from_zero(shifted) if known is None else known


@lru_cache(maxsize=1)  # the two halves of a symmetric density are the same
def _from_zero(term: Expr) -> Expr:
    constant, varying = term.as_independent(_DISTANCE, as_Add=False)  # it would slow SymPy down
    return constant * sp.integrate(varying, (_DISTANCE, 0, sp.oo))


def integral_value(term: Expr, region: Region, premises: Premises) -> Expr:
    x, low, high = region.variable, region.low, region.high
    if (low, high) == (-sp.oo, sp.oo):
        if (value := _by_form(_gaussian, term, x, premises)) is not None:
            return value
        if len(places := breaks(term, x) or _centres(term, x)) % 2:
            # `integrate` manages each side of a kink, and not both at once.
            centre = sp.expand(Add(*places) / len(places))
            halves = (_over_half_line(term, x, centre, side, premises) for side in (1, -1))
            return _where_valid(Add(*halves), premises)
    if (low, high) == (0, 1) and (value := _beta(term, x, premises)) is not None:
        return value
    if high is sp.oo and not low.is_infinite:
        return _where_valid(_over_half_line(term, x, low, 1, premises), premises)
    return _where_valid(sp.integrate(term, (x, low, high)), premises)


def _centres(term: Expr, x: sp.Symbol) -> list[Expr]:
    """The c of each (x − c)². The integral is simplest from there."""
    squared = (node.base for node in walk(term) if node.is_Pow and node.exp == 2)
    places = {sp.expand(x - base / base.coeff(x)) for base in squared if base.coeff(x) != 0}
    return [place for place in places if not place.has(x)] if len(places) == 1 else []


def series_value(term: Expr, region: Region, premises: Premises) -> Expr:
    # SymPy knows a power series only if exp(c·y) is written as rate**y.
    if (known := power_series(term, region, premises)) is not None:
        return known
    k = region.variable
    growths = [e for e in term.atoms(sp.exp) if e.has(k) and not (e.exp / k).has(k)]
    rates = {growth: sp.Dummy(positive=True) for growth in growths}
    powers = term.xreplace({growth: rate**k for growth, rate in rates.items()})
    value = sp.Sum(powers, (k, region.low, region.high)).doit()
    value = value.xreplace({rate: sp.exp(growth.exp / k) for growth, rate in rates.items()})
    return _where_valid(value, premises)


def _where_valid(value: Expr, premises: Premises) -> Expr:
    """SymPy's formulas come with conditions. Take a formula only if its condition is proved."""

    def angle(z: Expr, *_: Expr) -> Expr:
        return S.Zero if premises.holds(z, POSITIVE) else sp.arg(z)

    def proved(condition: Basic) -> bool:
        if isinstance(condition, sp.And | sp.Or):
            return (all if isinstance(condition, sp.And) else any)(map(proved, condition.args))
        if isinstance(condition, Relational):
            return bool(premises.check(condition))
        return condition is S.true

    def chosen(*cases: Basic) -> Expr:
        formula, condition = cases[0].args
        real = condition.replace(sp.polar_lift, lambda z: z).replace(periodic_argument, angle)
        return formula if proved(real.replace(sp.arg, angle)) else sp.Piecewise(*cases)

    value = value.replace(sp.Piecewise, chosen)
    if value.has(sp.Integral, sp.Sum, sp.oo, -sp.oo, sp.nan, sp.AccumBounds):
        raise OutOfScope("SymPy finds no formula for it that holds under these conditions")
    return value
