"""A comparison: put the prover and the refuter side by side."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from ..expressions import (
    ZERO,
    Chance,
    CheckerBug,
    Comparison,
    Distributed,
    InputError,
    OutOfScope,
    PastLimit,
    Signs,
    Tested,
    TooLarge,
    bound_indices,
    evaluated,
    evaluating,
    exact,
    free_variables,
    is_matrix,
    multiply,
    raw,
    rebuilt,
    refuse_ambiguity,
    shape,
    unknowns,
    walk,
)
from ..text import source
from .dependence import is_equation, quantities, refuse_hidden_dependence, tied_to
from .hypotheses import comparisons, hypotheses, is_readable, loose_indices
from .limits import within_limits
from .proving import Attempt
from .refuting import Counterexample, Search
from .verdict import Verdict

CROSS_CHECK = range(2)
FULL_SEARCH = range(2, 42)
UNWITNESSED = "no values were found at which all of `given` holds, so it may be contradictory"
UNREADABLE = "the checker could not read the step"


@dataclass(frozen=True)
class Premises:
    """What a claim may draw on. An index in `fixed` stands for one value, never for all."""

    given: tuple[Basic, ...] = ()
    fixed: frozenset[Basic] = frozenset()
    # The last condition is the "if" of a claim, which may well hold nowhere.
    may_be_empty: bool = False

    def also(self, *conditions: Basic) -> Premises:
        return replace(self, given=(*self.given, *conditions))

    @evaluating
    def check(self, lhs: object, rhs: object = True) -> Verdict:
        """A comparison. `decide` takes the other claims, and those with integrals."""
        try:
            claim = as_comparison(exact(lhs), exact(rhs))
        except PastLimit as limit:
            return unread(limit)
        refuse_ambiguity(claim.left, claim.right, *self.given)
        return decided(claim, lambda: _judge(claim, self))

    def about(self, claim: Comparison) -> tuple[Comparison, ...]:
        """The readable conditions, as comparisons."""
        return hypotheses(self.given, claim, self.fixed)

    def equations(self, claim: Comparison) -> list[Comparison]:
        """Those conditions that tie unknowns together, readable or not."""
        unreadable = (c for c in self.given if isinstance(c, sp.Eq) and not is_readable(c))
        laws = (c for c in self.given if isinstance(c, Distributed))
        return [
            *filter(is_equation, self.about(claim)),
            *(Comparison(c.lhs, c.rhs, ZERO) for c in unreadable if not isinstance(c, Tested)),
            *(Comparison(law.args[0], multiply(*law.parameters, S.One), ZERO) for law in laws),
        ]

    def holds(self, left: Expr, signs: Signs, right: Expr = S.Zero) -> Verdict:
        """That `left - right` has one of `signs`."""
        return self.check(Comparison(left, right, signs).relation())


def decided(claim: Comparison, judge: Callable[[], Verdict]) -> Verdict:
    """The verdict of `judge`, or "undecided" if the claim is beyond its rules or its limits."""
    try:
        return within_limits(judge)
    except OutOfScope as reason:
        note = str(reason)
    except InputError, CheckerBug:
        raise
    except Exception as error:  # SymPy builds nodes that even its own methods fail on
        note = f"{UNREADABLE} ({type(error).__name__}: {error})"
    return Verdict("undecided", claim, leftover=_difference(claim), note=note)


def unread(limit: PastLimit) -> Verdict:
    unread = sp.Symbol("(too large to print)")
    return Verdict("undecided", Comparison(unread, unread, ZERO), note=str(limit).rstrip("."))


def as_comparison(lhs: Basic, rhs: Basic) -> Comparison:
    if all(isinstance(side, Expr) and not isinstance(side, sp.Lambda) for side in (lhs, rhs)):
        return Comparison(lhs, rhs, ZERO)
    if rhs is S.true and lhs in (S.true, S.false):  # SymPy settled it as it was typed
        return Comparison(S.One if lhs else S.Zero, S.One, ZERO)
    if rhs is S.true and isinstance(lhs, Relational):
        return next(comparisons(lhs))
    raise InputError(
        f"Cannot compare {lhs} with {rhs}. Pass two expressions, or one relation such as a >= 0."
    )


def _difference(claim: Comparison) -> Expr:
    left, right = claim.left, claim.right
    negated = -right if right.is_Rational else raw(sp.Mul, S.NegativeOne, right)
    return left if right is S.Zero else raw(sp.Add, left, negated)


def _judge(claim: Comparison, premises: Premises) -> Verdict:
    premises = _without_derivatives(premises)
    known = premises.about(claim)
    refuse_hidden_dependence(claim, premises.equations(claim))
    verdict = unless_ruled_out(_by_both_halves(claim, known, premises), premises)
    if verdict:
        return verdict
    loose = loose_indices(premises.given) - premises.fixed
    _refuse_half_bound(claim, loose)
    if verdict.counterexample and (loose := loose - free_variables(claim.left, claim.right)):
        note = f"the conditions are read for one {min(map(str, loose))}, and may be meant for all"
        return replace(verdict, status="undecided", counterexample=None, note=note)
    return verdict


def unless_ruled_out(verdict: Verdict, premises: Premises) -> Verdict:
    """A counterexample counts only if no condition that cannot be read may rule it out."""
    unreadable = [c for c in premises.given if not is_readable(c) and not isinstance(c, Tested)]
    if verdict.counterexample and unreadable:
        links = [Comparison(sp.Tuple(condition), S.Zero, ZERO) for condition in premises.given]
        linked = tied_to(quantities(verdict.claim.left, verdict.claim.right), links)
        for condition in unreadable:
            if linked & quantities(condition) or condition.has(AppliedUndef):
                note = f"the checker cannot draw on {source(condition)}"
                return replace(verdict, status="undecided", counterexample=None, note=note)
    return verdict


@lru_cache(maxsize=64)
def _without_derivatives(premises: Premises) -> Premises:
    """Numbers only enclose a derivative, so they could never meet an equation that holds one."""
    plain = tuple(condition for condition in premises.given if not _has_derivative(condition))
    if len(plain) == len(premises.given):
        return premises
    given = (worked_out(condition, replace(premises, given=plain)) for condition in premises.given)
    return replace(premises, given=tuple(given))


def _has_derivative(root: Basic) -> bool:
    return any(isinstance(node, sp.Derivative) for node in walk(root))


def worked_out(statement: Basic, premises: Premises) -> Basic:
    """With each side that holds a derivative replaced by a proposal that is proved equal to it."""

    def proposals(side: Expr) -> Iterator[Expr | None]:
        if not any(map(is_matrix, unknowns(side))):
            with suppress(OutOfScope):
                claim = Comparison(side, S.Zero, ZERO)
                yield Attempt(claim, premises.about(claim), Chance.of(premises.given)).leftover()
        with suppress(Exception):  # SymPy's own derivative fails in many ways, or is wrong
            yield evaluated(side).doit()

    def explicit(side: Expr) -> Expr:
        if not _has_derivative(side):
            return side
        sound = (new for new in proposals(side) if new is not None and premises.check(side, new))
        return next(sound, side)

    if isinstance(statement, Relational):
        return rebuilt(statement, list(map(explicit, statement.args)))
    return statement


def _refuse_half_bound(claim: Comparison, loose: frozenset[Basic]) -> None:
    """With u[i] > 0 and i <= n beside a sum over i, the conditions could be on one i or on all."""
    if both := loose.intersection(bound_indices(claim.left, claim.right)):
        raise InputError(
            f"The index {min(map(str, both))} is bound in the step, yet a condition limits it. "
            "For all entries, leave that condition out; for one entry, use another index."
        )


def _by_both_halves(
    claim: Comparison, known: tuple[Comparison, ...], premises: Premises
) -> Verdict:
    chance = Chance.of(premises.given)
    search = Search(claim, known, chance)
    search.supposed = unknowns(premises.given[-1]) if premises.may_be_empty else ()
    try:
        attempt = Attempt(claim, known, chance)
    except TooLarge:
        raise
    except OutOfScope:
        for node in walk(claim.left, claim.right):
            shape(node)  # raises for a layout that neither half knows
        if found := search.run(range(FULL_SEARCH.stop)):
            return Verdict("refuted", claim, found)
        raise
    found, proved, note = search.run(CROSS_CHECK), attempt.cancels(), ""
    if not proved and not found:
        try:
            proved = attempt.succeeds()
        except OutOfScope as limit:
            note = str(limit)
    if not found and not (proved and search.witnessed):
        found = search.run(FULL_SEARCH) or _where_violated(search, attempt.unmet)
    if proved and found:
        raise CheckerBug(f"The rules proved a step that is {Verdict('refuted', claim, found)}")
    if proved and (search.witnessed or premises.may_be_empty):
        return Verdict("proved", claim)
    if not search.witnessed:
        note = UNWITNESSED
    if not attempt.same_shape:
        sizes = (shape(side) for side in (claim.left, claim.right))
        names = ["{}×{}".format(*size) if size else "a scalar" for size in sizes]
        note = "the sides differ in shape: the left is {} and the right is {}".format(*names)
    verdict = Verdict("refuted", claim, found, missing=_missing(attempt, premises), note=note)
    return verdict if found else replace(verdict, status="undecided", leftover=attempt.leftover())


def _where_violated(search: Search, unmet: tuple[Basic, ...]) -> Counterexample | None:
    """Search where a side condition fails, since a pole is rarely hit by chance."""
    for condition in [c for c in unmet if isinstance(c, Relational)][:3]:
        known = search.hypotheses + hypotheses([condition.negated], search.claim)
        narrowed = Search(search.claim, known, search.chance)
        narrowed.supposed = search.supposed
        if found := narrowed.run(range(4)):
            return found
    return None


def _missing(attempt: Attempt, premises: Premises) -> tuple[Basic, ...]:
    """The conditions that a side needs to be defined, or those that would complete the proof."""

    def enough(extra: list[Basic]) -> bool:
        with suppress(InputError, OutOfScope):
            known = premises.also(*extra).about(attempt.claim)
            retry = Attempt(attempt.claim, known, Chance.of(premises.given))
            return not retry.unmet if attempt.unmet else retry.cancels()
        return False

    needed = list(attempt.unmet or attempt.helpful_conditions())
    if not attempt.unmet and not (needed and enough(needed)):
        return ()
    for condition in sorted(needed, key=lambda c: -len(str(c))) if 1 < len(needed) <= 6 else ():
        others = [other for other in needed if other != condition]
        if others and enough(others):
            needed = others
    return tuple(needed)
