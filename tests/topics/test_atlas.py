"""Each loss of the atlas against SciPy's densities, and its fit against other libraries'."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import integrate, special, stats
from scipy.optimize import approx_fprime, minimize
from sklearn import linear_model

from derivation import InputError, Loss, notation, numpy_function
from derivation.notation import sigma
from tests.lazy import Topic, on_topics

pytestmark = [on_topics, pytest.mark.filterwarnings("error::RuntimeWarning")]
MODULES = list(map(Topic, "classes counts priors robust squared_loss variance".split()))
classes, counts, priors, robust, squared_loss, variance = MODULES
VALUES = {"sigma": 1.3, "b": 0.7, "delta": 0.9, "nu": 3.5, "tau": 0.3, "alpha": 2.5}
REALS, PREDICTIONS = np.array([-4, -0.3, 0.45, 1.4, 7]), np.array([[0.2], [1.1], [3.0]])
SAMPLES = notation.theta, notation.x, notation.y


def huber(y, m):
    """SciPy has Huber's function but not his density, so normalise it by quadrature."""

    def exponent(r):
        return -special.huber(0.9, r) / 1.3**2

    mass = 2 * integrate.quad(lambda r: np.exp(exponent(r)), 0, 100, points=[0.9])[0]
    return exponent(y - m) - np.log(mass)


def asymmetric_laplace(y, m):
    return stats.laplace_asymmetric.logpdf(y, np.sqrt(0.3 / 0.7), m, 0.7 / np.sqrt(0.3 * 0.7))


ENTRIES = {
    "normal": (Topic("squared_loss.normal"), REALS, lambda y, m: stats.norm.logpdf(y, m, 1.3)),
    "laplace": (Topic("robust.laplace"), REALS, lambda y, m: stats.laplace.logpdf(y, m, 0.7)),
    "huber": (Topic("robust.huber"), REALS, huber),
    "student": (Topic("robust.student"), REALS, lambda y, m: stats.t.logpdf(y, 3.5, m, 1.3)),
    "pinball": (Topic("robust.pinball"), REALS, asymmetric_laplace),
    "bernoulli": (
        Topic("classes.bernoulli"),
        [0, 1],
        lambda y, z: stats.bernoulli.logpmf(y, special.expit(z)),
    ),
    "poisson": (
        Topic("counts.poisson"),
        [0, 1, 2, 9],
        lambda y, z: stats.poisson.logpmf(y, np.exp(z)),
    ),
    "gamma": (
        Topic("counts.gamma_noise"),
        [0.1, 1, 2, 9],
        lambda y, m: stats.gamma.logpdf(y, 2.5, scale=m / 2.5),
    ),
}


def evaluate(expr, **values):
    """`expr` with each symbol's value taken by its name."""
    symbols = sorted(expr.free_symbols, key=str)
    return numpy_function(expr, *symbols)(*((VALUES | values)[s.name] for s in symbols))


def parameters(loss):
    return {symbol.name: VALUES[symbol.name] for symbol in loss.parameters}


def test_no_derived_loss_is_left_out():
    modules = [module.itself for module in MODULES]
    derived = {id(v) for module in modules for v in vars(module).values() if isinstance(v, Loss)}
    assert derived == {id(loss.itself) for loss, *_ in ENTRIES.values()}


@pytest.mark.parametrize("name", ENTRIES)
def test_loss_is_the_negative_log_density_up_to_its_scale_and_constant(name):
    loss, y, log_density = ENTRIES[name]
    values = loss.function(y, PREDICTIONS, **parameters(loss))
    total = evaluate(loss.scale) * values + evaluate(loss.constant, y=y)
    assert_allclose(total, -log_density(y, PREDICTIONS), rtol=1e-9)


@pytest.mark.parametrize("name", ENTRIES)
def test_gradient_agrees_with_finite_differences(name):
    loss, y, _ = ENTRIES[name]
    above, below = (loss.function(y, PREDICTIONS + h, **parameters(loss)) for h in (1e-6, -1e-6))
    assert_allclose(
        loss.gradient(y, PREDICTIONS, **parameters(loss)), (above - below) / 2e-6, atol=1e-6
    )


@pytest.mark.parametrize(("name", "kink"), [("laplace", 0), ("pinball", 0), ("huber", 0.9)])
def test_gradient_at_a_kink_lies_between_the_two_sides(name, kink):
    loss = ENTRIES[name][0]
    left, at, right = loss.gradient(0, kink + np.array([-1e-9, 0, 1e-9]), **parameters(loss))
    assert left <= at <= right


def test_binary_cross_entropy_at_extreme_scores():
    y, z = [0, 0, 1, 1], [-1000, 1000, -1000, 1000]
    assert_allclose(classes.bernoulli.function(y, z), [0, 1000, 1000, 0])
    assert_allclose(classes.bernoulli.gradient(y, z), [0, 1, -1, 0])


