"""Each rule at the edge of its side condition, with each half of the checker tested alone."""

import numpy as np
import pytest
import sympy as sp
from sympy import (
    Abs,
    Add,
    Derivative,
    Determinant,
    Eq,
    Idx,
    Inverse,
    Matrix,
    MatrixSymbol,
    Max,
    Mul,
    Ne,
    Or,
    Piecewise,
    Pow,
    Product,
    Q,
    Rational,
    Subs,
    Sum,
    Trace,
    exp,
    gamma,
    log,
    sign,
    sqrt,
)

from derivation.checking import check
from derivation.expressions import Shorthand
from tests.checking.halves import counterexample, proves
from tests.checking.symbols import A, B, T, X, a, b, d, i, j, k, m, n, p, s, t, total, x, y

TINY = Rational(1, 10**60)
LEAK = Sum(Abs(Add(m - i, i - 1, evaluate=False), evaluate=False), (i, 1, m))


class Square(Shorthand):
    @property
    def meaning(self):
        return self.args[0] ** 2


FALSE = {
    "an empty range teaches nothing": (Mul(0, LEAK, evaluate=False) + Abs(m - 1), m - 1),
    "nothing undefined leaves an empty sum": (Sum((i + 1) / (i * m + m), (i, 1, m)), 1),
    "a sum of positives may be empty": (sp.Gt(Sum(p[i], (i, 1, m)), 0, evaluate=False),),
    "gamma may be negative in a hypothesis": (b > 0, True, [gamma(a) * b > 0]),
    "sizes must fit in a sum": (X + A, A + X),
    "sizes must fit in a product": (X * X * T, X * (X * T)),
    "a trace needs a square": (Trace(X * A), Trace(A.T * X.T)),
    "a number is not a multiple of the identity": (
        Derivative(T.T * T, T) + 1,
        1 + Derivative(T.T * T, T),
    ),
    "the inverse of a product turns round": (
        Inverse(A * B),
        Inverse(A) * Inverse(B),
        [Q.invertible(A * B)],
    ),
    "a Gram matrix may be singular": (Determinant(X.T * X) > 0,),
    "a squared norm may be zero": (Trace(T.T * X.T * X * T) > 0,),
    "a squared norm takes the sign of its factor": (Trace(a * T.T * T) >= 0,),
    "a square of a matrix is no Gram matrix": (Trace(A * A) >= 0,),
    "a matrix in the middle": (Trace(T.T * A * T) >= 0,),
    "a term cancels only once": (Add(a, a, s, evaluate=False) >= a,),
    "a power of a power": (Pow(a**2, Rational(3, 2), evaluate=False), a**3),
    "zero to the zero": (Pow(0, m, evaluate=False), 0),
    "a root of a product": (sqrt(a * b), sqrt(a) * sqrt(b), [a * b > 0]),
    "an index may miss the range": (total(sp.KroneckerDelta(i, k) * x[i]), x[k]),
    "a kink": (Derivative(Max(a, 0), a), Piecewise((1, a > 0), (0, True))),
    "a jump": (Derivative(sign(a), a), 0),
    "a kink in the slope": (Derivative(a * Abs(a), a, 2), 2 * sign(a)),
    "a slope outside the domain": (Derivative(log(a), a), 1 / a, [Ne(a, 0)]),
    "a missing case": (Piecewise((a, a > 0), (-a, a < 0)), Abs(a)),
    "induction needs its first step": (Sum(2**i, (i, 1, m)), 2 ** (m + 1)),
    "a root may cancel a term": (a + sqrt(a**2 + m) > 0,),
    "a cosine reaches 1": (sp.cos(a) < 1,),
    "a sine is odd": (sp.sin((a - b) * (s + 1)), sp.sin((b - a) * (s + 1), evaluate=False)),
    "a Bessel function may be negative": (sp.besseli(1, a) >= 0,),
    "zeta is negative below 1": (sp.zeta(s) > 0, True, [Ne(s, 1)]),
    "two means may be equal": ((s + t) / 2 > sqrt(s * t),),
    "atan passes 1": (sp.atan(a) < 1,),
    "a tangent touches": (log(s / t) < s / t - 1,),
    "a tangent lies above": (log(s / t) >= s / t - 1,),
    "a large modulus has either sign": (a > 1, True, [Abs(a) > 1]),
    "a condition on a free index is on one entry": (y[k] * total(y[i]) > 0, True, [y[k] > 0]),
    "either alternative may hold": (a > 0, True, [Or(a > 1, Eq(a, 0))]),
}
TRUE = {
    "a squared norm": (b + Trace(s * (A * T - T).T * X.T * X * (A * T - T)) >= b,),
    "a wave": (Derivative(log(2 + sp.cos(a - b)), a), sp.sin(b - a) / (2 + sp.cos(b - a))),
    "slopes of Bessel functions": (
        Derivative(s * sp.besseli(1, s) + log(sp.besselk(0, 2 * s)), s),
        2 * sp.besseli(1, s)
        + s * sp.besseli(2, s)
        - 2 * sp.besselk(1, 2 * s) / sp.besselk(0, 2 * s),
    ),
    "two means": ((s + t) / 2 >= sqrt(s * t),),
    "a narrow bend": (Derivative(sqrt(a**2 + TINY), a), a / sqrt(a**2 + TINY)),
    "a narrow spike": (
        Derivative(a / (1 + exp(2 * s) * a**2), a),
        (1 - exp(2 * s) * a**2) / (1 + exp(2 * s) * a**2) ** 2,
    ),
    "a smooth power of a modulus": (Derivative(Abs(a) ** 3, a, 2), 6 * Abs(a)),
    "cancellation": ((exp(s) + TINY) ** 2 - exp(2 * s), 2 * TINY * exp(s) + TINY**2),
    "an empty product": (Product(2 * x[i], (i, 1, m)), 2**m * Product(x[i], (i, 1, m))),
    "a condition on what another reads": (a < n, True, [p[i] < 1, Eq(a, total(p[j], j))]),
    "a condition on neighbours": (y[1] < y[3], True, [y[i] < y[i + 1]]),
    "a probit has both logarithms": (log(1 - sp.erf(a) ** 2), log(1 + sp.erf(a)) + log(sp.erfc(a))),
    "an irrational root": (s**3, 2 * s, [Eq(s**2, 2)]),
    "a transcendental root": (exp(2 * a), 4, [Eq(exp(a), 2)]),
    "alternatives": (Abs(a), a, [Or(a > 1, Eq(a, 0))]),
    "an interval": (Abs(a), a, [sp.Contains(a, sp.Interval(0, 1))]),
    "a tall matrix of full rank": (
        Inverse(X.T * X) * (X.T * X + A),
        sp.Identity(d) + Inverse(X.T * X) * A,
        [Q.fullrank(X), n >= d],
    ),
}
# True, though the rules need not show it.
NOT_FALSE = {
    "a chain of neighbours": (y[1] < y[6], True, [y[i] < y[i + 1]]),
    "a condition on even entries": (y[4] > 0, True, [y[2 * i] > 0]),
    "a condition on entries that the step lacks": (a > 0, True, [x[i] > 0, a > x[i]]),
    "matrices that differ in some entries": (Ne(A + sp.Identity(d), A, evaluate=False),),
}
plain, rows, place = sp.Symbol("plain"), sp.Symbol("rows"), Idx("place", n)
V = MatrixSymbol("V", rows, 1)
INPUTS = {
    "no assumptions": ((plain + 1) ** 2, plain**2 + 2 * plain + 1),
    "sizes with no assumptions": (Derivative(V.T * V, V), 2 * V),
    "Idx": (Derivative(Sum(x[i] ** 2, (i, 0, n - 1)), x[place]), 2 * x[place]),
    "mutable matrix": (Matrix([[a, b], [b, a]]) * Matrix([1, 1]), Matrix([a + b, a + b])),
    "written-out determinant": (Determinant(Matrix([[a, b], [b, a]])), a**2 - b**2),
    "NumPy integer": (sp.Integer(3), np.int64(3)),
    "unknown function": (sp.Function("f")((a + 1) ** 2), sp.Function("f")(a**2 + 2 * a + 1)),
    "shorthand": (Derivative(total(Square(x[i] - a)), a), 2 * total(a - x[i])),
    "a slope at a point": (Subs(Derivative(total((x[i] - a) ** 2), a), a, total(x[j], j) / n), 0),
}


@pytest.mark.parametrize("name", FALSE)
def test_the_rules_do_not_prove(name):
    assert not proves(*FALSE[name])


@pytest.mark.parametrize("name", TRUE | NOT_FALSE)
def test_the_numbers_do_not_refute(name):
    assert counterexample(*(TRUE | NOT_FALSE)[name]) is None


@pytest.mark.parametrize("name", TRUE | INPUTS)
def test_it_is_proved(name):
    assert check(*(TRUE | INPUTS)[name]).status == "proved"


def test_a_false_step_is_refuted_at_an_irrational_root():
    found = check(s**3, 3 * s, [Eq(s**2, 2)]).counterexample
    assert float(found.values[s]) == pytest.approx(2**0.5, rel=1e-5)
