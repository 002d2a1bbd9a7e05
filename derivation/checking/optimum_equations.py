"""An equation with an argmax or argmin, for which nobody says why it holds."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Expr, S, Sum, ZeroMatrix, expand_log

from ..expressions import (
    ZERO,
    Comparison,
    Optimum,
    Shorthand,
    divide,
    evaluated,
    is_matrix,
    logarithm,
    mentions,
    negated,
    plus,
    raw,
    times,
    unknowns,
)
from .judge import Premises
from .optima import log_keeps_optimum, none_is_better, optimum_at, same_optimum
from .verdict import Verdict

_BEATEN = "another point does better: the left side is the objective there"
_NOT_ALONE = "another point is as good, or it is not shown that none is better"
_UNMATCHED = "the two objectives are not shown to differ only by a log, a factor and a constant"


def decide_optimum(left: Expr, right: Expr, premises: Premises) -> Verdict:
    """Two optima are the same set; or an optimum is at one point, and nowhere else."""
    optimum, other = (left, right) if isinstance(left, Optimum) else (right, left)
    whole = Comparison(left, right, ZERO)
    if isinstance(other, Optimum):
        ways = (_ways_to_agree(*pair, premises) for pair in ((left, right), (right, left)))
        if left.parameters == right.parameters and any(map(any, ways)):
            return Verdict("proved", whole)
        return Verdict("undecided", whole, note=_UNMATCHED)
    first = optimum.parameters[0]
    point = (ZeroMatrix(*first.shape) if first.is_Matrix and other == 0 else other,)
    if verdict := optimum_at(optimum, point, True, None, premises):
        return Verdict("proved", whole)
    better = none_is_better(optimum, point, premises)
    if (found := better.counterexample) and None not in (found.left, found.right):
        return replace(better, note=_BEATEN)
    return Verdict("undecided", whole, missing=verdict.missing, note=verdict.note or _NOT_ALONE)


def _ways_to_agree(old: Optimum, new: Optimum, premises: Premises) -> Iterator[Verdict]:
    yield _by_factor_and_constant(old, new, premises)
    if log_keeps_optimum(old, premises):
        whole = logarithm(old.objective)
        for form in whole, *_spread(whole, premises):
            yield _by_factor_and_constant(old.func(form, *old.parameters), new, premises)


def _spread(whole: Expr, premises: Premises) -> Iterator[Expr]:
    """SymPy's proposal for the log as a sum of terms, if that is proved equal to it."""
    if not any(map(is_matrix, unknowns(whole))):
        # Twice: the first pass turns the log of a product into a sum of logs.
        proposal = expand_log(expand_log(evaluated(whole)))
        if premises.check(whole, proposal):
            yield proposal


def _by_factor_and_constant(old: Optimum, new: Optimum, premises: Premises) -> Verdict:
    """The guess is taken from the form of both objectives, and then checked."""
    moving = unknowns(*old.parameters)
    (own, shift), (other, offset) = (_split(o.objective, moving) for o in (old, new))
    sign = S.One if type(old) is type(new) else S.NegativeOne
    for scale in divide(own, other), sign:
        constant = plus(shift, negated(times(scale, offset)) if offset != 0 else 0)
        if verdict := same_optimum(old, new, scale, constant, premises):
            break
    return verdict


def _split(objective: Expr, moving: list[Expr]) -> tuple[Expr, Expr]:
    """As factor · rest + constant: the factor and the constant, in which nothing moves."""
    if isinstance(objective, Shorthand):
        return _split(objective.meaning, moving)
    if isinstance(objective, Sum):
        factor, constant = _split(objective.function, moving)
        is_shared = not mentions(factor, *objective.variables)
        return factor if is_shared else S.One, raw(Sum, constant, *objective.limits)
    if not (objective.is_Add or objective.is_Mul) or any(map(is_matrix, objective.args)):
        return S.One, S.Zero
    varying = [part for part in objective.args if mentions(part, *moving)]
    fixed = [part for part in objective.args if part not in varying]
    factor, constant = _split(varying[0], moving) if len(varying) == 1 else (S.One, S.Zero)
    if objective.is_Add:
        return factor, plus(constant, *fixed)
    return times(factor, *fixed), times(constant, *fixed) if constant != 0 else constant
