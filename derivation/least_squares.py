"""Least squares: its minimum and its covariance, checked, and its exact rational solution."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, reduce
from math import lcm
from numbers import Rational
from operator import mul
from typing import Any

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from .chains import Chain
from .expressions import (
    Cov,
    E,
    InputError,
    Named,
    Random,
    SquaredNorm,
    as_written,
    evaluated,
    evaluating,
)
from .notation import Theta, X, Y, d, half, n, sigma

MAX_EXPONENT = 5_000
Best, Noise = sp.MatrixSymbol("thetahat", d, 1), sp.MatrixSymbol("varepsilonbm", n, 1)
with as_written():
    normal_equations = sp.Eq(X.T * X * Best, X.T * Y)
    J = Named("J(#)", half * SquaredNorm(Y - X * Theta), Theta).at

    # Under the linear model the labels are random, and so is the fit. θ is the true weights.
    full_rank = sp.Q.invertible(X.T * X)
    linear_model = (
        Random(Noise),
        sp.Eq(E(Noise), sp.ZeroMatrix(n, 1)),
        sp.Eq(Cov(Noise), sigma**2 * sp.Identity(n)),
        full_rank,
    )
    Observed = Named(r"\boldsymbol{y}", X * Theta + Noise)
    Estimator = Named(r"\hat{\theta}", (X.T * X) ** -1 * X.T * Observed)


@cache
def global_minimum() -> Chain:
    """Any solution of the normal equations minimises J. This needs no inverse."""
    with as_written():
        cross = (Theta - Best).T * X.T * (Y - X * Best)
        square = half * SquaredNorm(X * (Theta - Best))
        return (
            Chain(J(Theta))
            .assume(normal_equations, "normal equations")
            .equals(J(Best) - cross + square, "expand about the solution")
            .equals(J(Best) + square, "the middle term is zero")
            .at_least(J(Best), "a square is not negative")
        )


@cache
def covariance() -> Chain:
    """How the fitted weights vary from one draw of the noise to the next."""
    with as_written():
        inverse = (X.T * X) ** -1
        return (
            Chain(Cov(Estimator), given=linear_model)
            .equals(inverse * X.T * Cov(Noise) * X * inverse, "constant factors move out")
            .equals(sigma**2 * inverse, "one variance for all")
        )


def _exact(value: Any, place: str) -> Fraction:
    try:
        if isinstance(value, str) and "/" not in value:
            value = Decimal(value)
        if (
            isinstance(value, Decimal)
            and value.is_finite()
            and abs(value.adjusted()) > MAX_EXPONENT
        ):
            raise InputError(f"{place} is past the limit of 10 to the power ±{MAX_EXPONENT}.")
        if isinstance(value, Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        if isinstance(value, sp.Float):
            return _exact(sp.Rational(value), place)
        return Fraction(value) if isinstance(value, str) else Fraction(*value.as_integer_ratio())
    except InputError:
        raise
    except ArithmeticError, AttributeError, ValueError:
        raise InputError(f"{place} is {value!r}, which is not a finite number.") from None


def _items(values: Any, name: str) -> list[Any]:
    if hasattr(values, "to_numpy"):  # iterating over a data frame would give its column names
        values = values.to_numpy(dtype=object)
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping | set) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a sequence, but it is {values!r}. X is a list of rows.")
    if not (items := list(values)):
        raise InputError(f"{name} is empty.")
    return items


@evaluating
def exact_least_squares(X: object, y: object) -> list[sp.Rational]:
    """Minimise ½‖y − Xθ‖² with no rounding, by solving the checked normal equations.

    Args:
        X: One row for each sample. Entries may be integers, fractions, decimal strings such as
            `"0.1"`, or floats, which count at their binary value. NumPy arrays work too.
        y: One label for each row.

    Returns:
        The coefficients, as SymPy rationals.

    Raises:
        InputError: If the input is empty, ragged, not finite, or rank-deficient.
    """
    rows = [_items(row, f"X[{r}]") for r, row in enumerate(_items(X, "X"))]
    labels = [v[0] if isinstance(v, list) and len(v) == 1 else v for v in _items(y, "y")]
    width = len(rows[0])
    for r, row in enumerate(rows):
        if len(row) != width:
            raise InputError(f"X is ragged: X[0] has {width} entries and X[{r}] has {len(row)}.")
    if len(labels) != len(rows):
        raise InputError(
            f"X has {len(rows)} rows but y has {len(labels)} entries: the lengths must match."
        )
    design = [[_exact(v, f"X[{r}][{c}]") for c, v in enumerate(row)] for r, row in enumerate(rows)]
    target = [[_exact(value, f"y[{r}]")] for r, value in enumerate(labels)]
    return _solve(design, target)


def _solve(design: list[list[Fraction]], target: list[list[Fraction]]) -> list[sp.Rational]:
    # Whole numbers multiply far faster than fractions, so scale each matrix, and θ̂ back.
    scales = [lcm(*(v.denominator for row in rows for v in row)) for rows in (design, target)]
    features, labels = (
        DomainMatrix.from_list(
            [[v.numerator * (scale // v.denominator) for v in row] for row in rows], sp.ZZ
        )
        for rows, scale in zip((design, target), scales, strict=True)
    )
    values = {X: features, X.T: features.transpose(), Y: labels}
    (equation,) = global_minimum().assumptions
    assert isinstance(equation, sp.Equality)
    sides = (evaluated(side).doit() for side in equation.args)
    left, right = (reduce(mul, (values[f] for f in side.args if f != Best)) for side in sides)
    solved, denominator, pivots = left.hstack(right).rref_den()
    width = left.shape[1]
    if dependent := sorted(set(range(width)) - set(pivots)):
        raise InputError(
            f"X is rank-deficient: it has {width} columns but rank {len(pivots)}, so many θ fit "
            f"equally well. Column {dependent[0]} (from 0) is zero or a combination of "
            "earlier ones."
        )
    return [
        sp.Rational(int(row[-1]) * scales[0], int(denominator) * scales[1])
        for row in solved.to_list()
    ]
