"""Normal noise whose spread varies, is correlated, or is itself predicted."""

from sympy import (
    Derivative,
    Determinant,
    Eq,
    MatrixSymbol,
    Q,
    Symbol,
    exp,
    log,
    pi,
    sqrt,
)

from derivation import Chain, E, Named, Random, Var, argmax, argmin, as_written
from derivation.expressions import Samples, substitute
from derivation.notation import (
    Theta,
    X,
    Y,
    half,
    i,
    joint,
    label,
    linear,
    n,
    prediction,
    sigma,
    theta,
    total,
    y,
)

from . import squared_loss

spread = Samples("sigma", positive=True)
C, Mu = MatrixSymbol("C", n, n), MatrixSymbol("mubm", n, 1)
mu, s = Symbol("mu", real=True), Symbol("s", positive=True)

with as_written():
    L = Named(
        "L(#)", joint(substitute(squared_loss.label_density.result, {sigma: spread[i]})), theta
    )
    weighted_loss = half * total((y[i] - linear) ** 2 / spread[i] ** 2)
    constant = -total(log(sqrt(2 * pi) * spread[i]))
    weighted = (
        Chain(L)
        .by_definition("a spread for each sample")
        .then(Chain(log(L)).equals(constant - weighted_loss, "log of a product"))
        .then(
            Chain(argmax(L, theta))
            .take_log("log is increasing")
            .same_optimum(
                argmin(weighted_loss, theta), "drop the constant", scale=-1, constant=constant
            )
        )
    )

    given, distance = Q.positive_definite(C), (Y - X * Theta).T * C**-1 * (Y - X * Theta)
    L = Named("L(#)", 1 / sqrt((2 * pi) ** n * Determinant(C)) * exp(-half * distance), Theta)
    constant = -(n / 2) * log(2 * pi) - half * log(Determinant(C))
    correlated = (
        Chain(L, given)
        .by_definition("joint normal density")
        .then(Chain(log(L), given).equals(constant - half * distance, "take the log"))
        .then(
            Chain(argmax(L, Theta), given)
            .take_log("log is increasing")
            .same_optimum(
                argmin(half * distance, Theta), "drop the constant", scale=-1, constant=constant
            )
        )
    )
    floor = E(half * (Y - Mu).T * C**-1 * (Y - Mu))
    correlated_mean = (
        Chain(E(half * distance), given=[Random(Y), Eq(E(Y), Mu), given])
        .equals(
            floor + half * (Mu - X * Theta).T * C**-1 * (Mu - X * Theta), "expand about the mean"
        )
        .at_least(floor, "the mean scores best")
    )

    f = Named(r"f(# \mid #, #)", squared_loss.density, label, prediction, sigma)
    misfit = (label - prediction) ** 2 / (2 * sigma**2)
    predicted_loss = log(sigma) + misfit
    predicted = (
        Chain(f)
        .by_definition("both are predicted")
        .then(Chain(-log(f)).equals(predicted_loss + half * log(2 * pi), "take the log"))
        .then(
            Chain(argmax(f, prediction, sigma))
            .take_log("log is increasing")
            .same_optimum(
                argmin(predicted_loss, prediction, sigma),
                "drop the constant",
                scale=-1,
                constant=-half * log(2 * pi),
            )
        )
    )
    without_log = (
        Chain(Derivative(misfit, sigma))
        .equals(-((label - prediction) ** 2 / sigma**3), "without the log")
        .at_most(0, "a wider bell always wins")
    )

    moments = [Random(label), Eq(E(label), mu), Eq(Var(label), s**2)]
    risk = log(sigma) + (s**2 + (prediction - mu) ** 2) / (2 * sigma**2)
    mean_and_spread = (
        Chain(E(predicted_loss), given=moments)
        .equals(risk, "average the loss")
        .then(
            Chain(argmin(risk, prediction, sigma)).optimum_at(
                (mu, s),
                "the best prediction",
                gap=(prediction - mu) ** 2 / (2 * sigma**2)
                + half * (s**2 / sigma**2 - 1 - log(s**2 / sigma**2)),
            )
        )
    )
