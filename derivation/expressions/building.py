"""Build expressions in the author's own form. SymPy would rewrite them as they are typed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import sympy as sp
from sympy import Add, Basic, Expr, Mul, S
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.matrices.expressions.matexpr import MatrixElement

from .errors import InputError, OutOfScope, TooLarge
from .mode import evaluating
from .nodes import At, as_matrix
from .shapes import as_number, fitted, is_matrix
from .walking import Shorthand, bound_indices, free_variables, raw

_MAX_EVALUATED = 100_000


class InOrder:
    """Marks a sum or product whose order is its author's. It equals the plain node."""

    args: tuple[Basic, ...]
    _mhash: int | None

    @property
    def func(self) -> type:
        return type(self).__bases__[-1]

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Basic) and (self.func, self.args) == (other.func, other.args)

    def __hash__(self) -> int:
        if self._mhash is None:
            self._mhash = hash(raw(self.func, *self.args))
        return self._mhash


class OrderedSum(InOrder, Add):
    pass


class OrderedProduct(InOrder, Mul):
    pass


class OrderedMatrixSum(InOrder, sp.MatAdd):
    pass


def _scalar(expr: Expr) -> Expr:
    return as_number(expr) if expr.is_Matrix else expr


def add(*terms: Expr) -> Expr:
    """Exactly these terms, in this order."""
    parts = list(map(as_matrix, terms))
    if all(part.is_Matrix for part in parts):
        return raw(OrderedMatrixSum, *parts)
    if not any(part.is_Matrix and is_matrix(part) for part in parts):
        return raw(OrderedSum, *map(_scalar, parts))
    if numbers := [part for part in parts if not part.is_Matrix and part is not S.Zero]:
        raise InputError(f"The number {numbers[0]} cannot be added to a matrix. Use Identity(n).")
    return plus(*parts)  # Python's sum() starts from 0


def multiply(*factors: Expr) -> Expr:
    """Exactly these factors, in this order."""
    parts: Sequence[Expr] = list(map(as_matrix, factors))
    with suppress(OutOfScope):
        parts = fitted(parts)
    return raw(sp.MatMul if any(part.is_Matrix for part in parts) else OrderedProduct, *parts)


def raise_to(base: Expr, exponent: Expr) -> Expr:
    if is_matrix(exponent):
        raise InputError(f"The matrix {exponent} cannot be an exponent.")
    base, exponent = as_matrix(base), _scalar(exponent)
    if base.is_Matrix and (is_matrix(base) or exponent.is_Integer):
        return raw(sp.Inverse if exponent == -1 else sp.MatPow, base, exponent)
    return raw(sp.Pow, _scalar(base), exponent)


def divide(top: Expr, bottom: Expr) -> Expr:
    if is_matrix(bottom):
        raise InputError(f"Nothing can be divided by the matrix {bottom}. Multiply by its inverse.")
    reciprocal = raw(sp.Pow, _scalar(bottom), S.NegativeOne)
    return reciprocal if top is S.One else multiply(top, reciprocal)


def by_cases(*pairs: Sequence[Any]) -> Expr:
    cases = (Basic.__new__(ExprCondPair, S(value), S(condition)) for value, condition in pairs)
    return raw(sp.Piecewise, *cases)


def plus(*terms: Expr | int) -> Expr:
    """The terms in this order, without those that are 0."""
    kept = [S(term) for term in terms if term != 0]
    return add(*kept) if len(kept) > 1 else kept[0] if kept else S.Zero


def times(*factors: Expr | int) -> Expr:
    """The factors in this order, without those that are 1."""
    kept = [S(factor) for factor in factors if factor != 1]
    return multiply(*kept) if len(kept) > 1 else kept[0] if kept else S.One


@evaluating
def negated(expr: Expr) -> Expr:
    if expr.is_Number:
        return -expr
    if isinstance(expr, Mul) and expr.args[0].is_Number:
        return times(-expr.args[0], *expr.args[1:])
    return times(S.NegativeOne, expr)


def logarithm(expr: Expr) -> Expr:
    return sp.log(expr, evaluate=False)


def summed(term: Expr, index: Expr, count: Expr) -> Expr:
    return raw(sp.Sum, term, sp.Tuple(index, 1, count))


def multiplied(factor: Expr, index: Expr, count: Expr) -> Expr:
    return raw(sp.Product, factor, sp.Tuple(index, 1, count))


def rebuilt(node: Basic, args: Sequence[Basic]) -> Basic:
    """A node like `node`, with these arguments and nothing rewritten."""
    if isinstance(node, sp.Subs):
        return At(*args)
    if isinstance(node, sp.Piecewise | ExprCondPair | sp.Derivative):
        return (
            raw(type(node), *args) if isinstance(node, Expr) else Basic.__new__(type(node), *args)
        )
    if isinstance(node, Add | Mul | sp.Pow | ExprWithLimits | MatrixElement):
        return raw(type(node), *args)
    if isinstance(node, sp.Function | sp.Max | sp.Min | Relational):
        return node.func(*args, evaluate=False)
    return node.func(*args)


@evaluating
def substitute(expr: Basic, values: Mapping[Basic, Basic | int]) -> Basic:
    """Put `values` in and keep the form. A term that becomes 0 is left out."""
    values = {old: S(new) for old, new in values.items()}
    brought_in = (free_variables(new) - free_variables(old) for old, new in values.items())
    if clash := set(bound_indices(expr)) & set(values).union(*brought_in):
        raise InputError(
            f"The index {min(map(str, clash))} is bound in {expr}, so a substitution cannot use "
            "it. Give the sum or product an index of its own."
        )

    @cache
    def visit(node: Basic) -> Basic:
        if node in values:
            return values[node]
        args = [visit(arg) for arg in node.args]
        if args == list(node.args):
            return node
        if isinstance(node, Add):
            return plus(*args)
        if isinstance(node, Mul):
            return S.Zero if args == [-1, 0] else times(*args)
        return rebuilt(node, args)

    return visit(expr)


@evaluating
def evaluated(expr: Basic) -> Basic:
    """The same expression as SymPy would hold it, with all shorthand written out."""

    def visit(node: Basic) -> Basic:
        if isinstance(node, Shorthand):
            return visit(node.meaning)
        if not node.args or isinstance(node, sp.MatrixSymbol | sp.IndexedBase | sp.Idx):
            return node
        args = list(map(visit, node.args))
        # One such call would run for minutes, and could not be interrupted.
        if (node.is_Pow or node.is_Function) and all(arg.is_Rational for arg in args):
            size = abs(args[-1]) * (
                max(abs(args[0].p), args[0].q).bit_length() if node.is_Pow else 1
            )
            if size > _MAX_EVALUATED and not isinstance(node, sp.exp | sp.log | sp.Abs):
                raise TooLarge("a number in it is past the limit of what can be computed")
        return node.func(*args)

    return visit(expr)
