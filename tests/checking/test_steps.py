"""Whole steps: the true ones are proved, and the false ones are refuted."""

import pytest
import sympy as sp
from sympy import Ne, Q

from derivation.checking import check
from derivation.expressions import InputError
from tests.checking.cases import derivatives, errata, functions, inequalities, matrices, steps, sums
from tests.checking.halves import proves

SETS = steps, errata, derivatives, functions, inequalities, matrices, sums
# True, and beyond the rules. Each must stay undecided or be moved out of here.
BEYOND = {"matrices: least squares is least"}
TRUE = {
    f"{m.__name__.rpartition('.')[2]}: {name}": step for m in SETS for name, step in m.TRUE.items()
}
FALSE = {
    f"{m.__name__.rpartition('.')[2]}: {name}": step for m in SETS for name, step in m.FALSE.items()
}
GRAM = steps.X.T * steps.X
CONDITIONS = {
    "a != 3": Ne(steps.a, 3),
    "a != 0": Ne(steps.a, 0),
    "k <= d": steps.k <= steps.d,
    "p[i] < 1": steps.p[steps.i] < 1,
    "X has full column rank": Q.invertible(GRAM),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_step_is_proved(name):
    assert check(*TRUE[name]).status == ("undecided" if name in BEYOND else "proved")


@pytest.mark.parametrize("name", FALSE)
def test_a_false_step_is_refuted(name):
    verdict = check(*FALSE[name])
    assert verdict.status == "refuted"
    assert f"Counterexample: {verdict.counterexample}" in str(verdict)


@pytest.mark.parametrize("name", FALSE)
def test_the_rules_alone_prove_no_false_step(name):
    assert not proves(*FALSE[name])


@pytest.mark.parametrize("name", steps.CONDITIONAL)
def test_a_conditional_step_names_its_condition_and_is_proved_with_it(name):
    left, right, words = steps.CONDITIONAL[name]
    verdict = check(left, right)
    assert verdict.status != "proved"
    assert verdict.missing == (CONDITIONS[words],)
    assert check(left, right, given=CONDITIONS[words]).status == "proved"


@pytest.mark.parametrize("name", steps.AMBIGUOUS)
def test_an_ambiguous_step_is_refused_by_name(name):
    with pytest.raises(InputError, match="The index [ij] is both free and bound.*of its own"):
        check(*steps.AMBIGUOUS[name])


def test_a_step_is_checked_the_same_while_evaluation_is_off():
    with sp.evaluate(False):
        assert check(*steps.TRUE["normal log-likelihood"]).status == "proved"
        assert check(*steps.FALSE["sign"]).status == "refuted"
