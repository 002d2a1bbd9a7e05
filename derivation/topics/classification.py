"""Why the squared loss does not suit 0/1 labels."""

from sympy import Abs, Derivative, Rational, Subs, Symbol, exp, log

from derivation import Chain, Named, as_written
from derivation.expressions import substitute
from derivation.notation import half, label, prediction, score

from . import background, classes

q = Symbol("q", real=True)
p = Named("p", classes.p.meaning)

with as_written():
    noise_variance = Chain(q * (1 - q) ** 2 + (1 - q) * (0 - q) ** 2).equals(
        q * (1 - q), "variance of the error"
    )

    # Both losses for a sample whose label is 1.
    squared = Named(
        r"\ell_{\mathrm{sq}}(#)",
        substitute(background.loss.meaning, {label: 1, prediction: p}),
        score,
    )
    entropy = Named(r"\ell_{\mathrm{ce}}(#)", -log(p), score)
    losses = (
        Chain(p)
        .by_definition("sigmoid")
        .then(Chain(squared).by_definition("squared loss"))
        .then(Chain(entropy).by_definition("cross-entropy"))
        .then(
            Chain(entropy).equals(
                substitute(classes.by_score.result, {classes.label: 1}),
                "from the Bernoulli likelihood",
            )
        )
    )

    curvature = (
        Chain(Derivative(squared, score, 2))
        .equals(p * (1 - p) ** 2 * (3 * p - 1), "differentiate twice")
        .then(
            Chain(Subs(Derivative(squared, score, 2), score, -log(3)))
            .equals(Rational(-9, 256), "at one point")
            .below(0, "not convex")
        )
        .then(
            Chain(Derivative(entropy, score, 2))
            .equals(p * (1 - p), "curvature of cross-entropy")
            .above(0, "convex")
        )
    )

    squared_slope = Chain(Derivative(squared, score)).equals(
        -p * (1 - p) ** 2, "slope of the squared loss"
    )
    entropy_slope = Chain(Derivative(entropy, score)).equals(p - 1, "slope of cross-entropy")
    gradients = (
        squared_slope.then(Chain(Abs(Derivative(squared, score))).below(exp(score), "it vanishes"))
        .then(entropy_slope)
        .then(Chain(Abs(Derivative(entropy, score))).above(1 - exp(score), "it does not vanish"))
    )

    brier = (
        Chain(q * (1 - prediction) ** 2 + (1 - q) * prediction**2)
        .equals((prediction - q) ** 2 + q * (1 - q), "complete the square")
        .at_least(q * (1 - q), "the truth scores best")
    )

    exercise_sigmoid = (
        Chain(Derivative(p, score))
        .equals(exp(-score) / (1 + exp(-score)) ** 2, "chain rule")
        .equals(p * (1 - p), "factor")
        .at_most(Rational(1, 4), "the steepest point")
    )

    exercise_bounded = (
        Chain(squared)
        .below(half, "the squared loss is bounded")
        .then(
            Chain(entropy)
            .equals(log(1 + exp(score)) - score, "in terms of the score")
            .above(-score, "cross-entropy is not")
        )
    )
