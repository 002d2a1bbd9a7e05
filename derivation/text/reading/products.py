"""Factors side by side: which are calls, and how far a log or a sum reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Expr

from ...expressions import (
    InputError,
    Samples,
    Shape,
    argmax,
    argmin,
    as_matrix,
    divide,
    is_matrix,
    multiply,
    raw,
    shape,
)
from .derivatives import Derivatives
from .functions import apply_function
from .scope import full_name
from .syntax import Items, Syntax, as_product

_OPERATORS = ("function", "big", "nabla", "optimum")


def _are_columns(*sides: Expr) -> bool:
    return all(is_matrix(side) and side.cols == 1 for side in sides)


@dataclass
class Products(Derivatives):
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
            if is_matrix(other):
                self.refuse_bare_capital(one)
        is_dot = sign and _are_columns(left, right)
        return multiply(raw(sp.Transpose, left) if is_dot else left, right)

    def refuse_bare_capital(self, beside_matrix: Expr) -> None:
        for one in sp.Mul.make_args(beside_matrix):
            one = one.base if one.is_Pow else one
            one = one.base if one.is_Indexed and isinstance(one.base, Samples) else one
            if isinstance(one, sp.Symbol | Samples) and self.scope.is_bare_capital(one.name):
                raise InputError(
                    rf"{one.name} stands beside a matrix. Give its shape, or {one.name} \in "
                    r"\mathbb{R}. The identity is written I, and a zero matrix 0."
                )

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
        if tree.kind == "name" and items and items[0].kind in ("name", "number"):
            if tree.text == r"\Delta" and tree.text in self.scope.prefixes:
                return self.increment(items.pop(0))
            if self.scope.is_bare_word(tree):
                self.fail(
                    tree,
                    rf"{tree.text} could be a function. Put its argument in brackets, "
                    r"or write \cdot.",
                )
        return self.value(tree, like)

    def increment(self, name: Syntax) -> Expr:
        """Δx is one number."""
        if not self.name(name, None).is_Symbol:
            self.fail(name, r"\Delta can stand only before a plain letter. Name the change.")
        return self.superscript(sp.Symbol(rf"\Delta_{{{full_name(name)}}}", real=True), name)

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


def _taken(items: Items, count: int) -> Items:
    taken, items[:count] = items[:count], []
    return taken
