"""`derive_loss` on densities from outside the atlas, each compared with SciPy."""

import numpy as np
import pytest
import sympy as sp
import sympy.stats
from scipy import stats
from sympy import (
    Abs,
    Interval,
    Piecewise,
    Rational,
    binomial,
    cosh,
    erf,
    exp,
    factorial,
    gamma,
    log,
    pi,
    sqrt,
)

from derivation import DensityError, InputError, Refuted, Undecided, check, derive_loss

y, m = sp.symbols("y m", real=True)
t, mu, p, s, k = sp.symbols("t mu p s k", positive=True)
c = sp.Symbol("c", integer=True, nonnegative=True)
n = sp.Symbol("n", integer=True, positive=True)
z = (y - m) / s
S, K, N = 1.7, 2.5, 6
VALUES = {s: S, k: K, n: N}
POINTS = {y: [-2.3, 0.4, 3.1], t: [0.2, 0.6, 0.9], c: [0, 1, 4], n: [1, 2, 5]}
PREDICTIONS = {m: [-0.7, 0.9, 1.4], mu: [0.4, 1.3, 2.2], p: [0.2, 0.5, 0.85]}
e = np.exp

# name: (density, observation, prediction, SciPy's distribution at that prediction, options)
OUTSIDE = {
    "logistic": (exp(-z) / (s * (1 + exp(-z)) ** 2), y, m, lambda m: stats.logistic(m, S), {}),
    "cauchy": (1 / (pi * s * (1 + z**2)), y, m, lambda m: stats.cauchy(m, S), {}),
    "gumbel": (exp(-z - exp(-z)) / s, y, m, lambda m: stats.gumbel_r(m, S), {}),
    "hyperbolic secant": (1 / (pi * s * cosh(z)), y, m, lambda m: stats.hypsecant(m, S), {}),
    "generalised normal": (
        k * exp(-(Abs(z) ** k)) / (2 * s * gamma(1 / k)),
        y,
        m,
        lambda m: stats.gennorm(K, m, S),
        {},
    ),
    "moyal": (exp(-(z + exp(-z)) / 2) / (s * sqrt(2 * pi)), y, m, lambda m: stats.moyal(m, S), {}),
    "skew normal": (
        exp(-(z**2) / 2) * (1 + erf(k * z / sqrt(2))) / (s * sqrt(2 * pi)),
        y,
        m,
        lambda m: stats.skewnorm(K, m, S),
        {},
    ),
    "two-piece Laplace": (
        Piecewise((exp(-k * z), y >= m), (exp(z / k), True)) / (s * (k + 1 / k)),
        y,
        m,
        lambda m: stats.laplace_asymmetric(K, m, S),
        {},
    ),
    "predicted width": (
        exp(-(y**2) / (2 * mu**2)) / (sqrt(2 * pi) * mu),
        y,
        mu,
        lambda m: stats.norm(0, m),
        {},
    ),
    "exponential": (exp(-t / mu) / mu, t, mu, lambda m: stats.expon(scale=m), {}),
    "exponential with its zero part": (
        Piecewise((mu * exp(-mu * y), y >= 0), (0, True)),
        y,
        mu,
        lambda m: stats.expon(scale=1 / m),
        {},
    ),
    "exponential by a condition": (
        mu * exp(-mu * y),
        y,
        mu,
        lambda m: stats.expon(scale=1 / m),
        {"given": y > 0},
    ),
    "log-normal": (
        exp(-((log(t) - m) ** 2) / (2 * s**2)) / (t * s * sqrt(2 * pi)),
        t,
        m,
        lambda m: stats.lognorm(S, scale=e(m)),
        {},
    ),
    "weibull": (
        k / mu * (t / mu) ** (k - 1) * exp(-((t / mu) ** k)),
        t,
        mu,
        lambda m: stats.weibull_min(K, scale=m),
        {},
    ),
    "rayleigh": (
        t / mu**2 * exp(-(t**2) / (2 * mu**2)),
        t,
        mu,
        lambda m: stats.rayleigh(scale=m),
        {},
    ),
    "inverse gaussian": (
        sqrt(s / (2 * pi * t**3)) * exp(-s * (t - mu) ** 2 / (2 * mu**2 * t)),
        t,
        mu,
        lambda m: stats.invgauss(m / S, scale=S),
        {},
    ),
    "inverse gamma": (
        mu**k / gamma(k) * t ** (-k - 1) * exp(-mu / t),
        t,
        mu,
        lambda m: stats.invgamma(K, scale=m),
        {},
    ),
    "lomax": (k / mu * (1 + t / mu) ** (-k - 1), t, mu, lambda m: stats.lomax(K, scale=m), {}),
    "log-logistic": (
        k / mu * (t / mu) ** (k - 1) / (1 + (t / mu) ** k) ** 2,
        t,
        mu,
        lambda m: stats.fisk(K, scale=m),
        {},
    ),
    "chi-squared": (
        t ** (mu / 2 - 1) * exp(-t / 2) / (2 ** (mu / 2) * gamma(mu / 2)),
        t,
        mu,
        stats.chi2,
        {},
    ),
    "levy": (
        sqrt(mu / (2 * pi)) * exp(-mu / (2 * t)) / t ** Rational(3, 2),
        t,
        mu,
        lambda m: stats.levy(scale=m),
        {},
    ),
    "gompertz": (mu * exp(t) * exp(-mu * (exp(t) - 1)), t, mu, stats.gompertz, {}),
    "beta": (
        gamma(k)
        / (gamma(p * k) * gamma((1 - p) * k))
        * t ** (p * k - 1)
        * (1 - t) ** ((1 - p) * k - 1),
        t,
        p,
        lambda m: stats.beta(m * K, (1 - m) * K),
        {"support": Interval(0, 1), "given": p < 1},
    ),
    "geometric": (p * (1 - p) ** c, c, p, lambda m: stats.geom(m, loc=-1), {}),
    "negative binomial": (
        gamma(c + k) / (factorial(c) * gamma(k)) * (k / (k + mu)) ** k * (mu / (k + mu)) ** c,
        c,
        mu,
        lambda m: stats.nbinom(K, K / (K + m)),
        {},
    ),
    "binomial": (
        binomial(n, c) * p**c * (1 - p) ** (n - c),
        c,
        p,
        lambda m: stats.binom(N, m),
        {"support": (0, n)},
    ),
    "bernoulli": (p**c * (1 - p) ** (1 - c), c, p, stats.bernoulli, {"support": {0, 1}}),
    "probit": (
        ((1 + erf(m / sqrt(2))) / 2) ** c * ((1 - erf(m / sqrt(2))) / 2) ** (1 - c),
        c,
        m,
        lambda m: stats.bernoulli(stats.norm.cdf(m)),
        {"support": {0, 1}},
    ),
    "complementary log-log": (
        (1 - exp(-exp(m))) ** c * exp(-exp(m)) ** (1 - c),
        c,
        m,
        lambda m: stats.bernoulli(1 - e(-e(m))),
        {"support": {0, 1}},
    ),
    "negative binomial by its probability": (
        binomial(c + k - 1, c) * p**k * (1 - p) ** c,
        c,
        p,
        lambda m: stats.nbinom(K, m),
        {},
    ),
    "rice": (t * exp(-(t**2 + mu**2) / 2) * sp.besseli(0, t * mu), t, mu, stats.rice, {}),
    "von mises": (
        exp(k * sp.cos(y - m)) / (2 * pi * sp.besseli(0, k)),
        y,
        m,
        lambda m: stats.vonmises(K, m),
        {"support": Interval(-pi, pi)},
    ),
    "poisson by its mean": (mu**c * exp(-mu) / factorial(c), c, mu, stats.poisson, {}),
    "planck": ((1 - exp(-mu)) * exp(-mu * c), c, mu, stats.planck, {}),
    "yule-simon": (mu * sp.beta(n, mu + 1), n, mu, stats.yulesimon, {}),
    "logarithmic": (-(p**n) / (n * log(1 - p)), n, p, stats.logser, {"given": p < 1}),
}


