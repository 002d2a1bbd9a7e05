"""Every kind of claim, and who judges it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise

import sympy as sp
from sympy import Basic, S
from sympy.assumptions import AppliedPredicate
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from ..expressions import (
    POSITIVE,
    ZERO,
    Comparison,
    Contradiction,
    Declaration,
    Entails,
    Iff,
    InputError,
    OutOfScope,
    PastLimit,
    Remark,
    SquaredNorm,
    Statement,
    as_number,
    conditions,
    evaluating,
    exact,
    free_variables,
    multiply,
    own_declarations,
    raw,
    refuse_ambiguity,
    unknowns,
)
from ..text import source
from .hypotheses import comparisons
from .integrals import compare
from .judge import Premises, as_comparison, decided, unread, worked_out
from .verdict import Verdict

_STATEMENTS = (
    Statement | sp.And | sp.Or | sp.Implies | sp.Equivalent | AppliedPredicate | sp.Contains
)


@evaluating
def check(lhs: object, rhs: object = True, given: object = ()) -> Verdict:
    """Decide whether `lhs` equals `rhs` for all real values that the assumptions allow.

    Args:
        lhs: A SymPy expression, scalar or matrix. Or a whole claim, with `rhs` left out: an
            inequality such as `a**2 >= 0`, or `Implies` or `Equivalent` of two relations.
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
        first, second, premises = exact(lhs), exact(rhs), Premises(conditions(given))
    except PastLimit as limit:
        return unread(limit)
    is_whole = second is S.true and isinstance(first, _STATEMENTS | Relational)
    return decide(first if is_whole else as_comparison(first, second).relation(), premises)


@evaluating
def decide(claim: Basic, premises: Premises) -> Verdict:
    """The verdict on a relation, or on a statement that is made of relations."""
    premises = premises.also(*own_declarations(claim, *premises.given))
    if isinstance(claim, Relational):
        return compare(as_comparison(claim, S.true), premises)
    refuse_ambiguity(*claim.args, *premises.given)
    whole = Comparison(S.One, S.One, ZERO)

    def judge() -> Verdict:
        verdicts = list(islice(_failures(claim, premises), 2))
        refuted = (verdict for verdict in verdicts if verdict.status == "refuted")
        return next(refuted, verdicts[0] if verdicts else Verdict("proved", whole))

    verdict = decided(whole, judge)
    return replace(verdict, statement=claim, leftover=None)


def _failures(claim: Basic, premises: Premises) -> Iterator[Verdict]:
    if claim in premises.given:
        parts: Iterable[Verdict] = [premises.check(0, 0)]
    elif isinstance(claim, Iff | Entails | sp.Implies | sp.Equivalent):
        sides = [worked_out(side, premises) for side in claim.args]
        pairs = list(pairwise(sides))
        if isinstance(claim, Iff | sp.Equivalent):
            pairs += [(second, first) for first, second in pairs]
        parts = (premises.check(0, 0), *(_follows(*pair, premises) for pair in pairs))
    elif isinstance(claim, sp.And):
        parts = (decide(part, premises) for part in claim.args)
    elif isinstance(claim, Declaration | Remark):
        raise OutOfScope(f"{source(claim)} can be given, and not shown")
    else:
        parts = (verdict for part in comparisons(claim) for verdict in _of_part(part, premises))
    return (verdict for verdict in parts if not verdict)


def _of_part(part: Comparison, premises: Premises) -> Iterator[Verdict]:
    if not part.definite:
        yield compare(part, premises)
        return
    matrix = part.left.arg
    taken = {unknown.name for unknown in unknowns(matrix, *premises.given)}
    z = sp.MatrixSymbol(
        next(name for name in ("z", "w", "u", "z'") if name not in taken), matrix.rows, 1
    )
    if part.signs == POSITIVE:
        premises = premises.also(sp.Gt(SquaredNorm(z), 0, evaluate=False))
    form = as_number(multiply(raw(sp.Transpose, z), matrix, z))
    yield compare(Comparison(form, S.Zero, part.signs), premises)


def _follows(condition: Basic, conclusion: Basic, premises: Premises) -> Verdict:
    """A relation with a side that has no value does not hold."""
    if not all(isinstance(side, Boolean) for side in (condition, conclusion)):
        raise InputError("An implication or an equivalence needs a relation on each side.")
    fixed = premises.fixed | free_variables(condition, conclusion)
    supposing = Premises((*premises.given, condition), fixed, may_be_empty=True)
    if isinstance(condition, sp.Or):
        cases = [_follows(case, conclusion, premises) for case in condition.args]
        return min(cases, key=lambda verdict: (bool(verdict), verdict.status != "refuted"))
    if isinstance(conclusion, sp.Or) and any(decide(case, supposing) for case in conclusion.args):
        return premises.check(0, 0)
    try:
        verdict = decide(conclusion, supposing)
    except Contradiction:
        return premises.check(0, 0)
    if not verdict.counterexample:
        return verdict
    return replace(verdict, supposed=condition, failed=conclusion, missing=())
