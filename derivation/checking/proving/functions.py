"""Logarithms, powers, products, gamma and definitions by cases, each with its side condition."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from sympy import Add, Expr, Rational, S, multiplicity, primerange, sin

from ...expressions import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    TooLarge,
)
from .algebra import Atom, Form, atoms, coefficients, indices, is_integer, order, primitive, terms
from .scope import Renaming, Scope
from .signs import assume, signs
from .sums import Body, again, is_delta, pieces, total

MAX_SHIFT = 100
Read = Callable[[Scope, Expr], Form]


def _prime_powers(scope: Scope, form: Form) -> list[tuple[Form, Rational]]:
    """|form| as a product of powers of |factor|."""
    number, factors = scope.factor(form)
    found = []
    for whole, side in (abs(number.p), 1), (number.q, -1):
        for prime in primerange(min(whole + 1, 1000)):  # a factor left whole is still sound
            if times := multiplicity(prime, whole):
                found.append((S(prime), S(side * times)))
                whole //= prime**times
        found += [(S(whole), S(side))] * (whole != 1)
    return found + factors


def log_abs(scope: Scope, form: Form) -> Form:
    """log |form|, for form ≠ 0. Then no factor is zero, and log |ab| = log |a| + log |b|."""
    if form is S.Zero:
        return scope.atom("undefined")
    return Add(*(e * _log_factor(scope, f) for f, e in _prime_powers(scope, form)))


def _log_factor(scope: Scope, factor: Form) -> Form:
    if isinstance(factor, Atom):
        if factor.role == "exp":
            return factor.parts[0]
        if factor.role in ("abs", "root"):
            return log_abs(scope, factor.parts[0])
        if factor.role == "parity":
            return S.Zero
        if factor.role == "power" and signs(scope, factor.parts[0]) <= NONZERO:
            return scope.times(factor.parts[1], log_abs(scope, factor.parts[0]))
        if factor.role == "product":
            low, high = factor.parts[0].parts
            return total(scope, low, high, lambda i: log_abs(scope, scope.body(factor, i)))
    return scope.atom("log", factor, rule=log_abs)


def exp(scope: Scope, form: Form, scale: Rational = S.One) -> Form:
    """exp(scale·form), by exp(a + b) = exp(a)·exp(b) and exp(q·log |a|) = |a|**q."""
    found = []
    for term in terms(scale * form):
        number, rest = term.as_coeff_Mul()
        if isinstance(rest, Atom) and rest.role == "log":
            found.append(magnitude(scope, rest.parts[0], number))
        else:
            found.append(scope.atom("exp", rest, rule=exp, signs=POSITIVE) ** number)
    return scope.times(*found)


def magnitude(scope: Scope, form: Form, exponent: Rational = S.One) -> Form:
    """|form|**exponent, factor by factor. A negative exponent needs form ≠ 0."""
    if form is S.Zero:
        return scope.power(form, exponent.p)
    found = []
    for factor, own in _prime_powers(scope, form):
        role, power = getattr(factor, "role", None), own * exponent
        if role == "exp":
            found.append(factor**power)
        elif role == "root":
            found.append(scope.settle(factor**power))
        elif power.q == 1 and power.p % 2 == 0:
            found.append(scope.power(factor, power))
        else:
            size = _absolute(scope, factor)
            if power.q == 1:
                found.append(scope.power(size, power))
            else:
                root = scope.atom("root", size, rule=magnitude, period=1, cycle=size)
                found.append(scope.settle(root**power))
    return scope.times(*found)


def _absolute(scope: Scope, factor: Form) -> Form:
    sign = signs(scope, factor)
    if sign <= NONNEGATIVE or sign <= NONPOSITIVE:
        return factor if sign <= NONNEGATIVE else -factor
    if isinstance(factor, Atom) and factor.role == "product":
        low, high = factor.parts[0].parts
        return product(scope, low, high, lambda i: magnitude(scope, scope.body(factor, i)))
    return scope.atom("abs", factor, rule=magnitude, period=2, cycle=scope.power(factor, 2))


def power(scope: Scope, base: Form, exponent: Form) -> Form:
    """base**exponent, where that is real. 0**0 is 1, as in SymPy."""
    if exponent.is_Integer:
        return scope.power(base, exponent)
    if exponent.is_Rational:
        return magnitude(scope, base, exponent)  # a fractional power is real only for base ≥ 0
    sign = signs(scope, base)
    if sign == POSITIVE:
        return exp(scope, scope.times(exponent, log_abs(scope, base)))
    if sign == ZERO:
        return delta(scope, exponent)
    if sign == NEGATIVE and is_integer(exponent):
        turns = (
            (S.NegativeOne if rest == 1 else _parity(scope, rest)) ** (number % 2)
            for number, rest in (term.as_coeff_Mul() for term in terms(exponent))
        )
        return scope.times(power(scope, -base, exponent), *turns)
    return scope.atom("power", base, exponent, rule=power, signs=ANY)


def _parity(scope: Scope, whole: Form) -> Atom:
    def rule(scope: Scope, whole: Form) -> Form:
        return power(scope, S.NegativeOne, whole)

    return scope.atom("parity", whole, rule=rule, signs=NONZERO, period=2)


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
    if getattr(factor, "role", None) == "power" and index not in indices(factor.parts[0]):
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
    atom = scope.atom("product", bound, scope.rebuild(factor, {index: bound}), rule=again(product))
    return scope.power(atom, exponent)


def _steps_down(scope: Scope, form: Form) -> list[Form]:
    """form − 1, form − 2, … for as long as they are positive."""
    found: list[Form] = []
    while signs(scope, form - len(found) - 1) == POSITIVE:
        found.append(form - len(found) - 1)
        if len(found) > MAX_SHIFT:
            raise TooLarge(f"a gamma function's argument is past the limit of {MAX_SHIFT} shifts")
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
    return scope.times(scope.atom("gamma", lowest, rule=gamma, signs=POSITIVE), *steps)


def polygamma(rank: int, scope: Scope, form: Form) -> Form:
    """ψ⁽ᵐ⁾(form), for form > 0, by the m-th derivative of ψ(x + 1) = ψ(x) + 1/x."""
    steps = _steps_down(scope, form)
    sign = frozenset([(-1) ** (rank + 1)]) if rank else ANY
    rule = partial(polygamma, rank)
    lowest = scope.atom("polygamma", form - len(steps), head=rank, rule=rule, signs=sign)
    weight = (-1) ** rank * gamma(scope, S(rank + 1))
    return lowest + weight * Add(*(scope.power(step, -rank - 1) for step in steps))


def pi(scope: Scope) -> Form:
    return scope.atom("pi", signs=POSITIVE)


def increasing_odd(function: type, scope: Scope, form: Form) -> Form:
    """erf or atan: f(−x) = −f(x), and f(x) has the sign of x."""
    if form is S.Zero:
        return form
    side = 1 if primitive(form)[0] > 0 else -1
    return side * scope.atom(
        "odd", side * form, head=function, rule=partial(increasing_odd, function)
    )


def wave(function: type, scope: Scope, form: Form) -> Form:
    """sin, which is odd, or cos, which is even. No other identity of theirs is known."""
    if form is S.Zero:
        return function(form)
    side = 1 if primitive(form)[0] > 0 else -1
    atom = scope.atom("wave", side * form, head=function, rule=partial(wave, function))
    return side * atom if function is sin else atom


def entry(head: Hashable, symmetric: bool, scope: Scope, *subscripts: Form, **traits: Any) -> Form:
    """One value of an array, or of a function about which no identity is known."""
    parts = sorted(subscripts, key=order) if symmetric else subscripts
    rule = partial(entry, head, symmetric, **traits)
    return scope.value(scope.atom("entry", *parts, head=head, rule=rule, **traits))


def cases(scope: Scope, test: Form, branches: Sequence[Expr], read: Read) -> Form:
    """One of three branches, by the sign of `test`. Each is read knowing that sign."""
    side, test = (S.One, test) if test.is_Rational else primitive(test)
    live = {sign: branches[1 + sign * (1 if side > 0 else -1)] for sign in signs(scope, test)}
    if len(set(live.values())) == 1:
        return read(scope, live.popitem()[1])
    values = {}
    for sign, branch in sorted(live.items()):
        if branch.is_Rational:
            values[sign] = branch
        elif (inner := assume(scope, test, frozenset([sign]))) is not None:
            values[sign] = read(inner, branch)
    if len(set(values.values())) == 1:
        return values.popitem()[1]
    parts = [values.get(sign, S.Zero) for sign in (-1, 0, 1)]
    # A delta stays bare, and moves out if all branches share it, so that a sum can recognise it.
    for atom in filter(is_delta, atoms(*parts)):
        if is_integer(atom.parts[0]) and not any(0 in coefficients(p, atom) for p in parts):
            rest = [Add(*(term / atom for term in terms(part))) for part in parts]
            return scope.times(atom, cases(scope, test, rest, lambda _, form: form))
    scale = parts[1] if parts[0] == parts[2] == 0 and parts[1].is_Rational else S.One
    if scale == 0:
        return scale
    return scale * scope.atom("cases", test, *(part / scale for part in parts), rule=_cases_again)


def delta(scope: Scope, difference: Form) -> Form:
    return cases(scope, difference, (S.Zero, S.One, S.Zero), Scope.rebuild)


def _cases_again(scope: Scope, atom: Atom, renaming: Renaming | None) -> Form:
    test = scope.rebuild(atom.parts[0], renaming)
    return cases(scope, test, atom.parts[1:], lambda inner, form: inner.rebuild(form, renaming))
