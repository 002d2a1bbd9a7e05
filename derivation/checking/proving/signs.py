"""Which signs a form can have. Each argument rules signs out; none is ever a guess."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, reduce

from sympy import Rational, S

from ...expressions import ANY, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs
from .algebra import (
    INDEX,
    Atom,
    Form,
    atoms,
    coefficients,
    is_integer,
    merged,
    nested_atoms,
    powers,
    terms,
)
from .scope import Fact, Scope

DEPTH = 3


def of_product(parts: Iterable[Signs]) -> Signs:
    return reduce(lambda xs, ys: frozenset(x * y for x in xs for y in ys), parts, POSITIVE)


def of_sum(parts: Iterable[Signs]) -> Signs:
    result = ZERO
    for signs in parts:
        pairs = [(x, y) for x in result for y in signs]
        if any(x * y < 0 for x, y in pairs):
            return ANY
        result = frozenset(x or y for x, y in pairs)
    return result


def of_power(signs: Signs, exponent: Rational) -> Signs:
    """A negative power is not zero where it is defined, and a fractional one is not negative."""
    found = signs if exponent.q == 1 and exponent.p % 2 else frozenset(map(abs, signs))
    return found - ZERO or ANY if exponent.p < 0 else found


def of_repeated_sum(body: Signs, count: Signs) -> Signs:
    return of_sum([body, body]) | (count & ZERO)


def of_repeated_product(body: Signs) -> Signs:
    return body | of_product([body, body]) | POSITIVE


def signs(scope: Scope, form: Form, depth: int = DEPTH) -> Signs:
    """The signs that `form` may have. `depth` is how many facts may be chained."""
    if form.is_Rational:
        return frozenset([(form.p > 0) - (form.p < 0)])
    key = (form, depth)
    if key not in scope.memo:
        scope.spend(1)
        scope.memo[key] = ANY  # an argument that comes back to its own question learns nothing
        for argument in _by_terms, _by_factors, _by_facts, _by_own_arguments, _by_square:
            scope.memo[key] &= argument(scope, form, depth)
            if len(scope.memo[key]) < 2:
                break
    return scope.memo[key] & scope.learned.get(form, ANY) or ANY


def nonnegative(scope: Scope, *forms: Form) -> bool:
    return all(signs(scope, form) <= NONNEGATIVE for form in forms)


def learn(scope: Scope, form: Form, known: Signs) -> None:
    """Keep a sign that was plain before expanding, such as that of a sum of squares."""
    number, factors = scope.factor(form)
    sums = [(factor, exponent) for factor, exponent in factors if factor.is_Add]
    rest = [of_power(signs(scope, f), e) for f, e in factors if not f.is_Add]
    others = of_product([signs(scope, number), *rest])
    if len(sums) == 1 and sums[0][1] == 1 and len(others) == 1 and others != ZERO:
        scope.learned[sums[0][0]] = of_product([known, others])


def _by_terms(scope: Scope, form: Form, depth: int) -> Signs:
    if isinstance(form, Atom):
        return form.signs if len(form.signs) == 1 else form.signs & _by_family(scope, form)
    return of_sum(_of_term(scope, term) for term in terms(form))


def _of_term(scope: Scope, term: Form) -> Signs:
    number, rest = powers(term)
    return of_product([signs(scope, number), *(of_power(signs(scope, a), e) for a, e in rest)])


def _by_family(scope: Scope, atom: Atom) -> Signs:
    if atom.family.keeps_sign:
        return signs(scope, atom.parts[0])
    return atom.family.signs(scope, atom) if atom.family.signs else ANY


def _by_factors(scope: Scope, form: Form, depth: int) -> Signs:
    if not form.is_Add or depth < DEPTH - 1:
        return ANY
    number, factors = scope.factor(form)
    each = (of_power(signs(scope, factor, depth), exponent) for factor, exponent in factors)
    return of_product([signs(scope, number), *each])


def _by_facts(scope: Scope, form: Form, depth: int) -> Signs:
    """Write form = multiple · fact + rest, with the multiple chosen to cancel a term."""
    found, size = ANY, len(terms(form))
    for fact, known in facts_about(scope, form) if depth else ():
        for multiple in _multiples(form, fact):
            part = of_product([_of_term(scope, multiple), known])
            if part >= NONZERO and len(terms(fact)) != size:
                continue
            rest = form + scope.times(-multiple, fact)
            if len(terms(rest)) < size or len(terms(rest)) <= size + 1 <= 5:
                if rest is S.Zero:
                    found &= part
                elif not part >= NONZERO:
                    found &= of_sum([part, signs(scope, rest, depth - 1)])
                if len(found) < 2:
                    return found
    return found


@lru_cache(maxsize=4096)
def _multiples(form: Form, fact: Form) -> Iterable[Form]:
    found: dict[Form, None] = {}
    for term in terms(form):
        have = dict(powers(term)[1])
        for part in terms(fact):
            needed = powers(part)[1]
            if needed and all(have.get(atom, 0) / e >= 1 for atom, e in needed):
                found[merged(term, part, -1)] = None
    return list(found)[:8]


def facts_about(scope: Scope, form: Form) -> Iterator[tuple[Form, Signs]]:
    """What was assumed, and what each atom of `form` satisfies by its nature."""
    for fact in scope.facts:
        for choice in fact.instances(form):
            yield fact.origin.rebuild(fact.form, choice), fact.signs
    for atom in atoms(form):
        if atom.family is INDEX and atom.parts:
            yield atom - atom.parts[0], NONNEGATIVE
            # In an empty range both bounds cannot hold, and anything would follow from them.
            empty = not nonnegative(scope, atom.parts[1] - atom.parts[0])
            yield atom.parts[1] + int(empty) - atom, NONNEGATIVE
        elif atom.integer and atom.signs == POSITIVE:
            yield atom - 1, NONNEGATIVE
        elif atom.family.facts:
            yield from atom.family.facts(scope, atom, form)


def _by_own_arguments(scope: Scope, form: Form, depth: int) -> Signs:
    arguments = (a.family.settles(scope, a, form, depth) for a in atoms(form) if a.family.settles)
    return next((found for found in arguments if found != ANY), ANY)


def _by_square(scope: Scope, form: Form, depth: int) -> Signs:
    """Where a ≠ 0, a·x² + b·x + c = a·(x + b/2a)² + (c − b²/4a)."""
    for atom in atoms(form) if 2 < len(terms(form)) <= 30 and depth == DEPTH else ():
        by_power = coefficients(form, atom)
        if by_power.keys() == {0, 1, 2} and not by_power[2].is_Add:
            c, b, a = (by_power[k] for k in range(3))
            if len(lead := signs(scope, a)) == 1 and lead != ZERO:
                rest = c - scope.times(b, b, scope.power(4 * a, -1))
                return of_sum([lead | ZERO, signs(scope, rest)])
    return ANY


def assume(scope: Scope, form: Form, wanted: Signs, for_all: tuple[Atom, ...] = ()) -> Scope | None:
    """The scope in which `form` has one of the `wanted` signs, or None if it cannot."""
    if (key := (form, wanted, for_all)) not in scope.memo:
        scope.memo[key] = _assume(scope, *key)
    return scope.memo[key]


def _assume(scope: Scope, form: Form, wanted: Signs, for_all: tuple[Atom, ...]) -> Scope | None:
    possible = signs(scope, form)
    if not possible & wanted:
        return None
    if possible <= wanted:
        return scope
    wanted &= possible
    if wanted == ZERO:  # only a factor that can be zero makes the product so
        factors = [f for f, e in scope.factor(form)[1] if e > 0 and 0 in signs(scope, f)]
        if len(factors) == 1:
            form = factors[0]
    new = [Fact(form, wanted, scope, for_all)]
    if 0 not in wanted:
        new += [Fact(f, NONZERO, scope, for_all) for f, _ in scope.factor(form)[1] if f != form]
        if len(wanted) == 1 and is_integer(form):
            new.append(Fact(min(wanted) * form - 1, NONNEGATIVE, scope, for_all))
    for atom in atoms(form):
        implied = atom.family.implies(scope, atom, form, wanted) if atom.family.implies else ()
        new += [Fact(bound, wanted, scope, for_all) for bound in implied]
    inner = scope.child(facts=(*scope.facts, *new))
    if wanted == ZERO and (solution := _solve(scope, form, bool(for_all))):
        atom, value = solution
        solved = (*scope.solved, (Fact(atom, ANY, scope, for_all), value))
        plain = scope.child(facts=(), solved=solved)
        kept = [*scope.facts, Fact(value, signs(scope, atom), scope, for_all)]
        facts = [replace(fact, form=plain.rebuild(fact.form)) for fact in kept if fact.signs != ANY]
        inner = scope.child(facts=tuple(facts), solved=solved)
    changed = set(nested_atoms(form))
    affected = (
        f for f in inner.facts if f not in scope.facts or changed & set(nested_atoms(f.form))
    )
    return inner if all(f.for_all or signs(inner, f.form) & f.signs for f in affected) else None


def _solve(scope: Scope, form: Form, general: bool) -> tuple[Atom, Form] | None:
    """Solve form = 0 for an atom that stands in it once, with a coefficient that is not zero."""
    candidates = [atom for atom in atoms(form) if atom.family.rank is not None]
    for atom in sorted(candidates, key=lambda a: (a.integer, a.family.rank, -a.serial)):
        by_power = coefficients(form, atom)
        if by_power.keys() <= {0, 1} and signs(scope, by_power[1]) <= NONZERO:
            value = -scope.times(by_power.get(0, S.Zero), scope.power(by_power[1], -1))
            twins = [
                a for a in nested_atoms(value) if (a.family, a.head) == (atom.family, atom.head)
            ]
            circular = twins and (general or atom in twins)
            if not circular and (atom.family.general or not general):
                return atom, value
    return None
