"""Against the real PyTorch, JAX, XGBoost and LightGBM. `make test-training` installs them."""

import pickle
from itertools import product

import jax
import lightgbm
import numpy as np
import pytest
import sympy as sp
import torch
import xgboost
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from torch.nn import functional

from derivation import InputError, derive_loss, notation, numpy_function
from derivation.topics import classes, counts, priors, robust, squared_loss, variance
from tests.numeric.models import MODELS, PARAMETERS, loss_of, predictions, y, z


def arguments(name):
    loss = loss_of(name)
    rows = product(MODELS[name][4][:2], *[[-9.0, 0.0, 0.7, 3.0]] * len(predictions(loss)))
    observed, *scores = np.transpose(list(rows)).astype(float)
    return loss, observed, scores, [PARAMETERS[p] for p in loss.parameters]


@pytest.mark.parametrize("name", MODELS)
def test_pytorch_differentiates_through(name):
    loss, observed, scores, fixed = arguments(name)
    tensors = [torch.tensor(score, requires_grad=True) for score in scores]
    values = loss.function(torch.tensor(observed), *tensors, *fixed)
    assert_allclose(values.detach(), loss.function(observed, *scores, *fixed), 1e-6, 1e-7)
    slopes = np.squeeze(torch.autograd.grad(values.sum(), tensors))
    assert_allclose(slopes, loss.gradient(observed, *scores, *fixed), 1e-6, 1e-6)
    plain = [tensor.detach() for tensor in tensors]
    curvatures = np.array(loss.hessian(observed, *plain, *fixed))
    assert_allclose(curvatures, loss.hessian(observed, *scores, *fixed), 1e-5, 1e-6)
    assert loss.function(observed, *(t.float() for t in plain), *fixed).dtype == torch.float32


@pytest.mark.parametrize("name", ["logistic", "probit", "inflated", "beta", "mixture"])
def test_jax_compiles_and_differentiates(name):
    loss, observed, (first, *others), fixed = arguments(name)
    total = jax.jit(jax.grad(lambda score: loss.function(observed, score, *others, *fixed).sum()))
    slopes = total(jax.numpy.asarray(first, "float32"))
    wanted = np.reshape(loss.gradient(observed, first, *others, *fixed), (-1, len(first)))[0]
    assert slopes.dtype == "float32"
    assert_allclose(slopes, wanted, rtol=2e-3, atol=1e-3)


def test_no_nan_comes_from_a_branch_that_is_not_taken():
    tail = sp.Piecewise((sp.exp(-sp.sqrt(y - z)), y > z), (sp.exp(y - z), True)) / 3
    score = torch.tensor([5.0, -3.0], requires_grad=True)
    derive_loss(tail, y, z).function(torch.ones(2), score).sum().backward()
    assert_allclose(score.grad, [1, -0.25])


def test_tensors_get_the_same_care_for_shapes_and_nans():
    with pytest.raises(InputError, match="3×3"):
        squared_loss.normal.function(torch.ones(3), torch.ones(3, 1))
    slopes = robust.pinball.gradient(torch.tensor([torch.nan, 1]), 0.0, tau=0.3)
    assert slopes.isnan().tolist() == [True, False]


def test_the_atlas_states_pytorchs_losses_rightly():
    target, score = torch.randn(2, 50, dtype=torch.float64, generator=torch.Generator()) * 3
    label, count = (target > 0).double(), target.abs().round()
    each = {"reduction": "none"}
    for ours, theirs in (
        (
            squared_loss.normal.function(target, score),
            functional.mse_loss(score, target, **each) / 2,
        ),
        (robust.laplace.function(target, score), functional.l1_loss(score, target, **each)),
        (
            robust.huber.function(target, score, delta=2),
            functional.huber_loss(score, target, delta=2, **each),
        ),
        (
            classes.bernoulli.function(label, score),
            functional.binary_cross_entropy_with_logits(score, label, **each),
        ),
        (counts.poisson.function(count, score), functional.poisson_nll_loss(score, count, **each)),
    ):
        assert_allclose(ours, theirs, atol=1e-12)
    width = count + 1
    ours = numpy_function(
        variance.predicted.result.objective, notation.label, notation.prediction, notation.sigma
    )
    theirs = functional.gaussian_nll_loss(score, target, width**2, **each)
    assert_allclose(ours(target.numpy(), score.numpy(), width.numpy()), theirs)
    theirs = functional.smooth_l1_loss(score, target, beta=2, **each)
    assert_allclose(robust.huber.function(target, score, delta=2) / 2, theirs)
    scores, indices = score.reshape(10, 5), torch.arange(10) % 5
    theirs = functional.cross_entropy(scores, indices, **each)
    assert_allclose(classes.softmax_loss(np.eye(5)[indices], scores.numpy()), theirs)


