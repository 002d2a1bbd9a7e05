"""Expectations. A random variable is an array whose last subscript is the outcome.

The rules hold for every finite distribution, and so wherever the moments that are written exist.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import factorial

from sympy import Add, Basic, Mul, Rational, S
from sympy.functions.combinatorial.numbers import stirling

from ...expressions import ANY, POSITIVE, Expectation, OutOfScope, Signs
from .algebra import ENTRY, Atom, Family, Form, indices, nested_atoms, powers, terms
from .cases import delta
from .powers import EXP, exp
from .scope import Fact, Renaming, Scope
from .signs import of_sum, signs
from .sums import flatten, nest

Monomial = list[tuple[Atom, Rational]]
MAX_MOMENT = 12


def expectation(scope: Scope, body: Callable[[Form], Form]) -> Form:
    """E body(ω), by linearity. Sums move out, and so does all that is not random."""
    outcome, found = scope.fresh_index(), []
    for term, over in flatten(scope, body(outcome), (outcome,)):
        varying = [(atom, power) for atom, power in powers(term)[1] if outcome in atom.indices]
        value = scope.times(term / _joined(varying), _moment(scope, varying, outcome))
        found += [nest(scope, part, over[1:]) for part in terms(value)]
    return Add(*found)


def _joined(monomial: Monomial) -> Form:
    return Mul(*(atom**power for atom, power in monomial))


def _variables(atom: Atom, outcome: Atom) -> list[Atom]:
    return [a for a in nested_atoms(atom) if a.family is ENTRY and a.parts[-1:] == (outcome,)]


def _head(variable: Atom) -> Basic:
    return getattr(variable.head, "random", None) or variable.head


def _moment(scope: Scope, monomial: Monomial, outcome: Atom) -> Form:
    """Of a product of random atoms. That of independent parts is the product of theirs."""
    if not monomial:
        return S.One
    chance, each = scope.ledger.chance, [_variables(atom, outcome) for atom, _ in monomial]
    heads = [set(map(_head, variables)) for variables in each]
    every = set().union(*heads)
    if len(every) > 1 and any(every <= set(group) for group in chance.independent):
        for head in sorted(every, key=str):
            if all(own == {head} or head not in own for own in heads):
                parts = (
                    [f for f, own in zip(monomial, heads, strict=True) if (head in own) == side]
                    for side in (True, False)
                )
                return scope.times(*(_moment(scope, part, outcome) for part in parts))
    single = all(
        len(v) == 1 and v[0].indices <= atom.indices
        for v, (atom, _) in zip(each, monomial, strict=True)
    )
    if single and len(every) == 1:
        groups: dict[Atom, Monomial] = {}
        for (variable,), factor in zip(each, monomial, strict=True):
            groups.setdefault(variable, []).append(factor)
        if len(groups) == 1 and (law := scope.ledger.laws.get(every.pop())):
            return _of_law(scope, law, next(iter(groups)), monomial, outcome)
        if len(groups) > 1 and chance.has_independent_entries(_head(each[0][0])):
            return _of_entries(scope, groups, outcome)
    return _unknown_moment(scope, monomial, outcome)


def _unknown_moment(scope: Scope, monomial: Monomial, outcome: Atom) -> Form:
    for atom, power in monomial:  # powers of these have moments; other functions may not
        laws = [scope.ledger.chance.laws.get(_head(v)) for v in _variables(atom, outcome)]
        unbounded = any(law and law.law != "Bernoulli" for law in laws)
        if unbounded and (atom.family is not ENTRY or power < 0):
            raise OutOfScope("there is no rule for this moment of a declared distribution")
    body = _joined(monomial)
    bound = scope.bound_index((), body)
    # The head tells E[X²] from E[X], so that an equation can be solved for one by the other.
    head = (
        frozenset((a.head if a.family is ENTRY else a.family, power) for a, power in monomial),
        len(monomial),
    )
    found = []
    for term in terms(scope.rebuild(body, {outcome: bound})):
        number, rest = term.as_coeff_Mul()
        found.append(number * scope.value(scope.atom(MOMENT, bound, rest, head=head, rule=_again)))
    return Add(*found)


def _again(scope: Scope, atom: Atom, renaming: Renaming | None) -> Form:
    def body(outcome: Form) -> Form:
        form = scope.body(atom, outcome, renaming)
        return scope.rebuild(form) if renaming is None else form

    return expectation(scope, body)


def _of_entries(scope: Scope, groups: dict[Atom, Monomial], outcome: Atom) -> Form:
    """The first entry is one of the others, or else independent of them all."""
    (first, own), *others = groups.items()
    rest = [factor for _, monomial in others for factor in monomial]
    found, distinct = S.Zero, S.One
    for variable, _ in others:
        pairs = zip(first.parts[:-1], variable.parts[:-1], strict=True)
        same = scope.times(*(delta(scope, a - b) for a, b in pairs))
        if same != 0:
            if any(atom is not first for atom, _ in own):
                return _unknown_moment(scope, own + rest, outcome)
            merged = scope.times(scope.power(variable, own[0][1]), _joined(rest))
            value = expectation(
                scope, partial(lambda form, o: scope.rebuild(form, {outcome: o}), merged)
            )
            found += scope.times(distinct, same, value)
            distinct = scope.times(distinct, 1 - same)
    return found + scope.times(
        distinct, _moment(scope, own, outcome), _moment(scope, rest, outcome)
    )


@dataclass(frozen=True)
class Law:
    """A declared distribution. `parameters` reads them for the entry with these subscripts."""

    name: str
    parameters: Callable[..., list[Form]]


def _of_law(scope: Scope, law: Law, variable: Atom, monomial: Monomial, outcome: Atom) -> Form:
    """E[Xᵏ·exp(cX)], where it is finite. A Bernoulli variable takes any function."""
    parameters = law.parameters(*variable.parts[:-1])
    if law.name == "Bernoulli":
        (p,) = parameters
        at = (
            scope.child(solved=(*scope.solved, (Fact(variable, ANY, scope), S(k)))) for k in (1, 0)
        )
        one, zero = (inner.rebuild(_joined(monomial)) for inner in at)
        return scope.times(p, one) + scope.times(1 - p, zero)
    k, c = 0, S.Zero
    for atom, power in monomial:
        slope = atom.parts[0] / variable if atom.family is EXP else None
        if atom is variable and 0 < power <= MAX_MOMENT:
            k = int(power)
        elif slope is not None and outcome not in indices(slope):
            c += power * slope
        else:
            raise OutOfScope("there is no rule for this moment of a declared distribution")
    return _MOMENTS[law.name](scope, k, c, *parameters)


def _normal(scope: Scope, k: int, c: Form, mean: Form, variance: Form) -> Form:
    centre, moments = mean + scope.times(c, variance), [S.Zero, S.One]
    for j in range(k):
        moments.append(scope.times(centre, moments[-1]) + j * scope.times(variance, moments[-2]))
    return scope.times(exp(scope, scope.times(c, mean + centre) / 2), moments[-1])


def _poisson(scope: Scope, k: int, c: Form, rate: Form) -> Form:
    tilted = scope.times(rate, exp(scope, c))
    moment = Add(*(stirling(k, j) * scope.power(tilted, j) for j in range(k + 1)))
    return scope.times(exp(scope, tilted - rate), moment)


def _exponential(scope: Scope, k: int, c: Form, rate: Form) -> Form:
    if signs(scope, rate - c) != POSITIVE:
        raise OutOfScope("the expectation is finite only if the exponent stays below the rate")
    return factorial(k) * scope.times(rate, scope.power(rate - c, -k - 1))


_MOMENTS: dict[str, Callable[..., Form]] = {
    "Normal": _normal,
    "Poisson": _poisson,
    "Exp": _exponential,
}


def _signs_of_moment(scope: Scope, atom: Atom) -> Signs:
    body = signs(scope, scope.body(atom, scope.fresh_index()))
    return of_sum([body, body])


MOMENT = Family(
    "moment",
    lambda _, body, outcome: Expectation(body),
    signs=_signs_of_moment,
    binds=True,
    encloses=True,
    rank=4,
    general=True,
)
