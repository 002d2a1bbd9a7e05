"""Inputs on which SymPy 1.14's own calls mislead. `check` gives the right value, or refuses."""

import pytest
from sympy import (
    Abs,
    Derivative,
    Determinant,
    Identity,
    Inverse,
    MatMul,
    Mul,
    Ne,
    Piecewise,
    Pow,
    Product,
    Q,
    Rational,
    Sum,
    Symbol,
    Trace,
    ZeroMatrix,
    exp,
    log,
    sign,
    sqrt,
)

from derivation.checking import check
from derivation.expressions import InputError
from tests.checking.cases import steps
from tests.checking.symbols import A, T, X, a, d, i, j, k, n, s, total, u, x, y

RIDGE = Inverse(X.T * X + s * Identity(d))
ROW = Sum(X[k - 1, j - 1] * T[j - 1, 0], (j, 1, d))
RAMP = Piecewise((y[i], y[i] > 0), (0, True))
# The input, its right value, the value that misleads, and what must be given.
ROWS = {
    "derivative by one component": (
        Derivative(Sum(x[j] ** 2, (j, 1, d)), x[k]),
        2 * x[k],
        Sum(2 * x[j], (j, 1, d)),
        [k <= d],
    ),
    "a factor stays outside a sum": (
        u[k] * total(a + y[i]),
        u[k] * (n * a + total(y[i])),
        total(u[i] * (a + y[i])),
        [],
    ),
    "gradient of a trace": (Derivative(Trace(T.T * T) + s, T), 2 * T, ZeroMatrix(d, 1), []),
    "gradient of an entry": (Derivative((T.T * T)[0, 0], T), 2 * T, ZeroMatrix(d, 1), []),
    "gradient of a log-determinant": (
        Derivative(log(Determinant(A)), A),
        Inverse(A).T,
        ZeroMatrix(d, d),
        [Determinant(A) > 0],
    ),
    "matrix product by a scalar": (Derivative((s * A) * (s * A), s), 2 * s * A**2, s * A**2, []),
    "inverse by a scalar": (Derivative(RIDGE, s), -(RIDGE**2), RIDGE**2, []),
    "cases stay inside a sum": (
        total(RAMP),
        total(y[i] + Abs(y[i])) / 2,
        Piecewise((total(y[i]), y[1] > 0), (0, True)),
        [],
    ),
    "the Laplace score": (
        Derivative(total(Abs(y[i] - a)), a),
        total(sign(a - y[i])),
        n * sign(a - y[1]),
        [Ne(y[i], a)],
    ),
    "log of a product of squares": (
        log(Product(y[i] ** 2, (i, 1, n))),
        total(2 * log(Abs(y[i]))),
        total(2 * log(y[i])),
        [Ne(y[i], 0)],
    ),
    "entries count from 0": (
        (X * T)[k - 1, 0],
        ROW,
        Sum(X[k - 1, j] * T[j, 0], (j, 1, d - 1)),
        [k <= n],
    ),
    "root of a square": (sqrt(a**2, evaluate=False), Abs(a), a, []),
    "a matrix less itself": (A - A, ZeroMatrix(d, d), Identity(d), []),
    "the mean solves its equation": (total(y[i] - total(y[j], j) / n), 0, total(y[i]), []),
    "a tiny term": (a + a / 10**30 - a, a * Rational(1, 10**30), 0, []),
}
# The input, the value that SymPy gives it outright, and the condition which that needs.
UNSTATED = {
    "a over a": (Mul(a, Pow(a, -1), evaluate=False), 1, Ne(a, 0)),
    "exp of log": (exp(log(a), evaluate=False), a, a > 0),
    "inverse of a Gram matrix": (
        MatMul(Inverse(X.T * X), X.T, X),
        Identity(d),
        Q.invertible(X.T * X),
    ),
    "slope of a modulus": (Derivative(Abs(a), a), sign(a), Ne(a, 0)),
}


@pytest.mark.parametrize("name", ROWS)
def test_the_right_value_is_proved_and_the_misleading_one_refuted(name):
    expr, right, wrong, given = ROWS[name]
    assert check(expr, right, given).status == "proved"
    assert check(expr, wrong, given).status == "refuted"


@pytest.mark.parametrize("name", UNSTATED)
def test_a_condition_that_sympy_skips_is_demanded(name):
    expr, value, condition = UNSTATED[name]
    verdict = check(expr, value)
    assert (verdict.status, verdict.missing) == ("refuted", (condition,))
    assert "undefined here" in str(verdict)
    assert check(expr, value, condition).status == "proved"


@pytest.mark.parametrize("name", ["the same, shifted", "categorical"])
def test_steps_that_crash_simplify_are_proved(name):
    assert check(*steps.TRUE[name]).status == "proved"


@pytest.mark.parametrize(
    ("expr", "cause"),
    [
        (Derivative(Sum(x[j] ** 2, (j, 1, d)), x[j]), "index j is both free and bound"),
        (u[i] * total(a + y[i]), "index i is both free and bound"),
        (1.0 * a + 1e-30 * a - a + 0.5, "is a float"),
        (s - Symbol("s", real=True), "Two different symbols have the name s"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(expr, cause):
    with pytest.raises(InputError, match=cause):
        check(expr, 0)
