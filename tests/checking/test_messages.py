"""What a reader is told when a step is not proved."""

import os
import subprocess
import sys
from functools import reduce

import numpy as np
import pytest
import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Determinant,
    Eq,
    Function,
    Identity,
    IndexedBase,
    Matrix,
    Ne,
    Pow,
    Product,
    Q,
    Sum,
    Symbol,
    exp,
    factorial,
    log,
    oo,
    sin,
)

from derivation.checking import check
from derivation.checking.proving import Attempt
from derivation.expressions import CheckerBug, InputError
from tests.checking.symbols import A, B, T, X, a, b, d, i, n, p, s, total, x, y

TEN = sum(sp.symbols("z:10", real=True))
f = Function("f")


def test_a_refutation_shows_both_lines_the_values_and_each_side():
    verdict = check((a + b) ** 2, a**2 + b**2)
    assert str(verdict) == (
        "refuted:\n"
        "      (a + b)**2\n"
        "    = a**2 + b**2\n"
        "  Counterexample: at a = 1, b = 1, the left side is 4 and the right side is 2."
    )
    assert not verdict


def test_a_counterexample_is_small_and_its_values_give_its_sides():
    left, right = total(x[i] * y[i]), total(x[i]) * total(y[i])
    found = check(left, right).counterexample
    assert found.values[n] == 2
    sides = (side.subs(n, 2).doit().subs(found.values) for side in (left, right))
    assert tuple(sides) == (found.left, found.right)


def test_the_value_of_a_derivative_is_shown_exactly():
    assert "the left side is 3 and the right side is 2." in str(
        check(Derivative(a**3, a), 2 * a**2)
    )


def test_a_tiny_difference_is_shown_with_enough_digits():
    found = check(log(s + 1), log(s + 1) + sp.Rational(1, 10**40)).counterexample
    assert str(found.left) != str(found.right)


@pytest.mark.parametrize(
    ("left", "right", "missing"),
    [
        (log(a * b), log(a) + log(b), ["a > 0", "b > 0"]),
        (log(Product(y[i], (i, 1, n))), total(log(y[i])), ["y[i] > 0"]),
        (total(Abs(x[i])), total(x[i]), ["x[i] >= 0"]),
        (total(log(1 - p[i])), total(log(2 - 2 * p[i])) - n * log(2), ["p[i] < 1"]),
        ((a**2 - b**2) / (a - b), a + b, ["a != b"]),
        (X + A, A + X, ["Eq(n, d)"]),
        (Sum(1, (i, 1, s)), s, ["s is whole"]),
    ],
)
def test_just_the_missing_conditions_are_named(left, right, missing):
    lines = [line for line in str(check(left, right)).splitlines() if "Missing" in line]
    assert [line.split(": ")[1].split(". ")[0] for line in lines] == missing


def test_a_leftover_uses_the_names_of_the_step():
    leftover = check(total(x[i] ** 4) <= total(x[i] ** 2) ** 2).leftover
    assert str(leftover) == "-Sum(x[i]**2, (i, 1, n))**2 + Sum(x[i]**4, (i, 1, n))"
    verdict = check(Determinant(Identity(d) + A * B), Determinant(Identity(d) + B * A))
    assert "Left over: det(I + A*B) - det(I + B*A)" in str(verdict)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (("a + b", a + b), r"is a string.*symbols\("),
        ((a / 2, 0.5 * a), r'0.5 is a float.*Rational\("0.5"\)'),
        ((a, np.float64(2)), "is a float"),
        ((a, a, [a > 0.5]), "is a float"),
        ((a, Symbol("a")), "Two different symbols have the name a.*Define it once"),
        ((x[1], IndexedBase("x", positive=True)[1]), "Two different symbols have the name x"),
        ((f(a), Function("f", positive=True)(a)), "Two different symbols have the name f"),
        ((y[i] + total(y[i]), 0), "index i is both free and bound.*index of its own"),
        (([a], a), "got a list"),
        ((sp.Lambda(a, a), a), "Pass two expressions"),
        ((a > 0, b), "Pass two expressions"),
        ((a, a, [a != 0]), r"Use Eq\(a, b\) or Ne\(a, b\)"),
        ((a, a, [a + 1]), "is not a condition"),
        ((a, b, [a > 1, a < 0]), "contradicts"),
        ((a, b, [s < 0]), "contradicts"),
        ((a, a, [Q.invertible(X)]), r"needs a square matrix.*Q.invertible\(X.T\*X\)"),
    ],
)
def test_unreadable_input_gets_its_cause_and_cure(step, message):
    with pytest.raises(InputError, match=message):
        check(*step)


