"""A name for an expression."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy import Basic, Expr, MatrixExpr, S
from sympy.core.symbol import Str

from .building import add, divide, multiply, negated, substitute
from .chance import Chance, Expectation
from .errors import InputError
from .inputs import expression
from .nodes import MatrixShorthand, as_matrix
from .shapes import as_number, is_matrix
from .spelling import Spelling, spelling
from .walking import Shorthand, mentions, unknowns, walk


class Named(Shorthand):
    """A name for an expression, such as `Named("J(#)", loss, theta)`.

    It is printed as its name, each `#` standing for one argument, and checked as its meaning.
    The name is one letter or word in LaTeX, with any accents, labels and arguments. It keeps one
    meaning within a chain, which shows its definition. A name for a matrix is a matrix.
    """

    def __new__(cls, name: str | Str, meaning: object, *arguments: object) -> Named:
        if not isinstance(name, str | Str):
            raise InputError(f'A name is a string, such as "J(#)", and not {name!r}.')
        spelled = spelling(str(name))
        meaning, *values = (
            part if isinstance(part, Expr) else expression(part) for part in (meaning, *arguments)
        )
        if spelled.places != len(arguments):
            raise InputError(
                f"The name {name} has {spelled.places} of the sign #, but {len(arguments)} "
                "arguments follow its meaning. Each # stands for one."
            )
        if str(name).strip() in ("e", r"\pi", "π") and not unknowns(meaning):
            raise InputError(f"{name} is the name of a constant already. Choose another.")
        if spelled.head.plain == "Γ" and spelled.call.plain:
            raise InputError("Γ is the name of a function already. Choose another.")
        kind: type = NamedMatrix if as_matrix(meaning).is_Matrix and is_matrix(meaning) else Named
        if kind is Named and isinstance(meaning, sp.MatrixExpr):
            meaning = as_number(meaning)
        if isinstance(meaning, sp.Trace) and not is_matrix(meaning.arg):
            kind = NamedOneByOne
        return Expr.__new__(kind, Str(str(name)), meaning, *values)

    @property
    def spelling(self) -> Spelling:
        return spelling(self.args[0].name)

    @property
    def meaning(self) -> Expr:
        return self.args[1]

    @property
    def arguments(self) -> tuple[Expr, ...]:
        return self.args[2:]

    def at(self, *arguments: object) -> Named:
        """The same name with other arguments, which are put into its meaning."""
        if len(arguments) != len(self.arguments):
            raise InputError(f"{self.args[0]} takes {len(self.arguments)} arguments.")
        values = dict(zip(self.arguments, map(expression, arguments), strict=True))
        for old in (old for old, new in values.items() if old != new):
            compound = (old.is_Add or old.is_Mul or old.is_Pow) and not old.is_Matrix
            rest = substitute(self.meaning, {old: sp.Dummy()}) if compound else sp.S.Zero
            if set(unknowns(old)) & set(unknowns(rest)):
                raise InputError(
                    f"{self.args[0]} is no function of {old} alone: its parts stand elsewhere too."
                )
        return substitute(self, values)

    def _sympystr(self, printer: sp.StrPrinter) -> str:
        return f"({printer.doprint(self.meaning)})"


class NamedMatrix(Named, MatrixShorthand):
    is_commutative = False


class NamedOneByOne(Named):
    """A number that can also be transposed, and added to a 1×1 matrix."""

    _op_priority = MatrixExpr._op_priority + 1

    @property
    def T(self) -> Expr:
        return self

    def __add__(self, other: Any) -> Expr:
        return add(self, S(other))

    def __radd__(self, other: Any) -> Expr:
        return add(S(other), self)

    def __sub__(self, other: Any) -> Expr:
        return add(self, negated(S(other)))

    def __rsub__(self, other: Any) -> Expr:
        return add(S(other), negated(self))

    def __mul__(self, other: Any) -> Expr:
        return multiply(self, S(other))

    def __rmul__(self, other: Any) -> Expr:
        return multiply(S(other), self)

    def __rtruediv__(self, other: Any) -> Expr:
        return divide(S(other), self)


def would_capture(name: Named, values: Sequence[Basic], chance: Chance) -> bool:
    """With f(c) = E[(X − c)²], a reader's f(X) is random. Put in literally, it would be 0."""
    pairs = zip(name.arguments, values, strict=True)
    constants = [old for old, new in pairs if chance.varies(new) and not chance.varies(old)]
    means = (n for n in walk(name) if isinstance(n, Expectation) and chance.varies(*n.args))
    return bool(constants) and any(mentions(mean, *unknowns(*constants)) for mean in means)
