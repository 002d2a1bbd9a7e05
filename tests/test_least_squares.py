from decimal import Context, Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from statsmodels.datasets import longley

from derivation import InputError, exact_least_squares

# From NIST's Statistical Reference Datasets.
CERTIFIED = """-3482258.63459582 15.0618722713733 -0.358191792925910E-01 -2.02022980381683
-1.03322686717359 -0.511041056535807E-01 1829.15146461355"""
X, Y = [[1, 0], [1, 1], [1, 2]], [1, 2, 4]
ANSWER = [sp.Rational(5, 6), sp.Rational(3, 2)]


def test_longley_to_every_certified_digit():
    data = longley.load()
    rows = [["1", *map(str, row)] for row in data.exog.values]
    theta = exact_least_squares(rows, map(str, data.endog))
    rounded = [Context(prec=15).divide(value.p, value.q) for value in theta]
    assert rounded == list(map(Decimal, CERTIFIED.split()))


@pytest.mark.parametrize("degree", [0, 1, 5, 12])
def test_a_polynomial_is_recovered_from_under_residuals_that_are_orthogonal_to_it(degree):
    theta = [Fraction((-3) ** k, 7 + k) for k in range(degree + 1)]
    rows = [[(1000 + Fraction(i, 10)) ** k for k in range(degree + 1)] for i in range(20)]
    # A 19th difference is zero on every polynomial of a lower degree.
    noise = [(-1) ** i * int(sp.binomial(19, i)) for i in range(20)]
    assert exact_least_squares(rows, np.dot(rows, theta) + noise) == theta


@pytest.mark.parametrize(
    "number",
    [int, float, str, Fraction, Decimal, sp.Integer, sp.Float, np.int8, np.uint64, np.float32]
    + [np.longdouble, lambda v: f"{3 * v}/3", lambda v: f" {v}0e-1 "],
)
def test_every_kind_of_number(number):
    theta = exact_least_squares([list(map(number, row)) for row in X], list(map(number, Y)))
    assert theta == ANSWER
    assert all(isinstance(value, sp.Rational) for value in theta)


@pytest.mark.parametrize(
    "container", [tuple, iter, np.array, pd.DataFrame, sp.Matrix, lambda v: np.array(v, dtype=str)]
)
def test_every_kind_of_container(container):
    assert exact_least_squares(container(X), container(Y)) == ANSWER


def test_a_float_counts_at_its_binary_value_and_a_string_at_its_decimal_one():
    assert exact_least_squares([[1]], ["0.1"]) == [sp.Rational(1, 10)]
    assert exact_least_squares([[1]], np.array([0.1])) == [sp.Rational(3602879701896397, 2**55)]
    assert exact_least_squares([[1]], np.float32([0.1])) == [sp.Rational(13421773, 2**27)]


def test_large_integers_neither_overflow_nor_round():
    big = 2**62 + 1
    assert exact_least_squares(np.array([[big], [big]]), [1, 3]) == [sp.Rational(2, big)]
    mixed = pd.DataFrame({"whole": [big, 0], "float": [0.0, 0.5]})
    assert exact_least_squares(mixed, pd.Series([1, 1])) == [sp.Rational(1, big), 2]


def test_nearly_dependent_columns_are_not_taken_for_dependent_ones():
    assert exact_least_squares([[1, 1], [1, f"1.{1:040}"]], [0, 1]) == [-(10**40), 10**40]


@pytest.mark.parametrize(
    ("rows", "labels", "cause"),
    [
        ([], [], "X is empty"),
        (np.empty((0, 2)), [], "X is empty"),
        ([[], []], [1, 2], r"X\[0\] is empty"),
        (X, [], "y is empty"),
        ([[1, 2], [3]], [1, 2], r"ragged.*X\[1\] has 1"),
        (X, [1, 2], "3 rows but y has 2"),
        ([1, 2, 3], Y, "list of rows"),
        (["12", "34"], [1, 2], "must be a sequence"),
        (X, None, "y must be a sequence"),
        (X, {1, 2, 4}, "y must be a sequence"),
        (X, [[1, 2]] * 3, r"y\[0\]"),
        ([[1, 2], [2, 4], [3, 6]], Y, "rank-deficient.*rank 1.*Column 1"),
        ([[0], [0]], [1, 2], "rank-deficient.*rank 0"),
        ([[1, 2, 3], [4, 5, 7]], [1, 2], "3 columns but rank 2"),
        ([[1]], ["1e999999999"], "limit"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rows, labels, cause):
    with pytest.raises(InputError, match=cause):
        exact_least_squares(rows, labels)


@pytest.mark.parametrize(
    "bad",
    [np.nan, np.inf, "nan", "-inf", Decimal("NaN"), sp.oo, sp.nan, "1/0", "one", "", None, 1j],
    ids=repr,
)
def test_what_is_not_a_finite_number_is_refused_with_its_place(bad):
    with pytest.raises(InputError, match=r"X\[1\]\[0\] .* not a finite number"):
        exact_least_squares([[1], [bad]], [1, 2])
    with pytest.raises(InputError, match=r"y\[1\] .* not a finite number"):
        exact_least_squares([[1], [2]], [1, bad])
