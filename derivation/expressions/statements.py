"""Statements that are shown to the reader, and on which no step can draw."""

import sympy as sp
from sympy import Basic, S
from sympy.logic.boolalg import Boolean


class Remark(Boolean):
    """The base of them all."""

    def __new__(cls, *args: object) -> "Remark":
        return Basic.__new__(cls, *map(S, args))


class Tested(sp.Equality):
    """An equation that was only tested numerically."""


class Normal(Remark):
    """Normal(ε, μ, σ²): the samples of ε are independent, and each is N(μ, σ²)."""


class FreeOf(Remark):
    """FreeOf(expr, *parameters): `expr` does not depend on them."""


class Equivalent(Remark):
    """Equivalent(p, q): p holds exactly when q does."""


class ForAll(Remark):
    """ForAll(condition, *indices): it holds at every whole value of the indices."""


class Member(Remark):
    """Member(set, *expressions): each lies in it. A pair stands for the matrices of that shape."""
