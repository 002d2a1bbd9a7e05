"""Turn what the user handed over into comparisons, or say why it cannot be read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import sympy as sp
from sympy import Basic, Expr, Q, S
from sympy.assumptions import AppliedPredicate
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from .errors import InputError, OutOfScope
from .language import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    RELATIONS,
    VARIABLES,
    ZERO,
    Comparison,
    children,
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


def exact(value: object) -> Basic:
    """`value` as a SymPy object that holds no float."""
    if isinstance(value, str):
        raise InputError(
            f"{value!r} is a string, which cannot say what its symbols may be. "
            'Build an expression from symbols, such as a = symbols("a", real=True).'
        )
    try:
        expr = sp.sympify(value, strict=True)
    except sp.SympifyError:
        expr = None
    if not isinstance(expr, Basic):
        raise InputError(f"Expected a SymPy expression, but got a {type(value).__name__}.")
    for node in walk(expr):
        if isinstance(node, sp.Float):
            raise InputError(
                f"{float(node)!r} is a float, and rounding can hide a difference. "
                f'Write it exactly, as Rational("{float(node)!r}").'
            )
    return expr


def conditions(given: object) -> tuple[Boolean, ...]:
    """One condition, or several, as a tuple."""
    several = isinstance(given, Iterable) and not isinstance(given, str | sp.IndexedBase)
    found = []
    for item in given if several else [given]:  # type: ignore[attr-defined]
        if isinstance(item, bool):
            raise InputError(
                f"A condition in `given` is Python's {item}: == and != compare how two "
                "expressions are written. Use Eq(a, b) or Ne(a, b)."
            )
        condition = exact(item)
        if condition is S.false:
            raise InputError("A condition in `given` contradicts its symbols' assumptions.")
        if not isinstance(condition, Boolean) or isinstance(condition, Expr):
            raise InputError(f"{condition} in `given` is not a condition, such as a > 0.")
        if condition is not S.true:
            found.append(condition)
    return tuple(found)


def free_variables(root: Basic) -> frozenset[Basic]:
    """The free symbols. SymPy's own list counts y[i] as one, and overlooks a derivative's index."""

    @cache
    def free(node: Basic) -> frozenset[Basic]:
        if isinstance(node, VARIABLES):
            return frozenset([node])
        if isinstance(node, ExprWithLimits):
            found = free(node.function)
            for index, *bounds in node.limits:
                found = (found - {index}).union(*map(free, bounds))
            return found
        if isinstance(node, sp.Subs):
            return free(node.expr) - set(node.variables) | free(node.point)
        return frozenset().union(*map(free, children(node)))

    return free(root)


def refuse_ambiguity(*roots: Basic) -> None:
    """Refuse two symbols of one name, and an index that is both free and bound."""
    names: dict[str, Basic] = {}
    nodes = list(walk(*roots))
    labels = {node.label for node in nodes if isinstance(node, sp.IndexedBase)}
    for node in nodes:
        if isinstance(node, AppliedUndef):
            node, suffix = node.func, "()"
        elif isinstance(node, (*VARIABLES, sp.MatrixSymbol)) and not isinstance(node, sp.Dummy):
            suffix = "[]" * (node in labels)
        else:
            continue
        if (first := names.setdefault(node.name + suffix, node)) != node:
            raise InputError(
                f"Two different symbols have the name {node.name}: {sp.srepr(first)} and "
                f"{sp.srepr(node)}. Define it once and use that one, or rename the other."
            )
    for part in (*roots, *(node for node in nodes if isinstance(node, sp.Derivative))):
        sums = (node for node in walk(part) if isinstance(node, sp.Sum | sp.Product))
        bound = {limit[0] for node in sums for limit in node.limits}
        if bound and (both := bound & free_variables(part)):
            raise InputError(
                f"The index {min(map(str, both))} is both free and bound in {part}. "
                "Give the sum or product an index of its own."
            )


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
