"""An expression as NumPy code, with the forms that NumPy has a better way to compute."""

from collections.abc import Callable, Sequence
from functools import reduce
from importlib import import_module
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.printing.numpy import NumPyPrinter, SciPyPrinter

from ..expressions import InputError

ArrayFunction = Callable[..., Any]


class Form(sp.Function):
    """Something that NumPy has a better way to compute. It is checked as it is written out."""

    def written_out(self) -> Expr:
        raise NotImplementedError


class Indicator(Form):
    def written_out(self) -> Expr:
        return sp.Piecewise((1, self.args[0]), (0, True))

    def _eval_is_commutative(self) -> bool:
        return True


class Clipped(Form):
    def written_out(self) -> Expr:
        value, limit = self.args
        return sp.Piecewise((value, abs(value) <= limit), (limit * sp.sign(value), True))


class Softplus(Form):
    """log(1 + exp(u)), which NumPy computes without overflow."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return 1 / (1 + sp.exp(-self.args[0]))

    def written_out(self) -> Expr:
        return sp.log(1 + sp.exp(self.args[0]))


class LogNormalTail(Form):
    """log((1 + erf(u)) / 2), which SciPy computes where the sum itself would round to 0."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return sp.exp(-(self.args[0] ** 2) - self) / sp.sqrt(sp.pi)

    def written_out(self) -> Expr:
        return sp.log((1 + sp.erf(self.args[0])) / 2)


class AlongLastAxis(sp.Function):
    """A sum of the first argument over its subscript, or a product if the second is 1."""


class TimesMatrix(sp.Function):
    """A vector times a matrix, summed over the axis of the matrix that the third argument names."""


class _Printer(SciPyPrinter):
    """NumPy code. SciPy is imported only for a special function, such as gamma."""

    def __init__(self) -> None:
        super().__init__({"fully_qualified_modules": True, "strict": True})
        self.known_constants = NumPyPrinter._kc

    def _call(self, name: str, *arguments: Basic | str) -> str:
        texts = (a if isinstance(a, str) else self._print(a) for a in arguments)
        return (
            f"{self._module_format(name if '.' in name else 'numpy.' + name)}({', '.join(texts)})"
        )

    def _print_Pi(self, expr: Expr) -> str:
        return self._module_format("numpy.pi")

    def _print_Integer(self, expr: Expr) -> str:
        return f"{expr}.0" if abs(expr.p) >= 2**63 else str(expr)  # NumPy has no log of a long int

    def _as_ordered_terms(self, expr: Expr, order: str | None = None) -> list[Expr]:
        """b − a is one pass over the arrays, and −a + b is two."""
        return sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())

    def _print_Mul(self, expr: Expr) -> str:
        """(a / b)² is one pass fewer than a² / b²."""
        by_exponent = {factor.exp: factor for factor in expr.args if type(factor) is sp.Pow}
        if not {2, -2} <= by_exponent.keys():
            return super()._print_Mul(expr)
        top, bottom = by_exponent[2], by_exponent[-2]
        squared = sp.Symbol(f"({self._print(top.base / bottom.base)})**2")
        return self._print(sp.Mul(*(f for f in expr.args if f not in (top, bottom)), squared))

    def _print_Indicator(self, expr: Expr) -> str:
        return self._call("asarray", expr.args[0], "float")

    def _print_Clipped(self, expr: Expr) -> str:
        value, limit = expr.args
        return self._call("clip", value, -limit, limit)

    def _print_log(self, expr: Expr) -> str:
        number, rest = expr.args[0].as_coeff_Add()
        return self._call("log1p", rest) if number == 1 else self._call("log", *expr.args)

    def _print_KroneckerDelta(self, expr: Expr) -> str:
        return self._print(Indicator(sp.Eq(*expr.args[:2], evaluate=False)))

    def _sizes(self, *sizes: Expr) -> str:
        """A size is passed as a float, like every other number."""
        return ", ".join(f"int({self._print(size)})" for size in sizes)

    def _print_OneMatrix(self, expr: Expr) -> str:
        return self._call("ones", f"({self._sizes(*expr.shape)})")

    def _print_ZeroMatrix(self, expr: Expr) -> str:
        return self._call("zeros", f"({self._sizes(*expr.shape)})")

    def _print_Identity(self, expr: Expr) -> str:
        return self._call("eye", self._sizes(expr.rows))

    def _print_zeta(self, expr: Expr) -> str:
        return self._call("scipy.special.zeta", *expr.args)

    def _print_Softplus(self, expr: Expr) -> str:
        return self._call("logaddexp", "0", *expr.args)

    def _print_LogNormalTail(self, expr: Expr) -> str:
        return self._call("scipy.special.log_ndtr", sp.sqrt(2) * expr.args[0])

    def _print_Piecewise(self, expr: Expr) -> str:
        *cases, (last, condition) = expr.args
        rest = last if condition is sp.true else self._call("where", condition, last, sp.nan)
        return reduce(
            lambda code, case: self._call("where", case[1], case[0], code), cases[::-1], rest
        )

    def _pairwise(self, expr: Expr) -> str:
        """SymPy's own code stacks the operands, which fails unless they have one shape."""
        name = {sp.Max: "maximum", sp.Min: "minimum", sp.And: "logical_and", sp.Or: "logical_or"}
        return reduce(lambda code, arg: self._call(name[expr.func], code, arg), expr.args)

    _print_Max = _print_Min = _print_And = _print_Or = _pairwise

    def _print_Determinant(self, expr: Expr) -> str:
        return self._call("numpy.linalg.det", expr.arg)

    def _print_Trace(self, expr: Expr) -> str:
        return self._call("trace", expr.arg)

    def _print_AlongLastAxis(self, expr: Expr) -> str:
        term, multiplies = expr.args
        return self._call("prod" if multiplies else "sum", term, "axis=-1", "keepdims=True")

    def _print_TimesMatrix(self, expr: Expr) -> str:
        vector, matrix, axis = expr.args
        return self._call("matmul", vector, self._print(matrix) + (".T" if axis else ""))


def compiled(expr: Expr, symbols: Sequence[Basic]) -> ArrayFunction:
    printer = _Printer()
    try:  # lambdify would leave an unknown function to fail when it is called
        printer.doprint(expr)
    except NotImplementedError as error:
        part = str(error).splitlines()[0].rpartition(": ")[2]
        raise InputError(f"NumPy has no code for {part}.") from error
    packages = {"numpy", *(name.split(".")[0] for name in printer.module_imports)}
    modules = {name: import_module(name) for name in packages}
    return sp.lambdify(symbols, expr, [modules], printer=printer, cse=not expr.has(sp.MatrixSymbol))
