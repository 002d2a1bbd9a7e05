"""Slips that circulate. Each wrong line must be refuted, or this module does not import."""

from sympy import Derivative, Integral, Matrix, Rational, exp, log, oo, pi, sqrt, symbols

from derivation import Chain, Named, argmin, as_written
from derivation.expressions import Samples
from derivation.notation import Theta, X, Y, half, i, score, sigma, total, y

from . import background, classes, squared_loss
from .background import f, mu, x
from .classes import label
from .squared_loss import J, L

theta, w, b = symbols("theta w b", real=True)
feature = Samples("x", real=True)[i]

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
    dropped_sum = (
        Chain(both_samples)
        .equals((theta - 1) ** 2 + 1, "both samples")
        .then(Chain(argmin(last_sample, theta)).optimum_at(2, "one sample"))
        .then(
            Chain(argmin(both_samples, theta))
            .is_not(2, "drop the sum")
            .optimum_at(1, "keep the sum")
        )
    )

    r = Named("r", Matrix([0 - theta, 0 - theta, 7 - theta]))
    C = Named("C", Matrix([[1, half, 0], [half, 1, 0], [0, 0, 1]]))
    correlated, independent = half * r.T * C**-1 * r, half * r.T * r
    unstated_independence = (
        Chain(r)
        .by_definition("the errors")
        .then(Chain(C).by_definition("their covariance"))
        .then(Chain(C**-1).equals(C.meaning.inv(), "its inverse"))
        .then(Chain(correlated).equals(Rational(7, 6) * (theta - 3) ** 2 + 14, "correlated noise"))
        .then(Chain(argmin(independent, theta)).optimum_at(Rational(7, 3), "independent noise"))
        .then(
            Chain(argmin(correlated, theta))
            .is_not(Rational(7, 3), "ignore the correlation")
            .optimum_at(3, "allow for it")
        )
    )

    constant_once = (
        Chain(log(L))
        .is_not(-log(sqrt(2 * pi) * sigma) - 1 / sigma**2 * J.meaning, "constant counted once")
        .equals(squared_loss.log_likelihood, "constant counted n times")
    )

    intercept = (
        Chain(Derivative(half * total((y[i] - (w * feature + b)) ** 2), b))
        .is_not(total(w * feature - y[i]), "intercept lost")
        .equals(total(w * feature + b - y[i]), "intercept kept")
    )

    logistic_sign = (
        Chain(classes.bernoulli.written_loss)
        .is_not(label * score - log(1 + exp(score)), "sign turned")
        .equals(classes.by_score.result, "sign kept")
    )

    lost_factor = (
        Chain(X.T * (Y - X * Theta))
        .is_not(X.T * Y - Theta, "factor lost")
        .equals(X.T * Y - X.T * X * Theta, "factor kept")
    )
