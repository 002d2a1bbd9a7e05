"""From normal noise to the squared loss."""

from sympy import Abs, Derivative, Eq, Symbol, exp, log, pi

from derivation import Chain, Fact, Named, argmax, argmin, as_written, derive_loss
from derivation.expressions import Normal, substitute, summed
from derivation.losses import conditional
from derivation.notation import half, i, k, label, linear, n, prediction, sigma, theta, total, y

from . import background, sources

with as_written():
    y_hat = Named(r"\hat{y}^{(#)}", linear, i)
    error = Named(r"\varepsilon^{(#)}", y[i] - y_hat, i)
    model = (
        Chain(y_hat)
        .by_definition("prediction")
        .then(Chain(error).by_definition("error"))
        .then(Chain(y[i]).equals(linear + error, "solve for the label"))
    )

    noise = Chain(error).assume(Normal(error, 0, sigma**2), "normal noise")

    f_error = Named(
        "f(#)", substitute(background.density, {background.x: error, background.mu: 0}), error
    )
    error_density = Chain(substitute(background.f, {background.x: error, background.mu: 0})).equals(
        f_error.meaning, "mean zero"
    )

    jacobian = Abs(Derivative(error, y[i]))
    f_label = conditional(f_error * jacobian, y[i], linear)
    change = Fact("change of variable", Eq(f_label, f_error * jacobian), sources.CASELLA_BERGER)
    label_density = (
        Chain(f_label)
        .cite(change)
        .equals(f_error, "the Jacobian is 1")
        .equals(substitute(f_error.meaning, {error: y[i] - linear}), "put in the error")
    )

    # From here on, the path is the one that every density takes.
    density = substitute(label_density.result, {y[i]: label, linear: prediction})
    normal = derive_loss(density, label, prediction, scale=1 / sigma**2, model=linear)

    J = Named("J(#)", normal.optimum.result.objective, theta)
    loss = (
        Chain(J)
        .by_definition("the loss")
        .equals(
            total(substitute(background.loss, {label: y[i], prediction: y_hat})),
            "sum of squared losses",
        )
    )

    # The home page's summary.
    L, log_likelihood = Named("L(#)", normal.likelihood.result, theta), normal.log_likelihood.result
    answer = (
        Chain(log(L))
        .equals(log_likelihood, "the log-likelihood")
        .then(
            Chain(argmax(log(L), theta)).same_optimum(
                argmin(J, theta), "the same optimum", -1 / sigma**2, log_likelihood.args[0]
            )
        )
    )

    level = Symbol("theta", real=True)
    mean = Named(r"\bar{y}", 1 / n * summed(y[k], k, n))
    constant_fit = substitute(J.meaning, {linear: level})
    exercise_mean = (
        Chain(mean)
        .by_definition("the mean")
        .then(
            Chain(constant_fit)
            .equals(
                half * total((y[i] - mean) ** 2) + n / 2 * (mean - level) ** 2,
                "expand about the mean",
            )
            .at_least(half * total((y[i] - mean) ** 2), "a square is not negative")
        )
        .then(Chain(argmin(constant_fit, level)).optimum_at(mean, "the minimiser"))
    )

    exercise_exponential = Chain(L).equals(
        (2 * pi * sigma**2) ** (-n / 2) * exp(-(J / sigma**2)), "add the exponents"
    )
