"""Conditions as the comparisons that both halves of the checker read."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import sympy as sp
from sympy import Basic, Expr, Q, S
from sympy.assumptions import AppliedPredicate
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement

from ..expressions import (
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    RELATIONS,
    SIGN_PREDICATES,
    VARIABLES,
    ZERO,
    Comparison,
    Declaration,
    Distributed,
    Entails,
    Expectation,
    Iff,
    InputError,
    OutOfScope,
    Remark,
    Semidefinite,
    SquaredNorm,
    Tested,
    Variance,
    add,
    by_cases,
    evaluated,
    free_variables,
    is_matrix,
    matrix_sizes,
    multiply,
    negated,
    raw,
    size_variables,
    subscripts,
    substitute,
    walk,
)


def comparisons(condition: Boolean) -> Iterator[Comparison]:
    """Comparisons that together say exactly what `condition` says."""
    if isinstance(condition, sp.And):
        for part in condition.args:
            yield from comparisons(part)
    elif isinstance(condition, sp.Ne) and is_matrix(condition.lhs):  # some entry differs
        zero = isinstance(condition.rhs, sp.ZeroMatrix)
        gap = condition.lhs if zero else add(condition.lhs, negated(condition.rhs))
        yield Comparison(SquaredNorm(gap), S.Zero, POSITIVE)
    elif isinstance(condition, Relational):
        yield Comparison(condition.lhs, condition.rhs, RELATIONS[condition.rel_op])
    elif isinstance(condition, sp.Contains):
        value, region = condition.args
        if not region.atoms(sp.Set) <= region.atoms(sp.Interval, sp.FiniteSet, sp.Union):
            raise OutOfScope(f"there is no rule for the set {region}")
        bounds = comparisons(region.as_relational(value))
        yield from (
            part for part in bounds if not (part.left.is_infinite or part.right.is_infinite)
        )
    elif isinstance(condition, Semidefinite):
        (matrix,) = condition.args
        yield from _predicate(Q.symmetric, matrix)
        yield Comparison(raw(sp.Determinant, matrix), S.Zero, NONNEGATIVE, definite=True)
    elif isinstance(condition, Declaration):
        yield from _of_distribution(condition) if isinstance(condition, Distributed) else ()
    elif isinstance(condition, AppliedPredicate):
        yield from _predicate(condition.function, condition.arguments[0])
    elif isinstance(condition, sp.Or) and all(isinstance(part, sp.Eq) for part in condition.args):
        gaps = (add(part.lhs, negated(part.rhs)) for part in condition.args)
        yield Comparison(multiply(*gaps), S.Zero, ZERO)
    else:
        yield Comparison(by_cases((1, condition), (0, True)), S.Zero, POSITIVE)


def _of_distribution(said: Distributed) -> Iterator[Comparison]:
    """The range of its parameters and of its values. Of a normal vector, its first two moments."""
    variable, (*mean, spread) = said.args[0], said.parameters
    if is_matrix(variable):
        if said.law != "Normal":
            raise OutOfScope("of vectors, only normal ones can be declared")
        yield from comparisons(Semidefinite(spread))
        yield Comparison(Expectation(variable), mean[0], ZERO)
        yield Comparison(Variance(variable), spread, ZERO)
    elif said.law == "Bernoulli":
        yield Comparison(spread, S.Zero, NONNEGATIVE)
        yield Comparison(spread, S.One, NONPOSITIVE)
    else:
        yield Comparison(spread, S.Zero, POSITIVE)


def is_readable(condition: Basic) -> bool:
    """Whether both halves can draw on it."""
    shown_only = isinstance(condition, Remark | Tested | Iff | Entails)
    return not shown_only and not any(map(is_infinite_process, walk(condition)))


def is_infinite_process(node: Basic) -> bool:
    ends = (end for limit in node.limits for end in limit[1:]) if isinstance(node, sp.Sum) else ()
    return isinstance(node, sp.Integral) or any(end.has(sp.oo, -sp.oo) for end in ends)


def _predicate(predicate: Basic, subject: Expr) -> Iterator[Comparison]:
    turned = raw(sp.Transpose, subject)
    if predicate in SIGN_PREDICATES:
        yield Comparison(subject, S.Zero, SIGN_PREDICATES[predicate])
    elif not isinstance(subject, sp.MatrixExpr):
        raise OutOfScope(f"{predicate}({subject}) cannot be given: declare it on the symbol")
    elif predicate == Q.fullrank:
        tall = sp.Determinant(multiply(turned, subject)), subject.rows >= subject.cols
        wide = sp.Determinant(multiply(subject, turned)), True
        yield Comparison(sp.Piecewise(tall, wide), S.Zero, NONZERO)
    elif subject.rows != subject.cols:
        raise InputError(
            f"{predicate}({subject}) needs a square matrix. "
            f"For full column rank, give Q.invertible({subject.T * subject})."
        )
    elif predicate == Q.invertible:
        yield Comparison(sp.Determinant(subject), S.Zero, NONZERO)
    elif predicate in (Q.symmetric, Q.positive_definite):
        yield Comparison(subject, turned, ZERO)
        if predicate == Q.positive_definite:
            yield Comparison(sp.Determinant(subject), S.Zero, POSITIVE, definite=True)
    elif predicate == Q.orthogonal:
        for square in multiply(turned, subject), multiply(subject, turned):
            yield Comparison(square, sp.Identity(subject.rows), ZERO)
    else:
        raise OutOfScope(f"there is no rule for the condition {predicate}")


def _places(*roots: Basic) -> dict[Basic, Expr]:
    """Each i of a matrix entry that is printed as the i-th, with the greatest that it can be."""
    entries = (node for node in walk(*roots) if isinstance(node, MatrixElement))
    pairs = (pair for e in entries for pair in zip(e.args[1:], e.parent.shape, strict=True))
    found = ((evaluated(place + 1), size) for place, size in pairs)
    return {i: size for i, size in found if isinstance(i, VARIABLES) and i != size}


def loose_indices(given: Sequence[Basic]) -> frozenset[Basic]:
    """The subscripts in the conditions that may be meant for all values, and are read as one."""
    entries = (node for node in walk(*given) if isinstance(node, MatrixElement))
    rows = free_variables(*(place for entry in entries for place in entry.args[1:]))
    general = set().union(*general_indices(given, ()))
    return (subscripts(*given) | rows) & free_variables(*given) - general - size_variables(*given)


def general_indices(given: Sequence[Basic], fixed: Collection[Basic]) -> list[tuple[Basic, ...]]:
    """For each condition, the subscripts that nothing pins down. They mean "for all"."""
    inside = [(subscripts(c) | _places(c).keys()) & free_variables(c) for c in given]
    pinned = set(fixed).union(
        *(free_variables(c) - own for c, own in zip(given, inside, strict=True))
    )
    return [tuple(sorted(own - pinned, key=str)) for own in inside]


def hypotheses(
    given: Sequence[Boolean], claim: Comparison, fixed: Collection[Basic] = ()
) -> tuple[Comparison, ...]:
    """All that may be assumed for `claim`. An index in `fixed`, or free in it, is just one."""
    free, given = free_variables(claim.left, claim.right), list(filter(is_readable, given))
    general = general_indices(given, free.union(fixed))
    found = [
        _for_all(part, indices)
        for condition, indices in zip(given, general, strict=True)
        for part in comparisons(condition)
    ]
    single = free | free_variables(*given) - set().union(*general)
    for index in sorted(filter(_has_range, single), key=str):
        found.append(Comparison(index, index.lower, NONNEGATIVE))
        found.append(Comparison(index, index.upper, NONPOSITIVE))
    sides = [side for part in (claim, *found) for side in (part.left, part.right)]
    for size in matrix_sizes(*sides):  # a matrix has at least one row and one column
        if not (size.is_integer and size.is_positive) and size.free_symbols:
            found.append(Comparison(size, S.One, NONNEGATIVE))
    return tuple(found)


def _has_range(index: Basic) -> bool:
    return isinstance(index, sp.Idx) and index.upper is not None


def _for_all(part: Comparison, indices: tuple[Basic, ...]) -> Comparison:
    """Outside its range, an `Idx` says nothing, nor does a row that the matrix lacks."""
    indices = tuple(index for index in indices if index in free_variables(part.left, part.right))
    ranges = [(index, index.lower, index.upper) for index in filter(_has_range, indices)]
    for index, size in _places(part.left, part.right).items():
        if index in indices:  # both halves count rows from 0, and match an index with a row
            row = sp.Dummy(index.name, integer=True)
            left, right = (substitute(side, {index: row + 1}) for side in (part.left, part.right))
            part = Comparison(left, right, part.signs)
            ranges = [(row, a - 1, b - 1) if k == index else (k, a, b) for k, a, b in ranges]
            ranges.append((row, S.Zero, size - 1))
            indices = tuple(row if other == index else other for other in indices)
    for index, low, high in ranges:
        # Strict tests, since the prover would treat each end as a case of its own.
        gap, otherwise = add(part.left, negated(part.right)), max(part.signs)
        within = by_cases((gap, sp.Lt(index, high + 1, evaluate=False)), (otherwise, True))
        within = by_cases((within, sp.Gt(index, low - 1, evaluate=False)), (otherwise, True))
        part = Comparison(within, S.Zero, part.signs)
    return replace(part, for_all=indices)
