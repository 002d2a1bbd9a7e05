"""What the squared loss estimates, and how well, when the noise need not be normal."""

from sympy import Eq, Identity, IndexedBase, MatrixSymbol, Q, Rational, ZeroMatrix, symbols

from derivation import (
    Chain,
    Cov,
    Distributed,
    E,
    Independent,
    Named,
    Random,
    Var,
    argmin,
    as_written,
)
from derivation.expressions import Samples, SquaredNorm
from derivation.notation import Theta, X, d, half, i, label, n, prediction, sigma, total, y

predicted, p = Samples("yhat", real=True), IndexedBase("p", positive=True)
noise = MatrixSymbol("varepsilonbm", n, 1)
D, v = MatrixSymbol("D", d, n), MatrixSymbol("v", d, 1)
a, b, c = symbols("a b c", real=True)
w = IndexedBase("w", real=True)

with as_written():
    risk, offset = E((label - prediction) ** 2), E(label) - prediction
    mean = (
        Chain(risk, given=Random(label))
        .equals(Var(label) + 2 * offset * E(label - E(label)) + offset**2, "expand about the mean")
        .equals(Var(label) + offset**2, "the middle term is zero")
        .then(
            Chain(argmin(risk, prediction), given=Random(label)).optimum_at(
                E(label), "least at the mean"
            )
        )
    )

    floor = total(p[i] * Var(y[i]))
    each_input = (
        Chain(total(p[i] * E((y[i] - predicted[i]) ** 2)), given=Random(y[i]))
        .equals(floor + total(p[i] * (E(y[i]) - predicted[i]) ** 2), "at each input")
        .at_least(floor, "a square is not negative")
    )

    labels = Named(r"\boldsymbol{y}", X * Theta + noise)
    inverse, invertible = (X.T * X) ** -1, Q.invertible(X.T * X)
    A = Named("A", inverse * X.T)
    estimate = Named(r"\hat{\theta}", A * labels)
    model = [Random(noise), invertible]
    centred = Eq(E(noise), ZeroMatrix(n, 1))
    uncorrelated = Eq(Cov(noise), sigma**2 * Identity(n))

    unbiased = (
        Chain(estimate, given=model)
        .by_definition("least squares")
        .equals(Theta + A * noise, "the inverse cancels")
        .then(
            Chain(E(estimate), given=model)
            .assume(centred, "mean zero")
            .equals(Theta + A * E(noise), "constants move out")
            .equals(Theta, "unbiased")
        )
    )

    sandwich = Chain(Cov(estimate), given=model).equals(A * Cov(noise) * A.T, "the sandwich")
    covariance = Chain(Cov(estimate), given=[*model, uncorrelated]).equals(
        sigma**2 * inverse, "the inverse cancels"
    )

    estimator = Named(r"\tilde{\theta}", (A + D) * labels)
    rival = (
        Chain(estimator, given=[*model, centred])
        .by_definition("any linear estimator")
        .then(
            Chain(E(estimator), given=[*model, centred]).equals(Theta + D * X * Theta, "its mean")
        )
        .then(
            Chain(Cov(estimator), given=[*model, uncorrelated]).equals(
                sigma**2 * (A + D) * (A + D).T, "its covariance"
            )
        )
    )
    gauss_markov = (
        Chain(sigma**2 * v.T * (A + D) * (A + D).T * v, given=invertible)
        .assume(Eq(D * X, ZeroMatrix(d, d)), "the rival is unbiased")
        .equals(
            sigma**2 * SquaredNorm(A.T * v) + sigma**2 * SquaredNorm(D.T * v),
            "the cross terms vanish",
        )
        .at_least(sigma**2 * SquaredNorm(A.T * v), "a square is not negative")
        .equals(sigma**2 * v.T * inverse * v, "that of least squares")
    )

    coins = [Independent(a, b, c), *(Distributed(toss, "Bernoulli", half) for toss in (a, b, c))]
    least, greatest = a * b * c, 1 - (1 - a) * (1 - b) * (1 - c)
    middle = Named("m", (least + greatest) / 2)
    midrange = (
        Chain(middle, given=coins)
        .by_definition("the midrange")
        .then(Chain(E(middle), given=coins).equals(half, "unbiased"))
        .then(
            Chain(Var(middle), given=coins)
            .equals(Rational(1, 16), "its variance")
            .below(Var((a + b + c) / 3), "it beats least squares")
        )
    )

    exercise_weights = (
        Chain(Var(total(w[i] * y[i])), given=[Independent(y[i]), Eq(Var(y[i]), sigma**2)])
        .assume(Eq(total(w[i]), 1), "unbiased")
        .equals(sigma**2 * total(w[i] ** 2), "variances add")
        .equals(sigma**2 / n + sigma**2 * total((w[i] - 1 / n) ** 2), "expand about equal weights")
        .at_least(sigma**2 / n, "a square is not negative")
    )

    exercise_offset = (
        Chain(E(estimate), given=model)
        .assume(Eq(E(noise), X * v), "a shifted mean")
        .equals(Theta + v, "the weights absorb it")
    )
