"""Put the prover and the refuter side by side."""

from contextlib import suppress
from dataclasses import replace

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from ..expressions import (
    ZERO,
    CheckerBug,
    Comparison,
    InputError,
    OutOfScope,
    TooLarge,
    conditions,
    evaluating,
    exact,
    raw,
    refuse_ambiguity,
    shape,
)
from .hypotheses import comparisons, hypotheses
from .proving import Attempt
from .refuting import Counterexample, Search
from .verdict import Verdict

CROSS_CHECK = range(2)
FULL_SEARCH = range(2, 42)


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
    claim = Comparison(S.NaN, S.NaN, ZERO)
    try:
        claim, given = _claim(exact(lhs), exact(rhs)), conditions(given)
        refuse_ambiguity(claim.left, claim.right, *given)
        return _judge(claim, given)
    except OutOfScope as reason:
        note = str(reason)
    except RecursionError:
        note = "the step is past Python's recursion limit"
    return Verdict("undecided", claim, leftover=_difference(claim), note=note)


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


def _judge(claim: Comparison, given: tuple[Basic, ...]) -> Verdict:
    known = hypotheses(given, claim)
    search = Search(claim, known)
    try:
        attempt = Attempt(claim, known)
    except TooLarge:
        raise
    except OutOfScope:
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
    verdict = Verdict("refuted", claim, found, missing=_missing(attempt, given), note=note)
    return verdict if found else replace(verdict, status="undecided", leftover=attempt.leftover())


def _where_violated(
    claim: Comparison, known: tuple[Comparison, ...], unmet: tuple[Basic, ...]
) -> Counterexample | None:
    """Search where a side condition fails, since a pole is rarely hit by chance."""
    for condition in [c for c in unmet if isinstance(c, Relational)][:3]:
        if found := Search(claim, known + hypotheses([condition.negated], claim)).run(range(4)):
            return found
    return None


def _missing(attempt: Attempt, given: tuple[Basic, ...]) -> tuple[Basic, ...]:
    """The conditions that a side needs to be defined, or those that would complete the proof."""

    def enough(extra: list[Basic]) -> bool:
        with suppress(InputError, OutOfScope):
            retry = Attempt(attempt.claim, hypotheses([*given, *extra], attempt.claim))
            return not retry.unmet if attempt.unmet else retry.cancels()
        return False

    needed = list(attempt.unmet or attempt.wishes())
    if not attempt.unmet and not (needed and enough(needed)):
        return ()
    for condition in sorted(needed, key=lambda c: -len(str(c))) if 1 < len(needed) <= 6 else ():
        others = [other for other in needed if other != condition]
        if others and enough(others):
            needed = others
    return tuple(needed)
