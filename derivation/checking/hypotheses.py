"""Conditions as the comparisons that both halves of the checker read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import sympy as sp
from sympy import Basic, Expr, Q, S
from sympy.assumptions import AppliedPredicate
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from ..expressions import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    RELATIONS,
    ZERO,
    Comparison,
    InputError,
    OutOfScope,
    free_variables,
    matrix_sizes,
    walk,
)

_SIGN_PREDICATES = {
    Q.positive: POSITIVE,
    Q.negative: NEGATIVE,
    Q.nonnegative: NONNEGATIVE,
    Q.nonpositive: NONPOSITIVE,
    Q.nonzero: NONZERO,
    Q.zero: ZERO,
}


def comparisons(condition: Boolean) -> Iterator[Comparison]:
    """Comparisons that together say exactly what `condition` says."""
    if isinstance(condition, sp.And):
        for part in condition.args:
            yield from comparisons(part)
    elif isinstance(condition, Relational):
        yield Comparison(condition.lhs, condition.rhs, RELATIONS[condition.rel_op])
    elif isinstance(condition, sp.Contains):
        yield from comparisons(condition.args[1].as_relational(condition.args[0]))
    elif isinstance(condition, AppliedPredicate):
        yield from _predicate(condition.function, condition.arguments[0])
    elif isinstance(condition, sp.Or) and all(isinstance(part, sp.Eq) for part in condition.args):
        yield Comparison(sp.Mul(*(part.lhs - part.rhs for part in condition.args)), S.Zero, ZERO)
    else:
        yield Comparison(sp.Piecewise((1, condition), (0, True)), S.Zero, POSITIVE)


def _predicate(predicate: Basic, subject: Expr) -> Iterator[Comparison]:
    if predicate in _SIGN_PREDICATES:
        yield Comparison(subject, S.Zero, _SIGN_PREDICATES[predicate])
    elif not isinstance(subject, sp.MatrixExpr):
        raise OutOfScope(f"{predicate}({subject}) cannot be given: declare it on the symbol")
    elif predicate == Q.fullrank:
        tall = sp.Determinant(subject.T * subject), subject.rows >= subject.cols
        wide = sp.Determinant(subject * subject.T), True
        yield Comparison(sp.Piecewise(tall, wide), S.Zero, NONZERO)
    elif subject.rows != subject.cols:
        raise InputError(
            f"{predicate}({subject}) needs a square matrix. "
            f"For full column rank, give Q.invertible({subject.T * subject})."
        )
    elif predicate == Q.invertible:
        yield Comparison(sp.Determinant(subject), S.Zero, NONZERO)
    elif predicate in (Q.symmetric, Q.positive_definite):
        yield Comparison(subject, sp.Transpose(subject), ZERO)
        if predicate == Q.positive_definite:
            yield Comparison(sp.Determinant(subject), S.Zero, POSITIVE, definite=True)
    elif predicate == Q.orthogonal:
        for square in subject.T * subject, subject * subject.T:
            yield Comparison(square, sp.Identity(subject.rows), ZERO)
    else:
        raise OutOfScope(f"there is no rule for the condition {predicate}")


def hypotheses(given: Iterable[Boolean], claim: Comparison) -> tuple[Comparison, ...]:
    """The conditions as comparisons. A subscript that nothing else pins down means "for all"."""
    pinned = set(free_variables(claim.left) | free_variables(claim.right))
    ranged = sorted((v for v in pinned if isinstance(v, sp.Idx) and v.upper is not None), key=str)
    found = [part for condition in given for part in comparisons(condition)]
    for index in ranged:
        found.append(Comparison(index, index.lower, NONNEGATIVE))
        found.append(Comparison(index, index.upper, NONPOSITIVE))
    sides = [side for part in (claim, *found) for side in (part.left, part.right)]
    for size in matrix_sizes(*sides):  # a matrix has at least one row and one column
        if not (size.is_integer and size.is_positive) and size.free_symbols:
            found.append(Comparison(size, S.One, NONNEGATIVE))
    subscripts = []
    for part in found:
        both = sp.Tuple(part.left, part.right)
        entries = [node for node in walk(both) if isinstance(node, sp.Indexed)]
        inside = free_variables(sp.Tuple(*(i for entry in entries for i in entry.indices)))
        subscripts.append(inside & free_variables(both))
        pinned |= free_variables(both) - inside
    return tuple(
        replace(part, for_all=tuple(sorted(inside - pinned, key=str)))
        for part, inside in zip(found, subscripts, strict=True)
    )