def test_weight_decay_is_the_ridge_penalty():
    chance, penalty = np.random.default_rng(0), 4.0
    features, labels, start = chance.normal(size=(9, 2)), chance.normal(size=9), np.array([1.0, -2])
    symbols = notation.theta, notation.x, notation.y, notation.sigma, priors.tau
    ridge = numpy_function(priors.ridge.result.objective, *symbols)
    slope = approx_fprime(start, lambda w: ridge(w, features, labels, penalty**0.5, 1).item())
    weights = torch.tensor(start, requires_grad=True)
    descent = torch.optim.SGD([weights], lr=1, weight_decay=2 * penalty / 9)
    functional.mse_loss(torch.tensor(features) @ weights, torch.tensor(labels)).backward()
    descent.step()
    assert_allclose(start - weights.detach().numpy(), 2 * slope / 9, rtol=1e-5)


X = np.random.default_rng(0).normal(size=(500, 3))
COUNT = np.random.default_rng(1).poisson(np.exp(X[:, 0] / 2)).astype(float)
WEIGHT = 1.0 + (X[:, 1] > 0)


def damped(step):
    """Both libraries multiply the Poisson curvature by exp(max_delta_step)."""
    ours = pickle.loads(pickle.dumps(counts.poisson.objective()))

    def objective(scores, data):
        slopes, curvatures = ours(scores, data)
        return slopes, curvatures * np.exp(step)

    return objective


def test_xgboost_gives_its_own_poisson_fit():
    data = xgboost.DMatrix(X, COUNT, weight=WEIGHT, base_margin=np.zeros(500))
    shared = {"max_depth": 3, "max_delta_step": 0.7, "nthread": 1}
    theirs = xgboost.train({**shared, "objective": "count:poisson"}, data, 10)
    ours = xgboost.train(shared, data, 10, obj=damped(0.7))
    assert_allclose(*(m.predict(data, output_margin=True) for m in (ours, theirs)), atol=1e-5)


def test_lightgbm_gives_its_own_poisson_fit():
    shared = {"num_leaves": 7, "boost_from_average": False, "verbose": -1, "num_threads": 1}
    ours, theirs = (
        lightgbm.train(
            {**shared, "objective": objective}, lightgbm.Dataset(X, COUNT, weight=WEIGHT), 10
        )
        for objective in (damped(0.7), "poisson")
    )
    assert_allclose(ours.predict(X), theirs.predict(X, raw_score=True), atol=1e-5)


@pytest.mark.parametrize("kind", [xgboost.XGBRegressor, lightgbm.LGBMRegressor])
def test_an_estimator_learns_from_a_loss_that_is_not_convex(kind):
    signal = 3 * np.sign(X[:, 0])
    noisy = signal + np.random.default_rng(2).standard_cauchy(500)
    objective = loss_of("cauchy").objective()
    model = kind(objective=objective, n_estimators=60, max_depth=2, n_jobs=1).fit(X, noisy)
    assert np.median(abs(model.predict(X) - signal)) < 0.5


def test_xgboost_learns_a_mean_and_a_spread():
    width = np.exp(X[:, 1] > 0)
    observed = X[:, 0] + width * np.random.default_rng(3).normal(size=500)
    data = xgboost.DMatrix(X, np.column_stack([observed] * 2))
    options = {"max_depth": 2, "base_score": 0, "nthread": 1}
    model = xgboost.train(options, data, 40, obj=loss_of("learned spread").objective())
    assert np.corrcoef(model.predict(data)[:, 1], np.log(width))[0, 1] > 0.8
