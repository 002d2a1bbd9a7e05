"""Forty harder steps, all written before any was run, each with a false twin. Model-labelled."""

import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Determinant,
    DiagMatrix,
    Eq,
    Inverse,
    Matrix,
    Max,
    Min,
    Ne,
    Piecewise,
    Product,
    Q,
    S,
    Sum,
    Trace,
    binomial,
    cosh,
    erf,
    exp,
    factorial,
    gamma,
    log,
    pi,
    polygamma,
    sign,
    sqrt,
    tanh,
)

from .vocabulary import *


def batch(slip):
    miss = obs - Z * b
    gram = Z.T * Z
    hat = Z * Inverse(gram) * Z.T
    mean = rows(v[t], t) / N
    centre = rows(T[t] * v[t], t) / rows(T[t], t)
    cover = Matrix([[tau**2, c * tau * phi], [c * tau * phi, phi**2]])
    pair = Matrix([e, g])
    softmax = exp(f[q]) / columns(exp(f[s]))
    return {
        "pareto": (
            log(joint(kappa * tau**kappa / T[r] ** (kappa + 1))),
            N * log(kappa / tau) - (kappa + slip(1, 0)) * rows(log(T[r] / tau)),
        ),
        "geometric": (
            joint((1 - rho) ** hits[r] * rho),
            rho ** slip(N, 1) * (1 - rho) ** rows(hits[r]),
            [rho < 1],
        ),
        "binomial at the ends too": (
            joint(rho ** hits[r] * (1 - rho) ** (M - hits[r])),
            rho ** rows(hits[r]) * (1 - rho) ** (slip(N, N + 1) * M - rows(hits[r])),
            [rho <= 1, hits[r] <= M],
        ),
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
        "rising product": (
            log(gamma(phi + h) / gamma(phi)),
            Sum(log(phi + t - slip(1, 0)), (t, 1, h)),
        ),
        "dirichlet information": (
            Derivative(log(gamma(columns(A[s]))) - columns(log(gamma(A[s]))), A[q], 2),
            polygamma(1, columns(A[s])) - polygamma(slip(1, 0), A[q]),
            [q <= K],
        ),
        "censored exponential": (
            log(joint((rho * exp(-rho * T[r])) ** v[r] * exp(-rho * T[r]) ** (1 - v[r]))),
            log(rho) * rows(v[r]) - rho * rows(T[r] * slip(1, v[r])),
        ),
        "complementary log-log": (
            Derivative(log(1 - exp(-exp(c))), c),
            exp(c) / (exp(exp(c)) - slip(1, 0)),
        ),
        "probit slope": (
            Derivative((1 + erf(e / sqrt(2))) / 2, e),
            exp(-(e**2) / 2) / sqrt(slip(2, 1) * pi),
        ),
        "generalised normal": (
            Derivative(rows(-log(tau) - (T[r] / tau) ** kappa), tau),
            -N / tau + kappa * tau ** (-kappa - slip(1, 0)) * rows(T[r] ** kappa),
        ),
        "tweedie": (
            Derivative(eps * rho ** (1 - g) / (1 - g) - rho ** (2 - g) / (2 - g), rho),
            (eps - rho) / rho ** slip(g, 2),
            [g > 1, g < 2],
        ),
        "student weights": (
            Derivative((kappa + 1) / 2 * rows(log(1 + (v[r] - score) ** 2 / kappa)), coef[q]),
            -rows((kappa + 1) / (slip(kappa, 1) + (v[r] - score) ** 2) * (v[r] - score) * F[r, q]),
            [q <= K],
        ),
        "pseudo-huber is convex": (
            Derivative(tau**2 * (sqrt(1 + (e / tau) ** 2) - 1), e, 2),
            (1 + e**2 / tau**2) ** (-S(slip(3, 1)) / 2),
        ),
        "laplace score": (
            Derivative(rows(Abs(v[r] - c)), c),
            -slip(1, -1) * rows(sign(v[r] - c)),
            [Ne(v[r], c)],
        ),
        "pinball by cases": (
            rows(Piecewise((rho * v[r], v[r] >= 0), ((rho - 1) * v[r], True))),
            rho * rows(Max(v[r], 0)) + (slip(1, 2) - rho) * rows(Max(-v[r], 0)),
        ),
        "stable cross-entropy": (
            -g * log(expit(e)) - (1 - g) * log(expit(-e)),
            Max(e, 0) - e * g + log(1 + exp(-slip(Abs(e), e))),
        ),
        "labels of either sign": (
            rows(log(1 + exp(-v[r] * f[r]))),
            rows(log(1 + exp(f[r])) - (v[r] + slip(1, 0)) / 2 * f[r]),
            [Eq(v[r] ** 2, 1)],
        ),
        "soft threshold": (sign(c) * Max(Abs(c) - tau, 0), c - Min(tau, Max(-slip(tau, 0), c))),
        "huber is below the square": (
            Piecewise((e**2 / 2, Abs(e) <= tau), (tau * Abs(e) - tau**2 / 2, True))
            <= e**2 / slip(2, 3),
        ),
        "log cosh is not negative": (rows(log(cosh(v[r] - c))) >= slip(0, 1),),
        "tanh from the sigmoid": (
            Derivative(log(cosh(e)), e, 2),
            slip(4, 2) * expit(2 * e) * expit(-2 * e),
        ),
        "softmax curvature": (
            Derivative(log(columns(exp(f[s]))), f[q], 2),
            softmax * (slip(1, 2) - softmax),
            [q <= K],
        ),
        "weighted mean": (
            rows(T[r] * (v[r] - c) ** 2),
            rows(T[r] * (v[r] - centre) ** 2) + slip(rows(T[r]), N) * (centre - c) ** 2,
        ),
        "pairwise differences": (
            rows(rows((v[r] - v[t]) ** 2, t)),
            slip(2, 1) * N * rows((v[r] - mean) ** 2),
        ),
        "the mean is best": (rows((v[r] - c) ** 2) >= slip(1, 2) * rows((v[r] - mean) ** 2),),
        "markov chain": (
            log(Product(exp(-((f[r] - c * f[r - 1]) ** 2)), (r, 2, N))),
            -Sum((f[r + 1] - c * f[r]) ** 2, (r, 1, N - slip(1, 0))),
        ),
        "one more observation": (
            Product(T[r] * exp(-tau * T[r]), (r, 1, N + 1)),
            joint(T[r]) * T[N + 1] * exp(-tau * (rows(T[r]) + slip(T[N + 1], 0))),
        ),
        "triangle of pairs": (
            rows(Sum(v[r] * f[t], (t, 1, r))),
            rows(Sum(v[r] * f[t], (r, t + slip(0, 1), N)), t),
        ),
        "divergence of normals has a sign": (
            log(phi / tau) + (tau**2 + (c - loc) ** 2) / (2 * phi**2) >= slip(S.Half, 1),
        ),
        "profile likelihood": (
            (-N / 2 * log(2 * pi * omega) - rows(T[r] ** 2) / (2 * omega)),
            -N / 2 * (log(2 * pi * rows(T[r] ** 2) / N) + slip(1, 0)),
            [Eq(omega, rows(T[r] ** 2) / N)],
        ),
        "inverse gamma prior": (
            omega ** (-N / 2)
            * exp(-eps / (2 * omega))
            * (1 / omega) ** (kappa + 1)
            * exp(-tau / omega)
            / factorial(h),
            exp(-(kappa + N / 2 + 1) * log(omega) - (tau + eps / slip(2, 1)) / omega)
            / gamma(h + 1),
        ),
        "bivariate normal": (
            (pair.T * Inverse(sp.ImmutableMatrix(cover)) * pair)[0, 0],
            (e**2 / tau**2 - slip(2, 1) * c * e * g / (tau * phi) + g**2 / phi**2) / (1 - c**2),
            [c > -1, c < 1],
        ),
        "residual maker": (
            (obs - hat * obs).T * (obs - hat * obs),
            obs.T * obs - slip(1, 2) * obs.T * hat * obs,
            [Q.invertible(gram)],
        ),
        "degrees of freedom": (Trace(sp.Identity(N) - hat), N - slip(K, 1), [Q.invertible(gram)]),
        "generalised least squares": (
            Z.T
            * Inverse(W)
            * (obs - Z * Inverse(Z.T * Inverse(W) * Z) * Z.T * slip(Inverse(W), W) * obs),
            sp.ZeroMatrix(K, 1),
            [Q.invertible(W), Q.invertible(Z.T * Inverse(W) * Z)],
        ),
        "push-through": (
            Inverse(gram + tau * EYE) * Z.T,
            Z.T * Inverse(Z * Z.T + slip(tau, 1) * sp.Identity(N)),
        ),
        "diagonal weights": (
            Derivative(miss.T * DiagMatrix(obs) * miss, b),
            slip(2, 1) * Z.T * DiagMatrix(obs) * (Z * b - obs),
        ),
        "least squares is least": (
            (miss.T * miss)[0, 0] >= slip(1, 2) * ((obs - Z * b0).T * (obs - Z * b0))[0, 0],
            True,
            [Eq(gram * b0, Z.T * obs)],
        ),
        "determinant along a line": (
            Derivative(log(Determinant(C + c * D)) + tanh(c), c),
            Trace(Inverse(C + c * D) * slip(D, C)) + 1 / cosh(c) ** 2,
            [Determinant(C + c * D) > 0],
        ),
    }


TRUE, FALSE = true_and_false(batch)