@pytest.mark.parametrize("name", OUTSIDE)
def test_a_density_from_outside_the_atlas(name):
    density, observed, predicted, reference, options = OUTSIDE[name]
    result = derive_loss(density, observed, predicted, **options)
    assert not result.constant.has(predicted) and not result.scale.has(observed, predicted)
    fixed = {symbol: value for symbol, value in VALUES.items() if symbol != observed}
    extra = [fixed[symbol] for symbol in result.parameters]

    def minus_log(point, guess):
        law = reference(guess)
        return -(law.logpmf if observed.is_integer else law.logpdf)(point)

    for point, guess in zip(POINTS[observed], PREDICTIONS[predicted], strict=True):
        point = point % 2 if options.get("support") == {0, 1} else point
        point = abs(point) if name.startswith("exponential") else point
        scale, constant = (
            float(x.subs({**fixed, observed: point})) for x in (result.scale, result.constant)
        )
        assert scale > 0
        assert scale * result.function(point, guess, *extra) + constant == pytest.approx(
            minus_log(point, guess)
        )
        slope = (minus_log(point, guess + 1e-6) - minus_log(point, guess - 1e-6)) / 2e-6
        assert scale * result.gradient(point, guess, *extra) == pytest.approx(
            slope, rel=1e-5, abs=1e-7
        )


