"""The geometric, exponential and binomial series, each with a polynomial factor."""

import sympy as sp
from sympy import Add, Expr, Mul, S

from ...expressions import NEGATIVE, times
from ..judge import Premises
from .convergence import Region

_MAX_DEGREE, _MAX_SKIPPED = 6, 6
_r, _s = sp.Dummy("r"), sp.Dummy("s")


def power_series(term: Expr, region: Region, premises: Premises) -> Expr | None:
    """Write the term as c·P(j)·rʲ·a(j), prove that, and apply P(r·d/dr) to Σ rʲ·a(j)."""
    k, low, high = region.variable, region.low, region.high
    constant, ratios, rest = S.One, [S.One, S.One], S.One
    for factor in Mul.make_args(
        term.rewrite(sp.binomial, sp.factorial).replace(sp.gamma, lambda x: sp.factorial(x - 1))
    ):
        base, exponent = factor.as_base_exp()
        slope = exponent.diff(k)
        if not factor.has(k):
            constant *= factor
        elif base.has(k) or slope.has(k):
            rest *= factor
        elif slope.is_negative and high.is_finite:  # b**(n − k), where b may be 0
            ratios[1] *= base**-slope
            constant *= base ** sp.expand(exponent - slope * (k - high))
        else:
            ratios[0] *= base**slope
            constant *= base ** sp.expand(exponent - slope * k)
    factorials = [f.args[0] for f in rest.atoms(sp.factorial) if f.has(k)]
    rising = [x for x in factorials if x.diff(k) == 1]
    offset = max(rising, key=lambda x: x.as_coeff_Add()[0]) - k if rising else -low
    j, count = k + offset, high + offset
    if high is sp.oo and rising:
        coefficient, whole = 1 / sp.factorial(j), sp.exp(_r)
    elif high is sp.oo:
        coefficient, whole = S.One, 1 / (1 - _r)
    elif rising:
        coefficient, whole = sp.binomial(count, j), (_r + _s) ** count
    else:
        return None
    polynomial = sp.combsimp(rest / coefficient.rewrite(sp.factorial))
    skipped = low + offset
    if not (polynomial.is_polynomial(k) and sp.degree(polynomial, k) <= _MAX_DEGREE):
        return None
    if not (skipped.is_Integer and 0 <= skipped <= _MAX_SKIPPED):
        return None
    r, s = ratios
    scale = constant * r**-offset
    model = polynomial * coefficient * r**j * (s ** (count - j) if high.is_finite else 1)
    if not premises.also(*region.conditions(closed=True)).check(term, times(scale, model)):
        return None
    if not rising and not premises.holds(abs(r), NEGATIVE, S.One):
        return None
    total = S.Zero
    for weight in reversed(sp.Poly(polynomial.subs(k, k - offset), k).all_coeffs()):
        total, whole = total + weight * whole, _r * whole.diff(_r)
    early = Add(*(model.subs(k, first - offset) for first in range(skipped)))
    return scale * (total.subs(_r + _s, sp.expand(r + s)).subs({_r: r, _s: s}) - early)
