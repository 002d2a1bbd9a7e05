"""A comparison: put the prover and the refuter side by side."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from ..expressions import (
    ZERO,
    CheckerBug,
    Comparison,
    InputError,
    OutOfScope,
    PastLimit,
    Signs,
    TooLarge,
    bound_indices,
    conditions,
    evaluating,
    exact,
    free_variables,
    raw,
    refuse_ambiguity,
    shape,
    subscripts,
    walk,
)
from .dependence import refuse_hidden_dependence
from .hypotheses import comparisons, general_indices, hypotheses
from .limits import within_limits
from .proving import Attempt
from .refuting import Counterexample, Search
from .verdict import Verdict

CROSS_CHECK = range(2)
FULL_SEARCH = range(2, 42)
UNREADABLE = "the checker could not read the step"


@evaluating
def check(lhs: object, rhs: object = True, given: object = ()) -> Verdict:
    """Decide whether `lhs` equals `rhs` for all real values that the assumptions allow.

    Args:
        lhs: A SymPy expression, scalar or matrix. To check a sign, pass an inequality
            such as `a**2 >= 0` and leave `rhs` out.
        rhs: The other side.
        given: Conditions, such as `a > 0`, `Ne(a, 3)` or `Q.invertible(X.T * X)`.
            `p[i] < 1` holds for every whole `i`, unless `i` is free in the step.

    Returns:
        A `Verdict`. "Proved" means that both sides are defined, and equal, at all such values.

    Raises:
        InputError: For a string, a float, two symbols of one name, an index that is both
            free and bound, or conditions that contradict each other.
    """
    if isinstance(lhs, bool):
        raise InputError(
            f"The step is Python's {lhs}: == and != compare how two expressions are written. "
            "Pass the two sides, as check(a, b), or use Ne(a, b)."
        )
    try:
        premises = Premises(conditions(given))
    except PastLimit as limit:
        return _unread(limit)
    return premises.check(lhs, rhs)


@dataclass(frozen=True)
class Premises:
    """What a claim may draw on. An index in `fixed` stands for one value, never for all."""

    given: tuple[Basic, ...] = ()
    fixed: frozenset[Basic] = frozenset()

    def also(self, *conditions: Basic) -> "Premises":
        return replace(self, given=(*self.given, *conditions))

    @evaluating
    def check(self, lhs: object, rhs: object = True) -> Verdict:
        try:
            claim = _claim(exact(lhs), exact(rhs))
        except PastLimit as limit:
            return _unread(limit)
        refuse_ambiguity(claim.left, claim.right, *self.given)
        return decided(claim, lambda: _judge(claim, self))

    def holds(self, left: Expr, signs: Signs, right: Expr = S.Zero) -> Verdict:
        """That `left - right` has one of `signs`."""
        return self.check(Comparison(left, right, signs).relation())

    @evaluating
    def entail(self, condition: Basic) -> Verdict:
        """That `condition` follows. It may be any that can be given."""
        claim = Comparison(S.One, S.One, ZERO)

        def judge() -> Verdict:
            for part in () if condition in self.given else comparisons(condition):
                if part.definite:
                    raise OutOfScope(f"{condition} must be given as it is")
                if not (verdict := self.check(part.relation())):
                    return verdict
            return Verdict("proved", claim)

        return replace(decided(claim, judge), leftover=None)


def decided(claim: Comparison, judge: Callable[[], Verdict]) -> Verdict:
    """The verdict of `judge`, or "undecided" if the claim is beyond its rules or its limits."""
    try:
        return within_limits(judge)
    except OutOfScope as reason:
        note = str(reason)
    except (InputError, CheckerBug):
        raise
    except Exception as error:  # SymPy builds nodes that even its own methods fail on
        note = f"{UNREADABLE} ({type(error).__name__}: {error})"
    return Verdict("undecided", claim, leftover=_difference(claim), note=note)


def _unread(limit: PastLimit) -> Verdict:
    unread = sp.Symbol("(too large to print)")
    return Verdict("undecided", Comparison(unread, unread, ZERO), note=str(limit).rstrip("."))


def _claim(lhs: Basic, rhs: Basic) -> Comparison:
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
    known = hypotheses(premises.given, claim, premises.fixed)
    refuse_hidden_dependence(claim, known)
    verdict = _by_both_halves(claim, known, premises)
    if not verdict:
        _refuse_half_bound(claim, premises)
    return verdict


def _refuse_half_bound(claim: Comparison, premises: Premises) -> None:
    """With u[i] > 0 and i <= n beside a sum over i, the conditions could be on one i or on all."""
    general = set().union(*general_indices(premises.given, ()))
    pinned = subscripts(*premises.given) & free_variables(*premises.given) - general
    if both := (pinned - premises.fixed).intersection(bound_indices(claim.left, claim.right)):
        raise InputError(
            f"The index {min(map(str, both))} is bound in the step, yet a condition limits it. "
            "For all entries, leave that condition out; for one entry, use another index."
        )


def _by_both_halves(
    claim: Comparison, known: tuple[Comparison, ...], premises: Premises
) -> Verdict:
    search = Search(claim, known)
    try:
        attempt = Attempt(claim, known)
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
        found = search.run(FULL_SEARCH) or _where_violated(claim, known, attempt.unmet)
    if proved and found:
        raise CheckerBug(f"The rules proved a step that is {Verdict('refuted', claim, found)}")
    if proved and search.witnessed:
        return Verdict("proved", claim)
    if not search.witnessed:
        note = "no values were found at which all of `given` holds, so it may be contradictory"
    if not attempt.same_shape:
        sizes = (shape(side) for side in (claim.left, claim.right))
        names = ["{}×{}".format(*size) if size else "a scalar" for size in sizes]
        note = "the sides differ in shape: the left is {} and the right is {}".format(*names)
    verdict = Verdict("refuted", claim, found, missing=_missing(attempt, premises), note=note)
    return verdict if found else replace(verdict, status="undecided", leftover=attempt.leftover())


def _where_violated(
    claim: Comparison, known: tuple[Comparison, ...], unmet: tuple[Basic, ...]
) -> Counterexample | None:
    """Search where a side condition fails, since a pole is rarely hit by chance."""
    for condition in [c for c in unmet if isinstance(c, Relational)][:3]:
        if found := Search(claim, known + hypotheses([condition.negated], claim)).run(range(4)):
            return found
    return None


def _missing(attempt: Attempt, premises: Premises) -> tuple[Basic, ...]:
    """The conditions that a side needs to be defined, or those that would complete the proof."""

    def enough(extra: list[Basic]) -> bool:
        with suppress(InputError, OutOfScope):
            known = hypotheses([*premises.given, *extra], attempt.claim, premises.fixed)
            retry = Attempt(attempt.claim, known)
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
