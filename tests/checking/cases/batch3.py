"""Forty more steps, all written before any was run, each with a false twin. Model-labelled."""

import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Determinant,
    Eq,
    Inverse,
    KroneckerDelta,
    Max,
    Min,
    Ne,
    Piecewise,
    Q,
    S,
    Sum,
    Trace,
    atan,
    atanh,
    binomial,
    cosh,
    digamma,
    exp,
    factorial,
    gamma,
    log,
    pi,
    sinh,
    sqrt,
)

from .vocabulary import *


def batch(slip):
    miss = obs - Z * b
    v_bar, f_bar = rows(v[t], t) / N, rows(f[t], t) / N
    precision = Z.T * Z / omega + C
    centre = Inverse(precision) * Z.T * obs / omega
    tukey = Piecewise((1 - (1 - (e / tau) ** 2) ** 3, Abs(e) < tau), (1, True))
    share = exp(F[r, s]) / columns(exp(F[r, t]), t)
    return {
        "rayleigh": (
            log(joint(T[r] / omega * exp(-(T[r] ** 2) / (2 * omega)))),
            log(joint(T[r])) - slip(N, 1) * log(omega) - rows(T[r] ** 2) / (2 * omega),
        ),
        "frechet": (
            -log(joint(kappa * T[r] ** (-1 - kappa) * exp(-(T[r] ** -kappa)))),
            rows(exp(-kappa * log(T[r])))
            + (slip(1, -1) + kappa) * rows(log(T[r]))
            - N * log(kappa),
        ),
        "lomax": (
            log(joint(kappa / tau * (1 + T[r] / tau) ** (-kappa - 1))),
            N * log(kappa * tau ** slip(kappa, 1)) - (kappa + 1) * rows(log(tau + T[r])),
        ),
        "kumaraswamy": (
            Derivative(
                rows(log(kappa * phi * P[r] ** (kappa - 1) * (1 - P[r] ** kappa) ** (phi - 1))), phi
            ),
            N / phi + rows(log(1 - P[r] ** slip(kappa, 1))),
            [P[r] < 1],
        ),
        "log-logistic": (
            1 / (1 + (eps / tau) ** -kappa),
            expit(kappa * (log(eps) - slip(1, -1) * log(tau))),
        ),
        "chi-squared": (
            log(eps ** (K / 2 - 1) * exp(-eps / 2) / (2 ** (K / 2) * gamma(K / 2))),
            K / 2 * log(eps / slip(2, 1)) - log(eps) - eps / 2 - sp.loggamma(K / 2),
        ),
        "gamma with a log link": (
            Derivative(rows(-kappa * (T[r] * exp(-score) + score)), coef[q]),
            kappa * rows((T[r] / exp(score) - slip(1, 0)) * F[r, q]),
            [q <= K],
        ),
        "gamma score in the shape": (
            Derivative(
                log(
                    joint(
                        (kappa / rho) ** kappa
                        * T[r] ** (kappa - 1)
                        * exp(-kappa * T[r] / rho)
                        / gamma(kappa)
                    )
                ),
                kappa,
            ),
            N * (log(kappa) + slip(1, 0) - digamma(kappa)) + rows(log(T[r] / rho) - T[r] / rho),
        ),
        "poisson with exposure": (
            log(joint((T[r] * exp(c)) ** hits[r] * exp(-T[r] * exp(c)) / factorial(hits[r]))),
            c * rows(hits[r])
            - exp(c) * slip(rows(T[r]), N)
            + rows(hits[r] * log(T[r]) - log(factorial(hits[r]))),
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
        "beta prior on a binomial": (
            joint(rho ** hits[r] * (1 - rho) ** misses[r])
            * rho ** (kappa - 1)
            * (1 - rho) ** (phi - 1),
            rho ** (kappa + rows(hits[r]) - 1) * (1 - rho) ** (phi + rows(misses[r]) - slip(1, 0)),
            [rho < 1],
        ),
        "mean of a beta": (
            sp.beta(kappa + 1, phi) / sp.beta(kappa, phi),
            kappa / (kappa + phi + slip(0, 1)),
        ),
        "absorption": (q * binomial(N, q), slip(N, q) * binomial(N - 1, q - 1), [q <= N]),
        "cauchy distribution function": (
            Derivative(S.Half + atan((e - loc) / tau) / pi, e),
            slip(tau, 1) / (pi * (tau**2 + (e - loc) ** 2)),
        ),
        "fisher's transform": (Derivative(atanh(c), c), 1 / (1 - slip(1, -1) * c**2), [Abs(c) < 1]),
        "ising spins": (
            log(joint(exp(v[r] * c) / (2 * cosh(c)))),
            c * rows(v[r]) - N * log(exp(c) + exp(-slip(c, 0))),
        ),
        "double angle": (Derivative(sinh(c * e) ** 2, c), slip(e, c) * sinh(2 * c * e)),
        "tukey's biweight": (
            Derivative(tukey, e),
            Piecewise((slip(6, 3) * e * (tau**2 - e**2) ** 2 / tau**6, e**2 <= tau**2), (0, True)),
        ),
        "squared hinge": (
            Derivative(rows(Max(0, 1 - c * v[r]) ** 2), c),
            -2 * rows(slip(v[r], 1) * Max(0, 1 - c * v[r])),
        ),
        "expectile": (
            rows(Abs(rho - Piecewise((1, v[r] < 0), (0, True))) * v[r] ** 2),
            rho * rows(Max(v[r], 0) ** 2) + (1 - slip(rho, 0)) * rows(Min(v[r], 0) ** 2),
            [rho < 1],
        ),
        "scale leaves a modulus": (
            rows(Abs(v[r] / tau - loc / tau)) + sqrt(c**2 * omega),
            rows(Abs(loc - v[r])) / tau + slip(Abs(c), c) * sqrt(omega),
        ),
        "poisson deviance has a sign": (
            rows(T[r] * log(T[r] / P[r]) - slip(1, 2) * (T[r] - P[r])) >= 0,
        ),
        "logistic loss is convex": (
            slip(1, -1) * Derivative(rows(log(1 + exp(c * f[r])) - v[r] * c * f[r]), c, 2) >= 0,
        ),
        "softplus is above the ramp": (log(1 + exp(e)) > Max(e, slip(0, 1)),),
        "softmax rows": (rows(columns(share)), slip(N, K)),
        "softmax jacobian": (
            Derivative(exp(f[q]) / columns(exp(f[s])), f[t]),
            exp(f[q])
            / columns(exp(f[s]))
            * (slip(KroneckerDelta(q, t), 1) - exp(f[t]) / columns(exp(f[s]))),
            [q <= K, t <= K],
        ),
        "entropy of a product": (
            rows(columns(P[r] * A[s] * log(P[r] * A[s]))),
            rows(P[r] * log(P[r])) + slip(1, N) * columns(A[s] * log(A[s])),
            [Eq(rows(P[r]), 1), Eq(columns(A[s]), 1)],
        ),
        "covariance": (
            rows((v[r] - v_bar) * (f[r] - f_bar)),
            rows(v[r] * f[r]) - slip(N, 1) * v_bar * f_bar,
        ),
        "fitted slope": (
            rows(f[r] * (v[r] - c * f[r])),
            slip(0, 1),
            [Ne(rows(f[r] ** 2), 0), Eq(c, rows(f[r] * v[r]) / rows(f[r] ** 2))],
        ),
        "change point": (
            Sum((v[r] - c) ** 2, (r, 1, q)) + Sum((v[r] - g) ** 2, (r, q + 1, N)),
            rows(v[r] ** 2)
            - 2 * c * Sum(v[r], (r, 1, q))
            - 2 * g * Sum(v[r], (r, q + 1, N))
            + q * c**2
            + (N - slip(q, 0)) * g**2,
            [q <= N],
        ),
        "intercept peeled off": (
            Sum(coef[s] * F[r, s], (s, 0, K)),
            slip(coef[0], 0) + score,
            [Eq(F[r, 0], 1)],
        ),
        "discounted weights": (
            Sum(rho**t, (t, 0, M)),
            (1 - rho ** (M + slip(1, 0))) / (1 - rho),
            [Ne(rho, 1)],
        ),
        "elastic net component": (
            Derivative(
                rows((v[r] - score) ** 2) / (2 * N)
                + tau * columns(Abs(coef[s]))
                + phi * columns(coef[s] ** 2),
                coef[q],
            ),
            -rows((v[r] - score) * F[r, q]) / N + tau + slip(2, 1) * phi * coef[q],
            [q <= K, coef[q] > 0],
        ),
        "posterior square": (
            miss.T * miss / omega + b.T * C * b,
            (b - centre).T * precision * (b - centre)
            + obs.T * obs / omega
            - slip(1, 2) * centre.T * precision * centre,
            [Q.symmetric(C), Q.invertible(precision)],
        ),
        "normal mean gradient": (
            Derivative((b - b0).T * Inverse(C) * (b - b0) / 2, b0),
            slip(1, -1) * Inverse(C) * (b0 - b),
            [Q.positive_definite(C)],
        ),
        "frobenius gradient": (
            Derivative(Trace((Z * C - Z).T * (Z * C - Z)), C),
            2 * slip(Z.T * Z * (C - EYE), (C - EYE) * Z.T * Z),
        ),
        "cholesky determinant": (
            log(Determinant(Inverse(D * D.T))),
            -slip(2, 1) * log(Abs(Determinant(D))),
            [Q.invertible(D)],
        ),
        "ridge path": (
            Derivative(Inverse(Z.T * Z + tau * EYE) * Z.T * obs, tau),
            -(Inverse(Z.T * Z + tau * EYE) ** slip(2, 1)) * Z.T * obs,
        ),
        "rotated residuals": (
            (W * miss).T * (W * miss),
            obs.T * obs - slip(2, 1) * obs.T * Z * b + b.T * Z.T * Z * b,
            [Q.orthogonal(W)],
        ),
    }


TRUE, FALSE = true_and_false(batch)
