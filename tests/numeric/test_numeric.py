import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy import special, stats
from sympy import Abs, Piecewise, Product, Sum, erf, exp, gamma, log, pi, sqrt

from derivation import Chain, InputError, Named, as_written, derive_loss, numpy_function
from derivation.notation import Theta, X, Y, d, i, j, k, linear, n, theta, total, x, y

pytestmark = pytest.mark.filterwarnings("error")
a, b, z = sp.symbols("a b z", real=True)
s, p, mu = sp.symbols("s p mu", positive=True)
count = sp.Symbol("c", integer=True, nonnegative=True)
rng = np.random.default_rng(0)
ROWS, LABELS, WEIGHTS = rng.normal(size=(3, 3)), rng.normal(size=3), rng.normal(size=3)


@pytest.mark.parametrize(
    "expr",
    [
        b - a,
        -a - b,
        a / 3 + b**-2,
        -((a - b) ** 2) * a / (3 * (1 + b**2) ** 2),
        sp.E * a + pi * b,
        log(1 + a**2) * log(10**30) + log(2 + b**2),
        sp.Max(a, b, 1) - sp.Min(a, 0),
        Piecewise((a, (a > 0) & (b > 0)), (b, (a > 1) | (b < -1)), (7, True)),
        Abs(a) * sp.sign(b) + sp.Heaviside(a),
        gamma(a**2) + erf(b) + sp.factorial(a**2),
        a,
        sp.Integer(3),
    ],
    ids=str,
)
def test_values_and_shape_agree_with_sympy(expr):
    column, row = np.array([[-1.5], [0.5], [2]]), np.array([-2, 3])
    expected = [[float(expr.subs({a: u, b: v})) for v in row] for u in column[:, 0]]
    assert_allclose(numpy_function(expr, a, b)(column, row), expected, strict=True)


def test_names_and_unevaluated_forms_are_written_out():
    with as_written():
        function = numpy_function(Named("f(#)", 1 / (2 * a) - (a - b), a), a, b)
    assert function(2, 5) == 3.25


def test_arguments_go_by_name_whatever_they_are_called():
    reserved, module, odd = sp.symbols(r"lambda numpy \hat{y}")
    function = numpy_function(reserved - exp(module) * odd, odd, reserved, module)
    assert function(2, numpy=0, lambda_=5) == 3
    twin = sp.Symbol("a", positive=True)
    assert numpy_function(a - twin, a, twin)(5, 2) == 3


def test_integers_do_not_wrap_around():
    assert numpy_function((a - b) ** 3, a, b)(np.uint8([1]), np.uint8([201])) == -8e6


def test_a_point_that_no_case_covers_is_nan():
    assert_allclose(numpy_function(Piecewise((a, a > 0)), a)([2, -2]), [2, np.nan])


def test_overflow_is_not_hidden():
    with pytest.warns(RuntimeWarning, match="overflow"):
        numpy_function(log(1 + exp(a)), a)(1000)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (total(y[i] + 1) / n, [LABELS.mean() + 1]),
        (Product(y[i], (i, 1, n)), [LABELS.prod()]),
        (y[k] - total(y[i]), LABELS - LABELS.sum()),
        (linear, ROWS @ WEIGHTS),
        (total((y[i] - linear) * x[i, k]), (LABELS - ROWS @ WEIGHTS) @ ROWS),
        (total((y[i] - linear) ** 2) / d, [np.sum((LABELS - ROWS @ WEIGHTS) ** 2) / 3]),
    ],
    ids=["mean", "product", "free subscript", "rows", "columns", "nested"],
)
def test_sums_run_over_the_right_axis(expr, expected):
    assert_allclose(numpy_function(expr, theta, x, y)(WEIGHTS, ROWS, LABELS), expected, strict=True)


def test_leading_axes_are_a_batch():
    function = numpy_function(total(a * y[i]), a, y)
    assert_allclose(function(LABELS[:, None], ROWS), (LABELS * ROWS.sum(axis=1))[:, None])


def test_a_column_may_be_flat():
    function, expected = numpy_function(Y - X * Theta, Theta, X, Y), LABELS - ROWS @ WEIGHTS
    assert_allclose(function(WEIGHTS, ROWS, LABELS), expected, strict=True)
    assert_allclose(function(WEIGHTS[:, None], ROWS, LABELS), expected, strict=True)
    assert_allclose(
        function(WEIGHTS[:, None], ROWS, LABELS[:, None]), expected[:, None], strict=True
    )


def test_matrix_operations():
    C = sp.MatrixSymbol("C", n, n)
    expr = sp.Determinant(C) + sp.Trace(a * C**2 * C.T.inv()) / n + C[0, 1]
    expected = (
        np.linalg.det(ROWS) + np.trace(2 * ROWS @ ROWS @ np.linalg.inv(ROWS.T)) / 3 + ROWS[0, 1]
    )
    assert_allclose(numpy_function(expr, C, a)(ROWS, 2), expected)


