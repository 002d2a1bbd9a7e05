"""The gamma function, its derivatives, and π."""

from functools import partial

import sympy as sp
from sympy import Add, Rational, S

from ...expressions import ANY, POSITIVE, TooLarge
from .algebra import Family, Form
from .powers import magnitude, power
from .scope import Scope
from .signs import signs

MAX_SHIFT = 100
GAMMA = Family("gamma", lambda _, x: sp.gamma(x))
POLYGAMMA = Family("polygamma", sp.polygamma)
PI = Family(
    "pi",
    lambda _: S.Pi,
    facts=lambda _, pi, form: [(pi - 3, POSITIVE), (Rational(22, 7) - pi, POSITIVE)],
)
MAX_ARGUMENT = 100_000


def _steps_down(scope: Scope, form: Form) -> list[Form]:
    """form − 1, form − 2, … for as long as they are positive. None, if they are too many."""
    if abs(form.as_coeff_Add()[0]) > MAX_ARGUMENT:
        raise TooLarge(f"a gamma function's argument is past the limit of {MAX_ARGUMENT}")
    found: list[Form] = []
    while signs(scope, form - len(found) - 1) == POSITIVE:
        found.append(form - len(found) - 1)
        if len(found) > MAX_SHIFT:
            return []
    return found


def gamma(scope: Scope, form: Form) -> Form:
    """Γ(form), for form > 0, by Γ(x + 1) = x·Γ(x) while x > 0."""
    steps = _steps_down(scope, form)
    lowest = form - len(steps)
    if lowest == 1:
        return scope.times(*steps)
    if lowest == S.Half:
        return scope.times(magnitude(scope, pi(scope), S.Half), *steps)
    if lowest.as_coeff_Add()[0] == S.Half and signs(scope, x := lowest - S.Half) == POSITIVE:
        # Legendre: Γ(x + ½) = 2¹⁻²ˣ·Γ(½)·Γ(2x) / Γ(x), for x > 0.
        top = power(scope, S(2), 1 - 2 * x), gamma(scope, S.Half), gamma(scope, 2 * x)
        return scope.times(*top, scope.power(gamma(scope, x), -1), *steps)
    return scope.times(scope.atom(GAMMA, lowest, rule=gamma, signs=POSITIVE), *steps)


def polygamma(rank: int, scope: Scope, form: Form) -> Form:
    """ψ⁽ᵐ⁾(form), for form > 0, by the m-th derivative of ψ(x + 1) = ψ(x) + 1/x."""
    steps = _steps_down(scope, form)
    sign = frozenset([(-1) ** (rank + 1)]) if rank else ANY
    rule = partial(polygamma, rank)
    lowest = scope.atom(POLYGAMMA, form - len(steps), head=rank, rule=rule, signs=sign)
    weight = (-1) ** rank * gamma(scope, S(rank + 1))
    return lowest + weight * Add(*(scope.power(step, -rank - 1) for step in steps))


def pi(scope: Scope) -> Form:
    return scope.atom(PI, signs=POSITIVE)
