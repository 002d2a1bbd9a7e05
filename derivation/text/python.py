"""An expression in Python's notation, for messages to its author."""

import re
from collections.abc import Callable

import sympy as sp
from sympy import Basic, Expr, MatrixExpr, S
from sympy.concrete.expr_with_limits import ExprWithLimits

from ..expressions import InOrder, PastLimit, refuse_past_limits, walk


def source(expr: Basic) -> str:
    try:
        refuse_past_limits(expr)
        return _AsTyped().doprint(expr).replace("\n", "")
    except RecursionError, PastLimit:
        return "(too large to print)"


class _AsTyped(sp.StrPrinter):
    """Keeps the author's order. SymPy evaluates a term to sort it, however large it is."""

    def _closed(self, expr: Expr, loose: Callable[[Expr], bool]) -> str:
        text = self._print(expr)
        return f"({text})" if loose(expr) or text.startswith("-") else text

    def _print_Add(self, expr: Expr, order: str | None = None) -> str:
        if not any(map(_is_bare, walk(expr))):
            return super()._print_Add(expr)
        first, *rest = map(self._print, expr.args)
        return first + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in rest)

    def _print_Mul(self, expr: Expr) -> str:
        if not expr.is_Matrix and not any(map(_is_bare, walk(expr))):
            return super()._print_Mul(expr)
        first, *rest = expr.args
        text = f"({self._print(first)})" if first.is_Add else self._print(first)
        for factor in rest:
            if type(factor) is sp.Pow and factor.exp == -1:
                text += "/" + self._closed(factor.base, _is_compound)
            else:
                text += "*" + self._closed(factor, lambda part: part.is_Add)
        return re.sub(r"^-1\*", "-", text)

    def _print_Pow(self, expr: Expr, rational: bool = False) -> str:
        if expr.exp == S.Half:
            return f"sqrt({self._print(expr.base)})"
        base, exponent = (self._closed(part, _is_compound) for part in expr.args)
        return f"1/{base}" if expr.exp == -1 else f"{base}**{exponent}"

    def _print_UnevaluatedExpr(self, expr: Expr) -> str:
        return self._closed(expr.args[0], _is_compound)

    _print_MatAdd, _print_MatMul = _print_Add, _print_Mul


def _is_compound(expr: Expr) -> bool:
    return bool(expr.is_Add or expr.is_Mul or expr.is_Pow or (expr.is_Rational and expr.q > 1))


def _is_bare(node: Basic) -> bool:
    """Whether `node` is one that SymPy would not have left as it is."""
    numeric = bool(node.args) and all(getattr(arg, "is_Integer", False) for arg in node.args)
    is_long = isinstance(node, ExprWithLimits) and not node.free_symbols
    return isinstance(node, InOrder | MatrixExpr) or is_long or (numeric and isinstance(node, Expr))