NORMAL = exp(-(z**2) / 2) / (sqrt(2 * pi) * s)


def test_the_normal_gives_half_the_square_unless_the_author_chooses_otherwise():
    assert derive_loss(NORMAL, y, m).loss == (y - m) ** 2 / 2
    assert derive_loss(NORMAL, y, m, scale=1 / (2 * s**2)).loss == (y - m) ** 2


def test_like_terms_are_gathered():
    assert derive_loss(*OUTSIDE["weibull"][:3]).loss == k * log(mu) + (t / mu) ** k
    geometric = derive_loss(mu**c * (1 + mu) ** (-c - 1), c, mu)
    assert geometric.loss == (c + 1) * log(mu + 1) - c * log(mu)


def test_a_loss_runs_even_if_its_gradient_cannot_be_checked():
    zipf = derive_loss(n ** (-mu - 1) / sp.zeta(mu + 1), n, mu)
    assert zipf.function(3, 1.5) == pytest.approx(-stats.zipf(2.5).logpmf(3))
    with pytest.raises(Undecided, match="no rule for the derivative of zeta"):
        zipf.gradient(3, 1.5)


def test_a_tested_mass_is_an_assumption_and_an_integrated_one_is_not():
    assert any(a.has(sp.Integral) for a in derive_loss(NORMAL, y, m).assumptions)
    assert not derive_loss(NORMAL, y, m, integrate=True).assumptions


def test_the_range_of_a_probability_is_listed():
    assumptions = derive_loss(p * (1 - p) ** c, c, p).assumptions
    assert check(p < 1, given=assumptions[0])


def test_a_restated_loss_is_checked():
    assert derive_loss(NORMAL, y, m, loss=(y**2 + m**2) / 2 - y * m).loss.is_Add
    with pytest.raises(Refuted):
        derive_loss(NORMAL, y, m, loss=Abs(y - m))


@pytest.mark.parametrize(
    ("density", "observed", "predicted", "options", "cause"),
    [
        (NORMAL * (1 + 2 * z), y, m, {}, "negative somewhere"),
        (NORMAL * sqrt(s), y, m, {}, "mass .* not 1"),
        (NORMAL * Rational(100001, 100000), y, m, {}, "mass .* not 1"),
        (mu**c / factorial(c), c, mu, {}, "mass .* not 1"),
        (1 / (1 + Abs(y - m)), y, m, {}, "mass .* not 1"),
        (p**c * (1 - p) ** (1 - c), c, p, {}, "mass .* not 1"),
        (NORMAL.subs(m, 0), y, m, {}, "does not involve the prediction"),
        (Piecewise((1 / (2 * s), Abs(y - m) <= s), (0, True)), y, m, {}, "support moves"),
        (sp.Heaviside(t - mu) * k * mu**k / t ** (k + 1), t, mu, {}, "support moves"),
        (1 / mu, t, mu, {"support": Interval(0, mu)}, "support moves"),
        (k * mu**k / t ** (k + 1), t, mu, {"given": t > mu}, "support moves"),
        (sympy.stats.density(sympy.stats.Uniform("U", m - 1, m + 1))(y), y, m, {}, "support moves"),
        (sympy.stats.density(sympy.stats.Pareto("P", mu, k))(t), t, mu, {}, "drop the range"),
        (sympy.stats.density(sympy.stats.Exponential("E", mu))(y), y, mu, {}, "drop the range"),
        (NORMAL, y, m, {"support": {0, 2}}, "consecutive"),
    ],
)
def test_what_is_not_a_usable_density_is_refused(density, observed, predicted, options, cause):
    with pytest.raises(DensityError, match=cause):
        derive_loss(density, observed, predicted, **options)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("exp(-y)", y, m), {}, "string"),
        ((0.5 * exp(-Abs(y - m)), y, m), {}, "float"),
        ((NORMAL, y, 2 * m), {}, "symbols"),
        ((NORMAL, y, sp.Symbol("m")), {}, "name m"),
        ((NORMAL, y, m), {"scale": y**2 + 1}, "same for all"),
        ((NORMAL, y, m), {"scale": -1}, "positive"),
    ],
)
def test_bad_arguments_are_named(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        derive_loss(*arguments, **options)
