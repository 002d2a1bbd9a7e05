"""Build expressions in the author's own form. SymPy would rewrite them as they are typed."""

from collections.abc import Mapping
from contextlib import AbstractContextManager

import sympy as sp
from sympy import Basic, Expr, S

from .errors import InputError
from .inputs import free_variables
from .language import Shorthand, evaluating, raw, walk


def as_written() -> AbstractContextManager[None]:
    """Inside `with as_written():`, expressions keep the order and form in which they are typed."""
    return sp.evaluate(False)


def _joined(node: type[sp.Add | sp.Mul], parts: tuple[Expr | int, ...]) -> Expr:
    kept = [S(part) for part in parts if part != node.identity]
    return raw(node, *kept) if len(kept) > 1 else kept[0] if kept else node.identity


def plus(*terms: Expr | int) -> Expr:
    """The terms in this order, matrices too, without those that are 0."""
    return _joined(sp.Add, terms)


def times(*factors: Expr | int) -> Expr:
    """The factors in this order, matrices too, without those that are 1."""
    return _joined(sp.Mul, factors)


def negated(expr: Expr) -> Expr:
    if expr.is_Number:
        return -expr
    if isinstance(expr, sp.Mul) and expr.args[0].is_Number:
        return times(-expr.args[0], *expr.args[1:])
    return times(S.NegativeOne, expr)


def logarithm(expr: Expr) -> Expr:
    return sp.log(expr, evaluate=False)


def summed(term: Expr, index: Expr, count: Expr) -> Expr:
    return raw(sp.Sum, term, sp.Tuple(index, 1, count))


def multiplied(factor: Expr, index: Expr, count: Expr) -> Expr:
    return raw(sp.Product, factor, sp.Tuple(index, 1, count))


def mentions(expr: Basic, *parts: Basic) -> bool:
    return any(node in parts for node in walk(expr))


def substitute(expr: Basic, values: Mapping[Basic, Basic | int]) -> Basic:
    """Put `values` in and keep the form. A term that becomes 0 is left out."""
    values = {old: S(new) for old, new in values.items()}
    sums = (node for node in walk(expr) if isinstance(node, sp.Sum | sp.Product))
    bound = {limit[0] for node in sums for limit in node.limits}
    brought_in = (free_variables(new) - free_variables(old) for old, new in values.items())
    if clash := bound & set(values).union(*brought_in):
        raise InputError(
            f"The index {min(map(str, clash))} is bound in {expr}, so a substitution cannot use "
            "it. Give the sum or product an index of its own."
        )

    def visit(node: Basic) -> Basic:
        if node in values:
            return values[node]
        args = [visit(arg) for arg in node.args]
        if args == list(node.args):
            return node
        if type(node) is sp.Add:
            return plus(*args)
        if type(node) is sp.Mul:
            return S.Zero if args == [-1, 0] else times(*args)
        return node.func(*args)

    with as_written():
        return visit(expr)


@evaluating
def evaluated(expr: Basic) -> Basic:
    """The same expression as SymPy would hold it, with all shorthand written out."""
    if isinstance(expr, Shorthand):
        return evaluated(expr.meaning)
    if not expr.args or isinstance(expr, sp.Indexed | sp.MatrixSymbol):
        return expr
    return expr.func(*map(evaluated, expr.args))
