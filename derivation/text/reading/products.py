"""Factors side by side: which are calls, and how far a log, a sum or a derivative reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Expr
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    At,
    E,
    MatrixValued,
    Shape,
    argmax,
    argmin,
    as_matrix,
    divide,
    is_matrix,
    multiply,
    raw,
    shape,
    unknowns,
)
from .calls import apply_function, special_call
from .names import Names
from .scope import EXPECTATIONS, full_name
from .syntax import Syntax

_OPERATORS = ("function", "big", "nabla", "optimum")
Items = list[Syntax]


def _is_call_bracket(tree: Syntax, openings: Sequence[str] = ("(", "[", r"\{")) -> bool:
    return tree.kind in ("bracket", "conditional") and tree.text in openings


def _differential(tree: Syntax) -> tuple[Syntax | None, Items] | None:
    """For `d^2 f` or `∂x ∂y`: the order, and what follows the first sign."""
    first, *rest = tree.parts if tree.kind == "product" else [tree]
    if first.kind == "partial" or (first.kind == "name" and first.text == "d" and not first.lower):
        return first.upper, rest
    return None


def as_product(items: Sequence[Syntax]) -> Syntax:
    return items[0] if len(items) == 1 else Syntax("product", tuple(items), place=items[0].place)


@dataclass
class Products(Names):
    def superscript(self, base: Expr, tree: Syntax) -> Expr:
        raise NotImplementedError

    def product(self, items: Items, like: Shape | None) -> Expr:
        """Each factor takes what it needs from the front of `items`."""
        result: Expr | None = None
        items, sign = list(items), ""
        while items:
            if items[0].kind == "operator":
                if result is None or len(items) == 1:
                    self.fail(items[0], "a factor is missing.")
                sign = items.pop(0).text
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
            else:
                result = divide(result, factor) if sign == "/" else self.times(result, factor, sign)
            sign = ""
        assert result is not None
        return result

    def times(self, left: Expr, right: Expr, sign: str) -> Expr:
        columns = all(is_matrix(side) and side.cols == 1 for side in (left, right))
        return multiply(raw(sp.Transpose, left) if columns and sign else left, right)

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
        may_call = tree.kind in ("name", "prime") and items and _is_call_bracket(items[0])
        if may_call and (called := self.call(tree, items[0])) is not None:
            return self.superscript(called, items.pop(0))
        if tree.kind == "name" and tree.text == r"\mathbb{E}":
            self.fail(tree, r"put what the expectation covers in brackets: \mathbb{E}[X].")
        return self.value(tree, like)

    def rest(self, tree: Syntax, items: Items) -> Expr:
        if not items:
            self.fail(tree, "nothing follows for it to act on.")
        return self.product(_taken(items, len(items)), None)

    def call(self, tree: Syntax, bracket: Syntax) -> Expr | None:
        """The call that a name and a bracket make, or None if they are a product."""
        if (known := self.known(tree, bracket.parts)) is not None:
            return known
        scope, order = self.scope, 0
        while tree.kind == "prime":
            tree, order = tree.parts[0], order + 1
        if tree.kind != "name":
            return None
        key = full_name(tree)
        free = not scope.is_declared(key) and key not in scope.standing
        if tree.text in EXPECTATIONS and (free or tree.text != "E"):
            if tree.lower or tree.upper or bracket.kind == "conditional" or bracket.parts[1:]:
                self.fail(tree, "only a plain expectation can be read, with no condition.")
            return E(self.value(bracket.parts[0]))
        definition = scope.definitions.get(scope.key(tree))
        if bracket.text != "(" and not (definition and definition.arguments):
            return None
        if definition and definition.arguments and not tree.upper:
            places = self.indices(tree) if scope.key(tree).endswith("_#") else []

            def build(*values: Expr) -> Expr:
                return self.defined(scope.key(tree), definition, [*places, *values], tree)
        elif free and (special := special_call(tree, len(bracket.parts))):
            build = special
        elif (
            len(bracket.parts) > 1
            or bracket.parts[0].kind == "relation"
            or (
                scope.may_be_function(tree)
                and (
                    order
                    or scope.is_function(tree)
                    or self.choices.other(
                        ("call", key),
                        rf"For a product write {key} \cdot (…); for a function, define it.",
                    )
                )
            )
        ):
            if scope.is_entry(tree) or tree.upper:
                self.fail(tree, "a function with an index or a power must be defined first.")
            build = sp.Function(key, real=True)
        else:
            return None
        arguments = [self.value(part) for part in bracket.parts]
        if not order:
            return build(*arguments)
        if len(arguments) > 1:
            self.fail(tree, "a prime needs a function of one variable.")
        if isinstance(arguments[0], sp.Symbol):
            return sp.Derivative(build(*arguments), (arguments[0], order))
        x = sp.Dummy("x", real=True)
        return At(sp.Derivative(build(x), (x, order)), x, arguments[0])

    def function(self, tree: Syntax, items: Items) -> Expr:
        if not items or items[0].kind == "operator":
            self.fail(tree, f"{tree.text} needs its argument.")
        base = [self.value(tree.lower)] if tree.lower else []
        first = items[0]
        if _is_call_bracket(first):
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
        if (end == 1 and _is_call_bracket(items[0])) or "big" in (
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
        if own:
            result = self.product(own, None)
        elif items and _is_call_bracket(items[0]):
            later = {name for item in items[1:] for name in item.names()}
            cure = "Put in one bracket all that the derivative covers."
            whole = any(v.names() & later for v in variables) and self.choices.other(
                tree.place, cure
            )
            result = self.rest(tree, items) if whole else self.factor(items)
        else:
            result = self.rest(tree, items)
        for by in variables:
            result = self.differentiated(result, self.value(by), by)
        if is_matrix(result) and self.choices.other("layout", "") and len(variables) == 1:
            result = raw(sp.Transpose, result)
        return self.superscript(result, tree) if tree.kind == "frac" else result

    def differentiated(self, expr: Expr, by: Expr, tree: Syntax) -> Expr:
        by = by.arg if isinstance(by, sp.Transpose) else by
        expr = expr.meaning if isinstance(expr, MatrixValued) else expr
        if isinstance(by, sp.Symbol | sp.Indexed | sp.MatrixSymbol | MatrixElement):
            if isinstance(expr, sp.Derivative):
                return as_matrix(raw(sp.Derivative, *expr.args, sp.Tuple(by, 1)))
            return as_matrix(raw(sp.Derivative, expr, sp.Tuple(by, 1)))
        if len(inner := unknowns(by)) != 1 or not isinstance(inner[0], sp.Symbol):
            self.fail(tree, "a derivative must be by one variable, or by a function of one.")
        return divide(*(self.differentiated(part, inner[0], tree) for part in (expr, by)))


def _taken(items: Items, count: int) -> Items:
    taken, items[:count] = items[:count], []
    return taken
