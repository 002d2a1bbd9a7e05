"""Rows and columns. A 1×1 matrix counts as a number."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import sympy as sp
from sympy import Add, Basic, Expr, MatrixExpr, Mul, S
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.matrices.expressions.matexpr import MatrixElement

from .errors import OutOfScope
from .walking import Shorthand, free_variables, ranges, raw, walk

Shape = tuple[Expr, Expr]
ONE_BY_ONE = (S.One, S.One)


class Entrywise(Expr):
    """An operator that keeps the shape of its operand."""

    is_commutative = True


@lru_cache(maxsize=8192)
def shape(expr: Basic) -> Shape | None:
    """Rows and columns, or None for a scalar."""
    if isinstance(expr, Shorthand):
        return shape(expr.meaning)
    if isinstance(expr, Mul):
        shapes = list(filter(None, map(shape, fitted(expr.args))))
        if shapes:
            return shapes[0][0], shapes[-1][1]
        return ONE_BY_ONE if any(map(shape, expr.args)) else None
    if isinstance(expr, Add):
        shapes = list(filter(None, map(shape, expr.args)))
        return max(shapes, key=lambda size: size != ONE_BY_ONE, default=None)
    if isinstance(expr, sp.Transpose):
        rows, columns = shape(expr.arg) or ONE_BY_ONE
        return columns, rows
    if isinstance(expr, sp.Derivative):
        return _of_derivative(expr)
    if isinstance(
        expr, Entrywise | sp.MatPow | ExprWithLimits | sp.Subs | sp.Piecewise | ExprCondPair
    ):
        return shape(expr.args[0])
    return tuple(map(S, expr.shape)) if isinstance(expr, MatrixExpr | sp.MatrixBase) else None


def is_matrix(expr: Basic) -> bool:
    """Whether `expr` has more than one entry. One whose layout is not known has."""
    try:
        return shape(expr) not in (None, ONE_BY_ONE)
    except OutOfScope:
        return True


def _of_derivative(node: sp.Derivative) -> Shape | None:
    """A gradient has the shape of its variable, and a Jacobian is outputs × inputs."""
    size = shape(node.expr)
    for variable, times in node.variable_count:
        if not (by := shape(variable)):
            continue
        for _ in range(times if times in (1, 2) else 3):
            if size in (None, ONE_BY_ONE):
                size = by
            elif size[1] == by[1] == 1:
                size = size[0], by[0]
            else:
                raise OutOfScope("this derivative is no gradient, Jacobian or Hessian")
    return size


def fitted(factors: Sequence[Expr]) -> Sequence[Expr]:
    """The factors of a product. If their sizes do not fit, each run that is 1×1 is a number."""
    shapes = list(filter(None, map(shape, factors)))
    if all(left[1] == right[0] for left, right in pairwise(shapes)):
        return factors
    found: list[Expr] = []
    start = None
    for factor in factors:
        rows, columns = shape(factor) or (None, None)
        if rows == 1:
            start = len(found)
        found.append(factor)
        if columns == 1 and start is not None:
            run = found[start:]
            found[start:], start = [as_number(raw(sp.MatMul, *run) if run[1:] else factor)], None
    return found


def as_number(expr: Expr) -> Expr:
    """A 1×1 matrix as a node that SymPy takes for a scalar."""
    return raw(sp.Trace, expr) if shape(expr) == ONE_BY_ONE else expr


def matrix_sizes(*roots: Basic) -> tuple[Expr, ...]:
    leaves = sp.MatrixSymbol | sp.Identity | sp.ZeroMatrix | sp.OneMatrix
    sizes = (size for node in walk(*roots) if isinstance(node, leaves) for size in node.shape)
    return tuple(dict.fromkeys(sizes))


def size_variables(*roots: Basic) -> frozenset[Basic]:
    """The variables that count rows, columns or terms."""
    ends = (end for limit in ranges(*roots) for end in limit[1:])
    return free_variables(*ends, *matrix_sizes(*roots))


def entry_of_derivative(node: sp.Derivative, row: Expr, column: Expr) -> tuple[Expr, list[Expr]]:
    """For one entry of a derivative by matrices: the number, and the numbers it is taken by."""
    variables = node.variables
    vectors = [part for part in (node.expr, *variables) if is_matrix(part)]
    places = iter([(row, column)] if len(vectors) == 1 else [(row, S.Zero), (column, S.Zero)])

    def entry(part: Expr) -> Expr:
        if not shape(part):
            return part
        return raw(MatrixElement, part, *(next(places) if is_matrix(part) else (S.Zero, S.Zero)))

    return entry(node.expr), list(map(entry, variables))