def test_softmax_cross_entropy_at_extreme_scores():
    y, z = np.eye(3), np.array([[1000.0, 0, -1000]] * 3)
    assert_allclose(classes.softmax_loss(y, z), [0, 1000, 2000])
    assert_allclose(classes.softmax_gradient(y, z), [[0, 0, 0], [1, -1, 0], [1, 0, -1]])


def test_softmax_cross_entropy_and_its_gradient():
    y, z = np.eye(4), np.random.default_rng(0).normal(size=(4, 4))
    assert_allclose(
        classes.softmax_loss(y, z), -stats.multinomial.logpmf(y, 1, special.softmax(z, axis=1))
    )
    slopes = [
        approx_fprime(z[k], lambda row, k=k: classes.softmax_loss(y[k], row)) for k in range(4)
    ]
    assert_allclose(classes.softmax_gradient(y, z), slopes, atol=1e-6)


@pytest.fixture
def seeded():
    """Features, labels, a spread for each label, and a covariance."""
    rng = np.random.default_rng(1)
    X, steps = rng.normal(size=(20, 3)), np.arange(20)
    y = X @ [2, -1, 0] + rng.normal(size=20)
    return X, y, rng.uniform(0.5, 3, 20), 2 * 0.6 ** abs(steps - steps[:, None])


def line(chain, reason):
    return next(line.right for line in chain.lines if line.reason == reason)


def assert_same_up_to_scale(chain, reason, symbols, data, log_density, scale=1):
    """The chain's log-density is SciPy's, and its loss differs from that by a constant."""
    stated, loss = (
        numpy_function(e, *symbols) for e in (line(chain, reason), chain.result.objective)
    )
    thetas = np.random.default_rng(2).normal(size=(4, 3))
    expected = np.array([log_density(theta) for theta in thetas])
    assert_allclose(np.ravel([stated(theta, *data) for theta in thetas]), expected)
    constants = scale * np.ravel([loss(theta, *data) for theta in thetas]) + expected
    assert_allclose(constants, constants[0])


def minimiser(chain, symbols, data):
    loss = numpy_function(chain.result.objective, *symbols)
    options = {"xatol": 1e-9, "fatol": 1e-13, "maxiter": 5000}
    return minimize(
        lambda theta: loss(theta, *data).item(), np.ones(3), method="Nelder-Mead", options=options
    )


def test_weighted_least_squares(seeded):
    X, y, spread, _ = seeded
    problem = (*SAMPLES, variance.spread), (X, y, spread)
    assert_same_up_to_scale(
        variance.weighted,
        "log of a product",
        *problem,
        lambda theta: stats.norm.logpdf(y, X @ theta, spread).sum(),
    )
    assert_allclose(
        minimiser(variance.weighted, *problem).x, sm.WLS(y, X, spread**-2).fit().params, atol=1e-6
    )


def test_generalised_least_squares(seeded):
    X, y, _, C = seeded
    problem = (notation.Theta, notation.X, notation.Y, variance.C), (X, y, C)
    assert_same_up_to_scale(
        variance.correlated,
        "take the log",
        *problem,
        lambda theta: stats.multivariate_normal.logpdf(y, X @ theta, C),
    )
    assert_allclose(
        minimiser(variance.correlated, *problem).x, sm.GLS(y, X, C).fit().params, atol=1e-6
    )


def test_predicted_sigma():
    values = {"y": REALS, "yhat": PREDICTIONS, "sigma": np.array([[0.4], [1], [5]])}
    expected = -stats.norm.logpdf(*values.values())
    assert_allclose(
        evaluate(variance.predicted.result.objective, **values) + np.log(2 * np.pi) / 2, expected
    )


@pytest.mark.parametrize(
    ("chain", "width", "prior"),
    [(Topic("priors.ridge"), "tau", stats.norm), (Topic("priors.lasso"), "b", stats.laplace)],
    ids=["ridge", "lasso"],
)
def test_a_penalised_loss_is_the_negative_log_posterior(seeded, chain, width, prior):
    X, y, *_ = seeded

    def log_posterior(theta):
        return stats.norm.logpdf(y, X @ theta, 1.3).sum() + prior.logpdf(theta, 0, 0.4).sum()

    problem = (*SAMPLES, sigma, getattr(priors, width)), (X, y, 1.3, 0.4)
    assert_same_up_to_scale(chain, "add the logs", *problem, log_posterior, scale=1.3**-2)


def test_ridge_fit(seeded):
    X, y, *_ = seeded
    ours = minimiser(priors.ridge, (*SAMPLES, sigma, priors.tau), (X, y, 1.3, 0.4))
    theirs = linear_model.Ridge(1.3**2 / 0.4**2, fit_intercept=False).fit(X, y)
    assert_allclose(ours.x, theirs.coef_, atol=1e-6)


