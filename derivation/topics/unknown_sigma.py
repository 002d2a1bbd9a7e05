"""Estimating σ along with θ."""

from sympy import Derivative, Eq, Expr, Identity, Subs, Symbol, Trace, exp, log, pi, sqrt

from derivation import Chain, E, Named, argmax, as_written
from derivation.expressions import SquaredNorm, substitute
from derivation.least_squares import (
    Best,
    Estimator,
    J,
    Noise,
    Observed,
    full_rank,
    linear_model,
    normal_equations,
)
from derivation.notation import Theta, X, Y, d, half, n, sigma

from . import squared_loss
from .solving import P

u, beta = Symbol("u", positive=True), Symbol("beta", positive=True)
t = Symbol("t", real=True)


def log_likelihood(theta: Expr, spread: Expr) -> Expr:
    """The log-likelihood that was derived, with J in its matrix form."""
    return substitute(
        squared_loss.log_likelihood, {squared_loss.J.meaning: J(theta), sigma: spread}
    )


with as_written():
    likelihood = substitute(squared_loss.exercise_exponential.result, {squared_loss.J: J(Theta)})
    L = Named("L(#, #)", likelihood, Theta, sigma)
    same_theta = (
        Chain(log(L), given=normal_equations)
        .equals(log_likelihood(Theta, sigma), "log-likelihood")
        .equals(
            log(L.at(Best, sigma)) - 1 / sigma**2 * half * SquaredNorm(X * (Theta - Best)),
            "expand about the solution",
        )
        .at_most(log(L.at(Best, sigma)), "a square is not negative")
    )

    rss = Named("RSS", SquaredNorm(Y - X * Best))
    sigma_hat = Named(r"\hat{\sigma}", sqrt(rss / n))
    variance = sigma_hat**2
    estimate = (
        Chain(rss)
        .by_definition("residual sum of squares")
        .then(Chain(sigma_hat).by_definition("the candidate"))
        .then(Chain(variance).equals(rss / n, "mean squared residual"))
    )

    slope = (
        Chain(Derivative(log(L.at(Best, sigma)), sigma))
        .equals(-(n / sigma) + rss / sigma**3, "differentiate")
        .equals(n / sigma**3 * (variance - sigma**2), "factor")
    )

    maximum = (
        Chain(log(L.at(Best, sigma_hat / sqrt(u))))
        .assume(rss > 0, "the fit is not perfect")
        .equals(log(L.at(Best, sigma_hat)) - n / 2 * (u - 1 - log(u)), "compare with the estimate")
        .at_most(log(L.at(Best, sigma_hat)), "log lies below its tangent")
        .equals(-(n / 2) * (log(2 * pi * variance) + 1), "the maximum")
    )
    ratio = variance / sigma**2
    maximiser = Chain(argmax(log(L.at(Best, sigma)), sigma), given=rss > 0).optimum_at(
        sigma_hat, "the estimate", unique=False, gap=n / 2 * (ratio - 1 - log(ratio))
    )

    perfect_fit = (
        Chain(log(L.at(Best, exp(-t))))
        .assume(Eq(Y, X * Best), "the fit is perfect")
        .equals(n * t - n / 2 * log(2 * pi), "no upper bound")
    )

    random_fit = {Y: Observed, Best: Estimator}
    random_rss = substitute(rss, random_fit)
    M = Named("M", Identity(n) - P)
    residual = (
        Chain(random_rss, given=full_rank)
        .equals(SquaredNorm(M * Noise), "only noise is left")
        .equals(Noise.T * M * Noise, "project twice")
        .then(Chain(Trace(M), given=full_rank).equals(n - d, "count the dimensions"))
    )

    bias = (
        Chain(E(random_rss), given=linear_model)
        .equals(sigma**2 * Trace(M), "only the diagonal counts")
        .equals((n - d) * sigma**2, "expected residual sum of squares")
        .then(
            Chain(E(Named(r"\hat{\sigma}^2", random_rss / n)), given=linear_model)
            .equals(E(random_rss) / n, "expectation of the estimate")
            .equals((n - d) / n * sigma**2, "put it in")
            .below(sigma**2, "too small on average")
        )
    )
    unbiased = rss / (n - d)
    corrected = Chain(E(substitute(unbiased, random_fit)), given=[*linear_model, n > d]).equals(
        sigma**2, "divide by n − d"
    )

    exercise_curvature = (
        Chain(Subs(Derivative(log(L.at(Best, sigma)), sigma, 2), sigma, sigma_hat), given=rss > 0)
        .equals(-(2 * n / variance), "differentiate twice")
        .below(0, "the curvature is negative")
    )

    exercise_precision = Chain(Derivative(log(L.at(Best, 1 / sqrt(beta))), beta)).equals(
        n / 2 * (1 / beta - variance), "differentiate by the precision"
    )
