import dataclasses
import traceback

import pytest
import sympy as sp
from math_core import LatexToMathML
from sympy import Eq, Integral, Ne, exp, log, oo

from derivation import Chain, InputError, Named, Refuted, StepError, Undecided, argmax, argmin

a, b, theta = sp.symbols("a b theta", real=True)
sigma = sp.Symbol("sigma", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
FIT = (a - theta) ** 2
LOG_L = -n * log(sigma) - FIT / sigma**2


def test_a_chain_is_a_frozen_value():
    start = Chain((a + b) ** 2)
    longer = start.equals(a**2 + 2 * a * b + b**2, "expand")
    assert (len(start.lines), len(longer.lines)) == (0, 1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        longer.lines = ()


def test_a_false_line_raises_from_the_line_that_adds_it():
    with pytest.raises(Refuted, match='(?s)Step 1, "expand".*Counterexample') as caught:
        Chain((a + b) ** 2).equals(a**2 + b**2, "expand")
    assert '"expand"' in traceback.extract_tb(caught.tb)[0].line
    assert set(caught.value.verdict.counterexample.values) == {a, b}


def test_an_undecided_line_is_another_error():
    with pytest.raises(Undecided):
        Chain(sp.besselj(0, a) + sp.besselj(2, a)).equals(sp.besselj(1, a), "a recurrence")


@pytest.mark.parametrize(
    ("method", "true", "false"),
    [("at_least", 1, 2), ("above", 0, 1), ("at_most", a**2 + 1, 1), ("below", a**2 + 2, a**2 + 1)],
)
def test_inequalities(method, true, false):
    step = getattr(Chain(a**2 + 1), method)
    assert step(true, "bound").result == true
    with pytest.raises(Refuted):
        step(false, "bound")


def test_an_assumption_holds_from_its_line_on():
    start = Chain((a**2 - 9) / (a - 3))
    assert start.assume(Ne(a, 3), "not 3").equals(a + 3, "cancel").assumptions == (Ne(a, 3),)
    with pytest.raises(Refuted, match="a != 3"):
        start.equals(a + 3, "cancel")


def test_contradictory_assumptions_cannot_prove_anything():
    with pytest.raises((InputError, StepError)):
        Chain(a).assume(a > 1, "large").assume(a < 0, "negative").equals(b, "anything")


def test_a_name_is_checked_as_its_meaning():
    square = Named("s", a**2)
    assert Chain(square).by_definition("the square").result == a**2
    with pytest.raises(Refuted):
        Chain(square).equals(a, "a name hides nothing")


@pytest.mark.parametrize("reason", ["", "  ", None])
def test_a_line_needs_a_reason(reason):
    with pytest.raises(InputError, match="reason"):
        Chain(a).equals(a, reason)


def test_a_wrong_line_must_be_refuted():
    assert Chain(sp.Abs(a)).is_not(a, "no modulus").lines[0].counterexample.values[a] < 0
    with pytest.raises(StepError, match="no counterexample"):
        Chain(2 * a).is_not(a + a, "not wrong at all")


def test_the_constant_can_go_only_while_sigma_is_known():
    step = {"scale": -1 / sigma**2, "constant": -n * log(sigma)}
    assert Chain(argmax(LOG_L, theta)).same_optimum(argmin(FIT, theta), "drop", **step).lines
    with pytest.raises(StepError, match="depends on theta, sigma"):
        Chain(argmax(LOG_L, theta, sigma)).same_optimum(argmin(FIT, theta, sigma), "drop", **step)


@pytest.mark.parametrize(
    ("new", "scale"),
    [
        (argmax(FIT, theta), -1),
        (argmin(FIT / 2, theta), -1),
        (argmin(FIT / b, theta), -b),
        (argmin(-FIT, theta), 1),
    ],
)
def test_the_same_optimiser_is_not_enough(new, scale):
    with pytest.raises(StepError):
        Chain(argmax(-FIT, theta)).same_optimum(new, "rescale", scale=scale)


def test_a_term_that_an_equation_ties_to_the_parameter_cannot_go():
    with pytest.raises(StepError, match="depends on"):
        Chain(argmin(FIT + b, theta), Eq(b, theta**2)).same_optimum(
            argmin(FIT, theta), "drop", constant=b
        )


def test_the_log_of_an_objective_needs_it_positive():
    assert Chain(argmax(exp(-FIT), theta)).take_log("log").lines[0].conditions
    with pytest.raises(Refuted):
        Chain(argmax(1 - FIT, theta)).take_log("log")


def test_an_integral_is_checked_and_cross_checked(monkeypatch):
    area = Chain(Integral(exp(-a / sigma), (a, 0, oo)))
    assert area.integrates_to(sigma, "area").result == sigma
    with pytest.raises(Refuted):
        area.integrates_to(1, "area")
    monkeypatch.setattr(Integral, "doit", lambda *_, **__: sp.S.One)
    with pytest.raises(Refuted):  # by quadrature, whatever SymPy says
        Chain(Integral(a * sigma, (a, 0, 3))).integrates_to(1, "area")
    with pytest.raises(Undecided, match="Quadrature"):
        Chain(Integral(a * sigma, (a, 0, 3))).integrates_to(9 * sigma / 2, "area")


def test_jupyter_gets_latex_in_which_a_reason_stays_text():
    source = Chain(2 * a).equals(a + a, r"a < b & $5 for 100% of x_1 {or} \ ^ ~ #")._repr_latex_()
    html = LatexToMathML().convert_with_local_state(source.strip("$"), displaystyle=True)
    assert all(text in html for text in ("&lt;", "&amp;", "$", "%", "100", "#"))
