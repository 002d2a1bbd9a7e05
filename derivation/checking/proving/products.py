"""Finite products."""

from collections.abc import Callable

import sympy as sp
from sympy import Rational

from ...expressions import POSITIVE, raw
from .algebra import Atom, Family, Form, family_of, indices
from .gammas import gamma
from .powers import POWER, exp, log_abs, magnitude, power
from .scope import Scope
from .signs import of_repeated_product, signs
from .sums import Body, again, pieces, signs_of_body, total


def product(scope: Scope, low: Form, high: Form, body: Body) -> Form:
    """∏ body(i) for i from `low` to `high`, one factor of the body at a time."""
    found = []
    for a, b in pieces(scope, low, high):
        if a == b:
            found.append(body(a))
            continue
        index = scope.fresh_index(a, b)
        number, factors = scope.factor(body(index))
        found.append(power(scope, number, b - a + 1))
        found += [_product_of_factor(scope, index, f, e) for f, e in factors]
    return scope.times(*found)


def _product_of_factor(scope: Scope, index: Atom, factor: Form, exponent: Rational) -> Form:
    low, high = index.parts
    if index not in indices(factor):
        return power(scope, scope.raised(factor, exponent), high - low + 1)
    if family_of(factor) is POWER and index not in indices(factor.parts[0]):
        # ∏ bᵉ⁽ⁱ⁾ = b^Σe(i) where each factor is real: at b = 0, no e(i) is negative.
        base, each = factor.parts
        whole = total(scope, low, high, lambda i: scope.rebuild(each, {index: i}))
        return scope.power(power(scope, base, whole), exponent)
    shift = factor - index
    if index not in indices(shift) and signs(scope, low + shift) == POSITIVE:
        # ∏ (i + c) = Γ(high + c + 1) / Γ(low + c), if low + c > 0.
        ratio = gamma(scope, high + shift + 1), scope.power(gamma(scope, low + shift), -1)
        return scope.power(scope.times(*ratio), exponent)
    if signs(scope, factor) == POSITIVE:
        logs = log_abs(scope, factor)
        return exp(
            scope, total(scope, low, high, lambda i: scope.rebuild(logs, {index: i})), exponent
        )
    # Only a whole power moves out of the product.
    factor, exponent = scope.raised(factor, Rational(1, exponent.q)), exponent.p
    bound = scope.bound_index(index.parts, factor)
    atom = scope.atom(PRODUCT, bound, scope.rebuild(factor, {index: bound}), rule=again(product))
    return scope.power(atom, exponent)


def _factorwise(
    operation: Callable[..., Form], function: Callable[..., Form]
) -> Callable[..., Form]:
    """The rule that applies `function` to each factor, and joins the results by `operation`."""

    def rule(scope: Scope, atom: Atom) -> Form:
        low, high = atom.parts[0].parts
        return operation(scope, low, high, lambda i: function(scope, scope.body(atom, i)))

    return rule


PRODUCT = Family(
    "product",
    lambda _, *parts: raw(sp.Product, *parts),
    signs=lambda scope, atom: of_repeated_product(signs_of_body(scope, atom)),
    log=_factorwise(total, log_abs),
    modulus=_factorwise(product, magnitude),
    binds=True,
    encloses=True,
)
