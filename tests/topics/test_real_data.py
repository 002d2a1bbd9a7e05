"""The theorem in numbers: the derived expressions against NumPy, SciPy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import approx_fprime, minimize

from derivation import notation, numpy_function
from derivation.least_squares import Best, J, covariance
from derivation.notation import Theta, sigma
from tests.lazy import Topic, on_topics

pytestmark = on_topics
solving, squared_loss, unknown_sigma = map(Topic, ("solving", "squared_loss", "unknown_sigma"))
MATRICES = notation.X, notation.Y
SAMPLES = notation.theta, notation.x, notation.y


@pytest.fixture
def seeded():
    rng = np.random.default_rng(0)
    X = sm.add_constant(rng.normal(size=(30, 2)))
    return X, X @ [1, -2, 0.5] + rng.normal(size=30)


@pytest.fixture(params=["engel", "stackloss"])
def real(request):
    data = getattr(sm.datasets, request.param).load()
    return sm.add_constant(data.exog.values), data.endog.values


def test_estimates_agree_with_statsmodels(real):
    theirs = sm.OLS(real[1], real[0]).fit()
    best = numpy_function(solving.unique.result, *MATRICES)(*real)
    variance = numpy_function(unknown_sigma.variance, Best, *MATRICES)(best, *real)
    assert_allclose(best, theirs.params, rtol=1e-9)
    assert_allclose(variance, theirs.ssr / theirs.nobs, rtol=1e-10)
    assert_allclose(
        numpy_function(unknown_sigma.maximum.result, Best, *MATRICES)(best, *real), theirs.llf
    )
    log_L = numpy_function(squared_loss.normal.log_likelihood.result, *SAMPLES, sigma)
    assert_allclose(log_L(best, *real, np.sqrt(variance)), theirs.llf)


def test_standard_errors_agree_with_statsmodels(real):
    theirs = sm.OLS(real[1], real[0]).fit()
    unbiased = numpy_function(unknown_sigma.unbiased, Best, *MATRICES)(theirs.params, *real)
    cov = numpy_function(covariance().result, sigma, notation.X)(np.sqrt(unbiased), real[0])
    assert_allclose(unbiased, theirs.scale)
    assert_allclose(cov, theirs.cov_params())


def test_the_bias_is_derived_and_matches_a_simulation(seeded):
    assert {line.kind for line in unknown_sigma.bias.lines} == {"checked"}
    X, _ = seeded
    noise = np.random.default_rng(1).uniform(-3, 3, size=(len(X), 20_000))  # its variance is 3
    (line,) = (line for line in unknown_sigma.bias.lines if line.reason.startswith("expected res"))
    expected = line.right.subs({notation.n: 30, notation.d: 3, sigma**2: 3})
    assert_allclose(np.linalg.lstsq(X, noise)[1].mean(), float(expected), rtol=0.01)


def test_every_line_of_the_log_likelihood_is_scipys(seeded):
    X, y = seeded
    theta = np.array([0.3, -1, 2])
    expected = stats.norm.logpdf(y, X @ theta, 1.7).sum()
    for line in squared_loss.normal.log_likelihood.lines:
        assert_allclose(numpy_function(line.right, *SAMPLES, sigma)(theta, X, y, 1.7), expected)


@pytest.mark.parametrize("spread", [0.8, 1, 3, 20])
def test_the_likelihood_itself_peaks_at_least_squares(seeded, spread):
    L = numpy_function(squared_loss.normal.likelihood.result, *SAMPLES, sigma)
    start = np.zeros(3)
    found = minimize(
        lambda theta: -np.log(L(theta, *seeded, spread)[0]),
        start,
        method="Nelder-Mead",
        options={"xatol": 1e-8, "fatol": 1e-12, "initial_simplex": [start, *np.eye(3)]},
    )
    assert_allclose(found.x, np.linalg.lstsq(*seeded)[0], atol=1e-5)


def test_maximising_over_sigma_too_gives_its_estimate(seeded):
    log_L = numpy_function(unknown_sigma.log_likelihood(Theta, sigma), Theta, sigma, *MATRICES)
    found = minimize(lambda v: -log_L(v[:3], np.exp(v[3]), *seeded), np.zeros(4)).x
    best = np.linalg.lstsq(*seeded)[0]
    estimate = numpy_function(unknown_sigma.sigma_hat, Best, *MATRICES)(best, *seeded)
    assert_allclose([*found[:3], np.exp(found[3])], [*best, estimate], atol=1e-5)


def test_both_forms_of_the_gradient_agree_with_finite_differences(seeded):
    theta = np.array([0.3, -1, 2])
    expected = approx_fprime(theta, numpy_function(J(Theta), Theta, *MATRICES), 1e-7, *seeded)
    for chain, symbols in (solving.gradient, (Theta, *MATRICES)), (solving.by_component, SAMPLES):
        assert_allclose(numpy_function(chain.result, *symbols)(theta, *seeded), expected, rtol=1e-5)


def test_gradient_descent_reaches_least_squares(seeded):
    step = numpy_function(solving.update.result, Theta, solving.alpha, *MATRICES)
    theta = np.zeros(3)
    for _ in range(200):
        theta = step(theta, 0.02, *seeded)
    assert_allclose(theta, np.linalg.lstsq(*seeded)[0])
