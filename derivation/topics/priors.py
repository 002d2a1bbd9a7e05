"""A prior on θ becomes a penalty."""

from sympy import Abs, Expr, Symbol, exp, log, pi, sqrt

from derivation import Chain, Named, argmax, argmin, as_written
from derivation.expressions import SquaredNorm, multiplied, substitute, summed
from derivation.notation import d, j, n, sigma, theta

from . import background
from .squared_loss import J, L

tau, b = Symbol("tau", positive=True), Symbol("b", positive=True)


def most_probable(density: Expr, divisor: Expr, strength: Named, penalty: Expr) -> Chain:
    """From the prior `density` of each weight, whose peak is 1/`divisor`, to J + `penalty`."""
    prior = Named("p(#)", multiplied(density, j, d), theta)
    constant = -n * log(sqrt(2 * pi) * sigma) - d * log(divisor)
    return (
        Chain(prior)
        .by_definition("prior")
        .then(Chain(strength).by_definition("strength"))
        .then(Chain(log(L * prior)).equals(constant - 1 / sigma**2 * (J + penalty), "add the logs"))
        .then(
            Chain(argmax(L * prior, theta))
            .take_log("log is increasing")
            .same_optimum(
                argmin(J + penalty, theta),
                "drop the constant and the factor",
                scale=-1 / sigma**2,
                constant=constant,
            )
        )
    )


with as_written():
    normal = substitute(background.density, {background.x: theta[j], background.mu: 0, sigma: tau})
    strength = Named(r"\lambda", sigma**2 / tau**2)
    ridge = most_probable(
        normal, sqrt(2 * pi) * tau, strength, strength / 2 * SquaredNorm(theta, d)
    )

    laplace = 1 / (2 * b) * exp(-(Abs(theta[j]) / b))
    strength = Named(r"\lambda", sigma**2 / b)
    lasso = most_probable(laplace, 2 * b, strength, strength * summed(Abs(theta[j]), j, d))
