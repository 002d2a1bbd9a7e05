"""An expression as NumPy code, with the forms that NumPy has a better way to compute."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from types import CodeType
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.printing.numpy import NumPyPrinter, SciPyPrinter
from sympy.printing.precedence import PRECEDENCE

from ..expressions import InputError
from .forms import Indicator

ArrayFunction = Callable[..., Any]
Assignments = list[tuple[sp.Symbol, Expr]]


class Size(sp.Function):
    """|x|, without the time that SymPy takes to simplify it."""


class AlongLastAxis(sp.Function):
    """A sum of the first argument over its subscript, or a product if the second is 1."""


class TimesMatrix(sp.Function):
    """A vector times a matrix, summed over the axis of the matrix that the third argument names."""


class _Printer(SciPyPrinter):
    """NumPy code. SciPy is imported only for a special function, such as gamma."""

    def __init__(self, portable: bool = False) -> None:
        super().__init__({"fully_qualified_modules": True, "strict": True})
        self.portable = portable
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
        return (
            self._call("where", expr.args[0], "1.0", "0.0")
            if self.portable
            else self._call("asarray", expr.args[0], "float")
        )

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

    def _print_Size(self, expr: Expr) -> str:
        return f"abs({self._print(expr.args[0])})"

    def _print_Weighted(self, expr: Expr) -> str:
        value, weight = expr.args
        return self._call("where", f"({self._print(weight)}) == 0", "1.0", value)

    def _print_Sigmoid(self, expr: Expr) -> str:
        if self.portable:  # the derivative of the quotient would be inf / inf
            return self._call("scipy.special.expit", *expr.args)
        return f"(1 / (1 + {self._call('exp', -expr.args[0])}))"

    def _print_LogAddExp(self, expr: Expr) -> str:
        return self._call("logaddexp", *expr.args)

    def _print_Expm1(self, expr: Expr) -> str:
        return self._call("expm1", *expr.args)

    def _print_Odds(self, expr: Expr) -> str:
        return f"(-{self._call('exp', *expr.args)} / {self._call('expm1', *expr.args)})"

    def _print_LogComplement(self, expr: Expr) -> str:
        return self._call("log", f"-{self._call('expm1', *expr.args)}")

    def _print_polygamma(self, expr: Expr) -> str:
        order, x = expr.args
        return (
            self._call("scipy.special.psi", x)
            if order == 0
            else self._call("scipy.special.polygamma", order, x)
        )

    def _print_LogGamma(self, expr: Expr) -> str:
        return self._call("scipy.special.gammaln", *expr.args)

    def _print_factorial(self, expr: Expr) -> str:
        return self._call("scipy.special.gamma", expr.args[0] + 1)

    def _print_Pow(self, expr: Expr, rational: bool = False) -> str:
        if expr.exp.is_Integer and expr.exp < 0:  # several times quicker than a power
            return f"(1 / {self.parenthesize(1 / expr, PRECEDENCE['Mul'])})"
        return super()._print_Pow(expr, rational)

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


@dataclass(frozen=True)
class Program:
    name: str
    definition: str
    imports: tuple[str, ...]

    @property
    def source(self) -> str:
        imports = "".join(f"import {module}\n" for module in self.imports)
        return f"{imports}\n\n{self.definition}".lstrip()

    @cached_property
    def _code(self) -> CodeType:
        return compile(self.definition, f"<{self.name}>", "exec")

    def run(self, modules: Mapping[str, Any] | None = None) -> ArrayFunction:
        """The function, on NumPy and SciPy or on what stands in for them."""
        names = dict(modules or {m.partition(".")[0]: __import__(m) for m in self.imports})
        exec(self._code, names)
        return names[self.name]


def _printed(printer: _Printer, expr: Basic) -> str:
    try:
        return printer.doprint(expr)
    except NotImplementedError as error:
        part = str(error).splitlines()[0].rpartition(": ")[2]
        raise InputError(f"NumPy has no code for {part}.") from error


def program(
    name: str,
    symbols: Sequence[Basic],
    results: Sequence[Basic],
    lines: Assignments,
    sizes: tuple[int, ...] | None = None,
    portable: bool = False,
) -> Program:
    """It returns a flat tuple, or tuples nested to `sizes`. Each symbol's name must be Python's."""
    printer = _Printer(portable)
    body = [f"{target} = {_printed(printer, value)}" for target, value in lines]
    texts = [_printed(printer, result) for result in results]
    for size in sizes or ():
        texts = [f"({', '.join(texts[k : k + size])},)" for k in range(0, len(texts), size)]
    body.append(
        f"return ({''.join(f'{text}, ' for text in texts)})"
        if sizes is None
        else f"return {texts[0]}"
    )
    definition = "\n    ".join([f"def {name}({', '.join(map(str, symbols))}):", *body])
    return Program(name, definition + "\n", tuple(sorted(printer.module_imports)))
