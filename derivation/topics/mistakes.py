"""Slips that circulate. Each wrong line must be refuted, or this module does not import."""

from sympy import (
    Derivative,
    Expr,
    ImmutableMatrix,
    Integral,
    exp,
    eye,
    log,
    oo,
    pi,
    solve,
    sqrt,
    symbols,
)

from derivation import Chain, Named, as_written
from derivation.expressions import Samples, argmin, evaluated, plus, substitute, times
from derivation.notation import Theta, X, Y, half, i, linear, score, sigma, total, y

from . import background, classes, squared_loss
from .background import f, mu, x
from .classes import label

theta, w, b = symbols("theta w b", real=True)


def minimiser(objective: Expr, reason: str) -> tuple[Named, Chain]:
    """Where a quadratic in θ is least, and the line that shows it."""
    (quadratic,) = ImmutableMatrix([evaluated(objective).doit()]).expand()
    (best,) = solve(quadratic.diff(theta), theta)
    square = plus(
        times(quadratic.coeff(theta, 2), (theta - best) ** 2), quadratic.subs(theta, best)
    )
    return Named("#", best, argmin(objective, theta)), Chain(objective).equals(square, reason)


with as_written():
    misprint = 1 / sqrt(2 * pi * sigma) * exp(-((x - mu) ** 2 / (2 * sigma**2)))
    root = (
        Chain(f)
        .is_not(misprint, "σ under the root")
        .equals(background.density, "σ outside the root")
        .then(Chain(Integral(misprint, (x, -oo, oo))).integrates_to(sqrt(sigma), "its mass"))
    )

    brackets = (
        Chain(log(sqrt(2 * pi) * sigma))
        .is_not(sigma * log(sqrt(2 * pi)), "σ outside the log")
        .equals(log(sqrt(2 * pi)) + log(sigma), "σ inside the log")
    )

    both_samples = half * ((0 - theta) ** 2 + (2 - theta) ** 2)
    last_sample = half * (2 - theta) ** 2

(best, first), (wrong, second) = (
    minimiser(both_samples, "both samples"),
    minimiser(last_sample, "one sample"),
)
dropped_sum = first.then(second).then(
    Chain(best).is_not(wrong, "drop the sum").equals(1, "keep the sum")
)

covariance = ImmutableMatrix([[1, half, 0], [half, 1, 0], [0, 0, 1]])
errors = ImmutableMatrix([0 - theta, 0 - theta, 7 - theta])
C, inverse, r = Named("C", covariance), Named("C^{-1}", covariance.inv()), Named("r", errors)
r_across = Named(r"r^{\mathsf{T}}", errors.T)
correlated, first = minimiser(times(half, r_across, inverse, r), "correlated noise")
independent, second = minimiser(times(half, r_across, r), "independent noise")
unstated_independence = (
    Chain(r)
    .by_definition("the errors")
    .then(Chain(C).by_definition("their covariance"))
    .then(Chain(times(C, inverse)).equals(eye(3), "its inverse"))
    .then(first)
    .then(second)
    .then(Chain(correlated).is_not(independent, "ignore the correlation").equals(3, "allow for it"))
)

with as_written():
    log_likelihood = squared_loss.normal.log_likelihood
    constant_once = (
        Chain(log_likelihood.lines[0].left)
        .is_not(
            substitute(
                log_likelihood.result, {log_likelihood.result.args[0]: -log(sqrt(2 * pi) * sigma)}
            ),
            "constant counted once",
        )
        .equals(log_likelihood.result, "constant counted n times")
    )

    feature = Samples("x", real=True)[i]
    intercept = (
        Chain(Derivative(substitute(squared_loss.J.meaning, {linear: w * feature + b}), b))
        .is_not(total(w * feature - y[i]), "intercept lost")
        .equals(total(w * feature + b - y[i]), "intercept kept")
    )

    logistic_sign = (
        Chain(classes.bernoulli.written_loss)
        .is_not(label * score - log(1 + exp(score)), "sign turned")
        .equals(classes.by_score.result, "sign kept")
    )

lost_factor = (
    Chain(times(X.T, Y - X * Theta))
    .is_not(X.T * Y - Theta, "factor lost")
    .equals(X.T * Y - X.T * X * Theta, "factor kept")
)
