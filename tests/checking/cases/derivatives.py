"""Steps with derivatives, each with a false twin. Model-labelled."""

import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Eq,
    KroneckerDelta,
    Max,
    Ne,
    Piecewise,
    S,
    asinh,
    atan,
    atanh,
    cosh,
    digamma,
    erf,
    exp,
    gamma,
    log,
    pi,
    polygamma,
    sech,
    sign,
    sinh,
    sqrt,
    tanh,
)

from .vocabulary import *


def cases(slip):
    weibull = kappa / tau * (T[r] / tau) ** (kappa - 1) * exp(-((T[r] / tau) ** kappa))
    u = (v[r] - loc) / tau
    huber = Piecewise((e**2 / 2, Abs(e) <= tau), (tau * (Abs(e) - tau / 2), True))
    softmax = exp(f[q]) / columns(exp(f[s]))
    tukey = Piecewise((1 - (1 - (e / tau) ** 2) ** 3, Abs(e) < tau), (1, True))
    student = gamma((kappa + 1) / 2) / gamma(kappa / 2) / sqrt(pi * kappa)
    mixture = columns(P[s] * exp(-((e - f[s]) ** 2) / 2))
    error = v[r] - score
    huber_of_error = Piecewise(
        (error**2 / 2, Abs(error) <= tau), (tau * Abs(error) - tau**2 / 2, True)
    )
    return {
        "negative binomial score": (
            Derivative(rows(hits[r] * score - (hits[r] + phi) * log(phi + exp(score))), coef[q]),
            rows(slip(phi, 1) * (hits[r] - exp(score)) / (phi + exp(score)) * F[r, q]),
            [q <= K],
        ),
        "beta score": (
            Derivative(log(sp.beta(kappa, tau)), kappa),
            digamma(kappa) - digamma(slip(kappa + tau, tau)),
        ),
        "weibull score in the shape": (
            Derivative(rows(log(weibull)), kappa),
            N / kappa
            + rows(log(T[r] / tau))
            - rows((T[r] / tau) ** kappa * log(T[r] / slip(tau, 1))),
        ),
        "logistic score": (
            Derivative(rows(-u - 2 * log(1 + exp(-u))), loc),
            rows(tanh(u / slip(2, 1))) / tau,
        ),
        "cauchy curvature": (
            Derivative(log(1 + (e / tau) ** 2), e, 2),
            2 * (tau**2 - slip(1, -1) * e**2) / (tau**2 + e**2) ** 2,
        ),
        "softmax gradient": (
            Derivative(columns(P[s] * (f[s] - log(columns(exp(f[t]), t)))), f[q]),
            P[q] - exp(f[q]) / slip(columns(exp(f[s])), 1),
            [q <= K, Eq(columns(P[s]), 1)],
        ),
        "huber slope": (Derivative(huber, e), Max(-tau, sp.Min(slip(tau, 2 * tau), e))),
        "logistic hessian": (
            Derivative(rows(log(1 + exp(score))), coef[q], coef[t]),
            rows(expit(score) * (1 - slip(1, 0) * expit(score)) * F[r, q] * F[r, t]),
            [q <= K, t <= K],
        ),
        "box-cox slope": (Derivative((eps**g - 1) / g, eps), eps ** (g - slip(1, 0)), [Ne(g, 0)]),
        "dirichlet information": (
            Derivative(log(gamma(columns(A[s]))) - columns(log(gamma(A[s]))), A[q], 2),
            polygamma(1, columns(A[s])) - polygamma(slip(1, 0), A[q]),
            [q <= K],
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
        "tanh from the sigmoid": (
            Derivative(log(cosh(e)), e, 2),
            slip(4, 2) * expit(2 * e) * expit(-2 * e),
        ),
        "softmax curvature": (
            Derivative(log(columns(exp(f[s]))), f[q], 2),
            softmax * (slip(1, 2) - softmax),
            [q <= K],
        ),
        "kumaraswamy": (
            Derivative(
                rows(log(kappa * phi * P[r] ** (kappa - 1) * (1 - P[r] ** kappa) ** (phi - 1))), phi
            ),
            N / phi + rows(log(1 - P[r] ** slip(kappa, 1))),
            [P[r] < 1],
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
        "cauchy distribution function": (
            Derivative(S.Half + atan((e - loc) / tau) / pi, e),
            slip(tau, 1) / (pi * (tau**2 + (e - loc) ** 2)),
        ),
        "fisher's transform": (Derivative(atanh(c), c), 1 / (1 - slip(1, -1) * c**2), [Abs(c) < 1]),
        "double angle": (Derivative(sinh(c * e) ** 2, c), slip(e, c) * sinh(2 * c * e)),
        "tukey's biweight": (
            Derivative(tukey, e),
            Piecewise((slip(6, 3) * e * (tau**2 - e**2) ** 2 / tau**6, e**2 <= tau**2), (0, True)),
        ),
        "squared hinge": (
            Derivative(rows(Max(0, 1 - c * v[r]) ** 2), c),
            -2 * rows(slip(v[r], 1) * Max(0, 1 - c * v[r])),
        ),
        "softmax jacobian": (
            Derivative(exp(f[q]) / columns(exp(f[s])), f[t]),
            exp(f[q])
            / columns(exp(f[s]))
            * (slip(KroneckerDelta(q, t), 1) - exp(f[t]) / columns(exp(f[s]))),
            [q <= K, t <= K],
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
        "maxwell": (
            Derivative(log(joint(T[r] ** 2 * exp(-(T[r] ** 2) / (2 * tau**2)) / tau**3)), tau),
            rows(T[r] ** 2) / tau**3 - slip(3, 2) * N / tau,
        ),
        "burr": (
            Derivative(
                log(kappa * phi * eps ** (kappa - 1) / (1 + eps**kappa) ** (phi + 1)), kappa
            ),
            1 / kappa + log(eps) * (1 - slip(phi, 1) * eps**kappa) / (1 + eps**kappa),
        ),
        "variance by its logarithm": (
            Derivative(rows(f[r] + (v[r] - loc) ** 2 * exp(-f[r])) / 2, f[q]),
            (1 - (v[q] - loc) ** 2 / exp(slip(1, 2) * f[q])) / 2,
            [q <= N],
        ),
        "student score in the degrees": (
            Derivative(log(student), kappa),
            (digamma((kappa + 1) / 2) - digamma(kappa / 2) - slip(1, 2) / kappa) / 2,
        ),
        "temperature": (
            Derivative(log(columns(exp(f[s] / tau))), tau),
            -columns(f[s] * exp(f[s] / tau)) / (tau ** slip(2, 1) * columns(exp(f[t] / tau), t)),
        ),
        "responsibility": (
            Derivative(log(mixture), f[q]),
            slip(P[q], 1) * exp(-((e - f[q]) ** 2) / 2) / mixture * (e - f[q]),
            [q <= K],
        ),
        "focal loss": (
            Derivative(-((1 - rho) ** kappa) * log(rho), rho),
            (1 - rho) ** (kappa - 1) * (slip(kappa, 1) * log(rho) + 1 - 1 / rho),
            [rho < 1],
        ),
        "huber gradient": (
            Derivative(rows(huber_of_error), coef[q]),
            -rows(
                Piecewise((error, Abs(error) <= tau), (slip(tau, 1) * sign(error), True)) * F[r, q]
            ),
            [q <= K],
        ),
        "welsch": (
            Derivative(rows(1 - exp(-((error / tau) ** 2) / 2)), tau),
            -rows(error**2 * exp(-(error**2) / (2 * tau**2))) / tau ** slip(3, 2),
        ),
        "log cosh information": (
            Derivative(rows(log(cosh(error))), coef[q], 2),
            rows(slip(sech(error), tanh(error)) ** 2 * F[r, q] ** 2),
            [q <= K],
        ),
        "johnson's transform": (Derivative(asinh(e / tau), e), 1 / sqrt(e**2 + slip(tau, 1) ** 2)),
        "bernoulli estimate": (
            Derivative(rows(v[r] * log(rho) + (1 - v[r]) * log(1 - rho)), rho),
            slip(0, 1),
            [rho < 1, Eq(rho, rows(v[r]) / N)],
        ),
    }


TRUE, FALSE = true_and_false(cases)