@pytest.mark.parametrize(
    ("expr", "cause"),
    [
        (a + b, "'b'.* must be among"),
        (sp.IndexedBase("w")[i], "w must be among"),
        (a * n, "'n'.* must be among"),
        (y[i] * y[j], "more than one free subscript"),
        (total(y[i] * y[k]), "more than one free subscript"),
        (total(i * y[i]), "only as a subscript"),
        (total(a), "its term's subscript"),
        (y[1], "plain index"),
        (total(y[i + 1]), "plain index"),
        (Sum(y[i], (i, 2, n)), "whole array"),
        (Sum(y[i], (i, 1, n - 1)), "whole array"),
        (Sum(y[i], (i, 1, sp.oo)), "whole array"),
        (Sum(y[i], (i, 1, k)) * y[k], "whole array"),
        (total(Sum(y[j], (j, 1, i)) * y[i]), "whole array"),
        (total(y[i]) - Sum(y[i], (i, 0, n - 1)), "both from 0 and from 1"),
        (x[i, j], "factor in a sum"),
        (total(x[i, i]), "factor in a sum"),
        (sp.Integral(a**2, (a, 0, 1)), "Work it out"),
        (sp.Derivative(a**2, a), "Work it out"),
        (sp.Function("f")(a), "no code for f"),
        (sp.I * a, "not real"),
        (Chain(a), "pass its `result`"),
    ],
    ids=str,
)
def test_what_cannot_be_vectorised_is_refused(expr, cause):
    with pytest.raises(InputError, match=cause):
        numpy_function(expr, a, x, y)


@pytest.mark.parametrize("arguments", [(a, a), (a, 2), (a, y[i])], ids=str)
def test_arguments_must_be_different_symbols(arguments):
    with pytest.raises(InputError, match="different symbols"):
        numpy_function(a, *arguments)


@pytest.mark.parametrize(
    ("expr", "values", "cause"),
    [
        (total(y[i] * theta[i]), {y: LABELS, theta: [1]}, "has shape"),
        (total(y[i] - linear), {theta: WEIGHTS, x: ROWS, y: LABELS[:, None]}, "has shape"),
        (total(y[i]), {y: 2}, "y has shape"),
        (total(y[i]), {y: LABELS, n: 2}, r"y has shape \(3,\), not \(2"),
        (Sum(y[i], (i, 1, 2)), {y: LABELS}, "y has shape"),
        (total(a * y[i]), {a: LABELS, y: ROWS}, "a has no subscript"),
        (Y - X * Theta, {Theta: WEIGHTS, X: ROWS, Y: [1]}, "y has shape"),
        (Y - X * Theta, {Theta: WEIGHTS, X: ROWS, Y: ROWS}, "y has shape"),
        (X.T, {X: LABELS}, "X has shape"),
        (a * X, {a: LABELS, X: ROWS}, "a has no subscript"),
        (a, {a: [1j]}, "must be real"),
    ],
)
def test_arrays_that_numpy_would_misread_are_refused(expr, values, cause):
    function = numpy_function(expr, *values)
    with pytest.raises(InputError, match=cause):
        function(*values.values())


u, bell = (a - z) / s, (1 + erf(z / sqrt(2))) / 2
REALS, COUNTS = np.array([-2.1, 0.3, 1.9]), np.array([0, 1, 6])
# Each is a density, its arguments to derive_loss, some labels, and SciPy's log-density at s = 1.7.
DENSITIES = {
    "Gumbel": (
        exp(-u - exp(-u)) / s,
        a,
        z,
        None,
        REALS,
        lambda y, m: stats.gumbel_r.logpdf(y, m, 1.7),
    ),
    "logistic": (
        exp(-u) / (s * (1 + exp(-u)) ** 2),
        a,
        z,
        None,
        REALS,
        lambda y, m: stats.logistic.logpdf(y, m, 1.7),
    ),
    "sech": (
        sp.sech(u) / (pi * s),
        a,
        z,
        None,
        REALS,
        lambda y, m: stats.hypsecant.logpdf(y, m, 1.7),
    ),
    "power": (
        s / (2 * gamma(1 / s)) * exp(-(Abs(a - z) ** s)),
        a,
        z,
        None,
        REALS,
        lambda y, m: stats.gennorm.logpdf(y, 1.7, m),
    ),
    "negative binomial": (
        gamma(count + s)
        / (sp.factorial(count) * gamma(s))
        * (s / (s + exp(z))) ** s
        * (exp(z) / (s + exp(z))) ** count,
        count,
        z,
        None,
        COUNTS,
        lambda y, m: stats.nbinom.logpmf(y, 1.7, 1.7 / (1.7 + np.exp(m))),
    ),
    "beta": (
        gamma(mu + s) / (gamma(mu) * gamma(s)) * p ** (mu - 1) * (1 - p) ** (s - 1),
        p,
        mu,
        sp.Interval.open(0, 1),
        np.array([0.1, 0.5, 0.8]),
        lambda y, m: stats.beta.logpdf(y, m, 1.7),
    ),
    "probit": (
        bell**count * (1 - bell) ** (1 - count),
        count,
        z,
        {0, 1},
        np.array([0, 1]),
        lambda y, m: special.log_ndtr((2 * y - 1) * m),
    ),
}


@pytest.mark.parametrize("name", DENSITIES)
def test_loss_and_gradient_of_a_users_density(name):
    density, label, prediction, support, labels, reference = DENSITIES[name]
    loss = derive_loss(density, label, prediction, support=support)
    values, at = [1.7] * len(loss.parameters), np.array([[0.2], [1.1], [3.0]])
    labels = np.array([labels])
    scale = float(loss.scale.subs(s, 1.7))
    constant = numpy_function(loss.constant, label, s)(labels, 1.7)
    assert_allclose(scale * loss.function(labels, at, *values) + constant, -reference(labels, at))
    slope = (reference(labels, at - 1e-6) - reference(labels, at + 1e-6)) / 2e-6
    assert_allclose(scale * loss.gradient(labels, at, *values), slope, atol=1e-7)

    far = [[1000]] if prediction.is_positive else [[-1000], [1000]]
    for function in loss.function, loss.gradient:
        assert np.isfinite(function(labels, far, *values)).all()
    if prediction == z:  # where a kink would be
        assert np.isfinite(loss.gradient(labels, labels, *values)).all()
