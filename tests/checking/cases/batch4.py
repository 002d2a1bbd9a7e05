"""A last forty, all written before any was run, each with a false twin. Model-labelled."""

from sympy import (
    Abs,
    Derivative,
    Determinant,
    Eq,
    Inverse,
    Max,
    Min,
    Ne,
    Piecewise,
    Product,
    Q,
    S,
    Sum,
    Trace,
    asinh,
    binomial,
    cosh,
    digamma,
    exp,
    factorial,
    gamma,
    log,
    pi,
    sech,
    sign,
    sqrt,
    tanh,
)

from .vocabulary import *


def batch(slip):
    miss = obs - Z * b
    fit = Inverse(Z.T * Z) * Z.T * obs
    error = v[r] - score
    huber = Piecewise((error**2 / 2, Abs(error) <= tau), (tau * Abs(error) - tau**2 / 2, True))
    student = gamma((kappa + 1) / 2) / gamma(kappa / 2) / sqrt(pi * kappa)
    mixture = columns(P[s] * exp(-((e - f[s]) ** 2) / 2))
    return {
        "half-normal": (
            joint(sqrt(2 / pi) / tau * exp(-(T[r] ** 2) / (2 * tau**2))),
            (2 / (pi * tau**2)) ** (N / slip(2, 1)) * exp(-rows(T[r] ** 2) / (2 * tau**2)),
        ),
        "maxwell": (
            Derivative(log(joint(T[r] ** 2 * exp(-(T[r] ** 2) / (2 * tau**2)) / tau**3)), tau),
            rows(T[r] ** 2) / tau**3 - slip(3, 2) * N / tau,
        ),
        "levy": (
            log(joint(sqrt(phi / (2 * pi)) * exp(-phi / (2 * T[r])) / T[r] ** (S(3) / 2))),
            (N * log(phi / (2 * pi)) - phi * rows(1 / T[r]) - slip(3, 1) * log(joint(T[r]))) / 2,
        ),
        "gompertz": (
            log(joint(phi * rho * exp(phi + rho * T[r] - phi * exp(rho * T[r])))),
            N * (log(phi * rho) + slip(phi, 0)) + rows(rho * T[r] - phi * exp(T[r]) ** rho),
        ),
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
        "burr": (
            Derivative(
                log(kappa * phi * eps ** (kappa - 1) / (1 + eps**kappa) ** (phi + 1)), kappa
            ),
            1 / kappa + log(eps) * (1 - slip(phi, 1) * eps**kappa) / (1 + eps**kappa),
        ),
        "generalised extreme value": (
            log((1 + phi * e) ** (-1 / phi - 1) * exp(-((1 + phi * e) ** (-1 / phi)))),
            -(slip(1, 0) + 1 / phi) * log(1 + phi * e) - exp(-log(1 + phi * e) / phi),
            [1 + phi * e > 0],
        ),
        "shifted exponential": (
            log(joint(rho * exp(-rho * Abs(v[r] - loc)))),
            N * log(rho) - rho * rows(v[r]) + slip(N, 1) * rho * loc,
            [v[r] >= loc],
        ),
        "variance by its logarithm": (
            Derivative(rows(f[r] + (v[r] - loc) ** 2 * exp(-f[r])) / 2, f[q]),
            (1 - (v[q] - loc) ** 2 / exp(slip(1, 2) * f[q])) / 2,
            [q <= N],
        ),
        "counting from zero": (
            log(Product(exp(-((v[r] - c) ** 2) / 2) / sqrt(2 * pi), (r, 0, N - 1))),
            -slip(N, N - 1) * log(2 * pi) / 2 - Sum((v[t - 1] - c) ** 2, (t, 1, N)) / 2,
        ),
        "groups with their own scales": (
            log(Product(exp(-Abs(F[r, s]) / A[s]) / (2 * A[s]), (r, 1, N), (s, 1, K))),
            -N * K * log(2) - slip(N, 1) * columns(log(A[s])) - rows(columns(Abs(F[r, s] / A[s]))),
        ),
        "student score in the degrees": (
            Derivative(log(student), kappa),
            (digamma((kappa + 1) / 2) - digamma(kappa / 2) - slip(1, 2) / kappa) / 2,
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
        "binomial with a logit": (
            log(
                joint(
                    binomial(M, hits[r]) * expit(score) ** hits[r] * expit(-score) ** (M - hits[r])
                )
            ),
            rows(log(binomial(M, hits[r])) + hits[r] * score - slip(M, 1) * log(1 + exp(score))),
            [hits[r] <= M],
        ),
        "poisson ratio": (
            exp(-rho) * rho ** (h + 1) / factorial(h + 1),
            rho / (h + slip(1, 2)) * exp(h * log(rho) - rho) / factorial(h),
        ),
        "poissons given their total": (
            Product(exp(-P[s]) * P[s] ** hits[s], (s, 1, K))
            / (exp(-columns(P[t], t)) * columns(P[t], t) ** columns(hits[t], t)),
            Product((P[s] / slip(columns(P[t], t), K)) ** hits[s], (s, 1, K)),
        ),
        "ordinal link": (expit(c) - expit(g), expit(c) * expit(-g) * (1 - exp(slip(g - c, c - g)))),
        "two classes of softmax": (
            -log(exp(f[1]) / Sum(exp(f[s]), (s, 1, 2))),
            log(1 + exp(slip(1, -1) * (f[2] - f[1]))),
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
            Derivative(rows(huber), coef[q]),
            -rows(
                Piecewise((error, Abs(error) <= tau), (slip(tau, 1) * sign(error), True)) * F[r, q]
            ),
            [q <= K],
        ),
        "insensitive loss": (Max(Abs(e) - eps, 0), Max(e - eps, 0) - Min(e + slip(eps, 0), 0)),
        "pinball is not negative": (
            rows(Max(rho * v[r], (rho - 1) * v[r])) >= slip(0, 1),
            True,
            [rho < 1],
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
        "cauchy loss is below the square": (
            rows(log(1 + v[r] ** 2)) <= rows(v[r] ** 2) / slip(1, 2),
        ),
        "gamma curvature in the rate": (
            Derivative(rows(kappa * log(rho) - rho * T[r]), rho, 2) < slip(0, -1),
        ),
        "bernoulli estimate": (
            Derivative(rows(v[r] * log(rho) + (1 - v[r]) * log(1 - rho)), rho),
            slip(0, 1),
            [rho < 1, Eq(rho, rows(v[r]) / N)],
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


TRUE, FALSE = true_and_false(batch)
