"""Ways to settle a form that the normal form left standing. Each reduces it to easier goals."""

from collections.abc import Iterator
from itertools import chain

from sympy import Add, Dummy, Mul, S

from ...expressions import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, Signs
from .algebra import (
    INDEX,
    RECIPROCAL,
    SYMBOL,
    Atom,
    Form,
    atoms,
    coefficients,
    family_of,
    indices,
    nested_atoms,
    powers,
    terms,
)
from .cases import CASES
from .inequalities import enough_for
from .powers import EXP, LOG, exp, log_abs
from .products import PRODUCT
from .scope import Fact, Scope
from .signs import assume, facts_about, of_product, signs
from .sums import SUM, flatten, nest


def prove(scope: Scope, form: Form, wanted: Signs) -> bool:
    """Whether the sign of `form` is shown to be one of `wanted`."""
    scope.spend(20)
    if wanted == ZERO:
        form = scope.numerator(form)[0]  # a denominator is not zero where the form is defined
    plain = form.is_Rational or wanted != ZERO or _has_equations(scope)
    if plain and signs(scope, form) <= wanted:
        return True
    return not form.is_Rational and any(tactic(scope, form, wanted) for tactic in _TACTICS)


def _has_equations(scope: Scope) -> bool:
    return any(fact.signs == ZERO for fact in scope.facts)


def _ranges(candidates: list[Atom]) -> list[tuple[Form, ...]]:
    return list(
        dict.fromkeys(a.parts[0].parts for a in candidates if a.family.binds and a.parts[0].parts)
    )


def _by_splitting_ranges(scope: Scope, form: Form, wanted: Signs) -> bool:
    """Split each range where another ends. Ranges only shrink, so no new term need be defined."""
    ranges = [bounds for bounds in _ranges(nested_atoms(form)) if not indices(*bounds)]
    if scope.split_points or len(ranges) < 2:
        return False
    inner = scope.child(split_points=tuple(dict.fromkeys(e for a, b in ranges for e in (a - 1, b))))
    cut = inner.rebuild(form)
    return cut != form and prove(inner, cut, wanted)


def _by_logarithms(scope: Scope, form: Form, wanted: Signs) -> bool:
    """For a, b > 0, the sign of a − b is that of log a − log b."""
    groups: dict[Form, Form] = {}
    for term in terms(form):
        growth = Mul(*(a**e for a, e in powers(term)[1] if a.family in (EXP, PRODUCT)))
        groups[growth] = groups.get(growth, S.Zero) + term
    sides = {signs(scope, part): part for part in groups.values()} if len(groups) == 2 else {}
    if sides.keys() != {POSITIVE, NEGATIVE}:
        return False
    difference = log_abs(scope, sides[POSITIVE]) - log_abs(scope, sides[NEGATIVE])
    simpler = sum(a.family is EXP for a in nested_atoms(difference)) < sum(
        a.family is EXP for a in nested_atoms(form)
    )
    return (simpler or not atoms(difference)) and prove(scope, difference, wanted)


def _by_tangents(scope: Scope, form: Form, wanted: Signs) -> bool:
    """Gather the logarithms as w·log u. Remove them by exp, or by log u ≤ u − 1 for u > 0."""
    logs = [atom for atom in atoms(form) if atom.family is LOG]
    weights = [coefficients(form, atom).get(1, S.Zero) for atom in logs]
    if wanted >= NONZERO or wanted == ZERO or not logs or not all(weights):
        return False
    ratios = [weight / weights[0] for weight in weights]
    if not all(ratio.is_Rational for ratio in ratios) or set(atoms(weights[0])) & set(logs):
        return False
    if weights[0].is_Rational and signs(scope, exp(scope, form) - 1) <= wanted:
        return True  # exp is increasing
    logarithm = Add(*(ratio * atom for ratio, atom in zip(ratios, logs, strict=True)))
    rest = form - scope.times(weights[0], logarithm)
    for scale in S.One, -S.One, S(2), -S(2), S.Half, -S.Half:
        weight = weights[0] / scale
        if signs(scope, -weight) <= wanted | ZERO:
            bound = rest + scope.times(weight, exp(scope, logarithm, scale) - 1)
            if signs(scope, bound) <= wanted:
                return True
    return False


def _is_rough(atom: Atom) -> bool:
    """Whether a sum can be written in other ways that the normal form does not identify."""
    return any(a.indices and (a.family is RECIPROCAL or a.family.branches) for a in atom.nested)


