"""Derived losses, minimised, give the estimates of statsmodels."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit
from statsmodels.othermod.betareg import BetaModel

from tests.lazy import Topic
from tests.numeric.models import loss_of
from tests.scratch import ROOT

N = 600
X = sm.add_constant(np.random.default_rng(0).normal(size=(N, 2)))
SCORE = X @ [0.8, 0.5, -0.3]


def fit_with_a_shared_second_score(loss, y):
    def objective(w):
        scores = X @ w[:-1], np.full(N, w[-1])
        first, second = loss.gradient(y, *scores)
        return loss.function(y, *scores).mean(), np.append(X.T @ first, second.sum()) / N

    found = minimize(objective, np.zeros(4), jac=True, options={"gtol": 1e-6})
    assert found.success
    return found.x


def test_negative_binomial_with_learned_dispersion():
    y = np.random.default_rng(1).negative_binomial(3, 3 / (3 + np.exp(SCORE)))
    *theta, alpha = sm.NegativeBinomial(y, X).fit(disp=False, gtol=1e-9, maxiter=500).params
    ours = fit_with_a_shared_second_score(loss_of("learned dispersion"), y)
    assert_allclose(ours, [*theta, -np.log(alpha)], atol=1e-4)


def test_zero_inflated_poisson():
    chance = np.random.default_rng(2)
    y = chance.poisson(np.exp(SCORE)) * (chance.random(N) > 0.3)
    share, *theta = sm.ZeroInflatedPoisson(y, X).fit(disp=False, gtol=1e-7, maxiter=500).params
    ours = fit_with_a_shared_second_score(loss_of("learned inflation"), y)
    assert_allclose(ours, [*theta, share], atol=1e-4)


def test_beta_regression():
    y = np.random.default_rng(3).beta(200 * expit(SCORE), 200 * expit(-SCORE))
    theirs = BetaModel(y, X).fit(disp=False, gtol=1e-7, maxiter=500).params
    assert_allclose(
        fit_with_a_shared_second_score(loss_of("learned precision"), y), theirs, atol=1e-4
    )


@pytest.mark.parametrize("unit", [1e-3, 1, 1e4])
def test_the_notebooks_fit_serves_the_gamma_loss(unit):
    page = (ROOT / "docs/notebooks/other-losses.md").read_text(encoding="utf-8")
    names = {"np": np, "pd": pd, "minimize": minimize}
    exec(re.search(r"(?s)def fit\(.*?(?=def load)", page)[0], names)
    y = unit * np.random.default_rng(4).gamma(2, np.exp(SCORE) / 2)
    theirs = sm.GLM(y, X, sm.families.Gamma(sm.families.links.Log())).fit().params
    assert_allclose(
        names["fit"](Topic("counts.gamma_noise").itself, pd.DataFrame(X), y), theirs, atol=1e-4
    )
    with pytest.raises(RuntimeError):
        names["fit"](
            Topic("counts.gamma_noise").itself, pd.DataFrame(X), np.where(SCORE > 2, np.nan, y)
        )
