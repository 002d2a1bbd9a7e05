"""Expectations, integrals, solving and inequalities. The cases are model-labelled."""

import json
from pathlib import Path

import pytest
import sympy as sp
from sympy import stats

from derivation import Chain, E, Random, Refuted, Var, check, check_latex
from tests.authoring import D, a, b, c, mu, s, y

CASES = json.loads((Path(__file__).parent / "cases/probability.json").read_text(encoding="utf-8"))
each_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


@each_case
def test_the_step_is_proved(case):
    assert check_latex(case["latex"], case["given"]).status == "proved"


@each_case
def test_its_twin_is_refuted(case):
    assert check_latex(case["twin"], case["twin_given"]).status == "refuted"


def test_a_table_of_outcomes_can_be_worked_by_hand():
    found = check(E(y**2), E(y) ** 2, given=[Random(y)]).counterexample
    assert sum(chance for chance, _ in found.outcomes) == 1
    assert found.left == sum(chance * row[y] ** 2 for chance, row in found.outcomes)
    assert found.right == sum(chance * row[y] for chance, row in found.outcomes) ** 2


def test_sympys_own_random_variables_serve():
    z = stats.Normal("z", mu, s)
    assert check(stats.Expectation(2 * z + c), 2 * mu + c)
    assert check(stats.Variance(z), s).status == "refuted"
    assert check(Var(c * y), c**2 * Var(y), given=[Random(y)])


def test_a_derivative_can_be_set_to_zero():
    assert check(a, 3, given=[sp.Eq(D((a - 3) ** 2, a), 0)])
    solved = Chain(sp.Eq(D((a - 3) ** 2, a), 0)).iff(sp.Eq(a, 3), "solve")
    assert [line.kind for line in solved.lines] == ["checked"]


def test_a_lost_solution_is_the_counterexample():
    with pytest.raises(Refuted) as refusal:
        Chain(sp.Eq(a * b, a)).iff(sp.Eq(b, 1), "divide")
    assert refusal.value.verdict.counterexample.values[a] == 0
