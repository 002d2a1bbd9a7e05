"""Steps with inequalities, each with a false twin. Model-labelled."""

from sympy import Abs, Derivative, Max, Piecewise, S, cosh, exp, log

from .vocabulary import *


def cases(slip):
    mean = rows(v[t], t) / N
    return {
        "divergence of exponentials has a sign": (log(rho / tau) + tau / rho - slip(1, 2) >= 0,),
        "poisson curvature is negative": (
            slip(1, -1) * Derivative(rows(hits[r] * c * v[r] - exp(c * v[r])), c, 2) <= 0,
        ),
        "huber is below the square": (
            Piecewise((e**2 / 2, Abs(e) <= tau), (tau * Abs(e) - tau**2 / 2, True))
            <= e**2 / slip(2, 3),
        ),
        "log cosh is not negative": (rows(log(cosh(v[r] - c))) >= slip(0, 1),),
        "the mean is best": (rows((v[r] - c) ** 2) >= slip(1, 2) * rows((v[r] - mean) ** 2),),
        "divergence of normals has a sign": (
            log(phi / tau) + (tau**2 + (c - loc) ** 2) / (2 * phi**2) >= slip(S.Half, 1),
        ),
        "poisson deviance has a sign": (
            rows(T[r] * log(T[r] / P[r]) - slip(1, 2) * (T[r] - P[r])) >= 0,
        ),
        "logistic loss is convex": (
            slip(1, -1) * Derivative(rows(log(1 + exp(c * f[r])) - v[r] * c * f[r]), c, 2) >= 0,
        ),
        "softplus is above the ramp": (log(1 + exp(e)) > Max(e, slip(0, 1)),),
        "pinball is not negative": (
            rows(Max(rho * v[r], (rho - 1) * v[r])) >= slip(0, 1),
            True,
            [rho < 1],
        ),
        "cauchy loss is below the square": (
            rows(log(1 + v[r] ** 2)) <= rows(v[r] ** 2) / slip(1, 2),
        ),
        "gamma curvature in the rate": (
            Derivative(rows(kappa * log(rho) - rho * T[r]), rho, 2) < slip(0, -1),
        ),
    }


TRUE, FALSE = true_and_false(cases)