@pytest.mark.parametrize(
    ("left", "right", "shapes"),
    [
        (X, X.T, "n×d and the right is d×n"),
        (T.T * T, T * T.T, "1×1 and the right is d×d"),
        (A - A, 0, "d×d and the right is a scalar"),
        (a, Matrix([a, a]), "a scalar and the right is 2×1"),
        (Derivative(T.T * T, T), 2 * T.T, "d×1 and the right is 1×d"),
    ],
)
def test_sides_of_different_shape_are_refuted_as_such(left, right, shapes):
    verdict = check(left, right)
    assert verdict.status == "refuted"
    assert f"The sides differ in shape: the left is {shapes}." in str(verdict)


@pytest.mark.parametrize(
    ("expr", "limit"),
    [
        (TEN**200, "limit of 2000 terms"),
        ((a + 1) ** 10**10, "limit of 2000 terms"),
        (exp(10**10 * log(s + 1)), "limit of 2000 terms"),
        (sp.Trace(A**10**9), "limit of 2000 terms"),
        (Pow(2, 10**10, evaluate=False), "limit of 10000 bits"),
        (Product(2 * x[i], (i, 1, 10**12)), "limit of 10000 bits"),
        (7**50_000 * a, "limit of 10000 bits"),
        (factorial(10**9, evaluate=False), "limit of 100000"),
        (factorial(n + 10**9), "limit of 100000"),
        (Derivative(exp(a**2), (a, 50)), "limit of order 6"),
        (reduce(lambda e, _: sp.Add(e, 1, evaluate=False), range(2000), a), "recursion limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_explode_is_undecided_and_names_the_limit(expr, limit):
    verdict = check(expr, b)
    assert verdict.status == "undecided"
    assert limit in str(verdict)


def test_a_long_range_is_not_written_out():
    many = (i, 1, 10**12)
    assert check(Sum(x[i] + 1, many), Sum(x[i], many) + 10**12).status == "proved"


@pytest.mark.parametrize(
    ("left", "right", "part"),
    [
        (oo, oo, "oo"),
        ((1 + sp.I) ** 2, 2 * sp.I, "I"),
        (sp.tan(a), sin(a) / sp.cos(a), "tan"),
        (sp.floor(a) + sp.frac(a), a, "floor"),
        (Derivative(a * f(a), a) - a * Derivative(f(a), a), f(a), "derivative of f(a)"),
        (A**n * A, A * A**n, "A**"),
    ],
)
def test_a_true_step_outside_the_scope_is_undecided_with_what_is_left(left, right, part):
    verdict = check(left, right)
    assert verdict.status == "undecided"
    assert part in verdict.note
    assert "Left over: " in str(verdict)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (sp.Integral(a, (a, 0, 1)), sp.S.Half),
        (Sum(2**-i, (i, 1, oo)), 1),
        (Sum(A, (i, 1, n)), n * A),
    ],
)
def test_integrals_series_and_sums_of_matrices_are_within_the_scope(left, right):
    assert check(left, right)


def test_a_false_step_outside_the_scope_can_still_be_refuted():
    assert check(sin(2 * a), 2 * sin(a)).status == "refuted"
    assert check(sin(2 * a), 2 * sin(a) * sp.cos(a)).status == "undecided"


def test_conditions_that_no_point_meets_prove_nothing():
    verdict = check(a * (b + 1), a * b + a, [Eq(sp.atan(a), 2), Ne(b, 0)])
    assert verdict.status == "undecided"
    assert "may be contradictory" in verdict.note


def test_a_proof_that_the_numbers_refute_is_a_bug(monkeypatch):
    monkeypatch.setattr(Attempt, "cancels", lambda _: True)
    with pytest.raises(CheckerBug):
        check(a, b)


def test_messages_do_not_depend_on_the_hash_seed(pytestconfig):
    script = (
        "from derivation.checking import check\n"
        "from tests.checking.cases import steps as s\n"
        "for step in [*s.FALSE.values(), *s.CONDITIONAL.values()]: print(check(*step[:2]))"
    )
    command, folder = [sys.executable, "-c", script], pytestconfig.rootpath
    first, second = (
        subprocess.check_output(command, cwd=folder, env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert b"Counterexample" in first
    assert first == second
