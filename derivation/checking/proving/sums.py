"""Finite sums. A range is never reversed: `reading` demands high ≥ low − 1."""

from collections.abc import Callable, Iterator

import sympy as sp
from sympy import Add, Mul, S, bernoulli, binomial

from ...expressions import ANY, Signs, raw
from .algebra import (
    ENTRY,
    Atom,
    Family,
    Form,
    coefficients,
    indices,
    is_integer,
    nested_atoms,
    order,
    powers,
    terms,
    without,
)
from .cases import is_delta
from .scope import Renaming, Scope
from .signs import nonnegative, of_repeated_sum, signs

WRITTEN_OUT = 24
Body = Callable[[Form], Form]


def pieces(scope: Scope, low: Form, high: Form) -> Iterator[tuple[Form, Form]]:
    """The range in parts: divided at each split point within it, and short ones term by term."""
    ranges = [(low, high)]
    for cut in scope.split_points:
        for place, (a, b) in enumerate(ranges):
            if cut not in (a - 1, b) and nonnegative(scope, cut - a + 1, b - cut):
                ranges[place : place + 1] = [(a, cut), (cut + 1, b)]
                break
    for a, b in ranges:
        if (b - a).is_Integer and b - a < WRITTEN_OUT:
            yield from ((a + k, a + k) for k in range(b - a + 1))
        else:
            yield a, b


def total(scope: Scope, low: Form, high: Form, body: Body) -> Form:
    """Σ body(i) for i from `low` to `high`: by linearity, one term of the body at a time."""
    found = []
    for a, b in pieces(scope, low, high):
        if a == b:
            found.append(body(a))
        else:
            index = scope.fresh_index(a, b)
            for term, over in flatten(scope, body(index), (index,)):
                found.append(nest(scope, term, over))
    return Add(*found)


def again(operation: Callable[[Scope, Form, Form, Body], Form]) -> Callable[..., Form]:
    """The rule that rebuilds a sum or a product."""

    def rule(scope: Scope, atom: Atom, renaming: Renaming | None) -> Form:
        def body(index: Form) -> Form:
            form = scope.body(atom, index, renaming)
            return scope.rebuild(form) if renaming is None else form

        low, high = (scope.rebuild(bound, renaming) for bound in atom.parts[0].parts)
        return operation(scope, low, high, body)

    return rule


def flatten(
    scope: Scope, form: Form, over: tuple[Atom, ...]
) -> Iterator[tuple[Form, tuple[Atom, ...]]]:
    """Write inner sums as further indices. Their ranges must not depend on the outer ones."""
    for term in terms(form):
        for atom, exponent in powers(term)[1]:
            if atom.family is SUM and exponent > 0 and atom.indices.intersection(over):
                bounds = atom.parts[0].parts
                if not indices(*bounds).intersection(over):
                    index = scope.fresh_index(*bounds)
                    opened = scope.times(term / atom, scope.body(atom, index))
                    yield from flatten(scope, opened, (*over, index))
                    break
        else:
            yield term, over


def nest(scope: Scope, term: Form, over: tuple[Atom, ...]) -> Form:
    """Sum over several indices, in an order that does not depend on their names."""
    if not over:
        return term
    if (term, over) not in scope.memo:
        ranks = [_rank(term, index) for index in over]
        candidates = []
        for index, rank in zip(over, ranks, strict=True):
            if rank == min(ranks):
                others = tuple(other for other in over if other != index)
                inner = _close(scope, term, index)
                candidates.append(Add(*(nest(scope, part, others) for part in terms(inner))))
        scope.memo[term, over] = min(
            candidates, key=lambda form: (len(nested_atoms(form)), order(form))
        )
    return scope.memo[term, over]


def _rank(term: Form, index: Atom) -> tuple[bool, int, list[tuple[str, str]]]:
    """Innermost goes an index that a Kronecker delta settles, or else the least used."""
    users = [atom for atom, _ in powers(term)[1] if index in atom.indices]
    heads = sorted((a.family.name, a.head.name if a.family is ENTRY else "") for a in users)
    return not any(map(is_delta, users)), len(users), heads


