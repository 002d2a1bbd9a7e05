"""The notation of a statistics textbook, as SymPy nodes."""

import sympy as sp
from sympy import Basic, Expr
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from .language import Shorthand, raw, shape

_COMPONENT = sp.Dummy("j", integer=True, positive=True)


class Samples(sp.IndexedBase):
    """An array whose first subscript numbers the samples: x[i, j] is set as xⱼ⁽ⁱ⁾."""


class Named(Shorthand):
    """A name for an expression, such as `Named("J(#)", loss, theta)`.

    It is printed as its name, each `#` standing for one argument, and checked as its meaning.
    """

    def __new__(cls, name: str | Str, meaning: Expr, *arguments: Basic) -> "Named":
        return Expr.__new__(cls, Str(str(name)), sp.S(meaning), *map(sp.S, arguments))

    @property
    def meaning(self) -> Expr:
        return self.args[1]

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return f"({printer.doprint(self.meaning)})"


class Dot(Shorthand):
    """Dot(θ, x[i], d) is printed as θᵀx⁽ⁱ⁾ and checked as Σⱼ θⱼ·xⱼ⁽ⁱ⁾."""

    @property
    def meaning(self) -> Expr:
        weights, sample, size = self.args
        term = sp.Mul(weights[_COMPONENT], sample.base[*sample.indices, _COMPONENT], evaluate=False)
        return raw(sp.Sum, term, sp.Tuple(_COMPONENT, 1, size))

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return f"dot({self.args[0]}, {self.args[1]})"


def _as_matrix(expr: Expr) -> Expr:
    """SymPy's matrix nodes ask their parts for a shape, which a name or a plain sum lacks."""
    if isinstance(expr, Shorthand):
        return _as_matrix(expr.meaning)
    if type(expr) in (sp.Add, sp.Mul) and shape(expr):
        return raw(sp.MatAdd if expr.is_Add else sp.MatMul, *map(_as_matrix, expr.args))
    return expr


class SquaredNorm(Shorthand):
    """‖v‖² of a column v."""

    @property
    def meaning(self) -> Expr:
        column = _as_matrix(self.args[0])
        return raw(sp.Trace, raw(sp.MatMul, raw(sp.Transpose, column), column))


class Optimum(Expr):
    """The set of values of the parameters at which an objective is best."""

    is_commutative = True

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


class Remark(Boolean):
    """A statement that is shown to the reader. No step can draw on it."""

    def __new__(cls, *args: object) -> "Remark":
        return Basic.__new__(cls, *map(sp.S, args))


class Tested(sp.Equality):
    """An equation that was only tested numerically. No step can draw on it either."""


class Normal(Remark):
    """Normal(ε, μ, σ²): the samples of ε are independent, and each is N(μ, σ²)."""


class FreeOf(Remark):
    """FreeOf(expr, *parameters): `expr` does not depend on them."""


class Equivalent(Remark):
    """Equivalent(p, q): p holds exactly when q does."""
