"""Minimising J: the gradient, the normal equations, and when the minimiser is unique."""

from sympy import (
    Derivative,
    Eq,
    ImmutableMatrix,
    Inverse,
    MatMul,
    MatrixSymbol,
    Q,
    Rational,
    Symbol,
    ZeroMatrix,
    symbols,
)

from derivation import Chain, Named, as_written
from derivation.expressions import Equivalent, SquaredNorm, negated, plus, substitute, summed, times
from derivation.least_squares import Best, J, global_minimum, half_squared, normal_equations
from derivation.notation import Theta, X, Y, d, i, j, k, linear, n, theta, total, x, y

from . import squared_loss

alpha = Symbol("alpha", positive=True)
first, second, t = symbols("theta_1 theta_2 t", real=True)
V = MatrixSymbol("v", d, 1)

with as_written():
    by_component = Chain(Derivative(squared_loss.J, theta[k]), given=k <= d).equals(
        -total((y[i] - linear) * x[i, k]), "chain rule"
    )

# SymPy counts rows and columns from 0.
row_times_theta = summed(Theta[j - 1, 0] * X[i - 1, j - 1], j, d)
as_entries = {y[i]: Named("#", Y[i - 1, 0], y[i]), linear: Named("#", row_times_theta, linear)}
as_matrices = (
    Chain(J(Theta))
    .by_definition("stack the samples")
    .equals(substitute(squared_loss.J.meaning, as_entries), "the same sum")
)

gradient = (
    Chain(Derivative(J(Theta), Theta))
    .equals(times(-1, X.T, Y - X * Theta), "all components at once")
    .equals(X.T * X * Theta - X.T * Y, "multiply out")
)

update = (
    Chain(Named(r"\theta'", plus(Theta, times(-1, alpha, Derivative(J(Theta), Theta)))))
    .by_definition("step downhill")
    .equals(plus(Theta, times(alpha, X.T, Y - X * Theta)), "put in the gradient")
)

minimum = global_minimum()

rank = Named(r"\operatorname{rank} #", Symbol("r", integer=True), X)
unique = (
    Chain(Best, given=normal_equations)
    .cite("rank criterion", Equivalent(Eq(rank, d), Q.invertible(X.T * X)))
    .assume(Q.invertible(X.T * X), "full column rank")
    .equals(MatMul(Inverse(X.T * X), X.T, Y), "multiply by the inverse")
)

not_unique = (
    Chain(J(Best + V))
    .assume(Eq(X * V, ZeroMatrix(n, 1)), "dependent columns")
    .equals(J(Best), "the predictions do not move")
)

# The second feature is twice the first.
twins, labels = ImmutableMatrix([[1, 2], [2, 4], [3, 6]]), ImmutableMatrix([2, 3, 2])


def example_loss(*weights: Symbol) -> Named:
    residual = plus(labels, times(-1, twins, ImmutableMatrix(weights)))
    return Named("J(#, #)", half_squared(residual), *weights)


with as_written():
    example = (
        Chain(example_loss(first, second))
        .by_definition("the data")
        .equals(7 * (first + 2 * second - 1) ** 2 + Rational(3, 2), "complete the square")
        .at_least(Rational(3, 2), "a square is not negative")
        .then(Chain(example_loss(1 - 2 * t, t)).equals(Rational(3, 2), "a line of minimisers"))
    )
    shortest = Chain((1 - 2 * t) ** 2 + t**2).equals(
        5 * (t - Rational(2, 5)) ** 2 + Rational(1, 5), "the shortest minimiser"
    )

projection = (
    Chain(MatMul(X.T, Y - X * Best), given=normal_equations)
    .equals(ZeroMatrix(d, 1), "the residual is perpendicular")
    .then(
        Chain(SquaredNorm(Y), given=normal_equations).equals(
            plus(SquaredNorm(X * Best), SquaredNorm(Y - X * Best)), "Pythagoras"
        )
    )
)

P = Named("P", MatMul(X, Inverse(X.T * X), X.T))
exercise_projection = (
    Chain(P, given=Q.invertible(X.T * X))
    .by_definition("the projection")
    .then(Chain(times(P, P), given=Q.invertible(X.T * X)).equals(P, "the inverse cancels"))
)

g = MatrixSymbol("g", d, 1)
gain, overshoot = times(alpha, SquaredNorm(g)), times(alpha**2 / 2, SquaredNorm(X * g))
exercise_step = (
    Chain(J(Theta - alpha * g))
    .assume(Eq(g, gradient.result), "the gradient")
    .equals(plus(J(Theta), negated(gain), overshoot), "expand the square")
)
