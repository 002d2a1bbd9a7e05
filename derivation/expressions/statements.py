"""Statements that SymPy has no node for, or whose order it would not keep."""

import sympy as sp
from sympy import Basic, S
from sympy.logic.boolalg import Boolean


class Statement(Boolean):
    def __new__(cls, *args: object) -> Statement:
        return Basic.__new__(cls, *map(S, args))


class Iff(Statement):
    """Iff(p, q): p holds exactly when q does."""


class Entails(Statement):
    """Entails(p, q): wherever p holds, q does."""


class Semidefinite(Statement):
    """`Semidefinite(A)`, a condition or a claim: A is symmetric and positive semidefinite."""


class Remark(Statement):
    """A statement that is shown to the reader. No step can draw on it."""


class Tested(sp.Equality):
    """An equation that was only tested numerically. No step can draw on it either."""


class Normal(Remark):
    """Normal(ε, μ, σ²): the samples of ε are independent, and each is N(μ, σ²)."""


class FreeOf(Remark):
    """FreeOf(expr, *parameters): `expr` does not depend on them."""


class ForAll(Remark):
    """ForAll(condition, *indices): it holds at every whole value of the indices."""


class Member(Remark):
    """Member(set, *expressions): each lies in it. A pair stands for the matrices of that shape."""
