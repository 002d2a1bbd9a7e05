"""The site's symbols, defined once."""

import sympy as sp
from sympy import Expr

from .expressions import Dot, Samples, multiplied, summed

n, d, i, j, k = sp.symbols("n d i j k", integer=True, positive=True)
sigma = sp.Symbol("sigma", positive=True)
half = sp.S.Half

# One observation: its label, its prediction, and the score that a classifier gives it.
label, prediction, score = sp.symbols("y yhat z", real=True)

# n samples with d features each.
x, y = Samples("x", real=True), Samples("y", real=True)
theta = sp.IndexedBase("theta", real=True)
linear = Dot(theta, x[i], d)

# The same as matrices: row i of X is sample i.
X, Y, Theta = (
    sp.MatrixSymbol("X", n, d),
    sp.MatrixSymbol("ybm", n, 1),
    sp.MatrixSymbol("theta", d, 1),
)


def total(term: Expr) -> Expr:
    """The sum over the samples."""
    return summed(term, i, n)


def joint(density: Expr) -> Expr:
    """The product over the samples."""
    return multiplied(density, i, n)
