"""Logarithms, exponentials, moduli and powers, each with its side condition."""

import sympy as sp
from sympy import Add, Mul, Rational, S, multiplicity, primerange

from ...expressions import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, Signs
from .algebra import (
    UNDEFINED,
    Atom,
    Family,
    Form,
    atoms,
    coefficients,
    family_of,
    is_integer,
    powers,
    terms,
)
from .cases import delta
from .scope import Scope
from .signs import DEPTH, nonnegative, signs


def _prime_powers(scope: Scope, form: Form) -> list[tuple[Form, Rational]]:
    """|form| as a product of powers of |factor|."""
    number, factors = scope.factor(form)
    found = []
    for whole, side in (abs(number.p), 1), (number.q, -1):
        for prime in primerange(min(whole + 1, 1000)):  # a factor left whole is still sound
            if times := multiplicity(prime, whole):
                found.append((S(prime), S(side * times)))
                whole //= prime**times
        if whole != 1:
            found.append((S(whole), S(side)))
    return found + factors


def log_abs(scope: Scope, form: Form) -> Form:
    """log |form|, for form ≠ 0. Then no factor is zero, and log |ab| = log |a| + log |b|."""
    if form is S.Zero:
        return scope.atom(UNDEFINED)
    return Add(*(e * _log_factor(scope, f) for f, e in _prime_powers(scope, form)))


def _log_factor(scope: Scope, factor: Form) -> Form:
    family = family_of(factor)
    simpler = family.log(scope, factor) if family and family.log else None
    return scope.atom(LOG, factor, rule=log_abs) if simpler is None else simpler


def exp(scope: Scope, form: Form, scale: Rational = S.One) -> Form:
    """exp(scale·form), by exp(a + b) = exp(a)·exp(b) and exp(q·log |a|) = |a|**q."""
    found = []
    for term in terms(scale * form):
        number, rest = term.as_coeff_Mul()
        if family_of(rest) is LOG:
            found.append(magnitude(scope, rest.parts[0], number))
        else:
            found.append(scope.atom(EXP, rest, rule=exp, signs=POSITIVE) ** number)
    return scope.times(*found)


def magnitude(scope: Scope, form: Form, exponent: Rational = S.One) -> Form:
    """|form|**exponent, factor by factor. A negative exponent needs form ≠ 0."""
    if form is S.Zero:
        return scope.power(form, exponent.p)
    found = []
    for factor, own in _prime_powers(scope, form):
        family, power = family_of(factor), own * exponent
        if family and family.fractional:
            found.append(scope.settle(factor**power))
        elif power.q == 1 and power.p % 2 == 0:
            found.append(scope.power(factor, power))
        else:
            size = _absolute(scope, factor)
            if power.q == 1:
                found.append(scope.power(size, power))
            else:
                root = scope.atom(ROOT, size, rule=magnitude, period=1, cycle=size)
                found.append(scope.settle(root**power))
    return scope.times(*found)


def _absolute(scope: Scope, factor: Form) -> Form:
    sign = signs(scope, factor)
    if sign <= NONNEGATIVE or sign <= NONPOSITIVE:
        return factor if sign <= NONNEGATIVE else -factor
    if (family := family_of(factor)) and family.modulus:
        return family.modulus(scope, factor)
    return scope.atom(ABS, factor, rule=magnitude, period=2, cycle=scope.power(factor, 2))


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
    return scope.atom(POWER, base, exponent, rule=power, signs=ANY)


def _parity(scope: Scope, whole: Form) -> Atom:
    def rule(scope: Scope, whole: Form) -> Form:
        return power(scope, S.NegativeOne, whole)

    return scope.atom(PARITY, whole, rule=rule, signs=NONZERO, period=2)


def _tangent_of_exp(scope: Scope, atom: Atom, form: Form) -> list[tuple[Form, Signs]]:
    """exp(u) ≥ 1 + u, for each term that is a product of exponentials and starts with `atom`."""
    products = (rest for _, rest in map(powers, terms(form)) if rest and rest[0][0] is atom)
    return [
        (Mul(*(a**e for a, e in rest)) - 1 - Add(*(e * a.parts[0] for a, e in rest)), NONNEGATIVE)
        for rest in products
        if all(a.family is EXP for a, _ in rest)
    ]


