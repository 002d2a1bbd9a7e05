"""A derivative or a gradient: by what it is taken, and how far it reaches."""

from dataclasses import dataclass, replace

import sympy as sp
from sympy import Basic, Expr
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    At,
    MatrixValued,
    Named,
    Shape,
    as_matrix,
    divide,
    is_matrix,
    mentions,
    raw,
    rebuilt,
    unknowns,
)
from .dependence import Dependence
from .syntax import Items, Syntax, as_product


def _differential(tree: Syntax) -> tuple[Syntax | None, Items] | None:
    """For `d^2 f` or `∂x ∂y`: the order, and what follows the first sign."""
    first, *rest = tree.parts if tree.kind == "product" else [tree]
    if first.kind == "partial" or (first.kind == "name" and first.text == "d" and not first.lower):
        return first.upper, rest
    return None


@dataclass
class Derivatives(Dependence):
    def product(self, items: Items, like: Shape | None) -> Expr:
        raise NotImplementedError

    def factor(self, items: Items, like: Shape | None = None) -> Expr:
        raise NotImplementedError

    def rest(self, tree: Syntax, items: Items) -> Expr:
        raise NotImplementedError

    def derivative_variables(self, tree: Syntax) -> list[Syntax] | None:
        """What a derivative is taken by, once for each order, innermost first."""
        if tree.kind == "nabla":
            by = tree.lower or self.fail(tree, r"say by what, as in \nabla_\theta.")
            return [by] * self.order(tree.upper)
        if tree.kind != "frac" or not all(sides := list(map(_differential, tree.parts))):
            return None
        (order, _), (_, below) = filter(None, sides)
        if not below or any(part.kind == "operator" for part in below):
            return None
        found = [part for part in below if not _differential(part)]
        if len(found) == 1 and (count := self.order(order)) > 1:
            (by,) = found
            if not by.upper or self.order(by.upper) != count:
                self.fail(tree, "the orders above and below differ.")
            return [replace(by, upper=None)] * count
        if len(found) != self.order(order):
            self.fail(tree, "the orders above and below differ.")
        return found[::-1]

    def order(self, tree: Syntax | None) -> int:
        if tree and not (tree.kind == "number" and tree.text in tuple("123456")):
            self.fail(tree, "the order of a derivative must be a number from 1 to 6.")
        return int(tree.text) if tree else 1

    def derivative(self, tree: Syntax, variables: list[Syntax], items: Items) -> Expr:
        own = (_differential(tree.parts[0]) or (None, []))[1] if tree.parts else []
        operand, last = list(own or items), tree
        if own:
            result = self.product(own, None)
        elif items and items[0].is_call_bracket and not _is_transposed(items[0]):
            later = {name for item in items[1:] for name in item.names()}
            cure = "Put in one bracket all that the derivative covers."
            whole = any(v.names() & later for v in variables) and self.choices.other(
                tree.place, cure
            )
            result = self.rest(tree, items) if whole else self.factor(items)
        else:
            result = self.rest(tree, items)
        operand = own or operand[: len(operand) - len(items)]
        operand, point = self.place_of_call(operand, result, variables, tree)
        result = self.product(operand, None) if point else result
        self.require_known_dependence(as_product(operand), result, variables, tree)
        for by in variables:
            result = self.differentiated(result, self.value(by), by)
        is_named = len(own) == 1 and own[0].kind == "name"
        if is_named and items and not (point or tree.upper) and self.is_place(own[0], items[0]):
            last = items.pop(0)
            point = self.place_in(last, own[0], variables)
        if point:
            moved = [self.value(by) for by in point]
            places = zip(point.values(), moved, strict=True)
            values = [self.fitting(self.value(new), old, new) for new, old in places]
            result = as_matrix(At(result, moved, values))
        if is_matrix(result) and self.choices.other("layout", "") and len(variables) == 1:
            result = raw(sp.Transpose, result)
        return self.superscript(result, last) if tree.kind == "frac" else result

    def differentiated(self, expr: Expr, by: Expr, tree: Syntax) -> Expr:
        by = by.arg if isinstance(by, sp.Transpose) else by
        expr = expr.meaning if isinstance(expr, MatrixValued) else expr
        if isinstance(by, sp.Symbol | sp.Indexed | sp.MatrixSymbol | MatrixElement):
            if isinstance(expr, sp.Derivative):
                *before, (last, count) = expr.variable_count
                is_same = last == by and by.is_Symbol
                again = [(by, count + 1)] if is_same else [(last, count), (by, 1)]
                orders = (sp.Tuple(*pair) for pair in (*before, *again))
                return as_matrix(raw(sp.Derivative, expr.expr, *orders))
            return as_matrix(raw(sp.Derivative, expr, sp.Tuple(by, 1)))
        if isinstance(by, Named) and not by.is_Matrix:
            t = sp.Dummy("t", real=True)
            body = _with_variable(expr, by, t)
            if mentions(body, t) and not mentions(body, *unknowns(by)):
                return as_matrix(At(raw(sp.Derivative, body, sp.Tuple(t, 1)), t, by))
        if len(inner := unknowns(by)) != 1 or not isinstance(inner[0], sp.Symbol):
            self.fail(tree, "a derivative must be by one variable, or by a function of one.")
        return divide(*(self.differentiated(part, inner[0], tree) for part in (expr, by)))


def _with_variable(expr: Basic, name: Named, variable: Expr) -> Expr:
    """With `variable` for `name`, and so without the other names that hold it."""
    if expr == name:
        return variable
    if not mentions(expr, name):
        return expr
    if isinstance(expr, Named):
        return _with_variable(expr.meaning, name, variable)
    return rebuilt(expr, [_with_variable(arg, name, variable) for arg in expr.args])


def _is_transposed(tree: Syntax) -> bool:
    return bool(tree.upper and tree.upper.text == "T")
