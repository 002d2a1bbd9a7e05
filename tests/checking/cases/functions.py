"""Steps with functions, each with a false twin. Model-labelled."""

import sympy as sp
from sympy import (
    Abs,
    Eq,
    Max,
    Min,
    Piecewise,
    S,
    binomial,
    cosh,
    exp,
    factorial,
    gamma,
    log,
    pi,
    sech,
    sign,
    sqrt,
)

from .vocabulary import *


def cases(slip):
    huber = Piecewise((e**2 / 2, Abs(e) <= tau), (tau * (Abs(e) - tau / 2), True))
    return {
        "binomial coefficient": (
            log(binomial(M, h)),
            log(factorial(M)) - log(factorial(h)) - log(gamma(M - h + slip(1, 2))),
            [h <= M],
        ),
        "negative binomial": (
            log(
                gamma(h + phi)
                / (gamma(phi) * factorial(h))
                * (phi / (phi + exp(c))) ** phi
                * (exp(c) / (phi + exp(c))) ** h
            ),
            sp.loggamma(h + phi)
            - sp.loggamma(phi)
            - sp.loggamma(h + 1)
            + phi * log(phi)
            + h * c
            - (slip(h, 0) + phi) * log(phi + exp(c)),
        ),
        "logistic density": (exp(-e) / (1 + exp(-e)) ** 2, sech(e / 2) ** 2 / slip(4, 2)),
        "stable log cosh": (log(cosh(e)), Abs(e) + log(1 + exp(-2 * Abs(e))) - slip(log(2), 0)),
        "huber in one line": (huber, e**2 / 2 - Max(Abs(e) - tau, 0) ** 2 / slip(2, 1)),
        "logit link": (
            h * log(rho) + (M - h) * log(1 - rho),
            h * log(rho / (1 - rho)) - slip(M, h) * log(1 + rho / (1 - rho)),
            [rho < 1],
        ),
        "pascal's rule": (
            binomial(M + 1, h + 1),
            binomial(M, h) + slip(1, 2) * binomial(M, h + 1),
            [h < M],
        ),
        "stable cross-entropy": (
            -g * log(expit(e)) - (1 - g) * log(expit(-e)),
            Max(e, 0) - e * g + log(1 + exp(-slip(Abs(e), e))),
        ),
        "soft threshold": (sign(c) * Max(Abs(c) - tau, 0), c - Min(tau, Max(-slip(tau, 0), c))),
        "inverse gamma prior": (
            omega ** (-N / 2)
            * exp(-eps / (2 * omega))
            * (1 / omega) ** (kappa + 1)
            * exp(-tau / omega)
            / factorial(h),
            exp(-(kappa + N / 2 + 1) * log(omega) - (tau + eps / slip(2, 1)) / omega)
            / gamma(h + 1),
        ),
        "log-logistic": (
            1 / (1 + (eps / tau) ** (-kappa)),
            expit(kappa * (log(eps) - slip(1, -1) * log(tau))),
        ),
        "chi-squared": (
            log(eps ** (K / 2 - 1) * exp(-eps / 2) / (2 ** (K / 2) * gamma(K / 2))),
            K / 2 * log(eps / slip(2, 1)) - log(eps) - eps / 2 - sp.loggamma(K / 2),
        ),
        "zero-truncated poisson": (
            log(rho**q * exp(-rho) / (factorial(q) * (1 - exp(-rho)))),
            q * log(rho) - log(exp(rho) - 1) - log(q) - log(factorial(q - slip(1, 0))),
        ),
        "zero-inflated poisson": (
            log(
                Piecewise(
                    (expit(c) + (1 - expit(c)) * exp(-rho), Eq(h, 0)),
                    ((1 - expit(c)) * exp(-rho) * rho**h, True),
                )
            ),
            Piecewise((log(exp(c) + exp(-rho)), Eq(h, 0)), (h * log(rho) - rho, True))
            - log(1 + exp(slip(c, -c))),
        ),
        "mean of a beta": (
            sp.beta(kappa + 1, phi) / sp.beta(kappa, phi),
            kappa / (kappa + phi + slip(0, 1)),
        ),
        "absorption": (q * binomial(N, q), slip(N, q) * binomial(N - 1, q - 1), [q <= N]),
        "nakagami": (
            log(
                2
                * kappa**kappa
                * eps ** (2 * kappa - 1)
                * exp(-kappa * eps**2 / omega)
                / (gamma(kappa) * omega**kappa)
            ),
            log(2 / eps)
            + kappa * (log(kappa * eps**2 / omega) - slip(1, 2) * eps**2 / omega)
            - log(gamma(kappa)),
        ),
        "generalised extreme value": (
            log((1 + phi * e) ** (-1 / phi - 1) * exp(-((1 + phi * e) ** (-1 / phi)))),
            -(slip(1, 0) + 1 / phi) * log(1 + phi * e) - exp(-log(1 + phi * e) / phi),
            [1 + phi * e > 0],
        ),
        "student with one degree": (
            gamma(S.One) / (sqrt(pi) * gamma(S.Half) * tau) / (1 + (e / tau) ** 2),
            slip(tau, 1) / (pi * (tau**2 + e**2)),
        ),
        "logarithmic series": (
            log(-(rho**q) / (q * log(1 - rho))),
            q * log(rho) - slip(1, 0) * log(q) - log(-log(1 - rho)),
            [rho < 1],
        ),
        "negative binomial coefficient": (
            binomial(h + q - 1, h),
            gamma(h + q) / (factorial(h) * gamma(q + slip(0, 1))),
        ),
        "poisson ratio": (
            exp(-rho) * rho ** (h + 1) / factorial(h + 1),
            rho / (h + slip(1, 2)) * exp(h * log(rho) - rho) / factorial(h),
        ),
        "ordinal link": (expit(c) - expit(g), expit(c) * expit(-g) * (1 - exp(slip(g - c, c - g)))),
        "insensitive loss": (Max(Abs(e) - eps, 0), Max(e - eps, 0) - Min(e + slip(eps, 0), 0)),
    }


TRUE, FALSE = true_and_false(cases)
