"""Two arguments that give the inequalities of Jensen, Gibbs, and Cauchy and Schwarz."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from sympy import Add, Mul, S

from ...expressions import NEGATIVE, POSITIVE
from .algebra import Atom, Form, atoms, coefficients, nested_atoms, powers, terms
from .moments import MOMENT, expectation
from .powers import LOG, exp
from .scope import Scope
from .signs import signs
from .sums import SUM, Body, total

MAX_COPIES = 3


def enough_for(scope: Scope, form: Form) -> Iterator[Form]:
    """Forms such that, if one of them is never negative, neither is `form`."""
    averages = [atom for atom in atoms(form) if atom.family in (SUM, MOMENT)]
    for bounds in dict.fromkeys(atom.parts[0].parts for atom in averages):
        own = [atom for atom in averages if atom.parts[0].parts == bounds]
        if not bounds or signs(scope, bounds[1] - bounds[0] + 1) == POSITIVE:
            yield from _by_tangents(scope, form, own, bounds)
            yield from _by_copies(scope, form, bounds)


def _over(scope: Scope, body: Form, index: Atom) -> Form:
    """The sum over the index's range or, if it has none, the expectation."""

    def at(value: Form) -> Form:
        return scope.rebuild(body, {index: value})

    if not index.parts:
        return expectation(scope, at)
    low, high = index.parts
    return total(scope, low, high, at)


def _by_tangents(
    scope: Scope, form: Form, own: list[Atom], bounds: tuple[Form, ...]
) -> Iterator[Form]:
    """Gather all logarithms as Σ w·log u, and use −log u ≥ 1 − u where w ≥ 0."""
    index, body, rest = scope.fresh_index(*bounds), S.Zero, form
    for atom in own:
        inside = scope.body(atom, index)
        if any(a.family is LOG for a in atoms(inside)) and (
            weight := coefficients(form, atom).get(1)
        ):
            body, rest = body + scope.times(weight, inside), rest - scope.times(weight, atom)
    logs = [atom for atom in atoms(body) if atom.family is LOG]
    if not logs or not (weight := coefficients(body, logs[0]).get(1)):
        return
    outer = Add(*(t for t in terms(rest) if any(a.family is LOG for a in atoms(t))))
    mass = _over(scope, weight, index)
    if 0 in signs(scope, mass):
        return
    parts = (body, weight), (outer, mass)
    logarithm = Add(*(_quotient(scope, top, bottom) for top, bottom in parts))
    for side in S.One, S.NegativeOne:
        if signs(scope, side * weight) == NEGATIVE:
            tangent = scope.times(side * weight, exp(scope, logarithm, side) - 1)
            if not any(a.family is LOG for a in nested_atoms(tangent)):
                yield rest - outer + _over(scope, tangent, index)


def _quotient(scope: Scope, top: Form, bottom: Form) -> Form:
    """top / bottom, with common factors cancelled."""
    number, factors = scope.factor(scope.times(top, scope.power(bottom, -1)))
    return scope.times(number, *(scope.raised(factor, power) for factor, power in factors))


def _by_copies(scope: Scope, form: Form, bounds: tuple[Form, ...]) -> Iterator[Form]:
    """A product of sums is one sum over several indices, whose terms may be symmetrised."""

    def is_own(atom: Atom) -> bool:
        return atom.family in (SUM, MOMENT) and atom.parts[0].parts == bounds

    form, undo = scope.numerator(form)
    for atom in filter(is_own, atoms(form)):
        if (least := min(coefficients(form, atom))) < 0:
            form, undo = scope.times(form, atom**-least), [*undo, (atom, least)]
    if any(power % 2 and signs(scope, below) != POSITIVE for below, power in undo):
        return
    split = [[(a, int(e)) for a, e in powers(term)[1] if is_own(a)] for term in terms(form)]
    copies = max((sum(power for _, power in own) for own in split), default=0)
    if not 1 < copies <= MAX_COPIES:
        return
    chosen = [scope.fresh_index(*bounds) for _ in range(copies)]
    for unit in _units(scope, bounds):
        body = S.Zero
        for term, own in zip(terms(form), split, strict=True):
            factors: list[Body] = [partial(scope.body, a) for a, k in own for _ in range(k)]
            factors += [unit] * (copies - len(factors))
            constant = term / Mul(*(atom**power for atom, power in own))
            for order in permutations(chosen):
                body += scope.times(constant, *(f(i) for f, i in zip(factors, order, strict=True)))
        yield body


def _units(scope: Scope, bounds: tuple[Form, ...]) -> Iterator[Callable[[Form], Form]]:
    """Terms that add up to 1: equal shares, or weights that are known to."""
    share = scope.power(bounds[1] - bounds[0] + 1, -1) if bounds else S.One
    yield lambda _: share
    for fact, value in scope.solved:
        if value == 1 and fact.form.family is SUM and fact.form.parts[0].parts == bounds:
            yield partial(fact.origin.body, fact.form)
