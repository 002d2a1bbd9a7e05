"""Seeded random expressions, judged by an evaluator that shares nothing with the checker."""

import random
from random import Random

import pytest
import sympy as sp
from sympy import S

from derivation.checking.proving import Attempt
from derivation.checking.proving.algebra import SYMBOL, Algebra, merged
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


@pytest.mark.parametrize("seed", range(20))
def test_terms_are_multiplied_as_sympy_does(seed):
    """In another order, two equal terms would not cancel."""
    chance, algebra = random.Random(seed), Algebra()
    atoms = [algebra.atom(SYMBOL, head=number) for number in range(12)]
    numbers = [sp.Rational(p, q) for p in (-2, -1, 1, 3) for q in (1, 1, 2)]
    first, second = (
        sp.Mul(
            chance.choice(numbers), *(a ** chance.choice(numbers) for a in chance.sample(atoms, k))
        )
        for k in (chance.randrange(8), chance.randrange(8))
    )
    assert merged(first, second) == first * second
    assert merged(first, second, -1) == first / second
    assert merged(first, first, -1) is sp.S.One