def _offset(form: Form, index: Atom) -> tuple[Form, Form] | None:
    """(s, c) such that form = s·index + c, where s = ±1 and c is an integer free of the index."""
    by_power = coefficients(form, index)
    slope, rest = by_power.pop(1, 0), by_power.pop(0, S.Zero)
    return (
        (slope, rest) if slope in (1, -1) and not by_power and index not in indices(rest) else None
    )


def _close(scope: Scope, term: Form, index: Atom) -> Form:
    """Sum one term over one index. Factors that are free of the index move out."""
    low, high = index.parts
    inside = [(atom, exponent) for atom, exponent in powers(term)[1] if index in atom.indices]
    body = Mul(*(atom**exponent for atom, exponent in inside))
    outside = without(term, *(atom for atom, _ in inside))
    if body == 1 or ([atom for atom, _ in inside] == [index] and 0 < inside[0][1] <= WRITTEN_OUT):
        degree = int(inside[0][1]) if inside else 0
        closed = _power_sum(scope, degree, high) - _power_sum(scope, degree, low - 1)
        return scope.times(outside, closed)

    # Σᵢ δ(i − k)·f(i) = f(k), if k is an integer within the range.
    for atom, exponent in inside:
        if is_delta(atom) and (line := _offset(atom.parts[0], index)):
            place = -line[0] * line[1]
            margins = place - low, high - place
            if is_integer(place) and nonnegative(scope, *margins):
                return scope.rebuild(term / atom**exponent, {index: place})
            scope.ledger.missed_signs += [m for m in margins if not nonnegative(scope, m)]

    # Shift or reverse the range by a whole number, so that the lowest subscript is the index.
    subscripts = [
        part for atom in nested_atoms(body) if atom.family is ENTRY for part in atom.parts
    ]
    lines = [line for part in subscripts if (line := _offset(part, index))]
    lines = [(s, c) for s, c in lines if is_integer(c) and not indices(c)]
    if lines:
        s, c = min(lines, key=lambda line: _subscript_order(*line))
        if (s, c) != (1, 0):
            a, b = (low + c, high + c) if s == 1 else (c - high, c - low)
            shifted = total(scope, a, b, lambda new: scope.rebuild(body, {index: s * (new - c)}))
            return scope.times(outside, shifted)

    bound = scope.bound_index(index.parts, body)
    closed = []
    for part in terms(scope.rebuild(body, {index: bound})):
        number, rest = part.as_coeff_Mul()
        closed.append(number * scope.value(scope.atom(SUM, bound, rest, rule=again(total))))
    return scope.times(outside, Add(*closed))


def _subscript_order(slope: Form, offset: Form) -> tuple[Form, int, Form]:
    number, symbolic = offset.as_coeff_Add()
    return -slope, len(terms(symbolic)), number


def _power_sum(scope: Scope, degree: int, top: Form) -> Form:
    """A polynomial F with F(i) − F(i − 1) = i**degree (Faulhaber's formula)."""
    weights = (binomial(degree + 1, k) * bernoulli(k) / (degree + 1) for k in range(degree + 1))
    return Add(*(w * scope.power(top, degree + 1 - k) for k, w in enumerate(weights)))


def signs_of_body(scope: Scope, atom: Atom) -> Signs:
    if atom in scope.ledger.opened:  # a case within it has come back to a fact about the whole
        return ANY
    with scope.ledger.opening(atom):
        return signs(scope, scope.body(atom, scope.fresh_index(*atom.parts[0].parts)))


def _signs_of_sum(scope: Scope, atom: Atom) -> Signs:
    low, high = atom.parts[0].parts
    return of_repeated_sum(signs_of_body(scope, atom), signs(scope, high - low + 1))


SUM = Family(
    "sum",
    lambda _, *parts: raw(sp.Sum, *parts),
    signs=_signs_of_sum,
    binds=True,
    encloses=True,
    rank=4,
    general=True,
)
