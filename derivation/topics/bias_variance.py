"""The three parts of the expected squared error, and how ridge trades two of them."""

from sympy import Derivative, Eq, Identity, Ne, Symbol, symbols

from derivation import Chain, E, Independent, Named, Random, Var, argmin, as_written
from derivation.expressions import Samples
from derivation.notation import Theta, X, d, half, i, n, prediction, sigma, total

from . import any_noise

theta, mu, epsilon, w = symbols("theta mu varepsilon w", real=True)
strength = Symbol("lambda", nonnegative=True)
positive_strength, s = symbols("lambda s", positive=True)
x, noise, fits = (Samples(name, real=True) for name in ("x", "varepsilon", "yhat"))

with as_written():
    label, miss = Named("y", mu + epsilon), prediction - mu
    fresh = [Independent(epsilon, prediction), Eq(E(epsilon), 0), Eq(Var(epsilon), sigma**2)]
    decomposition = (
        Chain(E((label - prediction) ** 2), given=fresh)
        .equals(E(miss**2) - 2 * E(epsilon * miss) + E(epsilon**2), "expand the square")
        .equals(E(miss**2) + sigma**2, "the new noise is independent")
        .equals((E(prediction) - mu) ** 2 + Var(prediction) + sigma**2, "expand about the mean")
    )

    y, S = Named("y^{(#)}", theta * x[i] + noise[i], i), Named("S", total(x[i] ** 2))
    estimate = Named(r"\hat{\theta}", 1 / (S + strength) * total(x[i] * y))
    penalised = half * total((y - w * x[i]) ** 2) + strength / 2 * w**2
    ridge = (
        Chain(estimate, given=S > 0)
        .by_definition("the ridge estimate")
        .then(
            Chain(argmin(penalised, w), given=S > 0).optimum_at(
                estimate, "complete the square", gap=(S + strength) / 2 * (w - estimate) ** 2
            )
        )
    )

    model = [S > 0, Independent(noise[i]), Eq(E(noise[i]), 0), Eq(Var(noise[i]), sigma**2)]
    bias = Chain(E(estimate) - theta, given=model).equals(
        -(strength * theta / (S + strength)), "the bias"
    )
    variance = Chain(Var(estimate), given=model).equals(
        sigma**2 * S / (S + strength) ** 2, "the variance"
    )
    error = Chain(E((estimate - theta) ** 2), given=model).equals(
        (strength * theta / (S + strength)) ** 2 + variance.result, "add them"
    )
    trade = bias.then(variance).then(error)

    R = Named("R(#)", error.result, strength)
    slope = (
        Chain(R, given=S > 0)
        .by_definition("the error of the slope")
        .then(
            Chain(Derivative(R, strength), given=S > 0).equals(
                2 * S * (strength * theta**2 - sigma**2) / (S + strength) ** 3, "differentiate"
            )
        )
    )
    best, signal = sigma**2 / theta**2, [S > 0, Ne(theta, 0)]
    excess = (
        S
        * (strength * theta**2 - sigma**2) ** 2
        / ((S + strength) ** 2 * (S * theta**2 + sigma**2))
    )
    best_penalty = (
        Chain(argmin(R, strength), given=signal)
        .optimum_at(best, "the best penalty", gap=excess)
        .then(
            Chain(R.at(best), given=signal)
            .equals(sigma**2 / (S + best), "its error")
            .below(sigma**2 / S, "it beats least squares")
        )
    )

    exercise_average = Chain(
        Var(1 / n * total(fits[i])), given=[Independent(fits[i]), Eq(Var(fits[i]), s**2)]
    ).equals(s**2 / n, "variances add")

    M = Named("M", (X.T * X + positive_strength * Identity(d)) ** -1)
    weights = Named(r"\hat{\theta}", M * X.T * any_noise.labels)
    exercise_features = (
        Chain(E(weights), given=[Random(any_noise.noise), any_noise.centred])
        .equals(M * X.T * X * Theta, "constants move out")
        .equals(Theta - positive_strength * M * Theta, "add and subtract the penalty")
    )
