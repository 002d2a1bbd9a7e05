"""Seeded random expressions, judged by an evaluator that shares nothing with the checker."""

from random import Random

import pytest
from sympy import S

from derivation.checking.proving import Attempt
from derivation.expressions import ZERO, Comparison
from tests.checking.halves import counterexample, proves
from tests.checking.random_steps import Point, close, expression, spoil, value

SEEDS = range(80)


def normal_form(expr):
    attempt = Attempt(Comparison(expr, S.Zero, ZERO), ())
    assert not attempt.unmet
    return attempt.leftover() or S.Zero


def agree(left, right) -> bool:
    return all(close(value(left, point), value(right, point)) for point in map(Point, range(4)))


@pytest.mark.parametrize("seed", SEEDS)
def test_normalising_keeps_the_value(seed):
    expr = expression(Random(seed), depth=3)
    assert agree(expr, normal_form(expr))


@pytest.mark.parametrize("seed", SEEDS[:30])
def test_rounding_never_refutes_a_true_step(seed):
    expr = expression(Random(seed), depth=3)
    assert counterexample(expr, normal_form(expr), points=5) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_spoiled_step_is_never_proved(seed):
    random = Random(seed)
    expr = expression(random, depth=2 + seed % 2)
    slips = (spoil(random, expr) for _ in range(50))
    spoiled = next(slip for slip in slips if not agree(expr, slip))
    assert not proves(normal_form(expr), spoiled)
