"""Ordinary models as a practitioner would write them, with values far into their tails."""

from functools import cache

import sympy as sp
from sympy import exp, factorial, gamma, pi, sqrt

from derivation import derive_loss

y, z, w = sp.symbols("y z w", real=True)
k, t = sp.Symbol("k", integer=True, nonnegative=True), sp.Symbol("t", positive=True)
r, q = sp.symbols("r q", positive=True)
sigmoid, BINARY, UNIT = 1 / (1 + exp(-z)), {"support": {0, 1}}, {"support": sp.Interval.open(0, 1)}
COUNTS, SIZES, SHARES = [0, 1, 7, 171, 4000], [1e-9, 0.3, 5.0, 1e4], [1e-9, 0.6, 1 - 1e-9]
SCORES = [-800.0, -90.0, -37.5, -3.0, 0.0, 0.7, 5.14, 20.0, 37.5, 300.0, 800.0]


def poisson(rate):
    return rate**k * exp(-rate) / factorial(k)


def normal(mean, width=1):
    return exp(-((y - mean) ** 2) / (2 * width**2)) / (width * sqrt(2 * pi))


def bernoulli(p):
    return p**k * (1 - p) ** (1 - k)


def negative_binomial(mean, size):
    ways = gamma(k + size) / (gamma(size) * factorial(k))
    return ways * (size / (size + mean)) ** size * (mean / (size + mean)) ** k


def beta(mean, size):
    a, b = mean * size, (1 - mean) * size
    return gamma(size) / (gamma(a) * gamma(b)) * t ** (a - 1) * (1 - t) ** (b - 1)


def inflated(share):
    zero = share + (1 - share) * exp(-exp(z))
    return sp.Piecewise((zero, sp.Eq(k, 0)), ((1 - share) * poisson(exp(z)), True))


# Each: the density, the observation, the predictions, the options, and values of the observation.
MODELS = {
    "logistic": (bernoulli(sigmoid), k, z, BINARY, [0, 1]),
    "cloglog": (bernoulli(1 - exp(-exp(z))), k, z, BINARY, [0, 1]),
    "probit": (bernoulli((1 + sp.erf(z / sqrt(2))) / 2), k, z, BINARY, [0, 1]),
    "binomial": (
        sp.binomial(2000, k) * sigmoid**k * (1 - sigmoid) ** (2000 - k),
        k, z, {"support": range(2001)}, [0, 3, 1000, 2000],
    ),
    "poisson": (poisson(exp(z)), k, z, {}, COUNTS),
    "truncated": (
        poisson(exp(z)) / (1 - exp(-exp(z))), k, z, {"support": sp.Range(1, sp.oo)}, COUNTS[1:],
    ),
    "inflated": (inflated(q), k, z, {"given": [q < 1]}, COUNTS),
    "learned inflation": (inflated(1 / (1 + exp(-w))), k, (z, w), {}, COUNTS),
    "inflated, dispersed": (
        sp.Piecewise(
            (q + (1 - q) * (r / (r + exp(z))) ** r, sp.Eq(k, 0)),
            ((1 - q) * negative_binomial(exp(z), r), True),
        ),
        k, z, {"given": [q < 1]}, COUNTS,
    ),
    "negative binomial": (negative_binomial(exp(z), r), k, z, {}, COUNTS),
    "learned dispersion": (negative_binomial(exp(z), exp(w)), k, (z, w), {}, COUNTS),
    "beta": (beta(sigmoid, r), t, z, UNIT, SHARES),
    "learned precision": (beta(sigmoid, exp(w)), t, (z, w), UNIT, SHARES),
    "gamma": (t ** (r - 1) * exp(-r * t / exp(z)) * (r / exp(z)) ** r / gamma(r), t, z, {}, SIZES),
    "weibull": (r / exp(z) * (t / exp(z)) ** (r - 1) * exp(-((t / exp(z)) ** r)), t, z, {}, SIZES),
    "learned spread": (normal(z, exp(w)), y, (z, w), {}, [-3.0, 1e3]),
    "mixture": (q * normal(z) + (1 - q) * normal(w, 3), y, (z, w), {"given": [q < 1]}, [-3.0, 1e3]),
    "sech": (1 / (pi * sp.cosh(y - z)), y, z, {}, [-3.0, 1e3]),
    "cauchy": (1 / (pi * (1 + (y - z) ** 2)), y, z, {}, [-3.0, 1e3]),
}  # fmt: skip
PARAMETERS = {r: 2.5, q: 0.3}


@cache
def loss_of(name):
    density, observed, predicted, options, _ = MODELS[name]
    return derive_loss(density, observed, predicted, **options)


def predictions(loss):
    return loss.prediction if isinstance(loss.prediction, tuple) else (loss.prediction,)
