"""The main derivation, against formulas that are written out here on their own."""

import cmath
import math
from functools import reduce

import pytest
import sympy as sp
from sympy import Rational, Sum, log, pi, sqrt

from derivation import Chain, StepError, argmax, argmin, as_written, check, latex
from derivation.expressions import Optimum, Shorthand, evaluating, times
from derivation.notation import d, i, k, n, sigma, theta, x, y
from derivation.topics import background, squared_loss
from tests.scratch import build, copy_project, python

NORMAL = squared_loss.normal
SQUARES = Sum((y[i] - Sum(theta[k] * x[i, k], (k, 1, d))) ** 2, (i, 1, n))
LABELS, FEATURES, WEIGHTS, SPREAD = [3, -1, 2], [[1, 2], [1, -3], [1, 5]], [2, -1], 3


def value(expr, at=None):
    """`expr` on one small data set, by plain arithmetic and not by the checker."""
    at = at or {n: 3, d: 2, i: 2, sigma: SPREAD, pi: math.pi}
    if expr in at or expr.is_Number:
        return at[expr] if expr in at else float(expr)
    if isinstance(expr, Shorthand):
        return value(expr.meaning, at)
    if isinstance(expr, sp.Indexed):
        table = {y: LABELS, x: FEATURES, theta: WEIGHTS}[expr.base]
        return reduce(lambda rows, index: rows[at[index] - 1], expr.indices, table)
    if isinstance(expr, sp.Sum | sp.Product):
        index, _, count = expr.limits[0]
        parts = [value(expr.function, at | {index: r + 1}) for r in range(at[count])]
    else:
        parts = [value(arg, at) for arg in expr.args]
    if isinstance(expr, sp.Add | sp.Sum | sp.Mul | sp.Product):
        return sum(parts) if isinstance(expr, sp.Add | sp.Sum) else math.prod(parts)
    return {sp.Pow: pow, sp.exp: cmath.exp, sp.log: cmath.log}[type(expr)](*parts)


def test_log_likelihood_and_loss_are_those_of_the_argument():
    assert check(
        NORMAL.log_likelihood.result, -n * log(sqrt(2 * pi) * sigma) - SQUARES / (2 * sigma**2)
    )
    assert check(squared_loss.J, SQUARES / 2)
    assert isinstance(NORMAL.optimum.result, argmin)


def test_they_agree_with_plain_arithmetic():
    errors = [
        t - WEIGHTS[0] * u - WEIGHTS[1] * v for t, (u, v) in zip(LABELS, FEATURES, strict=True)
    ]
    bells = [
        math.exp(-(e**2) / (2 * SPREAD**2)) / (math.sqrt(2 * math.pi) * SPREAD) for e in errors
    ]
    assert value(NORMAL.log_likelihood.result) == pytest.approx(math.log(math.prod(bells)))
    assert value(squared_loss.J) == pytest.approx(sum(e**2 for e in errors) / 2)


def test_the_result_is_set_as_a_textbook_would():
    assert latex(NORMAL.log_likelihood.result) == (
        r"-n \log(\sqrt{2 \pi} \sigma) - \frac{1}{\sigma^{2}} \cdot \frac{1}{2} \sum_{i=1}^{n} "
        r"{\bigl(y^{(i)} - \theta^{\mathsf{T}} x^{(i)}\bigr)}^{2}"
    )


def test_each_condition_of_the_optimum_is_recorded():
    kinds = [[type(c).__name__ for c in line.conditions] for line in NORMAL.optimum.lines]
    assert kinds == [["StrictGreaterThan"], ["FreeOf"], ["FreeOf", "StrictLessThan"]]


def spoiled(node):
    with as_written():  # once for all, since the outermost block is slow to open
        return evaluating(list)(_slips(node))


def _slips(node):
    """Copies of `node` with one slip each: a sign, a factor, σ for σ², a lost n or a lost sum."""
    if isinstance(node, sp.Expr) and not isinstance(node, sp.IndexedBase):
        yield from (times(-1, node), times(2, node))
    if isinstance(node, sp.Pow) and node.exp == 2:
        yield node.base
    if node == n:
        yield sp.S.One
    if isinstance(node, sp.Sum | sp.Product):
        yield node.function
    if isinstance(node, sp.Add | sp.Mul):
        places = range(len(node.args))
    else:
        places = [0] if isinstance(node, sp.Pow | sp.Function | sp.Sum | sp.Product) else []
    for place in places:
        for part in _slips(node.args[place]):
            with as_written():
                copy = node.func(*node.args[:place], part, *node.args[place + 1 :])
            yield copy


CHAINS = [
    squared_loss.model,
    squared_loss.error_density,
    squared_loss.label_density,
    NORMAL.all_samples,
    squared_loss.loss,
]
STEPS = [line for chain in CHAINS for line in chain.lines if line.kind == "checked"]


@pytest.mark.parametrize(
    "line", [s for s in STEPS if not isinstance(s.right, Optimum)], ids=lambda s: s.reason
)
def test_every_slip_that_makes_a_step_false_is_rejected(line):
    truth = value(line.right)
    false = [
        slip for slip in spoiled(line.right) if value(slip) != pytest.approx(truth, rel=1e-9, abs=0)
    ]
    assert len(false) >= 2
    for slip in false:
        with pytest.raises(ValueError, match="is refuted|both free and bound"):
            Chain(line.left).equals(slip, line.reason)


@pytest.mark.parametrize("place", [1, 2])
def test_every_slip_in_the_optimum_is_rejected(place):
    line = NORMAL.optimum.lines[place]
    step = {"constant": -n * log(sqrt(2 * pi) * sigma)} if place == 1 else {"scale": -1 / sigma**2}
    objective, kind = line.right.objective, type(line.right)
    assert Chain(line.left).same_optimum(line.right, line.reason, **step).lines
    slips = [
        kind(s, theta) for s in spoiled(objective) if value(s) != pytest.approx(value(objective))
    ]
    for slip in [*slips, (argmin if kind is argmax else argmax)(objective, theta)]:
        with pytest.raises(StepError):
            Chain(line.left).same_optimum(slip, line.reason, **step)


def test_the_density_has_its_mass_mean_and_variance():
    assert [line.right for line in background.moments.lines] == [
        Rational(1),
        background.mu,
        sigma**2,
    ]


def test_sigma_under_the_root_fails_the_tests_and_the_build(tmp_path):
    module = copy_project(tmp_path) / "derivation/topics/background.py"
    source = module.read_text(encoding="utf-8")
    assert "sqrt(2 * pi) * sigma" in source
    module.write_text(
        source.replace("sqrt(2 * pi) * sigma", "sqrt(2 * pi * sigma)"), encoding="utf-8"
    )
    tests = python(
        tmp_path, "-m", "pytest", "tests/topics/test_squared_loss.py", "-k", "plain_arithmetic"
    )
    for result in tests, build(tmp_path):
        assert result.returncode != 0
        assert all(
            part in result.stdout for part in ("background.py", "total probability", "sigma = ")
        )
    assert not (tmp_path / "site/index.html").exists()