def _by_exponents(scope: Scope, _: Atom, form: Form, depth: int) -> Signs:
    """exp is increasing, so exp(u) − exp(v) has the sign of u − v."""
    split = [powers(term) for term in terms(form)]
    if sorted(c for c, _ in split) != [-1, 1] or any(a.family is not EXP for a in atoms(form)):
        return ANY
    return signs(scope, Add(*(c * e * a.parts[0] for c, rest in split for a, e in rest)))


EXP = Family(
    "exp",
    lambda _, x: sp.exp(x),
    facts=_tangent_of_exp,
    settles=_by_exponents,
    log=lambda _, atom: atom.parts[0],
    fractional=True,
)


def _signs_of_log(scope: Scope, atom: Atom) -> Signs:
    sign = signs(scope, atom.parts[0]) - ZERO
    return signs(scope, min(sign) * atom.parts[0] - 1) if len(sign) == 1 else ANY


def _tangent_of_log(scope: Scope, atom: Atom, form: Form) -> list[tuple[Form, Signs]]:
    applies = form.is_Add and nonnegative(scope, atom.parts[0])
    return [(atom.parts[0] - 1 - atom, NONNEGATIVE)] if applies else []


LOG = Family("log", lambda _, x: sp.log(sp.Abs(x)), signs=_signs_of_log, facts=_tangent_of_log)


def _size_of_part(scope: Scope, atom: Atom) -> Signs:
    return frozenset(map(abs, signs(scope, atom.parts[0])))


def _log_of_part(scope: Scope, atom: Atom) -> Form:
    return log_abs(scope, atom.parts[0])


def _above_both_signs(scope: Scope, atom: Atom, form: Form) -> list[tuple[Form, Signs]]:
    return [(atom + side * atom.parts[0], NONNEGATIVE) for side in (-1, 1) if form.is_Add]


def _both_bounds(scope: Scope, atom: Atom, form: Form, wanted: Signs) -> list[Form]:
    """|u| < a gives u < a and −u < a."""
    weight = coefficients(form, atom).get(1, S.Zero)
    if weight.is_Rational and signs(scope, -weight) == wanted - ZERO:
        return [form + weight * (side * atom.parts[0] - atom) for side in (1, -1)]
    return []


ABS = Family(
    "abs",
    lambda _, x: sp.Abs(x),
    signs=_size_of_part,
    facts=_above_both_signs,
    implies=_both_bounds,
    log=_log_of_part,
    branches=True,
)


def _by_larger_term(scope: Scope, atom: Atom, form: Form, depth: int) -> Signs:
    """a + b·√r has the sign of its larger term. Where b²r = a², it has that sign or is zero."""
    if len(terms(form)) > 6 or depth < DEPTH:
        return ANY
    if (by_power := coefficients(form, atom)).keys() != {0, S.Half}:
        return ANY
    a, b = by_power[0], by_power[S.Half]
    gap = signs(scope, scope.times(b, b, atom.parts[0]) - scope.times(a, a))
    return ANY if gap >= NONZERO else signs(scope, a if -1 in gap else b) | (gap & ZERO)


ROOT = Family(
    "root",
    lambda _, x: x,
    signs=_size_of_part,
    settles=_by_larger_term,
    log=_log_of_part,
    fractional=True,
)


def _log_of_power(scope: Scope, atom: Atom) -> Form | None:
    base, exponent = atom.parts
    return scope.times(exponent, log_abs(scope, base)) if signs(scope, base) <= NONZERO else None


POWER = Family(
    "power",
    lambda _, base, exponent: base**exponent,
    signs=lambda scope, atom: NONNEGATIVE if nonnegative(scope, atom.parts[0]) else ANY,
    log=_log_of_power,
    branches=True,
)
PARITY = Family("parity", lambda _, whole: (-1) ** whole, log=lambda *_: S.Zero)
