"""Estimating σ along with θ."""

from sympy import Derivative, Eq, Expr, Subs, Symbol, exp, log, pi, sqrt

from derivation import Chain, Named, as_written
from derivation.expressions import SquaredNorm, substitute
from derivation.least_squares import Best, J, half_squared, normal_equations
from derivation.notation import Theta, X, Y, d, n, sigma

from . import squared_loss

u, beta = Symbol("u", positive=True), Symbol("beta", positive=True)
t = Symbol("t", real=True)
residual, step = Y - X * Best, X * (Theta - Best)


def log_likelihood(theta: Expr, spread: Expr) -> Named:
    """The log-likelihood that was derived, with J in its matrix form."""
    values = {squared_loss.J.meaning: J(theta), sigma: spread}
    derived = substitute(squared_loss.normal.log_likelihood.result, values)
    return Named(r"\log L(#, #)", derived, theta, spread)


with as_written():
    same_theta = (
        Chain(log_likelihood(Theta, sigma), given=normal_equations)
        .by_definition("log-likelihood")
        .equals(
            log_likelihood(Best, sigma) - 1 / sigma**2 * half_squared(step),
            "expand about the solution",
        )
        .at_most(log_likelihood(Best, sigma), "a square is not negative")
    )

    rss = Named(r"\mathrm{RSS}", SquaredNorm(residual))
    variance = Named(r"\hat{\sigma}^{2}", rss / n)
    sigma_hat = Named(r"\hat{\sigma}", sqrt(variance))
    estimate = (
        Chain(rss)
        .by_definition("residual sum of squares")
        .then(Chain(variance).by_definition("mean squared residual"))
    )

    slope = (
        Chain(Derivative(log_likelihood(Best, sigma), sigma))
        .equals(-(n / sigma) + rss / sigma**3, "differentiate")
        .equals(n / sigma**3 * (variance - sigma**2), "factor")
    )

    maximum = (
        Chain(log_likelihood(Best, sigma_hat / sqrt(u)))
        .assume(rss > 0, "the fit is not perfect")
        .equals(
            log_likelihood(Best, sigma_hat) - n / 2 * (u - 1 - log(u)), "compare with the estimate"
        )
        .at_most(log_likelihood(Best, sigma_hat), "log lies below its tangent")
        .equals(-(n / 2) * (log(2 * pi * variance) + 1), "the maximum")
    )

    perfect_fit = (
        Chain(log_likelihood(Best, exp(-t)))
        .assume(Eq(Y, X * Best), "the fit is perfect")
        .equals(n * t - n / 2 * log(2 * pi), "no upper bound")
    )

    expected_rss = Named(r"\mathbb{E}[#]", Symbol("E", nonnegative=True), rss)
    bias = (
        Chain(Named(r"\mathbb{E}[#]", expected_rss / n, variance), given=n > d)
        .cite("expected residual sum of squares", Eq(expected_rss, (n - d) * sigma**2))
        .by_definition("expectation of the estimate")
        .equals((n - d) / n * sigma**2, "put it in")
        .below(sigma**2, "too small on average")
    )
    corrected = Chain(expected_rss / (n - d), given=[n > d, bias.lines[0].right]).equals(
        sigma**2, "divide by n − d"
    )

    exercise_curvature = (
        Chain(
            Subs(Derivative(log_likelihood(Best, sigma), sigma, 2), sigma, sigma_hat), given=rss > 0
        )
        .equals(-(2 * n / variance), "differentiate twice")
        .below(0, "the curvature is negative")
    )

    exercise_precision = Chain(Derivative(log_likelihood(Best, 1 / sqrt(beta)), beta)).equals(
        n / 2 * (1 / beta - variance), "differentiate by the precision"
    )
