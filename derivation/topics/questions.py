"""The short derivations behind the answers."""

from sympy import Derivative, Eq, Integral, Symbol, exp, log, oo, pi, sqrt

from derivation import Chain, Named, argmin, as_written, derive_loss
from derivation.expressions import substitute
from derivation.notation import half, label, n, prediction, sigma, theta

from . import background, squared_loss
from .background import mu, x
from .squared_loss import J

a, c, epsilon = Symbol("a", positive=True), Symbol("c", real=True), Symbol("varepsilon", real=True)

with as_written():
    why_half = Chain(Derivative(background.loss, prediction)).equals(
        prediction - label, "the 2 cancels"
    )

    candidate = Named("f(#)", exp(-a * (half * epsilon**2) - c), epsilon)
    mass = Chain(Integral(candidate, (epsilon, -oo, oo))).integrates_to(
        exp(-c) * sqrt(2 * pi / a), "its mass"
    )
    spread = Named(r"\sigma", 1 / sqrt(a))
    converse = (
        Chain(candidate)
        .by_definition("any density with this loss")
        .then(mass)
        .then(Chain(spread).by_definition("its spread"))
        .then(
            Chain(candidate / mass.result).equals(
                substitute(background.density, {x: epsilon, mu: 0, sigma: spread}), "it is normal"
            )
        )
    )

    sum_or_mean = Chain(argmin(J, theta)).same_optimum(
        argmin(1 / n * J, theta), "divide by n", scale=n
    )

    peak = substitute(background.f, {x: mu})
    narrow = Eq(sigma, 1 / (2 * sqrt(2 * pi)))
    tall_bell = (
        Chain(peak)
        .assume(narrow, "a narrow bell")
        .equals(2, "its peak")
        .then(Chain(-log(peak), narrow).equals(-log(2), "take the log").below(0, "negative"))
    )

    any_model = derive_loss(squared_loss.density, label, prediction, scale=1 / sigma**2).optimum
