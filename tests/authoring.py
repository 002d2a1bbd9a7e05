"""Evaluate source text as an author would type it, with a fixed set of symbols."""

import sympy as sp

import derivation
from derivation import Chain, Named, argmin, as_written

a, b, c, x, y, mu = sp.symbols("a b c x y mu", real=True)
p, q, s = sp.symbols("p q s", positive=True)
n, d, i, j, k = sp.symbols("n d i j k", integer=True, positive=True)
m = sp.Symbol("m", integer=True, nonnegative=True)
u, th = sp.IndexedBase("u", real=True), sp.IndexedBase("theta", real=True)
A, B, C = (sp.MatrixSymbol(name, n, n) for name in "ABC")
v, r = sp.MatrixSymbol("v", n, 1), sp.MatrixSymbol("r", n, 1)
D, R, H = sp.Derivative, sp.Rational, Named("H", A)


def typed(source):
    return eval(source, {**vars(sp), **vars(derivation), **globals()})


def W(source):
    with as_written():
        return typed(source)


def bell(centre, width=1):
    return sp.exp(-((y - centre) ** 2) / (2 * width**2)) / (width * sp.sqrt(2 * sp.pi))


def drop(kept, dropped, over, given=()):
    start = Chain(argmin(kept + dropped, over), given)
    return start.same_optimum(argmin(kept, over), "drop", constant=dropped)


def nest(function, times, start=a):
    for _ in range(times):
        start = function(start)
    return start


def table(text):
    """Rows of `source | expected`, as parameters of a test."""
    return [tuple(row.strip().rsplit(" | ", 1)) for row in text.strip().splitlines()]