def test_lasso_fit(seeded):
    X, y, *_ = seeded
    symbols, data = (*SAMPLES, sigma, priors.b), (X, y, 1.3, 0.2)
    theirs = linear_model.Lasso(1.3**2 / 0.2 / len(y), fit_intercept=False, tol=1e-12).fit(X, y)
    assert 0 < np.count_nonzero(theirs.coef_) < 3  # so the minimum lies on a kink
    reached = numpy_function(priors.lasso.result.objective, *symbols)(theirs.coef_, *data)
    assert_allclose(minimiser(priors.lasso, symbols, data).fun, reached, rtol=1e-7)


def load(name, label, *features):
    data = getattr(sm.datasets, name).load_pandas().data
    return sm.add_constant(data[list(features)].values), data[label].values


def fit(function, gradient, X, y, start=0, **values):
    """The θ that minimises the total loss of a linear model, from a constant prediction."""
    Q, R = np.linalg.qr(X)
    first = Q.T @ np.full(y.shape, start)

    def objective(w):
        predictions = Q @ w.reshape(first.shape)
        slopes = Q.T @ gradient(y, predictions, **values)
        return function(y, predictions, **values).sum(), slopes.ravel()

    options = {"ftol": 1e-13, "maxiter": 1000}
    found = minimize(objective, first.ravel(), jac=True, method="SLSQP", options=options)
    return np.linalg.solve(R, found.x.reshape(first.shape))


STACKLOSS = "stackloss", "STACKLOSS", "AIRFLOW", "WATERTEMP", "ACIDCONC"
ENGEL = "engel", "foodexp", "income"


def huber_fit(y, X):
    model = sm.RLM(y, X, sm.robust.norms.HuberT(2))
    return model.fit(start_scale=1, update_scale=False, conv="coefs", tol=1e-10, maxiter=200)


def gamma_fit(y, X):
    return sm.GLM(y, X, sm.families.Gamma(sm.families.links.Identity())).fit(tol=1e-13)


@pytest.mark.filterwarnings("ignore:The Identity link")
@pytest.mark.parametrize(
    ("loss", "data", "values", "reference"),
    [
        (Topic("squared_loss.normal"), STACKLOSS, {}, lambda y, X: sm.OLS(y, X).fit()),
        (Topic("robust.huber"), STACKLOSS, {"delta": 2}, huber_fit),
        (
            Topic("classes.bernoulli"),
            ("anes96", "vote", "selfLR", "age", "educ"),
            {},
            lambda y, X: sm.Logit(y, X).fit(disp=False),
        ),
        (
            Topic("counts.poisson"),
            ("randhie", "mdvis", "lncoins", "physlm", "disea"),
            {},
            lambda y, X: sm.Poisson(y, X).fit(disp=False),
        ),
        (Topic("counts.gamma_noise"), STACKLOSS[:3], {"start": 17}, gamma_fit),
    ],
    ids=["normal", "huber", "bernoulli", "poisson", "gamma"],
)
def test_smooth_fits_agree_in_their_coefficients(loss, data, values, reference):
    X, y = load(*data)
    assert_allclose(
        fit(loss.function, loss.gradient, X, y, **values), reference(y, X).params, rtol=1e-5
    )


def test_softmax_fit_agrees_in_its_coefficients():
    X, party = load("anes96", "PID", "selfLR")
    theta = fit(classes.softmax_loss, classes.softmax_gradient, X, np.eye(7)[party.astype(int)])
    # Only differences between scores matter, and statsmodels holds the first class at 0.
    assert_allclose(
        theta[:, 1:] - theta[:, :1], sm.MNLogit(party, X).fit(disp=False).params, atol=1e-4
    )


@pytest.mark.parametrize(
    ("loss", "data", "values"),
    [
        (Topic("robust.laplace"), STACKLOSS, {}),
        *((Topic("robust.pinball"), ENGEL, {"tau": t}) for t in (0.1, 0.5, 0.9)),
    ],
    ids=["laplace", "pinball 0.1", "pinball 0.5", "pinball 0.9"],
)
def test_kinked_fits_agree_in_their_objective(loss, data, values):
    X, y = load(*data)
    theirs = linear_model.QuantileRegressor(
        quantile=values.get("tau", 0.5), alpha=0, fit_intercept=False
    )
    thetas = fit(loss.function, loss.gradient, X, y, **values), theirs.fit(X, y).coef_
    assert_allclose(*(loss.function(y, X @ theta, **values).sum() for theta in thetas), rtol=1e-8)


@pytest.mark.parametrize("labels", [[0, 1], [[2, 0], [1, 1]], [[0, 1, 0]]])
def test_softmax_does_not_take_class_indices_for_rows(labels):
    with pytest.raises(InputError, match="numpy.eye"):
        classes.softmax_loss(labels, [[1.0, 2.0], [0.5, 0.0]])
    assert_allclose(classes.softmax_loss([[0, 1]], [[0, 0]]), [np.log(2)])
