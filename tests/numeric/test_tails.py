"""Against mpmath, on the derived loss as it stands: it shares no stable form with ours."""

import pickle
import random
from itertools import product

import mpmath
import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy import stats

from derivation import InputError, derive_loss
from tests.numeric.models import (
    MODELS,
    PARAMETERS,
    SCORES,
    k,
    loss_of,
    normal,
    poisson,
    predictions,
    t,
    y,
    z,
)

# Beyond these, a reference without stable forms needs more digits than a test can afford.
REACH = {"cloglog": 6, "probit": 40}


@pytest.mark.parametrize("name", MODELS)
def test_value_gradient_and_hessian_are_right_far_into_the_tails(name):
    loss, chance = loss_of(name), random.Random(name)
    by, fixed = predictions(loss), [PARAMETERS[p] for p in loss.parameters]
    scores = [s for s in SCORES if abs(s) <= REACH.get(name, 800) or s < 0 and name != "probit"]
    grid = list(product(MODELS[name][4], *[scores] * len(by)))
    rows = chance.sample(grid, min(len(grid), 22 if len(by) == 1 else 10))
    for order, function in enumerate((loss.function, loss.gradient, loss.hessian)):
        exprs = [loss.loss.diff(*some) if some else loss.loss for some in product(by, repeat=order)]
        exact = sp.lambdify([loss.y, *by, *loss.parameters], exprs, "mpmath")
        found = np.reshape(function(*np.transpose(rows), *fixed), (-1, len(rows)))
        for row, ours in zip(rows, found.T, strict=True):
            with mpmath.workprec(200 + int(3.2 * min(max(map(abs, row[1:])) ** 1.7 + 1, 800))):
                wanted = np.array([float(x) for x in exact(*map(mpmath.mpf, (*row, *fixed)))])
            fits = np.isfinite(wanted)
            assert_allclose(ours[fits], wanted[fits], rtol=1e-6, atol=1e-9, err_msg=f"{order}{row}")


def test_one_spoiled_row_among_many_is_found():
    counts, scores = np.ones(20_000), np.zeros(20_000)
    scores[12_345] = -60
    scores[19_999], hessian = -800, loss_of("truncated").hessian
    found = hessian(counts, scores)
    assert_allclose(found[[12_345, 19_999]], 0, atol=1e-9)
    assert_allclose(found[[0, 19_998]], hessian(1, 0))


def test_the_full_negative_log_likelihood():
    counts, size, mean = np.array([0, 5, 3000]), 2.5, np.exp(7.0)
    ours = loss_of("negative binomial").negative_log_likelihood(counts, 7.0, r=size)
    assert_allclose(ours, -stats.nbinom.logpmf(counts, size, size / (size + mean)))


def test_a_preferred_loss_may_differ_by_a_constant():
    deviance = sp.exp(z) - k * z - k
    assert derive_loss(poisson(sp.exp(z)), k, z, loss=deviance).function(3, 0.0) == -2
    assert derive_loss(normal(z), y, z, loss=z**2 / 2 - y * z).function(1e9, 1e-9) == -1


def test_a_function_can_be_pickled_and_pasted():
    loss, names = loss_of("learned dispersion"), {}
    exec(loss.code() + str(loss.hessian), names)
    assert names["loss"](3, 1.0, 2.0) == loss.function(3, 1.0, 2.0)
    assert names["hessian"](3, 1.0, 2.0) == pickle.loads(pickle.dumps(loss.hessian))(3, 1.0, 2.0)


def test_shapes_nans_and_masks():
    squared, absolute = (derive_loss(f, y, z) for f in (normal(z), sp.exp(-abs(y - z)) / 2))
    with pytest.raises(InputError, match="3×3"):
        squared.function([1, 2, 3], [[1], [2], [3]])
    for function in absolute.gradient, absolute.hessian, squared.hessian:
        assert list(np.isnan(function([np.nan, 1], 0.5))) == [True, False]
    assert squared.function(np.ma.array([1.0, -999], mask=[0, 1]), 0).tolist() == [0.5, None]


def test_zero_times_log_zero_is_zero():
    loss = derive_loss(t**k * (1 - t) ** (1 - k), k, t, support={0, 1})
    assert loss.function([0, 1, 1], [0.0, 1.0, 0.0]).tolist() == [0, 0, np.inf]


def test_a_far_peak_is_counted():
    density = normal(z) + normal(z + 100)
    with pytest.raises(InputError, match="is 2.0 at"):
        derive_loss(density, y, z)
    assert derive_loss(density / 2, y, z).one_sample.lines[1].reason == "total probability, tested"


def test_a_booster_may_not_leave_the_range_of_the_prediction():
    objective = derive_loss(poisson(t), k, t).objective()
    assert objective(np.array([2.0]), np.array([1.0]))[0] == -1
    with pytest.raises(InputError, match="link"):
        objective(np.array([2.0, 2.0]), np.array([1.0, 0.0]))


def test_one_row_near_a_pole_is_mended_in_a_long_array():
    loss = derive_loss(normal((sp.exp(z) - 1) / z), y, z, given=[sp.Ne(z, 0)])
    scores = np.tile([1.0, -2.0], 5000)
    scores[77] = 1e-7
    assert loss.hessian(0.0, scores)[77] == pytest.approx(1 / 4 + 1 / 3)
