"""Steps with sums, each with a false twin. Model-labelled."""

import sympy as sp
from sympy import (
    Abs,
    Eq,
    Max,
    Min,
    Ne,
    Piecewise,
    Product,
    S,
    Sum,
    binomial,
    cosh,
    exp,
    factorial,
    gamma,
    log,
    pi,
    sech,
    sqrt,
)

from .vocabulary import *


def cases(slip):
    weibull = kappa / tau * (T[r] / tau) ** (kappa - 1) * exp(-((T[r] / tau) ** kappa))
    u = (v[r] - loc) / tau
    mean = rows(v[t], t) / N
    centre = rows(T[t] * v[t], t) / rows(T[t], t)
    share = exp(F[r, s]) / columns(exp(F[r, t]), t)
    v_bar = rows(v[t], t) / N
    f_bar = rows(f[t], t) / N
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
        "beta": (
            log(joint(P[r] ** (kappa - 1) * (1 - P[r]) ** (tau - 1) / sp.beta(kappa, tau))),
            (kappa - 1) * rows(log(P[r]))
            + (tau - 1) * rows(log(1 - P[r]))
            - N * (log(gamma(kappa)) + log(gamma(tau)) - slip(1, -1) * log(gamma(kappa + tau))),
            [P[r] < 1],
        ),
        "weibull": (
            log(joint(weibull)),
            N * log(kappa)
            - N * slip(kappa, 1) * log(tau)
            + (kappa - 1) * rows(log(T[r]))
            - rows(T[r] ** kappa) / tau**kappa,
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
        "gumbel": (
            log(joint(exp(-u - exp(-u)) / tau)),
            -N * log(tau)
            - (rows(v[r]) - N * loc) / tau
            - exp(slip(loc, -loc) / tau) * rows(exp(-v[r] / tau)),
        ),
        "hyperbolic secant": (
            log(joint(sech(pi * u / 2) / (2 * tau))),
            -N * log(slip(2, 1) * tau) - rows(log(cosh(pi * u / 2))),
        ),
        "dirichlet times multinomial": (
            Product(P[s] ** (A[s] - 1), (s, 1, K)) * Product(P[s] ** hits[s], (s, 1, K)),
            Product(P[t] ** (A[t] + hits[t] - slip(1, 0)), (t, 1, K)),
        ),
        "multinomial": (
            log(factorial(M) * Product(P[s] ** hits[s] / factorial(hits[s]), (s, 1, K))),
            log(gamma(M + 1)) + columns(hits[s] * log(P[s]) - log(gamma(hits[s] + slip(1, 2)))),
        ),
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
        "running mean": (
            Sum(v[r], (r, 1, N + 1)) / (N + 1),
            mean + (v[N + 1] - mean) / slip(N + 1, N),
        ),
        "two samples": (
            Sum(log(T[r]), (r, 1, N + K)),
            log(joint(T[r])) + Sum(log(T[r]), (r, N + slip(1, 0), N + K)),
        ),
        "telescope": (rows(f[r] - f[r - 1]), f[N] - f[slip(0, 1)]),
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
        "rising product": (
            log(gamma(phi + h) / gamma(phi)),
            Sum(log(phi + t - slip(1, 0)), (t, 1, h)),
        ),
        "censored exponential": (
            log(joint((rho * exp(-rho * T[r])) ** v[r] * exp(-rho * T[r]) ** (1 - v[r]))),
            log(rho) * rows(v[r]) - rho * rows(T[r] * slip(1, v[r])),
        ),
        "pinball by cases": (
            rows(Piecewise((rho * v[r], v[r] >= 0), ((rho - 1) * v[r], True))),
            rho * rows(Max(v[r], 0)) + (slip(1, 2) - rho) * rows(Max(-v[r], 0)),
        ),
        "labels of either sign": (
            rows(log(1 + exp(-v[r] * f[r]))),
            rows(log(1 + exp(f[r])) - (v[r] + slip(1, 0)) / 2 * f[r]),
            [Eq(v[r] ** 2, 1)],
        ),
        "weighted mean": (
            rows(T[r] * (v[r] - c) ** 2),
            rows(T[r] * (v[r] - centre) ** 2) + slip(rows(T[r]), N) * (centre - c) ** 2,
        ),
        "pairwise differences": (
            rows(rows((v[r] - v[t]) ** 2, t)),
            slip(2, 1) * N * rows((v[r] - mean) ** 2),
        ),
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
        "profile likelihood": (
            -N / 2 * log(2 * pi * omega) - rows(T[r] ** 2) / (2 * omega),
            -N / 2 * (log(2 * pi * rows(T[r] ** 2) / N) + slip(1, 0)),
            [Eq(omega, rows(T[r] ** 2) / N)],
        ),
        "rayleigh": (
            log(joint(T[r] / omega * exp(-(T[r] ** 2) / (2 * omega)))),
            log(joint(T[r])) - slip(N, 1) * log(omega) - rows(T[r] ** 2) / (2 * omega),
        ),
        "frechet": (
            -log(joint(kappa * T[r] ** (-1 - kappa) * exp(-(T[r] ** (-kappa))))),
            rows(exp(-kappa * log(T[r])))
            + (slip(1, -1) + kappa) * rows(log(T[r]))
            - N * log(kappa),
        ),
        "lomax": (
            log(joint(kappa / tau * (1 + T[r] / tau) ** (-kappa - 1))),
            N * log(kappa * tau ** slip(kappa, 1)) - (kappa + 1) * rows(log(tau + T[r])),
        ),
        "poisson with exposure": (
            log(joint((T[r] * exp(c)) ** hits[r] * exp(-T[r] * exp(c)) / factorial(hits[r]))),
            c * rows(hits[r])
            - exp(c) * slip(rows(T[r]), N)
            + rows(hits[r] * log(T[r]) - log(factorial(hits[r]))),
        ),
        "beta prior on a binomial": (
            joint(rho ** hits[r] * (1 - rho) ** misses[r])
            * rho ** (kappa - 1)
            * (1 - rho) ** (phi - 1),
            rho ** (kappa + rows(hits[r]) - 1) * (1 - rho) ** (phi + rows(misses[r]) - slip(1, 0)),
            [rho < 1],
        ),
        "ising spins": (
            log(joint(exp(v[r] * c) / (2 * cosh(c)))),
            c * rows(v[r]) - N * log(exp(c) + exp(-slip(c, 0))),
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
        "softmax rows": (rows(columns(share)), slip(N, K)),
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
        "half-normal": (
            joint(sqrt(2 / pi) / tau * exp(-(T[r] ** 2) / (2 * tau**2))),
            (2 / (pi * tau**2)) ** (N / slip(2, 1)) * exp(-rows(T[r] ** 2) / (2 * tau**2)),
        ),
        "levy": (
            log(joint(sqrt(phi / (2 * pi)) * exp(-phi / (2 * T[r])) / T[r] ** (S(3) / 2))),
            (N * log(phi / (2 * pi)) - phi * rows(1 / T[r]) - slip(3, 1) * log(joint(T[r]))) / 2,
        ),
        "gompertz": (
            log(joint(phi * rho * exp(phi + rho * T[r] - phi * exp(rho * T[r])))),
            N * (log(phi * rho) + slip(phi, 0)) + rows(rho * T[r] - phi * exp(T[r]) ** rho),
        ),
        "shifted exponential": (
            log(joint(rho * exp(-rho * Abs(v[r] - loc)))),
            N * log(rho) - rho * rows(v[r]) + slip(N, 1) * rho * loc,
            [v[r] >= loc],
        ),
        "counting from zero": (
            log(Product(exp(-((v[r] - c) ** 2) / 2) / sqrt(2 * pi), (r, 0, N - 1))),
            -slip(N, N - 1) * log(2 * pi) / 2 - Sum((v[t - 1] - c) ** 2, (t, 1, N)) / 2,
        ),
        "groups with their own scales": (
            log(Product(exp(-Abs(F[r, s]) / A[s]) / (2 * A[s]), (r, 1, N), (s, 1, K))),
            -N * K * log(2) - slip(N, 1) * columns(log(A[s])) - rows(columns(Abs(F[r, s] / A[s]))),
        ),
        "binomial with a logit": (
            log(
                joint(
                    binomial(M, hits[r]) * expit(score) ** hits[r] * expit(-score) ** (M - hits[r])
                )
            ),
            rows(log(binomial(M, hits[r])) + hits[r] * score - slip(M, 1) * log(1 + exp(score))),
            [hits[r] <= M],
        ),
        "poissons given their total": (
            Product(exp(-P[s]) * P[s] ** hits[s], (s, 1, K))
            / (exp(-columns(P[t], t)) * columns(P[t], t) ** columns(hits[t], t)),
            Product((P[s] / slip(columns(P[t], t), K)) ** hits[s], (s, 1, K)),
        ),
        "two classes of softmax": (
            -log(exp(f[1]) / Sum(exp(f[s]), (s, 1, 2))),
            log(1 + exp(slip(1, -1) * (f[2] - f[1]))),
        ),
        "between and within": (
            rows(columns((F[r, s] - c) ** 2)),
            columns(rows((F[r, s] - rows(F[t, s], t) / N) ** 2))
            + slip(N, K) * columns((rows(F[t, s], t) / N - c) ** 2),
        ),
        "leave one out": (
            Sum(v[r] ** 2, (r, 1, q - 1)) + Sum(v[r] ** 2, (r, q + 1, N)),
            rows(v[r] ** 2) - v[slip(q, 1)] ** 2,
            [q <= N],
        ),
        "geometric mean": (
            joint(T[r] ** g) ** (1 / (N * g)),
            exp(rows(log(T[r])) / slip(N, 1)),
            [Ne(g, 0)],
        ),
    }


TRUE, FALSE = true_and_false(cases)
