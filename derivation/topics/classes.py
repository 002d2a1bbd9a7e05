"""Losses for class labels."""

from typing import Any

from sympy import Derivative, Eq, IndexedBase, Symbol, exp, log

from derivation import (
    Chain,
    Distributed,
    E,
    Named,
    Random,
    as_written,
    derive_loss,
    numpy_function,
)
from derivation.expressions import multiplied, substitute, summed
from derivation.notation import j, k, score
from derivation.numeric import one_hot_rows

label = Symbol("y", integer=True, nonnegative=True)
K, c = Symbol("K", integer=True, positive=True), Symbol("c", integer=True, positive=True)
y, z = IndexedBase("y", integer=True, nonnegative=True), IndexedBase("z", real=True)
shift, q = Symbol("m", real=True), Symbol("q", positive=True)
predicted = IndexedBase("yhat", positive=True)

with as_written():
    p = Named("p(#)", 1 / (1 + exp(-score)), score)
    sigmoid = Chain(p).by_definition("sigmoid")
    bernoulli = derive_loss(
        p**label * (1 - p) ** (1 - label), label, score, support={0, 1}, integrate=True
    )
    by_score = Chain(bernoulli.written_loss).equals(
        log(1 + exp(score)) - label * score, "in terms of the score"
    )

    coin = [Distributed(label, "Bernoulli", q), q < 1]
    risk = log(1 + exp(score)) - q * score
    log_odds = (
        Chain(E(by_score.result), given=coin)
        .equals(risk, "average the loss")
        .then(
            Chain(Derivative(risk, score, 2), given=coin)
            .equals(p * (1 - p), "differentiate twice")
            .above(0, "convex")
        )
        .then(
            Chain(Eq(Derivative(risk, score), 0), given=coin)
            .iff(Eq(p, q), "set the derivative to zero")
            .iff(Eq(score, log(q / (1 - q))), "the best score")
        )
    )

    softmax = Named("p_{#}", exp(z[k]) / summed(exp(z[j]), j, K), k)
    one_hot = Eq(summed(y[k], k, K), 1)
    probabilities = (
        Chain(softmax)
        .by_definition("softmax")
        .then(Chain(summed(softmax, k, K)).equals(1, "total probability"))
    )
    f = Named(r"f(# \mid #)", multiplied(softmax ** y[k], k, K), y, z)
    cross_entropy = Chain(-log(f)).equals(-summed(y[k] * log(softmax), k, K), "log of a product")
    shifted = log(summed(exp(z[k] - shift), k, K)) - summed(y[k] * (z[k] - shift), k, K)
    categorical = (
        Chain(f)
        .by_definition("categorical")
        .then(cross_entropy.assume(one_hot, "one-hot label").equals(shifted, "shift the scores"))
    )
    categorical_gradient = (
        Chain(Derivative(-log(f), z[c]), given=[one_hot, c <= K])
        .equals(softmax.at(c) - y[c], "differentiate")
        .equals(exp(z[c] - shift) / summed(exp(z[j] - shift), j, K) - y[c], "shift the scores")
    )

    chances = [
        Random(y[k]),
        E(y[k]) > 0,
        Eq(summed(E(y[k]), k, K), 1),
        Eq(summed(predicted[k], k, K), 1),
    ]
    class_probabilities = (
        Chain(E(substitute(cross_entropy.result, {softmax: predicted[k]})), given=chances)
        .equals(-summed(E(y[k]) * log(predicted[k]), k, K), "average the loss")
        .at_least(-summed(E(y[k]) * log(E(y[k])), k, K), "the truth scores best")
    )

_loss, _gradient = (
    numpy_function(chain.result, y, z, shift) for chain in (categorical, categorical_gradient)
)


def _with_shift(labels: Any, scores: Any) -> tuple[Any, Any, Any]:
    labels, scores = one_hot_rows(labels, scores)
    return labels, scores, scores.max(axis=-1, keepdims=True)


def softmax_loss(labels: Any, scores: Any) -> Any:
    """Softmax cross-entropy of arrays with one one-hot row, and one row of scores, a sample."""
    return _loss(*_with_shift(labels, scores))[..., 0]


def softmax_gradient(labels: Any, scores: Any) -> Any:
    """The derivative of `softmax_loss` by each score."""
    return _gradient(*_with_shift(labels, scores))
