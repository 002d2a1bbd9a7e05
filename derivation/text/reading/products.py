"""Factors side by side: which are calls, and how far a log, a sum or a derivative reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Basic, Expr
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    At,
    InputError,
    MatrixValued,
    Named,
    Shape,
    argmax,
    argmin,
    as_matrix,
    divide,
    is_matrix,
    mentions,
    multiply,
    raw,
    rebuilt,
    shape,
    unknowns,
)
from .calls import Calls
from .functions import apply_function
from .scope import full_name
from .syntax import Syntax

_OPERATORS = ("function", "big", "nabla", "optimum")
_CONSTANTS = ("a", "b", "c", "k")
Items = list[Syntax]


def _differential(tree: Syntax) -> tuple[Syntax | None, Items] | None:
    """For `d^2 f` or `∂x ∂y`: the order, and what follows the first sign."""
    first, *rest = tree.parts if tree.kind == "product" else [tree]
    if first.kind == "partial" or (first.kind == "name" and first.text == "d" and not first.lower):
        return first.upper, rest
    return None


def _are_columns(*sides: Expr) -> bool:
    return all(is_matrix(side) and side.cols == 1 for side in sides)


def as_product(items: Sequence[Syntax]) -> Syntax:
    return items[0] if len(items) == 1 else Syntax("product", tuple(items), place=items[0].place)


@dataclass
class Products(Calls):
    def product(self, items: Items, like: Shape | None) -> Expr:
        """Each factor takes what it needs from the front of `items`."""
        result: Expr | None = None
        items, sign = list(items), ""
        while items:
            if items[0].kind == "operator":
                if result is None or len(items) == 1:
                    self.fail(items[0], "a factor is missing.")
                operator = items.pop(0)
                sign = operator.text
            start = items[0]
            if (
                start.is_plain_name
                and start.text == "I"
                and result is not None
                and is_matrix(result)
            ):
                like = (result.cols, result.cols)
            elif start.is_plain_name and start.text == "I" and like is None and items[1:]:
                following = shape(self.product(items[1:], None))
                like = following and (following[0], following[0])
            factor = self.factor(items, like)
            run = self.run(items, stops=_OPERATORS) if sign == "/" else 0
            if run and self.choices.other(start.place, "Write a/(bc) or (a/b)c, or use \\frac."):
                factor = multiply(factor, self.product(_taken(items, run), None))
            if result is None:
                result = factor
            elif sign == r"\circ":
                result = raw(sp.HadamardProduct, result, factor)
                if not all(map(is_matrix, result.args)):
                    self.fail(start, "the entrywise product needs two matrices.")
            elif sign in (r"\times", "*") and _are_columns(result, factor):
                self.fail(operator, r"write the dot product of two columns as x^\top y.")
            else:
                result = divide(result, factor) if sign == "/" else self.times(result, factor, sign)
            sign = ""
        assert result is not None
        return result

    def times(self, left: Expr, right: Expr, sign: str) -> Expr:
        for one, other in (left, right), (right, left):
            if one.is_Symbol and is_matrix(other) and self.scope.is_bare_capital(one.name):
                raise InputError(
                    rf"{one.name} stands beside a matrix. Give its shape, or {one.name} \in "
                    r"\mathbb{R}."
                )
        is_dot = sign and _are_columns(left, right)
        return multiply(raw(sp.Transpose, left) if is_dot else left, right)

    def run(self, items: Items, stops: Sequence[str]) -> int:
        """How many factors stand side by side at the front."""
        ends = (k for k, item in enumerate(items) if item.kind in ("operator", *stops))
        return next(ends, len(items))

    def factor(self, items: Items, like: Shape | None = None) -> Expr:
        tree = items.pop(0)
        if tree.kind == "function":
            return self.function(tree, items)
        if tree.kind == "big":
            return self.big(tree, items)
        if tree.kind == "optimum":
            over = tree.lower or self.fail(tree, "say below it what it runs over.")
            parameters = map(self.value, over.parts if over.kind == "list" else [over])
            return (argmax if tree.text == "max" else argmin)(self.rest(tree, items), *parameters)
        if (by := self.derivative_variables(tree)) is not None:
            return self.derivative(tree, by, items)
        may_call = tree.kind in ("name", "prime") and items and items[0].is_call_bracket
        if may_call and (called := self.call(tree, items[0])) is not None:
            items.pop(0)
            return called
        if self.is_moment(tree):
            return self.moment(tree, self.bare_operand(tree, items))
        return self.value(tree, like)

    def bare_operand(self, letter: Syntax, items: Items) -> Syntax:
        """EX² is the mean of X². In EXY, it is not clear where the mean ends."""
        if items and items[0].kind == "big":
            return as_product(_taken(items, len(items)))
        after = [item for item in items[1:3] if item.text != r"\cdot"][:1]
        if (
            not items
            or not items[0].is_one_factor
            or not all(self.is_moment(item) or item.text == "/" for item in after)
        ):
            self.fail(letter, r"put what the expectation covers in brackets: \mathbb{E}[X].")
        return items.pop(0)

    def rest(self, tree: Syntax, items: Items) -> Expr:
        if not items:
            self.fail(tree, "nothing follows for it to act on.")
        return self.product(_taken(items, len(items)), None)

    def function(self, tree: Syntax, items: Items) -> Expr:
        if not items or items[0].kind == "operator":
            self.fail(tree, f"{tree.text} needs its argument.")
        base = [self.value(tree.lower)] if tree.lower else []
        first = items[0]
        if first.is_call_bracket:
            if first.kind == "conditional" or first.lower:
                self.fail(first, "a conditional form cannot be read.")
            items.pop(0)
            inside = (
                first.upper
                and tree.text not in ("Var", "var", "Cov", "cov")
                and self.choices.other(
                    first.place, rf"Write (\{tree.text} x)^2 or \{tree.text}(x^2)."
                )
            )
            arguments = [self.value(first)] if inside else list(map(self.value, first.parts))
            result = self.applied(tree, arguments, base)
            result = result if inside else self.superscript(result, first)
        else:
            operand = self.factor(items)
            run = self.run(items, stops=_OPERATORS) if first.text != "{" else 0
            cure = rf"Put the argument of \{tree.text} in brackets, or write \cdot after it."
            if run and not self.choices.other(tree.place, cure):
                operand = multiply(operand, self.product(_taken(items, run), None))
            elif items and items[0].text == "/" and self.choices.other(tree.place, cure):
                items.pop(0)
                operand = divide(operand, self.factor(items))
            result = self.applied(tree, [operand], base)
        if tree.upper and tree.upper.kind == "negative":
            self.fail(tree, "this could be an inverse function or a reciprocal. Write it out.")
        return self.superscript(result, tree)

    def applied(self, tree: Syntax, arguments: list[Expr], base: list[Expr]) -> Expr:
        try:
            return apply_function(tree.text, arguments, base)
        except (TypeError, ValueError) as error:
            self.fail(tree, str(error))

    def big(self, tree: Syntax, items: Items) -> Expr:
        lower = tree.lower
        if lower and lower.is_plain_name and not tree.upper:
            self.fail(tree, rf"give the range of {lower.text}, as in \{tree.text}_{{i=1}}^{{n}}.")
        if not (lower and tree.upper and lower.text == "=" and lower.parts[0].is_plain_name):
            self.fail(tree, rf"write its range as \{tree.text}_{{i=1}}^{{n}}.")
        index, count = lower.parts[0].text, len(items)
        count = next((k for k, item in enumerate(items) if k and item.index == index), count)
        if tree.text == "prod":
            count = self.reach_of_product(tree, items[:count])
        body = _taken(items, count)
        if body and body[-1].kind == "operator":
            items.insert(0, body.pop())
        inner = replace(self, local={k: v for k, v in self.local.items() if k != index})
        limits = sp.Tuple(
            inner.value(lower.parts[0]), *map(self.value, (lower.parts[1], tree.upper))
        )
        node = sp.Sum if tree.text == "sum" else sp.Product
        return as_matrix(raw(node, inner.rest(tree, body), limits))

    def reach_of_product(self, tree: Syntax, items: Items) -> int:
        """A factor without the index may stand inside or after ∏, which changes the value."""
        uses = [k for k in range(len(items)) if tree.index in as_product(items[k:]).free_names()]
        last = max(uses, default=0)
        later = (k for k in range(last + 1, len(items)) if items[k - 1].kind != "function")
        ends = (k for k in later if items[k].kind in ("operator", "big"))
        if (end := next(ends, len(items))) >= len(items) - 1:
            return len(items)
        if (end == 1 and items[0].is_call_bracket) or "big" in (
            items[end].kind,
            items[end + 1].kind,
        ):
            return end
        cure = r"Put in brackets all that \prod covers, or move the other factors before it."
        return end if self.choices.other(tree.place, cure) else len(items)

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
        operand = list(own or items)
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
        self.require_known_dependence(as_product(operand), result, variables, tree)
        for by in variables:
            result = self.differentiated(result, self.value(by), by)
        if is_matrix(result) and self.choices.other("layout", "") and len(variables) == 1:
            result = raw(sp.Transpose, result)
        return self.superscript(result, tree) if tree.kind == "frac" else result

    def require_known_dependence(
        self, operand: Syntax, value: Expr, variables: list[Syntax], sign: Syntax
    ) -> None:
        """Whoever writes dy/dx, or h with θ below it, does not mean a constant."""
        letters, own = {by.text for by in variables}, set(map(full_name, variables))
        is_absent = not any(mentions(value, *unknowns(self.value(by))) for by in variables)
        suspects = [
            name
            for name in operand.operands()
            if name.lower
            and own & name.lower.names()
            and (is_absent or full_name(name) in self.scope.functions)
            and not self.scope.definitions.get(self.scope.key(name))
        ]
        if is_absent and sign.kind == "nabla":  # θ₀ is then a part of θ
            suspects += [name for name in operand.operands() if name.text in letters]
        is_bare = operand.kind == "name" and not operand.upper and not isinstance(value, Named)
        if is_bare and unknowns(value) and operand.text not in letters:
            is_data = self.scope.is_entry(operand) and operand.text in "xy"
            is_constant = (
                operand.text in _CONSTANTS or is_data or self.scope.is_declared(operand.text)
            )
            is_on_top = sign.kind == "frac" and sign.parts[0].kind == "product"
            suspects += [operand] if is_on_top or not is_constant else []
        for name in suspects:
            what, by = full_name(name), full_name(variables[0])
            self.fail(name, f"how {what} varies with {by} is not known. Define it with :=.")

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


def _taken(items: Items, count: int) -> Items:
    taken, items[:count] = items[:count], []
    return taken
