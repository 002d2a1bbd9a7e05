"""The notation of a statistics textbook, as SymPy expressions."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import sympy as sp
from sympy import Basic, Expr, MatrixExpr, Mul, S
from sympy.matrices.expressions.matexpr import MatrixElement

from .errors import InputError, OutOfScope
from .shapes import ONE_BY_ONE, Shape, as_number, is_matrix, shape
from .walking import Shorthand, free_variables, raw, unknowns

_COMPONENT = sp.Dummy("j", integer=True, positive=True)


class Samples(sp.IndexedBase):
    """An array whose first subscript numbers the samples: x[i, j] is set as xⱼ⁽ⁱ⁾."""


class Dot(Shorthand):
    """Dot(θ, x[i], d) is printed as θᵀx⁽ⁱ⁾ and checked as Σⱼ θⱼ·xⱼ⁽ⁱ⁾."""

    @cached_property
    def meaning(self) -> Expr:
        weights, sample, size = self.args
        term = raw(Mul, weights[_COMPONENT], sample.base[*sample.indices, _COMPONENT])
        return raw(sp.Sum, term, sp.Tuple(_COMPONENT, 1, size))

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return f"dot({self.args[0]}, {self.args[1]})"


class MatrixShorthand(Shorthand, MatrixExpr):
    """Shorthand that SymPy treats as a matrix: it does not commute, and it has `.T`."""

    is_commutative = False

    @property
    def shape(self) -> Shape | None:
        return shape(self.meaning)

    def _entry(self, row: Expr, column: Expr, **_: object) -> Expr:
        return MatrixElement(self, row, column)

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return printer.doprint(self.meaning)


class MatrixValued(MatrixShorthand):
    """A gradient, or a sum of matrices. SymPy would take it for a number, and move it about."""

    @property
    def meaning(self) -> Expr:
        return self.args[0]


def as_matrix(expr: Expr) -> Expr:
    """`expr` as a node that SymPy takes for a matrix, if it is one."""
    with suppress(OutOfScope):
        if not expr.is_Matrix and shape(expr) not in (None, ONE_BY_ONE):
            return MatrixValued(expr)
    return expr


class MatrixSamples(sp.MatrixSymbol):
    """A family of matrices that is printed as x⁽ⁱ⁾."""


class MatrixSample(MatrixExpr):
    """`MatrixSample(x, i)`: member i of a family of matrices or columns, each shaped as x is."""

    is_sample = True

    @property
    def shape(self) -> Shape:
        return self.args[0].shape

    def _entry(self, row: Expr, column: Expr, **_: object) -> Expr:
        return MatrixElement(self, row, column)

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return f"{self.args[0]}[{', '.join(map(printer.doprint, self.args[1:]))}]"


class SquaredNorm(Shorthand):
    """‖v‖² of a column v. SquaredNorm(θ, d) is that of the array θ₁, …, θ_d."""

    @cached_property
    def meaning(self) -> Expr:
        column, *size = self.args
        if size:
            square = raw(sp.Pow, column[_COMPONENT], S(2))
            return raw(sp.Sum, square, sp.Tuple(_COMPONENT, 1, *size))
        column = as_matrix(column)
        return raw(sp.Trace, raw(sp.MatMul, raw(sp.Transpose, column), column))


class At(sp.Subs):
    """`Subs`, compared by its parts. SymPy finds ∂f/∂a and ∂f/∂b equal wherever a = b."""

    def __new__(cls, expr: Expr, variables: Any, point: Any) -> At:
        names, values = (sp.Tuple(*sp.flatten([part])) for part in (variables, point))
        if len(names) != len(values) or len(set(names)) < len(names):
            raise InputError(f"Subs needs one value for each of {names}, each named once.")
        for place, value in enumerate(values):
            if free_variables(value) & set(names[place + 1 :]):
                raise InputError(
                    f"Putting in {values} for {names} differs in turn and all at once. "
                    "Write one Subs inside the other, within as_written()."
                )
        return Expr.__new__(cls, S(expr), names, values)

    __eq__, __hash__, _hashable_content = Basic.__eq__, Basic.__hash__, Basic._hashable_content

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return printer._print_Subs(self)


class Parametrised(Shorthand):
    """An unknown function of an observation and its parameters, printed as f(x; θ)."""

    @property
    def meaning(self) -> Expr:
        return self.args[0]


class Quantity(Shorthand):
    """A number that belongs to a whole expression. Steps know it only through cited facts."""

    @cached_property
    def meaning(self) -> Expr:
        return sp.Symbol(str(self), real=True)

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return f"{type(self).__name__}({printer.doprint(self.args[0])})"


class Rank(Quantity):
    """Rank(X): how many columns of X are linearly independent."""


class Optimum(Expr):
    """The set of values of the parameters at which an objective is best."""

    is_commutative = True

    def __new__(cls, objective: object, *parameters: object) -> Optimum:
        objective, over = sp.sympify(objective, strict=True), sp.Tuple(*sp.flatten(parameters))
        if not isinstance(objective, Expr) or is_matrix(objective):
            raise InputError(f"The objective of an {cls.__name__} must be a number.")
        if not over or not all(isinstance(part, Expr) and unknowns(part) for part in over):
            raise InputError(f"Say what the {cls.__name__} runs over: {cls.__name__}(f, theta).")
        if len(set(over)) < len(over):
            raise InputError(f"The {cls.__name__} names a parameter twice.")
        return Expr.__new__(cls, as_number(objective) if objective.is_Matrix else objective, *over)

    @property
    def objective(self) -> Expr:
        return self.args[0]

    @property
    def parameters(self) -> tuple[Basic, ...]:
        return self.args[1:]


class argmax(Optimum):
    """`argmax(objective, *parameters)`: the set of maximisers."""


class argmin(Optimum):
    """`argmin(objective, *parameters)`: the set of minimisers."""


class Singleton(Expr):
    """The set that holds just the point with these coordinates."""

    is_commutative = True
