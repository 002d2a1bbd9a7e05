"""The symbols that the tests share."""

from sympy import Expr, IndexedBase, MatrixSymbol, Sum, symbols

n, d, i, j, k = symbols("n d i j k", integer=True, positive=True)
m = symbols("m", integer=True, nonnegative=True)
a, b = symbols("a b", real=True)
s, t = symbols("s t", positive=True)
x, y, u = (IndexedBase(name, real=True) for name in "xyu")
p = IndexedBase("p", positive=True)
X, T = MatrixSymbol("X", n, d), MatrixSymbol("T", d, 1)
A, B = MatrixSymbol("A", d, d), MatrixSymbol("B", d, d)


def total(term: Expr, index: Expr = i) -> Expr:
    return Sum(term, (index, 1, n))
