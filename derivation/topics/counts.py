"""Counts, and amounts that are always positive."""

from sympy import Symbol, exp, factorial, gamma, log

from derivation import Chain, E, Random, argmin, as_written, derive_loss
from derivation.expressions import substitute
from derivation.notation import score

count = Symbol("y", integer=True, nonnegative=True)
amount, mean, alpha = (Symbol(name, positive=True) for name in ("y", "yhat", "alpha"))

with as_written():
    poisson = derive_loss(
        exp(count * score) * exp(-exp(score)) / factorial(count), count, score, integrate=True
    )
    by_mean = substitute(poisson.written_loss, {score: log(mean)})
    poisson_mean = (
        Chain(argmin(E(by_mean), mean), given=[Random(count), E(count) > 0])
        .same_optimum(argmin(mean - E(count) * log(mean), mean), "average the loss")
        .optimum_at(E(count), "the best prediction")
    )

    gamma_noise = derive_loss(
        1
        / gamma(alpha)
        * (alpha / mean) ** alpha
        * amount ** (alpha - 1)
        * exp(-(alpha * amount / mean)),
        amount,
        mean,
        integrate=True,
    )
    gamma_mean = (
        Chain(argmin(E(gamma_noise.written_loss), mean), given=Random(amount))
        .same_optimum(argmin(log(mean) + E(amount) / mean, mean), "average the loss")
        .optimum_at(E(amount), "the best prediction")
    )
