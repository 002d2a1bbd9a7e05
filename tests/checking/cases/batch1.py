"""Forty steps, all written before any was run, each with a false twin. Model-labelled."""

import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Determinant,
    Eq,
    Inverse,
    Max,
    Ne,
    Piecewise,
    Product,
    Q,
    S,
    Sum,
    Trace,
    binomial,
    cosh,
    digamma,
    exp,
    factorial,
    gamma,
    log,
    pi,
    sech,
    sqrt,
    tanh,
)

from .vocabulary import *


def batch(slip):
    weibull = kappa / tau * (T[r] / tau) ** (kappa - 1) * exp(-((T[r] / tau) ** kappa))
    huber = Piecewise((e**2 / 2, Abs(e) <= tau), (tau * (Abs(e) - tau / 2), True))
    u = (v[r] - loc) / tau
    miss = obs - Z * b
    ridge = Z.T * Z + tau * EYE
    mean = rows(v[t], t) / N
    return {
        "binomial": (
            log(
                joint(
                    binomial(hits[r] + misses[r], hits[r]) * rho ** hits[r] * (1 - rho) ** misses[r]
                )
            ),
            rows(log(binomial(hits[r] + misses[r], hits[r])))
            + log(rho) * rows(hits[r])
            + log(1 - slip(rho, rho / 2)) * rows(misses[r]),
            [rho < 1],
        ),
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
        "negative binomial score": (
            Derivative(rows(hits[r] * score - (hits[r] + phi) * log(phi + exp(score))), coef[q]),
            rows(slip(phi, 1) * (hits[r] - exp(score)) / (phi + exp(score)) * F[r, q]),
            [q <= K],
        ),
        "beta": (
            log(joint(P[r] ** (kappa - 1) * (1 - P[r]) ** (tau - 1) / sp.beta(kappa, tau))),
            (kappa - 1) * rows(log(P[r]))
            + (tau - 1) * rows(log(1 - P[r]))
            - N * (log(gamma(kappa)) + log(gamma(tau)) - slip(1, -1) * log(gamma(kappa + tau))),
            [P[r] < 1],
        ),
        "beta score": (
            Derivative(log(sp.beta(kappa, tau)), kappa),
            digamma(kappa) - digamma(slip(kappa + tau, tau)),
        ),
        "weibull": (
            log(joint(weibull)),
            N * log(kappa)
            - N * slip(kappa, 1) * log(tau)
            + (kappa - 1) * rows(log(T[r]))
            - rows(T[r] ** kappa) / tau**kappa,
        ),
        "weibull score in the shape": (
            Derivative(rows(log(weibull)), kappa),
            N / kappa
            + rows(log(T[r] / tau))
            - rows((T[r] / tau) ** kappa * log(T[r] / slip(tau, 1))),
        ),
        "log-normal": (
            log(joint(exp(-((log(T[r]) - loc) ** 2) / (2 * tau**2)) / (T[r] * tau * sqrt(2 * pi)))),
            -slip(1, 0) * rows(log(T[r]))
            - N * log(2 * pi * tau**2) / 2
            - rows(log(T[r] / exp(loc)) ** 2) / (2 * tau**2),
        ),
        "inverse gaussian": (
            log(
                joint(
                    sqrt(phi / (2 * pi * T[r] ** 3))
                    * exp(-phi * (T[r] - rho) ** 2 / (2 * rho**2 * T[r]))
                )
            ),
            N / 2 * log(phi / (2 * pi))
            - 3 * rows(log(T[r])) / 2
            - phi / (2 * rho**2) * rows(T[r])
            + N * phi / slip(rho, 2 * rho)
            - phi / 2 * rows(1 / T[r]),
        ),
        "logistic density": (exp(-e) / (1 + exp(-e)) ** 2, sech(e / 2) ** 2 / slip(4, 2)),
        "logistic score": (
            Derivative(rows(-u - 2 * log(1 + exp(-u))), loc),
            rows(tanh(u / slip(2, 1))) / tau,
        ),
        "gumbel": (
            log(joint(exp(-u - exp(-u)) / tau)),
            -N * log(tau)
            - (rows(v[r]) - N * loc) / tau
            - exp(slip(loc, -loc) / tau) * rows(exp(-v[r] / tau)),
        ),
        "cauchy curvature": (
            Derivative(log(1 + (e / tau) ** 2), e, 2),
            2 * (tau**2 - slip(1, -1) * e**2) / (tau**2 + e**2) ** 2,
        ),
        "hyperbolic secant": (
            log(joint(sech(pi * u / 2) / (2 * tau))),
            -N * log(slip(2, 1) * tau) - rows(log(cosh(pi * u / 2))),
        ),
        "stable log cosh": (log(cosh(e)), Abs(e) + log(1 + exp(-2 * Abs(e))) - slip(log(2), 0)),
        "dirichlet times multinomial": (
            Product(P[s] ** (A[s] - 1), (s, 1, K)) * Product(P[s] ** hits[s], (s, 1, K)),
            Product(P[t] ** (A[t] + hits[t] - slip(1, 0)), (t, 1, K)),
        ),
        "multinomial": (
            log(factorial(M) * Product(P[s] ** hits[s] / factorial(hits[s]), (s, 1, K))),
            log(gamma(M + 1)) + columns(hits[s] * log(P[s]) - log(gamma(hits[s] + slip(1, 2)))),
        ),
        "softmax gradient": (
            Derivative(columns(P[s] * (f[s] - log(columns(exp(f[t]), t)))), f[q]),
            P[q] - exp(f[q]) / slip(columns(exp(f[s])), 1),
            [q <= K, Eq(columns(P[s]), 1)],
        ),
        "huber slope": (Derivative(huber, e), Max(-tau, sp.Min(slip(tau, 2 * tau), e))),
        "huber in one line": (huber, e**2 / 2 - Max(Abs(e) - tau, 0) ** 2 / slip(2, 1)),
        "pinball": (
            rows(Max(rho * (v[r] - c), (rho - 1) * (v[r] - c))),
            rows(Abs(v[r] - c)) / 2 + (rho - slip(S.Half, 1)) * rows(v[r] - c),
        ),
        "gamma prior on a poisson rate": (
            joint(rho ** hits[r] * exp(-rho)) * rho ** (kappa - 1) * exp(-tau * rho),
            rho ** (kappa + rows(hits[r]) - 1) * exp(-(tau + slip(N, 1)) * rho),
        ),
        "normal prior, completed square": (
            phi * rows((v[r] - c) ** 2) + omega * (c - loc) ** 2,
            (N * phi + omega) * (c - (phi * rows(v[r]) + omega * loc) / (N * phi + omega)) ** 2
            + phi * rows(v[r] ** 2)
            + omega * loc**2
            - (phi * rows(v[r]) + omega * loc) ** 2 / (slip(N, 1) * phi + omega),
        ),
        "divergence is cross-entropy less entropy": (
            columns(P[s] * log(P[s] / A[s])),
            -columns(P[s] * log(A[s])) + slip(1, -1) * columns(P[s] * log(P[s])),
        ),
        "divergence of exponentials has a sign": (log(rho / tau) + tau / rho - slip(1, 2) >= 0,),
        "ridge gradient": (
            Derivative(miss.T * miss + tau * b.T * b, b),
            2 * ridge * b - slip(2, 1) * Z.T * obs,
        ),
        "ridge solution": (
            Z.T * (obs - Z * Inverse(ridge) * Z.T * obs),
            slip(tau, 1) * Inverse(ridge) * Z.T * obs,
        ),
        "weighted gradient": (
            Derivative(miss.T * W * miss, b),
            -slip(2, 1) * Z.T * W * miss,
            [Q.symmetric(W)],
        ),
        "mahalanobis as a trace": (
            ((b - b0).T * Inverse(C) * (b - b0))[0, 0],
            Trace(slip(Inverse(C), C) * (b - b0) * (b - b0).T),
            [Q.invertible(C)],
        ),
        "scaled covariance": (
            log(Determinant(tau**2 * C)),
            2 * slip(K, 1) * log(tau) + log(Determinant(C)),
            [Q.positive_definite(C)],
        ),
        "precision gradient": (
            Derivative(log(Determinant(C)) - Trace(D * C), C),
            Inverse(C).T - slip(D.T, D),
            [Determinant(C) > 0],
        ),
        "logistic hessian": (
            Derivative(rows(log(1 + exp(score))), coef[q], coef[t]),
            rows(expit(score) * (1 - slip(1, 0) * expit(score)) * F[r, q] * F[r, t]),
            [q <= K, t <= K],
        ),
        "running mean": (
            Sum(v[r], (r, 1, N + 1)) / (N + 1),
            mean + (v[N + 1] - mean) / slip(N + 1, N),
        ),
        "two samples": (
            Sum(log(T[r]), (r, 1, N + K)),
            log(joint(T[r])) + Sum(log(T[r]), (r, N + slip(1, 0), N + K)),
        ),
        "telescope": (rows(f[r] - f[r - 1]), f[N] - f[slip(0, 1)]),
        "poisson curvature is negative": (
            slip(1, -1) * Derivative(rows(hits[r] * c * v[r] - exp(c * v[r])), c, 2) <= 0,
        ),
        "variance at its estimate": (
            -N / tau + rows(v[r] ** 2) / tau**3,
            slip(0, 1 / tau),
            [Eq(tau**2, rows(v[r] ** 2) / N)],
        ),
        "bernoulli variance": (
            rows((v[r] - rho) ** 2),
            (1 - slip(2, 1) * rho) * rows(v[r]) + N * rho**2,
            [Eq(v[r] ** 2, v[r])],
        ),
        "box-cox slope": (Derivative((eps**g - 1) / g, eps), eps ** (g - slip(1, 0)), [Ne(g, 0)]),
    }


TRUE, FALSE = true_and_false(batch)
