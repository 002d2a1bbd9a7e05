"""Definitions by cases, and Kronecker's delta."""

from collections.abc import Callable, Sequence

from sympy import Add, Expr, S

from ...expressions import ANY, NEGATIVE, NONPOSITIVE, ZERO, Signs, by_cases
from .algebra import Atom, Family, Form, atoms, coefficients, is_integer, primitive, terms
from .scope import Renaming, Scope
from .signs import assume, signs
from .trees import condition_on

Read = Callable[[Scope, Expr], Form]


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
    return scale * scope.atom(CASES, test, *(part / scale for part in parts), rule=_cases_again)


def delta(scope: Scope, difference: Form) -> Form:
    return cases(scope, difference, (S.Zero, S.One, S.Zero), Scope.rebuild)


def _cases_again(scope: Scope, atom: Atom, renaming: Renaming | None) -> Form:
    test = scope.rebuild(atom.parts[0], renaming)
    return cases(scope, test, atom.parts[1:], lambda inner, form: inner.rebuild(form, renaming))


def is_delta(atom: Atom) -> bool:
    return atom.family is CASES and atom.parts[1:] == (0, 1, 0)


def _of_live_branches(scope: Scope, atom: Atom) -> Signs:
    """Where a branch's signs are open, it is asked again, knowing that it is the one taken."""
    found: Signs = frozenset()
    for sign in signs(scope, atom.parts[0]):
        own = signs(scope, branch := atom.parts[sign + 2])
        if own == ANY and atom not in scope.ledger.opened:
            with scope.ledger.opening(atom):
                inner = assume(scope, atom.parts[0], frozenset([sign]))
                own = own if inner is None else signs(inner, branch)
        found |= own
    return found


def _spell(_: None, test: Expr, below: Expr, at: Expr, above: Expr) -> Expr:
    if below == above:
        branches = [(at, ZERO)]
    elif at in (below, above):
        branches = [(below, NONPOSITIVE if at == below else NEGATIVE)]
    else:
        branches = [(below, NEGATIVE), (at, ZERO)]
    pairs = ((value, condition_on(test, wanted)) for value, wanted in branches)
    return by_cases(*pairs, (above, S.true))


CASES = Family("cases", _spell, signs=_of_live_branches, branches=True, encloses=True)