def _by_merging_sums(scope: Scope, form: Form, wanted: Signs) -> bool:
    """Write the form as one sum. If each term has a sign, so has the sum, unless it is empty."""
    sums = [atom for atom in atoms(form) if atom.family is SUM]
    rough = [atom for atom in sums if _is_rough(atom)]
    everything = wanted != ZERO or _has_equations(scope)
    for low, high in _ranges(sums if everything else rough):
        if signs(scope, high - low + 1) != POSITIVE:
            continue
        index = scope.fresh_index(low, high)
        spread = scope.times(form, scope.power(high - low + 1, -1))  # if no sum can be opened
        for eligible in [rough + sums, rough] if rough and rough != sums else [sums]:
            body = Add(*(_summand(scope, term, index, eligible) for term in terms(form)))
            goals = [POSITIVE, NEGATIVE] if wanted == NONZERO else [wanted]
            if body != spread and any(prove(scope, body, goal) for goal in goals):
                return True
    return False


def _summand(scope: Scope, term: Form, index: Atom, eligible: list[Atom]) -> Form:
    """A form whose sum over `index` is `term`."""
    present = dict(powers(term)[1])
    for atom in (atom for atom in eligible if present.get(atom, 0) > 0):
        own = scope.fresh_index(*atom.parts[0].parts)
        parts = list(flatten(scope, scope.body(atom, own), (own,)))
        choices = [[i for i in over if i.parts == index.parts] for _, over in parts]
        if all(choices):
            opened = (
                scope.rebuild(nest(scope, part, tuple(i for i in over if i != pick)), {pick: index})
                for (part, over), (pick, *_) in zip(parts, choices, strict=True)
            )
            return scope.times(term / atom, Add(*opened))
    low, high = index.parts
    return scope.times(term, scope.power(high - low + 1, -1))


def _tests(form: Form) -> Iterator[Form]:
    """Forms whose signs select a branch, innermost first. All are defined wherever `form` is."""
    for atom in atoms(form):
        if not atom.family.binds and atom.family is not INDEX:
            for part in atom.parts[:1] if atom.family.encloses else atom.parts:
                yield from _tests(part)
        if atom.family.branches:
            yield atom.parts[0]


def _by_cases(scope: Scope, form: Form, wanted: Signs) -> bool:
    """A real number is negative, zero or positive."""
    facts = (fact.form for fact in scope.facts if not fact.for_all)
    stated = (fact for fact in facts if family_of(fact) is CASES)
    for test in chain(_tests(form), *map(_tests, stated)):
        if len(signs(scope, test)) > 1:
            inners = (assume(scope, test, sign) for sign in (POSITIVE, NEGATIVE, ZERO))
            return all(i is None or prove(i, i.rebuild(form), wanted) for i in inners)
    rebuilt = scope.rebuild(form) if any(True for _ in _tests(form)) else form
    return rebuilt != form and prove(scope, rebuilt, wanted)


def _by_alternatives(scope: Scope, form: Form, wanted: Signs) -> bool:
    """If a product is known to be zero, one of its factors is."""
    for fact, known in facts_about(scope, form) if _has_equations(scope) else ():
        factors = [f for f, e in scope.factor(fact)[1] if e > 0] if known == ZERO else []
        if len(factors) > 1 and of_product(signs(scope, f) for f in factors) != ZERO:
            plain = scope.child(facts=tuple(f for f in scope.facts if f.signs != ZERO))
            inners = (assume(plain, factor, ZERO) for factor in factors)
            return all(i is None or prove(i, i.rebuild(form), wanted) for i in inners)
    return False


def _by_inequalities(scope: Scope, form: Form, wanted: Signs) -> bool:
    side = 1 if wanted >= NONNEGATIVE else -1
    is_weak = wanted in (NONNEGATIVE, NONPOSITIVE)
    return is_weak and any(
        prove(scope, goal, NONNEGATIVE) for goal in enough_for(scope, side * form)
    )


def _by_induction(scope: Scope, form: Form, wanted: Signs) -> bool:
    """F(n) = 0 if F(least) = 0 and F(m + 1) = F(m). Nothing but its sign may be known of n."""
    if wanted != ZERO or scope.split_points or scope.solved or indices(form):
        return False
    constrained = {atom for fact in scope.facts for atom in nested_atoms(fact.form)}
    for n in atoms(*(high for _, high in _ranges(nested_atoms(form)))):
        if n.family is SYMBOL and n.integer and n.signs <= NONNEGATIVE and n not in constrained:
            m = scope.atom(SYMBOL, head=Dummy(), signs=n.signs, integer=True)
            values = S(min(n.signs)), m, m + 1
            at = [scope.child(solved=((Fact(n, ANY, scope), value),)) for value in values]
            first, this, following = (inner.rebuild(form) for inner in at)
            if prove(at[0], first, ZERO) and prove(at[1], following - this, ZERO):
                return True
    return False


_TACTICS = (
    _by_splitting_ranges,
    _by_logarithms,
    _by_tangents,
    _by_merging_sums,
    _by_cases,
    _by_inequalities,
    _by_alternatives,
    _by_induction,
)
