"""Counts, and amounts that are always positive."""

from sympy import Symbol, exp, factorial, gamma

from derivation import as_written, derive_loss
from derivation.notation import score

count = Symbol("y", integer=True, nonnegative=True)
amount, mean, alpha = (Symbol(name, positive=True) for name in ("y", "yhat", "alpha"))

with as_written():
    poisson = derive_loss(
        exp(count * score) * exp(-exp(score)) / factorial(count), count, score, integrate=True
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
