"""Steps with matrices, each with a false twin. Model-labelled."""

import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Determinant,
    DiagMatrix,
    Eq,
    Inverse,
    Matrix,
    Q,
    Trace,
    cosh,
    log,
    tanh,
)

from .vocabulary import *


def cases(slip):
    miss = obs - Z * b
    ridge = Z.T * Z + tau * EYE
    cover = Matrix([[tau**2, c * tau * phi], [c * tau * phi, phi**2]])
    pair = Matrix([e, g])
    gram = Z.T * Z
    hat = Z * Inverse(gram) * Z.T
    precision = Z.T * Z / omega + C
    centre = Inverse(precision) * Z.T * obs / omega
    fit = Inverse(Z.T * Z) * Z.T * obs
    return {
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
        "excess over the fit": (
            miss.T * miss,
            (obs - Z * fit).T * (obs - Z * fit) + (b - fit).T * slip(Z.T * Z, EYE) * (b - fit),
            [Q.invertible(Z.T * Z)],
        ),
        "bilinear gradient": (
            Derivative(b.T * C * b + b0.T * D * b, b),
            (C + slip(C.T, C)) * b + D.T * b0,
        ),
        "difference of inverses": (
            Inverse(C) - Inverse(C + D),
            Inverse(C) * D * slip(Inverse(C + D), Inverse(C)),
            [Q.invertible(C), Q.invertible(C + D)],
        ),
        "covariance gradient": (
            Derivative(log(Determinant(W)) + Trace(Inverse(W) * obs * obs.T), W),
            Inverse(W) - slip(1, 2) * Inverse(W) * obs * obs.T * Inverse(W),
            [Q.positive_definite(W)],
        ),
        "penalised squares have a sign": (
            (miss.T * miss)[0, 0] + slip(tau, -tau) * Trace(b * b.T) >= 0,
        ),
    }


TRUE, FALSE = true_and_false(cases)
